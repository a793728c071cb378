// Defines the entry points of `core`. The tests on single shapes have files of their own.
#pragma once

#include "placed_search.hpp"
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
  receiver(search.box.bounds,
           [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
             if (in_range(triangle)) offer(search, triangle, id, tag);
           });
}

template <Scalar T, class Isa>
void ShapeTests<T, Isa>::search_placed(BoxSource<T> receiver, const Placement<T>& placement,
                                       BoxSearch<T>& search) {
  // The search has no other receiver, so its box need not be put back.
  search.box = {box_before_placing(placement, search.box.bounds), -1, false, {}};
  search_through(placement, search, [&] { receiver(search); });
}

template <Scalar T, class Isa>
CornerNormals ShapeTests<T, Isa>::placed_normals(const Placement<T>& placement,
                                                 const CornerNormals& normals) noexcept {
  // Through the inverse transpose, so that they stay upright on the surface.
  const auto placed = [&rows = placement.inverse](const Point3& n) {
    return to_vec3(rows[0]) * n.x + to_vec3(rows[1]) * n.y + to_vec3(rows[2]) * n.z;
  };
  return {placed(normals.a), placed(placement.mirrored ? normals.c : normals.b),
          placed(placement.mirrored ? normals.b : normals.c)};
}

template <Scalar T, class Isa>
Result<Placement<T>> ShapeTests<T, Isa>::placement(const Mat4<T>& transform) noexcept {
  return placement_of(transform);
}

template <Scalar T, class Isa>
void ShapeTests<T, Isa>::for_each_placed(TriangleSource<T> receiver, const Placement<T>& placement,
                                         const BasicAabb<T>& box, TriangleCallback<T> visit) {
  if (has_nan(box) || box.empty()) return;
  receiver(box_before_placing(placement, box),
           [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
             if (in_range(triangle)) visit(triangle_to_world(placement, triangle), id, tag);
           });
}

}  // namespace footing::detail
