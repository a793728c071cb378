// Defines the entry points of `core`. The tests on single shapes have files of their own.
#pragma once

#include "box_search.hpp"
#include "placement.hpp"
#include "point_tests.hpp"
#include "ray_queries.hpp"
#include "ray_tests.hpp"
#include "triangle_box.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY void ShapeTests<T, Isa>::for_each_near(const Source<BasicTriangle<T>>& triangles,
                                                         const BasicAabb<T>& box,
                                                         TriangleCallback<T> visit) {
  for (std::size_t id = 0; id < triangles.size(); ++id) {
    const BasicTriangle<T> triangle = triangles[id];
    if (in_range(triangle) && footing::overlaps(bounds(triangle), box))
      visit(triangle, static_cast<std::uint32_t>(id), all_tags);
  }
}

template <Scalar T, class Isa>
void ShapeTests<T, Isa>::search(TriangleSource<T> receiver, BoxSearch<T>& search) {
  receiver(search.bounds,
           [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
             if (in_range(triangle)) offer(search, triangle, id, tag);
           });
}

template <Scalar T, class Isa>
Result<Placement<T>> ShapeTests<T, Isa>::placement(const Mat4<T>& transform) noexcept {
  return placement_of(transform);
}

template <Scalar T, class Isa>
void ShapeTests<T, Isa>::for_each_placed(TriangleSource<T> receiver, const Placement<T>& placement,
                                         const BasicAabb<T>& box, TriangleCallback<T> visit) {
  if (has_nan(box) || box.empty()) return;
  // The error bound depends on how far out the triangles are, which a first trip back tells.
  const BasicAabb<T> wanted = clamp_to_limits(box);
  const double magnitude = largest_magnitude(box_to_local(placement, wanted, Point3(0)));
  const auto [low, high] =
      box_to_local(placement, wanted, 2.0 * placement_error_bound(placement, magnitude));
  receiver(BasicAabb<T>{narrowed<T>(low), narrowed<T>(high)},
           [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
             if (in_range(triangle)) visit(triangle_to_world(placement, triangle), id, tag);
           });
}

}  // namespace footing::detail
