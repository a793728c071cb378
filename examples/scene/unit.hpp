// One unit of the crowd: where it wants to go, and how gravity pulls it.
#pragma once

#include <optional>

#include <footing/footing.hpp>

namespace demo {

inline constexpr float frame_time = 1.0F / 60;

// Levels come in any unit of length, so speeds are in heights of a unit a second.
inline constexpr float strolling_pace = 0.8F;
inline constexpr float gravity = 11;  ///< What a falling unit's speed gains in a second.

struct Unit {
  footing::Mover mover{};
  float heading = 0;   ///< The way that it walks: about y, from +z.
  float facing = 0;    ///< The way that it is drawn, which follows `heading`.
  float phase = 0;     ///< Its place in the clip, from 0 to 1.
  float pace = 0;      ///< Its speed along `heading`.
  float rise = 0;      ///< Its speed upwards.
  glm::vec3 drift{0};  ///< In the air: how far what it jumped from moved in a frame.
  glm::vec3 home{0};   ///< Where it comes back after it falls off the level.
  glm::mat4 to_world{1};
  footing::Aabb box{};
  std::optional<glm::vec3> goal{};  ///< Without one it wanders.
  bool waiting = false;             ///< It stands still.
  int detour = 0;                   ///< The frames until it turns to its goal again.
  footing::BoundsHint hint{};       ///< Where `box` was decided.

  /// The level unit vector along `heading`.
  [[nodiscard]] glm::vec3 direction() const;
  /// What it asks of `move_and_slide` in this frame, if it is `height` tall.
  [[nodiscard]] glm::vec3 motion(float height) const;
  /// Takes the answer: it lands or falls faster, and turns with what it stands on.
  void arrive(const footing::Mover& moved);
};

Unit unit_at(const glm::vec3& feet, float heading = 0, float phase = 0);

/// The body of a person of any height, who keeps away from ledges.
footing::Body body_of_height(float height);

}  // namespace demo
