// Spheres and capsules that move through a world. Of two hits at one distance, the lower slot wins,
// and then the lower id.
#pragma once

#include "world.hpp"

namespace footing::inline FOOTING_ISA {

/// Moves `capsule` along `direction` until it touches a placed triangle, on either side. It keeps
/// its shape, however the pieces are scaled.
///
/// `max_distance` is in lengths of the direction. A capsule that begins touching gives distance 0
/// and its deepest contact. Gives no value for a zero direction, a negative radius, or a number
/// that is not finite or over the limit.
template <Scalar T, Scalar Local>
[[nodiscard]] std::optional<BasicWorldCastHit<T>> capsule_cast(
    const BasicWorld<T, Local>& world, const BasicCapsule<T>& capsule, const Vec3<T>& direction,
    std::type_identity_t<T> max_distance = unlimited_v<T>,
    const CastOptions& options = {}) noexcept {
  return FOOTING_DISPATCH(WorldQueries, capsule_cast, T, Local)(world, capsule, direction,
                                                                max_distance, options);
}

/// Moves `sphere` along `direction` until it touches a placed triangle, on either side.
/// `max_distance` is in lengths of the direction, and it misses where `capsule_cast` would.
template <Scalar T, Scalar Local>
[[nodiscard]] std::optional<BasicWorldCastHit<T>> sphere_cast(
    const BasicWorld<T, Local>& world, const BasicSphere<T>& sphere, const Vec3<T>& direction,
    std::type_identity_t<T> max_distance = unlimited_v<T>,
    const CastOptions& options = {}) noexcept {
  return capsule_cast(world, BasicCapsule<T>{sphere.center, sphere.center, sphere.radius},
                      direction, max_distance, options);
}

}  // namespace footing::inline FOOTING_ISA
