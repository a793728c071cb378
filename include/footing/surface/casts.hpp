// Spheres and capsules that move through a level, and its nearest point.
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

/// The point of the level that is nearest `point`, if it is within `max_distance`.
///
/// Of two at one distance, the lower id wins. A triangle counts if its tag shares a bit with
/// `mask`. Gives no value if `point` is not finite, or `max_distance` is negative or NaN.
template <Scalar T>
[[nodiscard]] std::optional<BasicSurfacePoint<T>> closest_point(
    const BasicSurface<T>& surface, const Vec3<T>& point,
    std::type_identity_t<T> max_distance = unlimited_v<T>, std::uint32_t mask = all_tags) noexcept {
  return FOOTING_DISPATCH(SurfaceQueries, closest_point, T)(surface, point, max_distance, mask);
}

}  // namespace footing::inline FOOTING_ISA
