// Turns a window's events into play. Each selection and order is also printed.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <GLFW/glfw3.h>

#include "scene/play.hpp"

namespace demo {

class Controls {
 public:
  /// Takes the window's callbacks. Make it before Dear ImGui's, which pass events on to these.
  Controls(GLFWwindow* window, Play& play);
  Controls(const Controls&) = delete;
  Controls& operator=(const Controls&) = delete;

  /// Where the rectangle that is being dragged out starts.
  [[nodiscard]] std::optional<glm::vec2> drag_start() const;

  /// What the keys ask of the player. A jump is given once.
  PlayerInput take_input();

  std::optional<glm::vec2> cursor;  ///< None outside the window.
  std::vector<std::filesystem::path> dropped;
  bool paused = false;

 private:
  struct Press {
    int button;
    glm::vec2 start;
    bool pans;
    bool dragged = false;
  };

  void move(glm::vec2 to);
  void press(int button, int modifiers);
  void release(int button);
  void press_key(int key);

  GLFWwindow* window_;
  Play& play_;
  std::optional<Press> press_;
  bool jump_ = false;  ///< Kept until it is taken, since a tap can be shorter than a frame.
};

}  // namespace demo
