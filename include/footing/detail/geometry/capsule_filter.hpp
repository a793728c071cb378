// Lower bounds on the gap between a capsule and a register of triangles, and on how far it can move
// before it touches one: the filter in front of capsule_triangle.hpp.
//
// Along any direction, the gap between the shadows of two shapes is no more than that between the
// shapes. So the filter guesses good directions, with no care for rounding: the triangle's normal,
// and the way to its nearest edge. Only the shadows need an error bound.
#pragma once

#include "capsule_triangle.hpp"
#include "triangle_list.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Each lane has its own unit of length, in which all coordinates are within 1, and its origin is
/// the capsule's first end. So nothing overflows, and error bounds are plain numbers.
template <Scalar T>
class CapsuleFilter {
 public:
  using V = Lanes<T>;
  /// The bound for a triangle that is never touched.
  static constexpr T never = 0x1p100F;

  /// Takes a register of a row's triangles, from `lane` on.
  FOOTING_INLINE CapsuleFilter(const BasicCapsule<T>& capsule, const TriangleRow<T>& row,
                               std::size_t lane) noexcept
      : CapsuleFilter(capsule, load_corners(row, lane)) {}

  FOOTING_INLINE CapsuleFilter(const BasicCapsule<T>& capsule,
                               const Triple<Triple<V>>& corners) noexcept
      : has_axis_(capsule.a != capsule.b) {
    const Triple<T> start = splat<T>(capsule.a);
    const Vec3<T> axis = capsule.b - capsule.a;
    unit_ = max_of(max_of(largest_magnitude(axis), capsule.radius), underflow_guard<T>);
    FOOTING_UNROLL
    for (std::size_t c = 0; c < 3; ++c) {
      corners_[c] =
          each_axis([&](std::size_t a) FOOTING_LAMBDA { return corners[c][a] - start[a]; });
      unit_ = max_of(unit_, max_component(magnitudes_of(corners_[c])));
    }
    const V scale = V(1) / unit_;
    for (Triple<V>& corner : corners_) corner = times(corner, scale);
    axis_ = times(splat<V>(axis), scale);
    // A scaled coordinate is off by 2u. A dot product with a unit vector is at most sqrt 3, and has
    // three more roundings, so it is off by 9u. A gap has two of those, 6u from the radius and the
    // length of the direction, and 8u from its sums.
    const T margin = static_cast<T>(2 * contact_margin) * largest_magnitude(capsule.a);
    reach_ = mul_add(min_of(V(capsule.radius + margin), 4 * unit_), scale,
                     V(32 * roundoff<T> + static_cast<T>(4 * contact_margin)));
  }

  /// No more than the gap to each triangle. Where that exceeds `enough`, it may be far less.
  [[nodiscard]] FOOTING_INLINE V gap(T enough, unsigned wanted) const noexcept {
    const auto along = [this](const Triple<V>& direction) FOOTING_LAMBDA {
      const V length = length_of(direction);
      return (shadow_gap(direction) / length - reach_) * min_of(unit_, V(never));
    };
    const V to_plane = along(towards_plane());
    if (((to_plane <= enough).bits() & wanted) == 0) return to_plane;
    return max_of(to_plane, along(towards_edges(splat<V>(Vec3<T>(0)))));
  }

  /// A direction to each triangle, of no more than unit length, and the `gap` along it. A shift of
  /// the capsule takes off the gap no more than its dot product with that.
  [[nodiscard]] FOOTING_INLINE V gap(T enough, unsigned wanted, Triple<V>& towards) const noexcept {
    const auto along = [this](Triple<V>& direction) FOOTING_LAMBDA {
      const V scale = V(1) / length_of(direction);
      const V shadow = shadow_gap(direction) * scale;
      direction = times(direction, scale);
      return (shadow - reach_) * min_of(unit_, V(never));
    };
    towards = towards_plane();
    const V to_plane = along(towards);
    if (((to_plane <= enough).bits() & wanted) == 0) return to_plane;
    Triple<V> other = towards_edges(splat<V>(Vec3<T>(0)));
    const V to_edge = along(other);
    for (std::size_t a = 0; a < 3; ++a)
      towards[a] = select(to_edge > to_plane, other[a], towards[a]);
    return max_of(to_plane, to_edge);
  }

  /// No more than how far the capsule moves along the unit vector `way` before it touches each
  /// triangle. These are the first steps of `CapsuleTriangle::first_touch`.
  [[nodiscard]] FOOTING_INLINE V travel(const Vec3<T>& way, T enough,
                                        unsigned wanted) const noexcept {
    const Triple<V> forward = splat<V>(way);
    V moved = 0;
    V bound = 0;
    Triple<V> direction = towards_plane();
    for (int step = 0;; ++step) {
      // The rate of closing is off by 5u. The 32u also covers the roundings of `moved`.
      const V length = length_of(direction);
      const V closing = mul_add(length, V(32 * roundoff<T>), dot_of(direction, forward));
      const V gap = shadow_gap(direction) - mul_add(reach_, length, closing * moved);
      const V ahead = max_of(gap, V(0)) / max_of(closing, length * T{0x1p-30F});
      moved = min_of(moved + ahead, V(farthest));
      bound = select(moved < farthest, moved * unit_, V(never));
      // The last step is only worth its time if it can put several triangles in order.
      const unsigned left = (bound <= enough).bits() & wanted;
      if (step == 2 || (step == 1 ? left & (left - 1) : left) == 0) return bound;
      direction = towards_edges(times(forward, moved));
    }
  }

 private:
  /// The shapes are within this many units of each other, so they cannot first touch any later.
  static constexpr T farthest = 8;
  static constexpr T tiny = 0x1p-100F;

  static FOOTING_INLINE Triple<V> times(const Triple<V>& p, V factor) noexcept {
    return {p[0] * factor, p[1] * factor, p[2] * factor};
  }
  static FOOTING_INLINE Triple<V> minus(const Triple<V>& p, const Triple<V>& q) noexcept {
    return {p[0] - q[0], p[1] - q[1], p[2] - q[2]};
  }
  /// p + along * share.
  static FOOTING_INLINE Triple<V> step(const Triple<V>& p, const Triple<V>& along,
                                       V share) noexcept {
    return each_axis([&](std::size_t a) FOOTING_LAMBDA { return mul_add(along[a], share, p[a]); });
  }
  /// Too long for a direction whose square underflows, which only lowers a bound.
  static FOOTING_INLINE V length_of(const Triple<V>& p) noexcept {
    return sqrt_of(dot_of(p, p) + tiny);
  }
  static FOOTING_INLINE V share_of(V part, V whole) noexcept {
    return clamp_to<V>(part * (V(1) / max_of(whole, V(tiny))), T{0}, T{1});
  }

  /// From the far end of the axis to the nearest corner along a direction, times its length.
  [[nodiscard]] FOOTING_INLINE V shadow_gap(const Triple<V>& direction) const noexcept {
    const V nearest = min_component(
        each_axis([&](std::size_t c) FOOTING_LAMBDA { return dot_of(direction, corners_[c]); }));
    return nearest - max_of(dot_of(direction, axis_), V(0));
  }

  [[nodiscard]] FOOTING_INLINE Triple<V> towards_plane() const noexcept {
    const Triple<V> normal =
        cross_of(minus(corners_[1], corners_[0]), minus(corners_[2], corners_[0]));
    return times(normal, select(dot_of(normal, corners_[0]) < T{0}, V(-1), V(1)));
  }

  /// From the axis, once it has moved by `shift`, to the nearest point of an edge.
  [[nodiscard]] FOOTING_INLINE Triple<V> towards_edges(const Triple<V>& shift) const noexcept {
    const V axis_square = dot_of(axis_, axis_);
    Triple<V> best;
    V least = 0;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      const Triple<V> edge = minus(corners_[(i + 1) % 3], corners_[i]);
      const V square = dot_of(edge, edge);
      Triple<V> from = minus(corners_[i], shift);
      V behind = -dot_of(from, edge);
      if (has_axis_) {
        const V shared = dot_of(edge, axis_);
        const V up = dot_of(from, axis_);
        const V first = share_of(mul_add(shared, up, behind * axis_square),
                                 mul_add(square, axis_square, -(shared * shared)));
        const V on_axis = share_of(mul_add(first, shared, up), axis_square);
        from = step(from, axis_, -on_axis);
        behind = mul_add(on_axis, shared, behind);
      }
      const Triple<V> offset = step(from, edge, share_of(behind, square));
      const V distance = dot_of(offset, offset);
      best = i == 0 ? offset : each_axis([&](std::size_t a) FOOTING_LAMBDA {
        return select(distance < least, offset[a], best[a]);
      });
      least = i == 0 ? distance : min_of(least, distance);
    }
    return best;
  }

  bool has_axis_;
  V unit_;
  Triple<Triple<V>> corners_;
  Triple<V> axis_;
  V reach_;  ///< The radius, and the error bound of a gap.
};

}  // namespace footing::detail::inline FOOTING_ISA
