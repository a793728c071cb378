// A point against one triangle.
//
// A triangle with a coordinate that is not finite, or is beyond `max_coordinate`, is a miss.
#pragma once

#include "../detail/base/validate.hpp"
#include "../detail/geometry/nearest.hpp"
#include "../detail/geometry/projected_triangle.hpp"
#include "boxes.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Whether the exact predicates can take these.
template <Scalar T>
bool can_test(const BasicTriangle<T>& triangle, const Vec3<T>& point) noexcept {
  return in_range(triangle) && is_within(point, T{unlimited});
}

/// Whether `point` is exactly on the triangle, which may have no area.
template <Scalar T>
bool lies_on(const BasicTriangle<T>& t, const Vec3<T>& point) noexcept {
  if (!contains(bounds(t), point)) return false;
  for (int axis = 0; axis < 3; ++axis) {
    if (!signs_agree(corner_areas<T>(without_axis(t.a, axis), without_axis(t.b, axis),
                                     without_axis(t.c, axis), without_axis(point, axis)))) {
      return false;
    }
  }
  return normal_along<T>(Point3(t.a), Point3(t.b), Point3(t.c), Point3(t.a), Point3(point))
             .fraction == 0;
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// Whether `point` is in the triangle when seen from above. Exact, for either winding.
///
/// Edges and corners count. An upright triangle, or one with no area, covers nothing.
template <Scalar T = float>
[[nodiscard]] bool covers(const BasicTriangle<T>& triangle, const Vec3<T>& point,
                          Up up = Up::y) noexcept {
  if (!detail::can_test(triangle, point)) return false;
  const auto facet = detail::project_triangle(triangle, up);
  const auto spot = detail::to_ground_space(point, up);
  if (!detail::spans(facet, spot.u, spot.v)) return false;
  const auto ground = detail::upward(facet, true);
  return ground && detail::sample_at(ground->plate, spot.u, spot.v);
}

/// Whether `point` is within `tolerance` of the triangle in 3D. A tolerance of zero is exact.
///
/// A triangle with no area is the segment or point that it has become.
template <Scalar T = float>
[[nodiscard]] bool contains(const BasicTriangle<T>& triangle, const Vec3<T>& point,
                            std::type_identity_t<T> tolerance) noexcept {
  if (!detail::can_test(triangle, point) || detail::is_nan(tolerance)) return false;
  const double limit = detail::finite_limit(tolerance);
  if (limit > 0 && detail::nearest_on_triangle(triangle, detail::Point3(point)).distance <= limit) {
    return true;
  }
  return limit >= 0 && detail::lies_on(triangle, point);
}

/// The point of the triangle that is nearest `point`. The triangle may have no area.
///
/// Input that is not finite gives a result that is not finite.
template <Scalar T = float>
[[nodiscard]] Vec3<T> closest_point(const BasicTriangle<T>& triangle,
                                    const Vec3<T>& point) noexcept {
  if (!detail::can_test(triangle, point)) return Vec3<T>(std::numeric_limits<T>::quiet_NaN());
  return detail::point_at(triangle,
                          detail::nearest_on_triangle(triangle, detail::Point3(point)).weights);
}

/// The height of the triangle's plane under or over `point`, also outside the triangle.
///
/// Inside, it is the height that the ground queries give. An upright triangle has none, and neither
/// has a plane that is out of `T`'s range there.
template <Scalar T = float>
[[nodiscard]] std::optional<T> plane_height(const BasicTriangle<T>& triangle, const Vec3<T>& point,
                                            Up up = Up::y) noexcept {
  using namespace detail;
  if (!can_test(triangle, point)) return std::nullopt;
  const auto ground = upward(project_triangle(triangle, up), true);
  if (!ground) return std::nullopt;
  const ProjectedTriangle<T>& f = ground->plate.facet;
  const GroundPoint<T> spot = to_ground_space(point, up);
  if (spans(f, spot.u, spot.v)) {
    if (const auto footing = sample_at(ground->plate, spot.u, spot.v)) return footing->height;
  }
  // Far outside, the weights are huge and cancel, so the weighted sum is taken exactly.
  ExactSum<3, 18> sum;
  for (const auto& [p, q, r] :
       {std::array{f.a, f.b, f.c}, std::array{f.b, f.c, f.a}, std::array{f.c, f.a, f.b}}) {
    for (const auto& [from, to] : {std::array{q, r}, std::array{r, spot}, std::array{spot, q}}) {
      sum.add({p.h, from.u, to.v});
      sum.add({-p.h, from.v, to.u});
    }
  }
  const double height =
      ratio(sum.value(), exact_area(level_part(f.a), level_part(f.b), level_part(f.c)));
  if (abs_of(height) > min_of<double>(unlimited_v<T>, 0x1p998)) return std::nullopt;
  return lowest_height(f) == highest_height(f) ? f.a.h : static_cast<T>(height);
}

/// The weights of the corners a, b and c at the point of the triangle's plane nearest `point`.
///
/// They sum to one, and one is negative outside the triangle. A triangle with no area has none.
template <Scalar T = float>
[[nodiscard]] std::optional<Vec3<T>> barycentric(const BasicTriangle<T>& triangle,
                                                 const Vec3<T>& point) noexcept {
  using namespace detail;
  if (!can_test(triangle, point)) return std::nullopt;
  const Point3 normal = unit_or_zero(normal_direction(triangle));
  if (normal == Point3(0)) return std::nullopt;
  const Point3 weights = plane_weights(triangle, normal, Point3(point));
  if (largest_magnitude(weights) > unlimited) return std::nullopt;
  return Vec3<T>(weights);
}

/// The unit normal on the triangle's front, however thin it is. A triangle with no area has none.
template <Scalar T = float>
[[nodiscard]] std::optional<Vec3<T>> front_normal(const BasicTriangle<T>& triangle) noexcept {
  if (!detail::in_range(triangle)) return std::nullopt;
  const Vec3<T> normal = detail::unit_normal(triangle);
  return normal == Vec3<T>(0) ? std::nullopt : std::optional(normal);
}

}  // namespace footing::inline FOOTING_ISA
