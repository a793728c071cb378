#include "player.hpp"

#include <algorithm>
#include <cmath>

namespace demo {

void Player::steer(Unit& unit, const PlayerInput& input, float yaw) {
  unit.pace = 0;
  if (input.way != glm::vec2(0)) {
    unit.heading = yaw + std::atan2(input.way.x, -input.way.y);
    unit.pace = input.run ? running_pace : walking_pace;
  }
  // A press just before a landing is not lost.
  jump_wanted_ = input.jump ? 8 : std::max(jump_wanted_ - 1, 0);
  if (jump_wanted_ > 0 && unit.mover.on_ground) {
    jump_wanted_ = 0;
    unit.rise = std::sqrt(2 * gravity * jump_height);
    unit.drift = unit.mover.carried;
  }
}

}  // namespace demo
