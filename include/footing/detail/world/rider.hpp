// Carries a unit along with the placement that it stands on.
#pragma once

#include "../geometry/placement.hpp"
#include "entry.hpp"

namespace footing::detail {

template <Scalar T, Scalar Local, class Isa>
std::optional<BasicRider<T>> WorldSetup<T, Local, Isa>::board(const Handle& world,
                                                              PlacementId placement,
                                                              const Vec3<T>& position,
                                                              const Vec3<T>& heading) noexcept {
  const auto to_world = transform(world, placement);
  if (!to_world || !in_range(position) || !in_range(heading)) return std::nullopt;
  return BasicRider<T>{placement, position, heading, *to_world};
}

template <Scalar T, Scalar Local, class Isa>
std::optional<BasicRider<T>> WorldSetup<T, Local, Isa>::carry(const Handle& world,
                                                              const BasicRider<T>& rider) noexcept {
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

}  // namespace footing::detail
