// Conservative tests of a ray against a register of triangles: the filters in front of
// ray_triangle.hpp. They may pass what the ray misses, and never drop what it hits.
//
// Depths and error bounds are as in ray_box_filter.hpp.
#pragma once

#include "ray_box_filter.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// One ray, prepared for triangles as well as boxes.
template <Scalar T>
class RayFilter : public RayBoxFilter<T> {
 public:
  using V = Lanes<T>;

  /// `magnitude` bounds the coordinates of everything that will be tested, and is below 2^58.
  FOOTING_INLINE RayFilter(const Vec3<T>& origin, const Vec3<T>& direction, T magnitude) noexcept
      : RayBoxFilter<T>(origin, direction, magnitude) {
    if (passes_everything_) [[unlikely]] {
      axes_ = {};
      origin_ = {};
      sign_ = 1;
      shear_ = {};
      return;
    }
    const Triple<T> from = splat<T>(origin);
    const Triple<T> d = splat<T>(direction);
    // Directions come in no order, so a table is quicker than branches.
    axes_ = axis_orders[(abs_of(d[1]) >= step_ ? 1U : 0U) + (abs_of(d[2]) >= step_ ? 2U : 0U)];
    const std::size_t longest = axes_[2];
    origin_ = {from[axes_[0]], from[axes_[1]], from[longest]};
    sign_ = std::copysign(T{1}, d[longest]);
    shear_ = {-d[axes_[0]] / d[longest], -d[axes_[1]] / d[longest]};
  }

  /// A bit for each triangle that the ray may hit. `triangles.lanes(lane, corner, axis)` loads a
  /// register of them.
  ///
  /// Space is sheared so that the ray runs along z through (0, 0), as in Woop, Benthin and Wald,
  /// "Watertight Ray/Triangle Intersection", 2013. It hits if the three edge functions have one
  /// sign. Let S be the largest |x| or |y| of a triangle's corners, and Z the largest |z|.
  ///
  /// 1. A corner's x is z * shear + (its coordinate less the origin's), and |shear| <= 1. Three
  ///    roundings in the product cost 3u Z. The difference is at most S + Z and costs u (S + Z),
  ///    and the sum costs u S. So x and y are off by at most E = 4u (S + Z).
  /// 2. An edge function is x1 y2 - x2 y1. Those errors change it by at most 4 S E + 2 E^2, and its
  ///    own three roundings by 4u S^2, which is at most S E.
  ///
  /// With `shear_error` = 8E, the bound used is 8 S E + 64 E^2, which exceeds that 5 S E + 2 E^2.
  template <class Triangles>
  FOOTING_INLINE unsigned may_hit(const Triangles& triangles, std::size_t lane) const noexcept {
    if (passes_everything_) [[unlikely]]
      return V::every_lane;
    return may_hit(sheared(triangles, lane));
  }

  /// A bit for each triangle that `may_hit` passes, and another, `row_size` higher, for each that
  /// the ray surely hits within its range.
  ///
  /// The edge functions are the corners' weights, times their sum. So the hit is beyond a depth d
  /// if the sum of each function times its corner's depth less d has their sign. Depths are taken
  /// as shares of `max_depth_`, and so are within 1. Let B be the bound of a function.
  ///
  /// 1. A function is off by B. With Z the largest share, the sum is off by 3 B (Z + d) for that.
  /// 2. A function is at most 2 S^2, and passes through 7 roundings here. B is at least 32u S^2, so
  ///    they add less than 2 B (Z + d).
  ///
  /// `sure_depth` takes off what `shorten` added, and as much again.
  template <class Triangles>
  FOOTING_INLINE unsigned hits(const Triangles& triangles, std::size_t lane) const noexcept {
    if (passes_everything_) [[unlikely]]
      return V::every_lane;
    const Sheared s = sheared(triangles, lane);
    const T scale = 1 / max_depth_;
    const T sure_depth = (last_depth_ * (1 - 32 * roundoff<T> - T{0x1p-34F}) -
                          2 * underflow_guard<T> - step_ * underflow_guard<T>)*scale;
    const V sum = s.areas[0] + s.areas[1] + s.areas[2];
    const V beyond_start =
        dot_of(s.areas,
               each_axis([&](std::size_t c) FOOTING_LAMBDA { return s.depths[c] * scale; })) *
        select(sum < T{0}, V(-1), V(1));
    const V error_bound =
        mul_add(s.error_bound * 5, mul_add(s.deepest, V(scale), V(abs_of(sure_depth))),
                V(underflow_guard<T>));
    const auto inside =
        either(min_component(s.areas) > s.error_bound, max_component(s.areas) < -s.error_bound);
    const auto in_range =
        min_of(beyond_start, abs_of(sum) * sure_depth - beyond_start) > error_bound;
    return may_hit(s) | both(inside, in_range).bits() << row_size;
  }

 private:
  using RayBoxFilter<T>::step_, RayBoxFilter<T>::passes_everything_;
  using RayBoxFilter<T>::max_depth_, RayBoxFilter<T>::last_depth_;

  /// A register of triangles, seen along the ray.
  struct Sheared {
    Triple<V> areas, depths;
    V deepest;  ///< The largest magnitude of a depth.
    V error_bound;
  };

  template <class Triangles>
  FOOTING_INLINE Sheared sheared(const Triangles& triangles, std::size_t lane) const noexcept {
    Triple<V> x;
    Triple<V> y;
    Triple<V> z;
    FOOTING_UNROLL
    for (std::size_t c = 0; c < 3; ++c) {
      z[c] = triangles.lanes(lane, c, axes_[2]) - origin_[2];
      x[c] = mul_add(z[c], V(shear_[0]), triangles.lanes(lane, c, axes_[0]) - origin_[0]);
      y[c] = mul_add(z[c], V(shear_[1]), triangles.lanes(lane, c, axes_[1]) - origin_[1]);
    }
    const V size = max_of(max_component(magnitudes_of(x)), max_component(magnitudes_of(y)));
    const V deepest = max_component(magnitudes_of(z));
    const V shear_error = (size + deepest) * (32 * roundoff<T>);
    return {cross_of(x, y),
            {z[0] * sign_, z[1] * sign_, z[2] * sign_},
            deepest,
            mul_add(size + shear_error, shear_error, V(underflow_guard<T>))};
  }

  [[nodiscard]] FOOTING_INLINE unsigned may_hit(const Sheared& s) const noexcept {
    const auto inside =
        either(min_component(s.areas) >= -s.error_bound, max_component(s.areas) <= s.error_bound);
    return both(inside,
                both(max_component(s.depths) >= T{0}, min_component(s.depths) <= last_depth_))
        .bits();
  }

  static constexpr std::array<Triple<std::size_t>, 4> axis_orders{
      {{1, 2, 0}, {0, 2, 1}, {0, 1, 2}, {0, 1, 2}}};

  Triple<std::size_t> axes_;  ///< The longest is last.
  Triple<T> origin_;
  T sign_;
  std::array<T, 2> shear_;
};

}  // namespace footing::detail::inline FOOTING_ISA
