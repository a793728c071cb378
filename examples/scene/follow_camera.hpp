// A camera on a boom behind a unit, which a sphere cast keeps out of walls.
#pragma once

#include <footing/footing.hpp>

#include "orbit.hpp"

namespace demo {

/// The user's `Orbit` says where the camera would be with nothing in the way.
class FollowCamera {
 public:
  /// For a unit of this height.
  explicit FollowCamera(float height) : height_(height), radius_(height / 10) {}

  /// Once a frame: takes the orbit's target to the unit's neck, and turns it as the unit is turned.
  void follow(const footing::World& world, const footing::Mover& unit, Orbit& orbit);
  /// `orbit`, with its boom cut short of what is in the way.
  [[nodiscard]] Orbit clear_of(const footing::World& world, Orbit orbit) const;
  /// The view from there. All of its near plane is on the unit's side of every wall.
  [[nodiscard]] footing::Camera camera(const footing::World& world, const Orbit& orbit,
                                       float aspect) const;

 private:
  /// How much of `motion` the camera's sphere can make from `start`, from 0 to 1.
  [[nodiscard]] float free_share(const footing::World& world, const glm::vec3& start,
                                 const glm::vec3& motion) const;

  float height_;
  float radius_;  ///< Of the sphere round the eye. It is thinner than the unit, so it starts clear.
  float share_ = 1;  ///< How much of the boom is let out.
};

}  // namespace demo
