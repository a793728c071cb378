// Steers one unit of the crowd by keys: it walks, runs and jumps.
#pragma once

#include "unit.hpp"

namespace demo {

/// What the keys ask for in one frame.
struct PlayerInput {
  glm::vec2 way{0};  ///< To the camera's right, and away from it. Its length does not matter.
  bool run = false;
  bool jump = false;  ///< True only in the frame of the press.
};

class Player {
 public:
  // In heights of a unit, and seconds.
  static constexpr float walking_pace = 1.5F;
  static constexpr float running_pace = 3.3F;
  static constexpr float jump_height = 0.75F;

  /// Sets the unit's heading and speeds, before the crowd's step. `yaw` is the camera's `Orbit`'s.
  void steer(Unit& unit, const PlayerInput& input, float yaw);

 private:
  int jump_wanted_ = 0;  ///< For how many more frames a press of the jump key counts.
};

}  // namespace demo
