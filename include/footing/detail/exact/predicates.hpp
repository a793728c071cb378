// Determinants with the exact sign and a small relative error.
//
// Each is first tried in double beside a bound on its error, and summed exactly only if too much
// cancelled. `T` is the scalar that the answer is for. All are lockstep, and need coordinates
// below 1e100.
#pragma once

#include "../../core/shapes.hpp"
#include "exact_sum.hpp"

namespace footing::detail::inline FOOTING_ISA {

using Point2 = Vec2<double>;
using Point3 = Vec3<double>;

/// How far the products of a determinant may cancel before it is summed exactly. In 2D that leaves
/// a relative error below 2^-27 for float and 2^-46 for double, and in 3D below 2^-26 and 2^-40.
template <Scalar T>
inline constexpr double cancellation_2d = std::same_as<T, float> ? 0x1p24 : 24;
template <Scalar T>
inline constexpr double cancellation_3d = std::same_as<T, float> ? 0x1p24 : 0x1p10;

/// Whether `value`, a sum of products whose magnitudes add up to `magnitude`, is accurate enough.
template <Scalar T>
FOOTING_INLINE bool is_accurate(double value, double magnitude, double cancellation) noexcept {
  // Products of floats never underflow in double, so for them no magnitude means a true zero.
  if constexpr (std::same_as<T, double>) magnitude += 0x1p-600;
  return magnitude <= cancellation * abs_of(value);
}

FOOTING_NOINLINE inline Scaled exact_area(Point2 a, Point2 b, Point2 c) noexcept {
  if ((a.x == c.x || b.y == c.y) && (a.y == c.y || b.x == c.x)) return {};
  ExactSum<2, 6> sum;
  for (const auto& [p, q] : {std::array{a, b}, std::array{b, c}, std::array{c, a}}) {
    sum.add({p.x, q.y});
    sum.add({-p.y, q.x});
  }
  return sum.value();
}

/// Twice the area of a, b, c: positive if they turn anticlockwise.
template <Scalar T>
FOOTING_INLINE Scaled signed_area(Point2 a, Point2 b, Point2 c) noexcept {
  const double left = rounded(rounded(a.x - c.x) * rounded(b.y - c.y));
  const double right = rounded(rounded(a.y - c.y) * rounded(b.x - c.x));
  if (is_accurate<T>(left - right, abs_of(left) + abs_of(right), cancellation_2d<T>))
    return {left - right, 0};
  return exact_area(a, b, c);
}

/// The exact sum of the determinants of these triples of vectors.
template <std::size_t Count>
FOOTING_NOINLINE Scaled
exact_determinants(const std::array<std::array<Point3, 3>, Count>& triples) noexcept {
  ExactSum<3, 6 * Count> sum;
  for (const auto& [p, q, r] : triples) {
    for (int i = 0; i < 3; ++i) {
      sum.add({p[i], q[(i + 1) % 3], r[(i + 2) % 3]});
      sum.add({-p[i], q[(i + 2) % 3], r[(i + 1) % 3]});
    }
  }
  return sum.value();
}

/// cross(b - a, c - a) in double, with the magnitudes of the products that went into it.
struct FilteredNormal {
  Point3 value;
  Point3 magnitude;

  FOOTING_INLINE FilteredNormal(const Point3& a, const Point3& b, const Point3& c) noexcept {
    const Point3 p = lockstep_difference(b, a);
    const Point3 q = lockstep_difference(c, a);
    const Point3 left(rounded(p.y * q.z), rounded(p.z * q.x), rounded(p.x * q.y));
    const Point3 right(rounded(p.z * q.y), rounded(p.x * q.z), rounded(p.y * q.x));
    value = left - right;
    magnitude = magnitudes(left) + magnitudes(right);
  }
};

/// dot(cross(b - a, c - a), to - from).
template <Scalar T>
FOOTING_INLINE Scaled normal_along(const Point3& a, const Point3& b, const Point3& c,
                                   const Point3& from, const Point3& to) noexcept {
  const FilteredNormal normal(a, b, c);
  const Point3 step = lockstep_difference(to, from);
  const double value = lockstep_dot(normal.value, step);
  if (is_accurate<T>(value, lockstep_dot(normal.magnitude, magnitudes(step)), cancellation_3d<T>)) {
    return {value, 0};
  }
  return exact_determinants<6>(
      {{{a, b, to}, {b, c, to}, {c, a, to}, {b, a, from}, {c, b, from}, {a, c, from}}});
}

/// The two coordinates that remain without `axis`, in the order that keeps handedness.
template <Scalar T>
constexpr Point2 without_axis(const Vec3<T>& p, int axis) noexcept {
  return {p[(axis + 1) % 3], p[(axis + 2) % 3]};
}

/// A vector along the front normal, of no set length. Zero only for a triangle with no area.
template <Scalar T>
FOOTING_INLINE Point3 normal_direction(const BasicTriangle<T>& t) noexcept {
  const FilteredNormal normal{Point3(t.a), Point3(t.b), Point3(t.c)};
  if (is_accurate<T>(largest_magnitude(normal.value), largest_magnitude(normal.magnitude),
                     cancellation_2d<T>)) {
    return normal.value;
  }
  const auto area = [&t](int axis) {
    return exact_area(without_axis(t.a, axis), without_axis(t.b, axis), without_axis(t.c, axis));
  };
  return common_scale({area(0), area(1), area(2)});
}

/// The unit vector along a normal, as accurate as `T` needs, or zero.
template <Scalar T, Scalar Out = T>
FOOTING_INLINE Vec3<Out> to_unit(const Point3& normal) noexcept {
  const double square = lockstep_dot(normal, normal);
  if (square < underflow_guard<double>) [[unlikely]]
    return Vec3<Out>(unit_or_zero(normal));
  const double length = sqrt_of(square);
  if constexpr (std::same_as<T, float>) return Vec3<Out>(normal * (1 / length));
  return Vec3<Out>(Point3(normal.x / length, normal.y / length, normal.z / length));
}

/// The unit front normal, or zero for a triangle with no area.
template <Scalar T>
Vec3<T> unit_normal(const BasicTriangle<T>& t) noexcept {
  return to_unit<T>(normal_direction(t));
}

/// Whether no two of the values have opposite signs.
constexpr bool signs_agree(const std::array<Scaled, 3>& v) noexcept {
  return (v[0].fraction >= 0 && v[1].fraction >= 0 && v[2].fraction >= 0) ||
         (v[0].fraction <= 0 && v[1].fraction <= 0 && v[2].fraction <= 0);
}

/// Each corner's weight at `p`, times the signed area of the triangle.
template <Scalar T>
std::array<Scaled, 3> corner_areas(Point2 a, Point2 b, Point2 c, Point2 p) noexcept {
  return {signed_area<T>(b, c, p), signed_area<T>(c, a, p), signed_area<T>(a, b, p)};
}

}  // namespace footing::detail::inline FOOTING_ISA
