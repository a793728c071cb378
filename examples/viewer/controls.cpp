#include "controls.hpp"

#include <cstdio>
#include <utility>

#include <imgui.h>

namespace demo {
namespace {

Controls& controls_of(GLFWwindow* window) {
  return *static_cast<Controls*>(glfwGetWindowUserPointer(window));
}

}  // namespace

Controls::Controls(GLFWwindow* window, Play& play) : window_(window), play_(play) {
  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(window, [](GLFWwindow* from, double x, double y) {
    controls_of(from).move(glm::vec2(x, y));
  });
  glfwSetCursorEnterCallback(window, [](GLFWwindow* from, int entered) {
    if (entered == 0 && !controls_of(from).press_) controls_of(from).cursor.reset();
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* from, int button, int action, int modifiers) {
    action == GLFW_PRESS ? controls_of(from).press(button, modifiers)
                         : controls_of(from).release(button);
  });
  glfwSetScrollCallback(window, [](GLFWwindow* from, double /*x*/, double y) {
    if (!ImGui::GetIO().WantCaptureMouse) controls_of(from).play_.zoom(static_cast<float>(y));
  });
  glfwSetKeyCallback(window,
                     [](GLFWwindow* from, int key, int /*code*/, int action, int /*modifiers*/) {
                       if (action == GLFW_PRESS) controls_of(from).press_key(key);
                     });
  glfwSetDropCallback(window, [](GLFWwindow* from, int count, const char** paths) {
    for (int i = 0; i < count; ++i)
      controls_of(from).dropped.emplace_back(reinterpret_cast<const char8_t*>(paths[i]));
  });
}

std::optional<glm::vec2> Controls::drag_start() const {
  return press_ && press_->button == GLFW_MOUSE_BUTTON_LEFT && press_->dragged
             ? std::optional(press_->start)
             : std::nullopt;
}

PlayerInput Controls::take_input() {
  const auto held = [this](int key, int other) {
    return !ImGui::GetIO().WantTextInput &&
           (glfwGetKey(window_, key) == GLFW_PRESS || glfwGetKey(window_, other) == GLFW_PRESS);
  };
  const glm::vec2 forth(held(GLFW_KEY_D, GLFW_KEY_RIGHT), held(GLFW_KEY_W, GLFW_KEY_UP));
  const glm::vec2 back(held(GLFW_KEY_A, GLFW_KEY_LEFT), held(GLFW_KEY_S, GLFW_KEY_DOWN));
  return {.way = forth - back,
          .run = held(GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT),
          .jump = std::exchange(jump_, false)};
}

void Controls::press_key(int key) {
  if (ImGui::GetIO().WantCaptureKeyboard) return;
  const bool playing = play_.player() != nullptr;
  if (key == GLFW_KEY_SPACE && playing) jump_ = true;
  if (key == GLFW_KEY_SPACE && !playing) paused = !paused;
  if (key == GLFW_KEY_P) play_.set_player_mode(!playing);
  if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window_, GLFW_TRUE);
}

void Controls::move(glm::vec2 to) {
  const glm::vec2 from = std::exchange(cursor, to).value_or(to);
  if (!press_) return;
  press_->dragged = press_->dragged || glm::distance(to, press_->start) > 4;
  if (press_->dragged && press_->button != GLFW_MOUSE_BUTTON_LEFT)
    press_->pans ? play_.pan(to - from) : play_.turn(to - from);
}

void Controls::press(int button, int modifiers) {
  if (press_ || !cursor || ImGui::GetIO().WantCaptureMouse) return;
  press_ = Press{button, *cursor,
                 button == GLFW_MOUSE_BUTTON_MIDDLE || (modifiers & GLFW_MOD_SHIFT) != 0};
}

void Controls::release(int button) {
  if (!press_ || press_->button != button) return;
  const Press ended = *std::exchange(press_, std::nullopt);
  const glm::vec2 end = cursor.value_or(ended.start);
  if (button == GLFW_MOUSE_BUTTON_LEFT) {
    if (ended.dragged) {
      play_.selected = play_.units_in(ended.start, end);
    } else {
      play_.click(end);
    }
    std::printf("selected %zu of %zu\n", play_.selected.size(), play_.crowd->units.size());
  } else if (button == GLFW_MOUSE_BUTTON_RIGHT && !ended.dragged) {
    if (const auto goal = play_.send(end))
      std::printf("sent %zu to %g %g %g\n", play_.selected.size(), goal->x, goal->y, goal->z);
  }
  std::fflush(stdout);
}

}  // namespace demo
