// Where a pose can put the vertices of a rest box, for each way of blending.
#pragma once

#include "posed.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// One relative coordinate of the images of rest boxes under a joint. A centre goes through the
/// matrix, and a half size through the magnitudes of its entries, which is Arvo's method
/// ("Transforming Axis-Aligned Bounding Boxes", 1990). `limits_of` derives the error bound.
template <class V>
struct JointCoordinate {
  Triple<V> row;
  V move;

  [[nodiscard]] FOOTING_INLINE V center(const RestBox<V>& box) const noexcept {
    return mul_add(move, box.center_w, dot_of(row, box.center));
  }
  [[nodiscard]] FOOTING_INLINE V extent(const RestBox<V>& box, V error_bound) const noexcept {
    V sum = mul_add(abs_of(move), box.extent_w, error_bound);
    FOOTING_UNROLL
    for (std::size_t a = 0; a < 3; ++a) sum = mul_add(abs_of(row[a]), box.extent[a], sum);
    return sum;
  }
};

/// Poses rest boxes, into relative coordinates. It is made from a skinner and either a `JointPair`,
/// for every lane, or a `JointBoxRow` and a lane, for a register of that row's pairs.
///
/// Blending linearly, a vertex lies in the convex hull of its boxes' images.
template <Scalar T, Blending B>
class JointBounds {
 public:
  using V = Lanes<T>;

  FOOTING_INLINE explicit JointBounds(const Skinner<T, B>& skinner, const auto&... pairs) noexcept
      : error_bound_(skinner.limits.error_bound) {
    const auto matrices = skinner.matrices(&JointPair::joint, pairs...);
    // A column at a time, so that they stay in registers.
    FOOTING_UNROLL
    for (std::size_t c = 0; c < 4; ++c) {
      const Triple<V> column = skinner.world.turn(column_of(matrices, c));
      FOOTING_UNROLL
      for (std::size_t a = 0; a < 3; ++a) (c < 3 ? axes_[a].row[c] : axes_[a].move) = column[a];
    }
  }

  [[nodiscard]] FOOTING_INLINE LaneBox<V> posed_box(const RestBox<V>& box) const noexcept {
    return LaneBox<V>::around(
        {axes_[0].center(box), axes_[1].center(box), axes_[2].center(box)},
        {axes_[0].extent(box, error_bound_), axes_[1].extent(box, error_bound_),
         axes_[2].extent(box, error_bound_)});
  }

  [[nodiscard]] const JointCoordinate<V>& axis(std::size_t a) const noexcept { return axes_[a]; }

 private:
  static FOOTING_INLINE Triple<V> column_of(const T* matrix, std::size_t c) noexcept {
    return {V(matrix[4 * c]), V(matrix[4 * c + 1]), V(matrix[4 * c + 2])};
  }
  static FOOTING_INLINE Triple<V> column_of(const std::array<const T*, V::width>& matrices,
                                            std::size_t c) noexcept {
    const auto numbers = V::transposed(matrices.data(), 4 * c);
    return {numbers[0], numbers[1], numbers[2]};
  }

  Triple<JointCoordinate<V>> axes_;
  V error_bound_;
};

/// With dual quaternions, a vertex can leave that convex hull. It has a box for each joint that is
/// blended with its pivot, and lies in the widened image of at least one of them.
///
///  1. Let joint i have weight w_i and unit quaternion q_i, and alone take the scaled vertex to
///  y_i.
///     The pivot is joint 0, with weight w. Signs follow it, so each c_i = q_i · q_0 is at least 0.
///  2. With Q the sum of the w_i q_i, the blend takes the vertex to y_0 plus the vector part of the
///     sum of w_i (y_i - y_0) q_i / Q. That is no longer than the sum of w_i |y_i - y_0|, over |Q|.
///  3. |Q| is at least Q · q_0, which is the sum over the other joints of w_i (w / (1 - w) + c_i).
///  4. A ratio of two such sums is at most the largest ratio of their terms. So for some i the
///     vertex is within (1 - w) |y_i - y_0| / (w + (1 - w) c_i) of y_0.
///  5. Over a box, |y_i - y_0| is at most its value at the centre, plus the half diagonal times how
///     far apart the two rotations take a unit vector. That is at most 2 |q_i - q_0|.
///
/// Normalising Q magnifies rounding by 1 / |Q|, so the error bound goes into the numerator of step
/// 4. It is taken three times, since lengths are up to √3 times the coordinates that it is made
/// for, and a rotation moves twice as far as its quaternion. Both w and c_i are rounded down.
template <Scalar T>
class JointBounds<T, Blending::dual_quaternion> {
 public:
  using V = Lanes<T>;

  FOOTING_NOINLINE explicit JointBounds(const Skinner<T, Blending::dual_quaternion>& skinner,
                                        const auto&... pairs) noexcept
      : skinner_(skinner) {
    const Affine<V> pivot = affine_of(skinner.matrices(&JointPair::joint, pairs...));
    const Affine<V> other = affine_of(skinner.matrices(&JointPair::other, pairs...));
    scale_ = uniform_scale(pivot);
    const Quaternion<V> p = rotation_of(pivot, scale_);
    const Quaternion<V> q = rotation_of(other, uniform_scale(other));
    pivot_ = {p.matrix(1), pivot.move};
    other_ = {q.matrix(1), other.move};
    Quaternion<V> difference = p;
    difference.add(q, select(p.dot(q) < T{0}, V(1), V(-1)));
    chord_ = sqrt_of(difference.dot(difference)) * T{2};
    cosine_ = max_of(abs_of(p.dot(q)) - skinner.limits.cosine_error_bound, V(0));
  }

  [[nodiscard]] FOOTING_NOINLINE LaneBox<V> posed_box(const RestBox<V>& box) const noexcept {
    const PoseLimits<T>& limits = skinner_.limits;
    const V weight = clamp_to<V>(box.center_w - box.extent_w - 4 * roundoff<T>, T{0}, T{1});
    // Other joints can change the scale by no more than their share of the weight allows.
    const V others = V(1) - weight;
    const V low = mul_add(others, min_of(V(limits.low_scale) - scale_, V(0)), scale_);
    const V high = mul_add(others, max_of(V(limits.high_scale) - scale_, V(0)), scale_);
    const auto center =
        each_axis([&](std::size_t a) { return box.center[a] * (high + low) * T{0.5}; });
    const auto extent = each_axis([&](std::size_t a) {
      return mul_add(abs_of(box.center[a]), (high - low) * T{0.5}, box.extent[a] * high);
    });

    const Triple<V> here = pivot_.apply(center);
    const Triple<V> there = other_.apply(center);
    const auto gap = each_axis([&](std::size_t a) { return there[a] - here[a]; });
    const V apart = mul_add(chord_, sqrt_of(dot_of(extent, extent)), sqrt_of(dot_of(gap, gap)));
    const V widening = mul_add(others, apart, V(3 * limits.skinned_error_bound)) /
                       max_of(mul_add(others, cosine_, weight), V(0x1p-24F));
    const Triple<V> rotated = pivot_.transform_extent(extent);
    return LaneBox<V>::around(skinner_.world.turn(here),
                              skinner_.world.transform_extent(
                                  each_axis([&](std::size_t a) { return rotated[a] + widening; })));
  }

 private:
  const Skinner<T, Blending::dual_quaternion>& skinner_;
  V scale_;                  ///< The pivot's.
  Affine<V> pivot_, other_;  ///< Without their scales.
  static Affine<V> affine_of(const T* matrix) noexcept {
    std::array<const T*, V::width> all;
    all.fill(matrix);
    return affine_of(all);
  }
  static Affine<V> affine_of(const std::array<const T*, V::width>& matrices) noexcept {
    return Affine<V>::gather(matrices.data());
  }
  V chord_, cosine_;  ///< 2 |q_i - q_0| and c_i.
};

/// One register of a row's boxes, in relative coordinates.
template <Scalar T, Blending B>
FOOTING_INLINE LaneBox<Lanes<T>> posed_boxes(const Skinner<T, B>& skinner,
                                             const JointBoxRow<T>& row, std::size_t lane) noexcept {
  return JointBounds<T, B>(skinner, row, lane).posed_box(skinner.morphed(row.boxes, lane));
}

}  // namespace footing::detail::inline FOOTING_ISA
