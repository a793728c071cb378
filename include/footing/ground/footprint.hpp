// How a body rests on its wheels or feet.
#pragma once

#include "any_ground.hpp"

namespace footing::inline FOOTING_ISA {

/// Lowers a rigid body onto the ground, until it rests on some of its contacts and none sinks in.
///
/// `contacts` are its wheels or feet as (right, ahead) from `position`, seen from above; ahead is
/// along `heading`, and right is `cross(heading, up)`. Fewer than 3 or more than 32 are misuse.
/// Each asks `probe` from the height of `position`. One hangs in the air if it has no ground, or is
/// more than `travel`, its suspension, above it. Gives no value if none has ground, if `heading`
/// has no horizontal part, or if a number is not finite.
template <class G, Scalar T = detail::GroundScalar<G>>
requires AnyGround<G, T>
[[nodiscard]] std::optional<BasicFootprint<T>> footprint(
    const G& ground, const Vec3<T>& position, const Vec3<T>& heading,
    std::span<const Vec2<detail::GroundScalar<G>>> contacts, const BasicProbe<T>& probe = {},
    detail::GroundScalar<G> travel = 0) noexcept {
  return FOOTING_DISPATCH(GroundQueries, footprint, detail::LevelOf<G>)(ground, position, heading,
                                                                        contacts, probe, travel);
}

}  // namespace footing::inline FOOTING_ISA
