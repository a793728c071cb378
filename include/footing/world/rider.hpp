// Carries a unit along with the placement that it stands on.
#pragma once

#include "world.hpp"

namespace footing {

/// A place and a heading on a placement, as they were when `board` noted them.
template <Scalar T>
struct BasicRider {
  PlacementId placement{};  ///< What it rides on.
  Vec3<T> position{0};      ///< In world space.
  Vec3<T> heading{0};       ///< In world space; of any length.
  Mat4<T> transform{1};     ///< The placement's, at that time.
};
using Rider = BasicRider<float>;  ///< In `float`.

inline namespace FOOTING_ISA {

/// Notes where a unit is on a placement, before that moves. Gives no value if the handle names
/// none, or if a number is not finite or is over the limit.
template <Scalar T, Scalar Local>
[[nodiscard]] std::optional<BasicRider<T>> board(const BasicWorld<T, Local>& world,
                                                 PlacementId placement, const Vec3<T>& position,
                                                 const Vec3<T>& heading = Vec3<T>(0)) noexcept {
  const auto transform = world.transform(placement);
  if (!transform || !detail::in_range(position) || !detail::in_range(heading)) return std::nullopt;
  return BasicRider<T>{placement, position, heading, *transform};
}

/// The rider where its placement has taken it since, turned as that has turned. If it has not
/// moved, nor has the rider, by a bit. Gives no value once it is removed.
///
/// The position is on the platform only to rounding, so let the next probe reach a little up and
/// down. Keep the first rider for as long as the unit stands still: rounding then cannot add up.
template <Scalar T, Scalar Local>
[[nodiscard]] std::optional<BasicRider<T>> carry(const BasicWorld<T, Local>& world,
                                                 const BasicRider<T>& rider) noexcept {
  using namespace detail;
  const auto now = board(world, rider.placement, rider.position, rider.heading);
  const auto then = placement_of(rider.transform);
  if (!now || !then) return std::nullopt;
  // Only the change is worked out, so that what has not changed adds exactly zero.
  Mat4<double> change(0);
  for (int c = 0; c < 4; ++c)
    change[c] = glm::vec<4, double>(now->transform[c]) - glm::vec<4, double>(rider.transform[c]);
  const Point3 position(rider.position);
  const Point3 heading(rider.heading);
  return board(
      world, rider.placement,
      narrowed<T>(position + transform_point(change, point_to_local(*then, position))),
      narrowed<T>(heading + transform_direction(change, direction_to_local(*then, heading))));
}

}  // namespace FOOTING_ISA
}  // namespace footing
