// A point against one box or triangle.
//
// A triangle with a coordinate that is not finite, or is beyond `max_coordinate`, is a miss.
#pragma once

#include "../detail/base/floats.hpp"
#include "../detail/geometry/entry.hpp"
#include "boxes.hpp"

namespace footing::inline FOOTING_ISA {

/// Whether `point` is in `box` or on its faces.
template <Scalar T>
[[nodiscard]] constexpr bool contains(const BasicAabb<T>& box, const Vec3<T>& point) noexcept {
  return detail::is_finite(point) && overlaps(box, BasicAabb<T>{point, point});
}

/// Whether `point` is in the triangle when seen from above. Exact, for either winding.
///
/// Edges and corners count. An upright triangle, or one with no area, covers nothing.
template <Scalar T = float>
[[nodiscard]] bool covers(const BasicTriangle<T>& triangle, const Vec3<T>& point,
                          Up up = Up::y) noexcept {
  return detail::ShapeTests<T>::covers(triangle, point, up);
}

/// Whether `point` is within `tolerance` of the triangle in 3D. A tolerance of zero is exact.
///
/// A triangle with no area is the segment or point that it has become. Nothing is within a
/// tolerance that is negative or NaN.
template <Scalar T = float>
[[nodiscard]] bool contains(const BasicTriangle<T>& triangle, const Vec3<T>& point,
                            std::type_identity_t<T> tolerance) noexcept {
  return detail::ShapeTests<T>::contains(triangle, point, tolerance);
}

/// The point of the triangle that is nearest `point`. The triangle may have no area.
///
/// Input that is not finite gives a point at infinity, which is nearest nothing. The form with a
/// `max_distance` gives no value instead.
template <Scalar T = float>
[[nodiscard]] Vec3<T> closest_point(const BasicTriangle<T>& triangle,
                                    const Vec3<T>& point) noexcept {
  return detail::ShapeTests<T>::closest_point(triangle, point);
}

/// The point of the triangle that is nearest `point`, if it is within `max_distance`, which may be
/// `unlimited`. Gives no value for input that is not finite, or a distance that is negative or NaN.
template <Scalar T = float>
[[nodiscard]] std::optional<Vec3<T>> closest_point(const BasicTriangle<T>& triangle,
                                                   const Vec3<T>& point,
                                                   std::type_identity_t<T> max_distance) noexcept {
  if (!contains(triangle, point, max_distance)) return std::nullopt;
  return closest_point(triangle, point);
}

/// The height of the triangle's plane under or over `point`, also outside the triangle.
///
/// Inside, it is the height that the ground queries give. An upright triangle has none, and neither
/// has a plane that is out of `T`'s range there.
template <Scalar T = float>
[[nodiscard]] std::optional<T> plane_height(const BasicTriangle<T>& triangle, const Vec3<T>& point,
                                            Up up = Up::y) noexcept {
  return detail::ShapeTests<T>::plane_height(triangle, point, up);
}

/// The weights of the corners a, b and c at the point of the triangle's plane nearest `point`.
///
/// They sum to one, and at least one is negative outside the triangle. Gives no value for a
/// triangle with no area, or if a weight is beyond the range of `float`.
template <Scalar T = float>
[[nodiscard]] std::optional<Vec3<T>> barycentric(const BasicTriangle<T>& triangle,
                                                 const Vec3<T>& point) noexcept {
  return detail::ShapeTests<T>::barycentric(triangle, point);
}

/// The unit normal on the triangle's front, however thin it is. A triangle with no area has none.
template <Scalar T = float>
[[nodiscard]] std::optional<Vec3<T>> front_normal(const BasicTriangle<T>& triangle) noexcept {
  return detail::ShapeTests<T>::front_normal(triangle);
}

}  // namespace footing::inline FOOTING_ISA
