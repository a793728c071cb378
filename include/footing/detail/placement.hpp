// A transform that places geometry, and the way back through it for searches.
#pragma once

#include "../core/result.hpp"
#include "affine.hpp"
#include "lane_geometry.hpp"
#include "validate.hpp"

namespace footing::detail {

template <Scalar T>
struct Placement {
  Mat4<T> transform{1};
  std::array<std::array<double, 3>, 3> inverse{};  ///< The rows of the inverse, without its move.
  /// A placed vertex, taken back, is off by less than this times the vertex's size in the world.
  double doubt = 0;
  bool mirrored = false;
};

inline namespace FOOTING_ISA {

template <Scalar T>
Result<Placement<T>> placement_of(const Mat4<T>& transform) noexcept {
  if (!in_range(transform)) {
    return Error{ErrorCode::not_finite, 0, 0, 0,
                 "the transform holds NaN, infinity or a number beyond 1e12 (is it the inverse of "
                 "a zero scale?)"};
  }
  const std::array columns{Point3(transform[0]), Point3(transform[1]), Point3(transform[2])};
  const auto cofactors = each_axis(
      [&](std::size_t r) { return lockstep_cross(columns[(r + 1) % 3], columns[(r + 2) % 3]); });
  const double determinant = lockstep_dot(cofactors[0], columns[0]);
  const auto sum_of = [](const Point3& p) { return abs_of(p.x) + abs_of(p.y) + abs_of(p.z); };
  const double gain = most_of(each_axis([&](std::size_t c) { return sum_of(columns[c]); }));
  const double back = most_of(each_axis([&](std::size_t r) { return sum_of(cofactors[r]); }));
  // Flatter than this, rounding alone could have made it, and its inverse means nothing.
  if (abs_of(determinant) <= 1e-6 * gain * back || gain < 1e-12) {
    return Error{
        ErrorCode::singular_matrix, 0, 0, 0,
        "the transform flattens space, by a factor of a million or more (is a scale zero?)"};
  }
  const double inverse_gain = back / abs_of(determinant);
  return Placement<T>{transform, each_axis([&](std::size_t r) {
                        return spread<double>(cofactors[r] / determinant);
                      }),
                      32 * roundoff<T> * inverse_gain * (gain * inverse_gain), determinant < 0};
}

template <Scalar T, Scalar Local>
FOOTING_INLINE BasicTriangle<T> triangle_after(const Placement<T>& placement,
                                               const BasicTriangle<Local>& t) noexcept {
  const auto corner = [&placement](const Vec3<Local>& p) FOOTING_LAMBDA {
    return transform_point(placement.transform, Vec3<T>(p));
  };
  return {corner(t.a), corner(placement.mirrored ? t.c : t.b),
          corner(placement.mirrored ? t.b : t.c)};
}

/// A box that holds every point whose image is in `box`, or is rounded into it.
template <Scalar Local, Scalar T>
FOOTING_INLINE BasicAabb<Local> box_before(const Placement<T>& placement,
                                           const BasicAabb<T>& box) noexcept {
  const auto held = [](const Vec3<T>& p) {
    return each_axis([&](std::size_t a) {
      return clamp_to<double>(finite_limit(p[static_cast<int>(a)]), -1e18, 1e18);
    });
  };
  const Point3 low = to_vec3(held(box.min));
  const Point3 high = to_vec3(held(box.max));
  const Point3 move(placement.transform[3]);
  const Affine<double> back{placement.inverse, {}};
  const Point3 center = to_vec3(back.turn(spread<double>((low + high) * 0.5 - move)));
  const double size =
      max_of(largest_magnitude(low), largest_magnitude(high)) + largest_magnitude(move);
  const Point3 extent =
      to_vec3(back.turn_extent(spread<double>((high - low) * 0.5))) + placement.doubt * size;
  const Point3 wider =
      extent + (RoughNormal::magnitudes(center) + extent) * (2.0 * roundoff<Local>);
  const auto narrow = [](const Point3& p) {
    return Vec3<Local>(to_vec3(
        each_axis([&](std::size_t a) { return clamp_to(p[static_cast<int>(a)], -1e30, 1e30); })));
  };
  return {narrow(center - wider), narrow(center + wider)};
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
