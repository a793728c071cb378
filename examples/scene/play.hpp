// What a player can do to a scene: look round it, point at it, select units and send them off.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crowd.hpp"

namespace demo {

/// A camera that circles a point.
struct Orbit {
  glm::vec3 target{0};
  float distance = 1;
  float yaw = 0;
  float pitch = 0;

  [[nodiscard]] glm::vec3 eye() const;
};

/// The triangle under the cursor.
struct Hover {
  footing::Triangle triangle;
  glm::vec3 point;
  std::optional<std::size_t> unit;
  std::string label;
};

/// Cursors are in the window's units, from its top left.
class Play {
 public:
  /// Throws `FileError`.
  explicit Play(SceneOptions wanted);

  /// Loads a glTF with a skin as the character, and any other file as the level. If that fails, the
  /// scene stays and `message` says why.
  bool load(const std::filesystem::path& file);
  void set_units(std::size_t count);

  [[nodiscard]] footing::Camera camera() const;
  [[nodiscard]] glm::vec3 sun() const;
  void turn(glm::vec2 drag);
  void pan(glm::vec2 drag);
  void zoom(float notches);

  [[nodiscard]] std::optional<Hover> hover(glm::vec2 cursor) const;
  /// The units that reach into a rectangle of the window, or beyond it.
  [[nodiscard]] std::vector<std::size_t> units_in(glm::vec2 from, glm::vec2 to) const;
  void click(glm::vec2 cursor);
  /// Sends the selected units to stand round the ground under the cursor, and gives that place.
  std::optional<glm::vec3> send(glm::vec2 cursor);

  SceneOptions options;
  std::unique_ptr<Crowd> crowd;
  glm::vec2 window{1280, 720};
  Orbit orbit;
  std::vector<std::size_t> selected;  ///< In rising order.
  std::string message;

 private:
  void look_at_crowd();
  [[nodiscard]] footing::Ray ray_under(glm::vec2 cursor) const;
};

}  // namespace demo
