// A conservative test of a ray against a register of boxes. It may pass what the ray misses, and
// never drops what it hits.
//
// Below, u is the roundoff of `T`, and terms in u^2 are left out. Each bound adds `underflow_guard`
// for what products lose to underflow.
#pragma once

#include "../simd/lane_geometry.hpp"
#include "nearest.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// One ray, prepared for the test.
///
/// A "depth" is how far the ray has moved on its longest axis. It is in the units of the
/// coordinates whatever the length of the direction, so the error bounds need no scale.
template <Scalar T>
class RayBoxFilter {
 public:
  using V = Lanes<T>;

  /// `magnitude` bounds the coordinates of everything that will be tested, and is below 2^58.
  FOOTING_INLINE RayBoxFilter(const Vec3<T>& origin, const Vec3<T>& direction, T magnitude) noexcept
      : step_(largest_magnitude(direction)) {
    const T origin_magnitude = largest_magnitude(origin);
    if (origin_magnitude > max_origin || step_ < min_step) [[unlikely]] {
      pass_everything();
      return;
    }
    max_depth_ = last_depth_ = 2 * (magnitude + origin_magnitude) + underflow_guard<T>;
    const Triple<T> from = splat<T>(origin);
    const Triple<T> d = splat<T>(direction);

    const T least_step = step_ * min_step;
    FOOTING_UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
      slope_[axis] = std::copysign(step_ / max_of(abs_of(d[axis]), least_step), d[axis]);
      const T start = from[axis] * slope_[axis];
      const T error_bound = mul_add(abs_of(start), 8 * roundoff<T>, underflow_guard<T>);
      enter_[axis] = -start - error_bound;
      leave_slope_[axis] = slope_[axis] * (1 + 16 * roundoff<T>);
      leave_[axis] = error_bound - from[axis] * leave_slope_[axis];
      // Where the slope was capped, the ray enters too soon, which is safe. It would also leave too
      // soon, so that is put off beyond everything.
      if (abs_of(d[axis]) <= least_step) leave_[axis] += max_depth_;
    }
  }

  /// Tests boxes as if they were `padding` larger on each side, which turns the ray into a swept
  /// box. It resets the range, so call it before `shorten`.
  ///
  /// The 16u covers the roundings in proportion to the padding. Changing the offsets adds a fourth
  /// u |origin * slope| to the three that `enters` counts, of the eight allowed.
  FOOTING_INLINE void pad(const Vec3<T>& padding) noexcept {
    if (passes_everything_ || !is_within(padding, max_origin)) return pass_everything();
    max_depth_ = last_depth_ = max_depth_ + 2 * largest_magnitude(padding);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const T extra =
          padding[static_cast<int>(axis)] * abs_of(leave_slope_[axis]) * (1 + 16 * roundoff<T>);
      enter_[axis] -= extra;
      leave_[axis] += extra;
      if (abs_of(slope_[axis]) * min_step >= T{0.5}) leave_[axis] += max_depth_;
    }
  }

  /// Drops what lies beyond `distance`, in lengths of the direction.
  FOOTING_INLINE void shorten(T distance) noexcept {
    if (passes_everything_ || distance >= T{unlimited}) return;
    // A triangle that ties with the hit at `distance` must still pass. Its box's depth may be 3u
    // too large, its distance was rounded by u, or to a denormal, and this depth is rounded by u.
    // The rest of the 8u in float, and 2^-36 in double, cover the error of `find_crossing`.
    const double depth = (double{distance} + (std::numeric_limits<T>::min)()) * step_ *
                         (1 + 8 * roundoff<T> + 0x1p-36);
    last_depth_ = static_cast<T>(min_of(depth + underflow_guard<T>, rounded(double{max_depth_})));
  }

  [[nodiscard]] bool passes_everything() const noexcept { return passes_everything_; }
  /// Nothing deeper than this matters.
  [[nodiscard]] T last_depth() const noexcept { return last_depth_; }
  /// Whether the ray meets a box's high face before its low one.
  [[nodiscard]] bool backwards(std::size_t axis) const noexcept {
    return std::signbit(slope_[axis]);
  }

  /// Which boxes the ray may enter, given the faces that it meets first and last; and at what
  /// depth.
  ///
  /// This is the slab test (Kay and Kajiya, "Ray Tracing Complex Scenes", 1986), made conservative
  /// by putting off the exit, as in Ize, "Robust BVH Ray Traversal", 2013. The ray meets a face f
  /// at the depth t = (f - origin) * slope, worked out as f * slope - s with s = origin * slope.
  ///
  /// 1. Rounding s costs u |s|, and rounding the offset that is made from it as much again.
  /// 2. f * slope is at most |t| + |s|, so rounding it costs u |t| + u |s|.
  /// 3. Rounding the slope and the sum costs u |t| each.
  ///
  /// So the error is at most 3u |s| + 3u |t|. The offsets move an entry 8u |s| sooner and an exit
  /// 8u |s| later, which covers the first part. For the second, an entry may be 3u t late, and an
  /// exit 4u t early as its slope is rounded twice. That slope is 16u larger, which covers both.
  ///
  /// Slopes are at most 2^60 and coordinates at most 2^62, so nothing overflows.
  FOOTING_INLINE LaneMask<T> enters(const Triple<V>& first, const Triple<V>& last,
                                    V& depth) const noexcept {
    Triple<V> enter;
    Triple<V> leave;
    FOOTING_UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
      enter[axis] = mul_add(first[axis], V(slope_[axis]), V(enter_[axis]));
      leave[axis] = mul_add(last[axis], V(leave_slope_[axis]), V(leave_[axis]));
    }
    depth = max_of(max_of(enter[0], enter[1]), max_of(enter[2], V(0)));
    return depth <= min_of(min_of(leave[0], leave[1]), min_of(leave[2], V(last_depth_)));
  }

  FOOTING_INLINE LaneMask<T> enters(const LaneBox<V>& box, V& depth) const noexcept {
    return enters(each_axis([&](std::size_t a)
                                FOOTING_LAMBDA { return backwards(a) ? box.high[a] : box.low[a]; }),
                  each_axis([&](std::size_t a)
                                FOOTING_LAMBDA { return backwards(a) ? box.low[a] : box.high[a]; }),
                  depth);
  }

 protected:
  T step_;  ///< The depth of one length of the direction.
  bool passes_everything_ = false;
  T max_depth_;  ///< A depth beyond everything.
  T last_depth_;

 private:
  static constexpr T max_origin = 0x1p58F;  ///< The largest padding too.
  /// The shortest direction, and the least share of its longest coordinate that another counts as.
  static constexpr T min_step = 0x1p-60F;

  /// For an origin so far, or a step so small, that only exact tests can tell: everything passes.
  FOOTING_INLINE void pass_everything() noexcept {
    passes_everything_ = true;
    max_depth_ = last_depth_ = 1;
    slope_ = leave_slope_ = enter_ = {};
    leave_ = {1, 1, 1};
  }

  // A face is entered at `face * slope_ + enter_`, and left likewise.
  Triple<T> slope_, enter_, leave_slope_, leave_;
};

}  // namespace footing::detail::inline FOOTING_ISA
