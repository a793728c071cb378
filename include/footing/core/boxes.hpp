// Growing and comparing boxes.
#pragma once

#include "../detail/base/floats.hpp"
#include "shapes.hpp"

namespace footing::inline FOOTING_ISA {

/// The smallest box that holds both.
template <Scalar T>
[[nodiscard]] constexpr BasicAabb<T> enclose(const BasicAabb<T>& a,
                                             const BasicAabb<T>& b) noexcept {
  using detail::max_of;
  using detail::min_of;
  return {{min_of(a.min.x, b.min.x), min_of(a.min.y, b.min.y), min_of(a.min.z, b.min.z)},
          {max_of(a.max.x, b.max.x), max_of(a.max.y, b.max.y), max_of(a.max.z, b.max.z)}};
}

/// The smallest box that holds `box` and `point`.
template <Scalar T>
[[nodiscard]] constexpr BasicAabb<T> enclose(const BasicAabb<T>& box,
                                             const Vec3<T>& point) noexcept {
  return enclose(box, BasicAabb<T>{point, point});
}

/// The points that are in both boxes; empty if there are none.
template <Scalar T>
[[nodiscard]] constexpr BasicAabb<T> intersection(const BasicAabb<T>& a,
                                                  const BasicAabb<T>& b) noexcept {
  const BasicAabb<T> inside_out = enclose<T>({a.max, a.min}, {b.max, b.min});
  return {inside_out.max, inside_out.min};
}

/// The smallest box that holds a triangle.
template <Scalar T>
[[nodiscard]] constexpr BasicAabb<T> bounds(const BasicTriangle<T>& triangle) noexcept {
  return enclose(enclose(BasicAabb<T>{triangle.a, triangle.a}, triangle.b), triangle.c);
}

/// Whether two boxes share a point. Touching counts.
template <Scalar T>
[[nodiscard]] constexpr bool overlaps(const BasicAabb<T>& a, const BasicAabb<T>& b) noexcept {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
         a.min.z <= b.max.z && b.min.z <= a.max.z && !a.empty() && !b.empty();
}

/// Whether `point` is in `box` or on its faces.
template <Scalar T>
[[nodiscard]] constexpr bool contains(const BasicAabb<T>& box, const Vec3<T>& point) noexcept {
  return detail::is_finite(point) && overlaps(box, BasicAabb<T>{point, point});
}

}  // namespace footing::inline FOOTING_ISA
