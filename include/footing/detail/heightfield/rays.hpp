// Rays on a heightfield. They give the bits that a Surface of its triangles would.
#pragma once

#include "../geometry/ray_queries.hpp"
#include "pyramid.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T, class Visit>
FOOTING_INLINE void for_each_along(const HeightfieldHandle<T>& field, const BasicRay<T>& ray,
                                   std::uint32_t mask, Copies /*copies*/, Visit visit) noexcept {
  const HeightfieldData<T>* data = Access::data(field);
  if (data == nullptr || data->bounds.empty() || !mask_takes(mask, data->layout.tag)) return;
  RayFilter<T> filter(ray.origin, ray.direction, largest_magnitude(data->bounds));
  const auto shorten = [&filter](T distance) { filter.shorten(distance); };
  shorten(finite_limit(ray.max_distance));
  traverse_cells(*data, filter,
                 [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag)
                     FOOTING_LAMBDA { return visit(triangle, id, tag, shorten); });
}

}  // namespace footing::detail::inline FOOTING_ISA
