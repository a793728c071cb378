// Rays on a heightfield. They give the bits that a Surface of its triangles would.
#pragma once

#include "../geometry/ray_queries.hpp"
#include "make.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The walk that ray_target.hpp asks for.
template <Scalar T>
FOOTING_INLINE auto along(const BasicHeightfield<T>& field, const BasicRay<T>& ray,
                          std::uint32_t mask) noexcept {
  return [data = Access::data(field), &ray, mask](auto visit) {
    if (data == nullptr || data->bounds.empty() || !mask_takes(mask, data->layout.tag)) return;
    RayFilter<T> filter(ray.origin, ray.direction, largest_magnitude(data->bounds));
    const auto reach = [&filter](T distance) { filter.shorten(distance); };
    reach(finite_limit(ray.max_distance));
    traverse_cells(*data, filter,
                   [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag)
                       FOOTING_LAMBDA { return visit(triangle, id, tag, reach); });
  };
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// The nearest triangle that `ray` hits, from above or below. Of two at one distance, the lower id
/// wins. Exact, so no ray slips through a grid line. It sees an edit after `refresh`.
template <Scalar T>
[[nodiscard]] std::optional<BasicRayHit<T>> raycast(
    const BasicHeightfield<T>& field, const BasicRay<T>& ray,
    const BasicRayOptions<T>& options = {}) noexcept {
  if (!detail::can_cast(ray, options)) return std::nullopt;
  detail::RaySearch<T> search(ray, options);
  return search.hit(detail::find_nearest(search, detail::along(field, ray, options.mask)));
}

/// Whether `ray` hits anything; sooner than `raycast`.
template <Scalar T>
[[nodiscard]] bool raycast_any(const BasicHeightfield<T>& field, const BasicRay<T>& ray,
                               const BasicRayOptions<T>& options = {}) noexcept {
  return detail::can_cast(ray, options) &&
         detail::find_any(detail::RaySearch<T>(ray, options),
                          detail::along(field, ray, options.mask));
}

/// Writes every hit of `ray` by rising distance, then id; or the nearest that fit in `out`.
template <Scalar T>
Filled raycast_all(const BasicHeightfield<T>& field, const BasicRay<T>& ray,
                   std::span<BasicRayHit<std::type_identity_t<T>>> out,
                   const BasicRayOptions<T>& options = {}) noexcept {
  if (!detail::can_cast(ray, options)) return {};
  return detail::find_all(ray, options, out, detail::along(field, ray, options.mask));
}

}  // namespace footing::inline FOOTING_ISA
