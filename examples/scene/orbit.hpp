// A camera that circles a point.
#pragma once

#include <cmath>

#include <glm/vec3.hpp>

namespace demo {

struct Orbit {
  glm::vec3 target{0};
  float distance = 1;
  float yaw = 0;    ///< About y. At zero the eye is on the target's +z side.
  float pitch = 0;  ///< Above zero it looks down.

  /// The unit vector from the target to the eye.
  [[nodiscard]] glm::vec3 back() const {
    return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
  }
  [[nodiscard]] glm::vec3 eye() const { return target + back() * distance; }
};

}  // namespace demo
