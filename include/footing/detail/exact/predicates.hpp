// Filtered predicates: determinants with the exact sign and a small relative error.
//
// Each is evaluated in double beside a bound on its error, and again exactly only if too much has
// cancelled (Shewchuk, "Adaptive Precision Floating-Point Arithmetic and Fast Robust Geometric
// Predicates", 1997). `signed_area` is his orient2d, and `normal_along` generalises orient3d. The
// filter here is stricter than his, because callers divide the values to get weights and distances.
//
// `T` is the scalar that the answer is for. All are lockstep, and need coordinates below 1e100, so
// that no product of three overflows.
#pragma once

#include "../../core/shapes.hpp"
#include "exact_sum.hpp"

namespace footing::detail::inline FOOTING_ISA {

using Point2 = Vec2<double>;
using Point3 = Vec3<double>;

/// How far the products of a determinant may cancel before it is summed exactly.
///
/// Let u be 2^-53, and M the sum of the magnitudes of the products. The filter accepts a value D if
/// M <= C |D|, where C is this constant.
///
/// In 2D, a product has three roundings: two differences and the multiplication. The subtraction
/// of the two products adds u |D|. So the error is at most 3u M + u |D|, and the relative error at
/// most (3C + 1) u. That is below 2^-27 for float and 2^-46 for double.
///
/// In 3D, a product has seven roundings before the last addition: three differences, two
/// multiplications, the cross product's subtraction and the dot product's first addition. So the
/// relative error is at most (7C + 1) u. That is below 2^-26 for float and 2^-40 for double.
template <Scalar T>
inline constexpr double cancellation_2d = std::same_as<T, float> ? 0x1p24 : 24;
template <Scalar T>
inline constexpr double cancellation_3d = std::same_as<T, float> ? 0x1p24 : 0x1p10;

/// Whether `value`, a sum of products whose magnitudes add up to `magnitude`, is accurate enough.
template <Scalar T>
FOOTING_INLINE bool is_accurate(double value, double magnitude, double cancellation) noexcept {
  // A product that underflows loses less than 2^-1022, and less than 2^-689 once it is multiplied
  // by a coordinate. That is far below one rounding of the 2^-600 added here. Products of floats
  // never underflow in double, so for them no magnitude means a true zero.
  if constexpr (std::same_as<T, double>) magnitude += 0x1p-600;
  return magnitude <= cancellation * abs_of(value);
}

/// The exact stage of `signed_area`, by the shoelace formula, which needs no rounded difference.
FOOTING_NOINLINE inline Scaled exact_area(Point2 a, Point2 b, Point2 c) noexcept {
  // Both products have a zero factor, as is common along the edges of a grid.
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

/// dot(cross(b - a, c - a), to - from). With `from` at a corner, it is positive if `to` is in front
/// of the triangle.
template <Scalar T>
FOOTING_INLINE Scaled normal_along(const Point3& a, const Point3& b, const Point3& c,
                                   const Point3& from, const Point3& to) noexcept {
  const FilteredNormal normal(a, b, c);
  const Point3 step = lockstep_difference(to, from);
  const double value = lockstep_dot(normal.value, step);
  if (is_accurate<T>(value, lockstep_dot(normal.magnitude, magnitudes(step)), cancellation_3d<T>)) {
    return {value, 0};
  }
  // The normal is cross(a, b) + cross(b, c) + cross(c, a), which needs no rounded difference.
  return exact_determinants<6>(
      {{{a, b, to}, {b, c, to}, {c, a, to}, {b, a, from}, {c, b, from}, {a, c, from}}});
}

/// The two coordinates that remain without `axis`, in the order that keeps handedness.
template <Scalar T>
constexpr Point2 without_axis(const Vec3<T>& p, int axis) noexcept {
  return {p[(axis + 1) % 3], p[(axis + 2) % 3]};
}

/// A vector along the front normal, of no set length. Zero only for a triangle with no area.
///
/// Each component is a 2D determinant, and has their relative error as a share of the largest.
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

/// Each corner's barycentric weight at `p`, times the signed area of the triangle.
template <Scalar T>
std::array<Scaled, 3> corner_areas(Point2 a, Point2 b, Point2 c, Point2 p) noexcept {
  return {signed_area<T>(b, c, p), signed_area<T>(c, a, p), signed_area<T>(a, b, p)};
}

}  // namespace footing::detail::inline FOOTING_ISA
