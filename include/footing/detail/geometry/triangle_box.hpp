// A triangle against a box, exactly.
//
// This is the separating axis test (Akenine-Möller, "Fast 3D Triangle-Box Overlap Testing", 2001),
// with each axis decided by a filtered predicate. It is arranged as in Schwarz and Seidel, "Fast
// Parallel Surface and Solid Voxelization on GPUs", 2010. The two meet if all of these hold:
//  1. The triangle's own box meets the box.
//  2. Seen along each of the three axes, each edge has some corner of the box on its inner side.
//  3. The box has a corner on each side of the triangle's plane.
// Only the corner that is farthest in the right direction needs a test. The box is first cut down
// to the triangle's own, which changes no answer and keeps an unlimited box out of the predicates.
#pragma once

#include "../../core/boxes.hpp"
#include "../base/validate.hpp"
#include "../exact/predicates.hpp"
#include "entry.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
bool ShapeTests<T, Isa>::overlaps(const BasicTriangle<T>& t, const BasicAabb<T>& box) noexcept {
  if (!in_range(t) || !footing::overlaps(bounds(t), box)) return false;
  const BasicAabb<T> own = bounds(t);
  // The box's corners that are farthest along the triangle's normal, and against it.
  Point3 ahead(0);
  Point3 behind(0);
  const auto clipped = [&](int axis, bool high) -> double {
    return high ? min_of(box.max[axis], own.max[axis]) : max_of(box.min[axis], own.min[axis]);
  };
  bool has_area = false;
  for (int axis = 0; axis < 3; ++axis) {
    const std::array corners{without_axis(t.a, axis), without_axis(t.b, axis),
                             without_axis(t.c, axis)};
    // This is also the normal's coordinate along the axis.
    const double side = signed_area<T>(corners[0], corners[1], corners[2]).fraction;
    has_area = has_area || side != 0;
    ahead[axis] = clipped(axis, side > 0);
    behind[axis] = clipped(axis, side <= 0);
    for (std::size_t i = 0; i < 3; ++i) {
      const Point2 from = corners[side < 0 ? (i + 1) % 3 : i];
      const Point2 to = corners[side < 0 ? i : (i + 1) % 3];
      const Point2 innermost(clipped((axis + 1) % 3, to.y < from.y),
                             clipped((axis + 2) % 3, to.x > from.x));
      if (signed_area<T>(from, to, innermost).fraction < 0) return false;
    }
  }
  const auto height = [&t](const Point3& p) {
    return normal_along<T>(Point3(t.a), Point3(t.b), Point3(t.c), Point3(t.a), p).fraction;
  };
  return has_area && height(ahead) >= 0 && height(behind) <= 0;
}

}  // namespace footing::detail
