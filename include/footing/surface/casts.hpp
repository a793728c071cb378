// Spheres and capsules that move through a level.
#pragma once

#include "../detail/geometry/capsule_cast.hpp"
#include "../detail/surface/traverse.hpp"

namespace footing::inline FOOTING_ISA {

/// Moves `capsule` along `direction` until it touches a triangle, on either side.
///
/// `max_distance` is in lengths of the direction. A capsule that begins touching gives distance 0
/// and its deepest contact. Gives no value for a zero direction, a negative radius, or a number
/// that is not finite or over the limit.
template <Scalar T>
[[nodiscard]] std::optional<BasicCastHit<T>> capsule_cast(
    const BasicSurface<T>& surface, const BasicCapsule<T>& capsule, const Vec3<T>& direction,
    std::type_identity_t<T> max_distance = unlimited_v<T>,
    const CastOptions& options = {}) noexcept {
  using namespace detail;
  const SurfaceData<T>* data = Access::data(surface);
  auto search = CastSearch<T>::of(capsule, direction, max_distance, options);
  if (data == nullptr || !search) return std::nullopt;
  RayFilter<T> filter(search->middle(), direction, data->reach);
  filter.pad(search->half_size(data->reach));
  filter.shorten(search->most());
  traverse_boxes(*data, RayNodeTest<T>{filter},
                 [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
                   if (search->offer(triangle, id, tag)) filter.shorten(search->most());
                   return true;
                 });
  return search->hit();
}

/// The same for a sphere, as for a camera on a boom.
template <Scalar T>
[[nodiscard]] std::optional<BasicCastHit<T>> sphere_cast(
    const BasicSurface<T>& surface, const BasicSphere<T>& sphere, const Vec3<T>& direction,
    std::type_identity_t<T> max_distance = unlimited_v<T>,
    const CastOptions& options = {}) noexcept {
  return capsule_cast(surface, BasicCapsule<T>{sphere.center, sphere.center, sphere.radius},
                      direction, max_distance, options);
}

}  // namespace footing::inline FOOTING_ISA
