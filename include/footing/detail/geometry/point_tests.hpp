// A point against one triangle.
#pragma once

#include "../../core/boxes.hpp"
#include "entry.hpp"
#include "projected_triangle.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

/// Whether the exact predicates can take these.
template <Scalar T>
bool can_test(const BasicTriangle<T>& triangle, const Vec3<T>& point) noexcept {
  return in_range(triangle) && is_within(point, T{unlimited});
}

/// Whether `point` is exactly on the triangle, which may have no area: it is in its box, inside it
/// when seen along each axis, and in its plane.
template <Scalar T>
bool lies_on(const BasicTriangle<T>& t, const Vec3<T>& point) noexcept {
  if (!overlaps(bounds(t), BasicAabb<T>{point, point})) return false;
  for (int axis = 0; axis < 3; ++axis) {
    if (!signs_agree(corner_areas<T>(without_axis(t.a, axis), without_axis(t.b, axis),
                                     without_axis(t.c, axis), without_axis(point, axis)))) {
      return false;
    }
  }
  return normal_along<T>(Point3(t.a), Point3(t.b), Point3(t.c), Point3(t.a), Point3(point))
             .fraction == 0;
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
bool ShapeTests<T, Isa>::covers(const BasicTriangle<T>& triangle, const Vec3<T>& point,
                                Up up) noexcept {
  if (!can_test(triangle, point)) return false;
  const auto projected = project_triangle(triangle, up);
  const auto at = to_ground_space(point, up);
  if (!in_bounding_rectangle(projected, at.u, at.v)) return false;
  const auto ground = face_up(projected, true);
  return ground && sample_at(*ground, at.u, at.v);
}

template <Scalar T, class Isa>
bool ShapeTests<T, Isa>::contains(const BasicTriangle<T>& triangle, const Vec3<T>& point,
                                  T tolerance) noexcept {
  if (!can_test(triangle, point) || is_nan(tolerance)) return false;
  const double limit = finite_limit(tolerance);
  if (limit > 0 && nearest_on_triangle(triangle, Point3(point)).distance <= limit) {
    return true;
  }
  return limit >= 0 && lies_on(triangle, point);
}

template <Scalar T, class Isa>
Vec3<T> ShapeTests<T, Isa>::closest_point(const BasicTriangle<T>& triangle,
                                          const Vec3<T>& point) noexcept {
  if (!can_test(triangle, point)) return Vec3<T>(bit_cast<T>(magnitude_bits(unlimited_v<T>) + 1));
  return point_at(triangle, nearest_on_triangle(triangle, Point3(point)).weights);
}

template <Scalar T, class Isa>
std::optional<T> ShapeTests<T, Isa>::plane_height(const BasicTriangle<T>& triangle,
                                                  const Vec3<T>& point, Up up) noexcept {
  if (!can_test(triangle, point)) return std::nullopt;
  const auto ground = face_up(project_triangle(triangle, up), true);
  if (!ground) return std::nullopt;
  const ProjectedTriangle<T>& f = *ground;
  const GroundPoint<T> at = to_ground_space(point, up);
  if (in_bounding_rectangle(f, at.u, at.v)) {
    if (const auto sample = sample_at(*ground, at.u, at.v)) return sample->height;
  }
  // Far outside, the weights are huge and cancel. So the sum of each corner's height times the area
  // opposite it is taken exactly, as three determinants.
  const Point3 h(f.a.h, f.b.h, f.c.h);
  const Point3 u(f.a.u, f.b.u, f.c.u);
  const Point3 v(f.a.v, f.b.v, f.c.v);
  const double height =
      ratio(exact_determinants<3>({{{h, u, v}, {h, Point3(at.v), u}, {h, v, Point3(at.u)}}}),
            exact_area(horizontal_part(f.a), horizontal_part(f.b), horizontal_part(f.c)));
  if (abs_of(height) > min_of<double>(unlimited_v<T>, 0x1p998)) return std::nullopt;
  return lowest_height(f) == highest_height(f) ? f.a.h : static_cast<T>(height);
}

template <Scalar T, class Isa>
std::optional<Vec3<T>> ShapeTests<T, Isa>::barycentric(const BasicTriangle<T>& triangle,
                                                       const Vec3<T>& point) noexcept {
  if (!can_test(triangle, point)) return std::nullopt;
  const Point3 normal = unit_or_zero(normal_direction(triangle));
  if (normal == Point3(0)) return std::nullopt;
  const Point3 weights = plane_weights(triangle, normal, Point3(point));
  if (largest_magnitude(weights) > unlimited) return std::nullopt;
  return Vec3<T>(weights);
}

template <Scalar T, class Isa>
std::optional<Vec3<T>> ShapeTests<T, Isa>::front_normal(const BasicTriangle<T>& triangle) noexcept {
  if (!in_range(triangle)) return std::nullopt;
  const Vec3<T> normal = unit_normal(triangle);
  return normal == Vec3<T>(0) ? std::nullopt : std::optional(normal);
}

}  // namespace footing::detail
