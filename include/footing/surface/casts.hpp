// Spheres and capsules that move through a level.
#pragma once

#include "surface.hpp"

namespace footing::inline FOOTING_ISA {

/// Moves `capsule` along `direction` until it touches a triangle, on either side.
///
/// `max_distance` is in lengths of the direction. A capsule that begins touching gives distance 0
/// and its deepest contact. Gives no value if it touches nothing, and for a zero direction, a
/// negative radius, or a number that is not finite or over the limit.
template <Scalar T>
[[nodiscard]] std::optional<BasicCastHit<T>> capsule_cast(
    const BasicSurface<T>& surface, const BasicCapsule<T>& capsule, const Vec3<T>& direction,
    std::type_identity_t<T> max_distance = unlimited_v<T>,
    const CastOptions& options = {}) noexcept {
  return FOOTING_DISPATCH(SurfaceQueries, capsule_cast, T)(surface, capsule, direction,
                                                           max_distance, options);
}

/// Moves `sphere` along `direction` until it touches a triangle, on either side, as for a camera on
/// a boom.
///
/// `max_distance` is in lengths of the direction. A sphere that begins touching gives distance 0
/// and its deepest contact. It misses where `capsule_cast` would.
template <Scalar T>
[[nodiscard]] std::optional<BasicCastHit<T>> sphere_cast(
    const BasicSurface<T>& surface, const BasicSphere<T>& sphere, const Vec3<T>& direction,
    std::type_identity_t<T> max_distance = unlimited_v<T>,
    const CastOptions& options = {}) noexcept {
  return capsule_cast(surface, BasicCapsule<T>{sphere.center, sphere.center, sphere.radius},
                      direction, max_distance, options);
}

}  // namespace footing::inline FOOTING_ISA
