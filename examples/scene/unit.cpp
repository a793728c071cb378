#include "unit.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/constants.hpp>

namespace demo {

glm::vec3 Unit::direction() const { return {std::sin(heading), 0, std::cos(heading)}; }

glm::vec3 Unit::motion(float height) const {
  return (direction() * pace + glm::vec3(0, rise, 0)) * (height * frame_time) + drift;
}

void Unit::arrive(const footing::Mover& moved) {
  constexpr float fastest_fall = 30;
  constexpr float turn_a_frame = 0.25F;
  mover = moved;
  if (mover.on_ground) drift = glm::vec3(0);
  if (mover.on_ground || (mover.hit_ceiling && rise > 0)) rise = 0;
  rise = std::max(rise - gravity * frame_time, -fastest_fall);

  heading = std::remainder(heading + mover.turned, glm::two_pi<float>());
  const float behind = std::remainder(heading - (facing + mover.turned), glm::two_pi<float>());
  facing = heading - behind + std::clamp(behind, -turn_a_frame, turn_a_frame);
}

Unit unit_at(const glm::vec3& feet, float heading, float phase) {
  return {.mover = {.feet = feet},
          .heading = heading,
          .facing = heading,
          .phase = phase,
          .rise = -gravity * frame_time,
          .home = feet};
}

footing::Body body_of_height(float height) {
  return {.radius = height / 6,
          .height = height,
          .step_up = height / 4,
          .snap_down = height / 4,
          .skin = height / 180,
          .stop_at_ledges = true};
}

}  // namespace demo
