// A horizontal disc and a register of triangles: which of them it may overlap as seen from above,
// and bounds on their heights under it. This rules triangles out and ranks them, so that the exact
// kernel of disc.hpp sees only one or two.
//
// Its bits differ between machines and with the order of the corners. So it may only spare work,
// and never choose between two answers.
//
// In each lane, horizontal lengths are divided by the radius plus the distance to the furthest
// corner. They are then at most 1, so nothing overflows, and rounding moves a point by a few g,
// where g is `grain`. Two allowances cover that:
//
// 1. The radius grows by `slack`, 32g. A corner is off by 3g, a point of an edge by 6g more, and
//    its distance along or across the edge by 4g more. So the part of an edge that is found in the
//    wider disc holds all that is truly in the given one.
// 2. Let e be a triangle's extent and D twice its area. Its gradient is at most 2e / D times its
//    rise, so moving a point by 16g changes a height by at most k = 32g e / D of the rise. The
//    direction uphill is off by an angle of at most k, which costs the rim's highest point k² times
//    the gradient. That is under k of the rise as long as k² <= 32g. A thinner triangle is not
//    `sound_`, and gets only its corners' heights as bounds.
#pragma once

#include "projected_triangle.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class DiscFilter {
 public:
  using V = Lanes<T>;
  using Mask = LaneMask<T>;

  /// The triangles may turn either way.
  FOOTING_INLINE DiscFilter(const ProjectedTriangle<V>& t, T u, T v, T radius) noexcept
      : heights_{t.a.h, t.b.h, t.c.h}, lowest_(lowest_height(t)), highest_(highest_height(t)) {
    const Triple<V> xs{t.a.u - u, t.b.u - u, t.c.u - u};
    const Triple<V> ys{t.a.v - v, t.b.v - v, t.c.v - v};
    const V furthest = max_of(max_component(magnitudes_of(xs)), max_component(magnitudes_of(ys)));
    scale_ = V(1) / (furthest + (radius + T{0x1p-40F}));
    radius_ = mul_add(V(radius), scale_, V(slack));
    const Triple<V> along_x{rounded(t.b.u - t.a.u), rounded(t.c.u - t.b.u), rounded(t.a.u - t.c.u)};
    const Triple<V> along_y{rounded(t.b.v - t.a.v), rounded(t.c.v - t.b.v), rounded(t.a.v - t.c.v)};
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      Edge& e = edges_[i];
      e.x = rounded(rounded(xs[i]) * scale_);
      e.y = rounded(rounded(ys[i]) * scale_);
      e.along_x = rounded(along_x[i] * scale_);
      e.along_y = rounded(along_y[i] * scale_);
      e.rise = rounded(heights_[(i + 1) % 3] - heights_[i]);
      e.square = mul_add(e.along_x, e.along_x, e.along_y * e.along_y);
      e.side = e.x * e.along_y - e.y * e.along_x;
    }
    fit_plane();
  }

  /// What lies under the disc.
  struct Overlap {
    Mask touches;  ///< False only if the disc misses the triangle.
    V top;         ///< No height under the disc is higher, also as the exact kernels round it.
  };

  /// Height is linear, so it is highest on an edge, or on the rim straight uphill of the centre.
  [[nodiscard]] FOOTING_INLINE Overlap overlap() const noexcept {
    const V to_rim = radius_ / (gradient_ + T{0x1p-60F});
    const auto rim_side = [&](std::size_t i) FOOTING_LAMBDA {
      const Edge& e = edges_[i];
      return mul_add(to_rim, uphill_y_ * e.along_x - uphill_x_ * e.along_y, e.side);
    };
    V top = select(one_sign(each_axis(rim_side)), mul_add(gradient_, radius_, at_center_), lowest_);
    Mask touches = one_sign({edges_[0].side, edges_[1].side, edges_[2].side});
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      // The edge is in the disc from `middle - half` to `middle + half`, in units of its square.
      const Edge& e = edges_[i];
      const V room = radius_ * radius_ * e.square - e.side * e.side;
      const V half = sqrt_of(max_of(room, V(0)));
      const V middle = -mul_add(e.x, e.along_x, e.y * e.along_y);
      const Mask meets = both(room >= T{0}, both(middle + half >= T{0}, middle - half <= e.square));
      const V upper_end = clamp_to<V>(middle + select(e.rise > T{0}, half, -half), T{0}, e.square) /
                          (e.square + T{0x1p-100F});
      top = max_of(top, select(meets, mul_add(upper_end, e.rise, heights_[i]), lowest_));
      touches = either(touches, meets);
    }
    return {touches, select(sound_, min_of(top + error_bound_, highest_), highest_)};
  }

  /// No height under the disc is lower.
  [[nodiscard]] FOOTING_INLINE V bottom() const noexcept { return bottom_within(radius_); }

  /// Whether the triangle surely holds all of a disc of this radius about the same centre.
  [[nodiscard]] FOOTING_INLINE Mask covers(T radius) const noexcept {
    const V inner = mul_add(V(radius), scale_, V(slack));
    const auto clear = [&](const Edge& e) FOOTING_LAMBDA {
      return e.side * e.side > mul_add(inner * inner, e.square, V(T{0x1p-100F}));
    };
    return both(both(one_sign({edges_[0].side, edges_[1].side, edges_[2].side}), clear(edges_[0])),
                both(clear(edges_[1]), clear(edges_[2])));
  }

  /// A height that the triangle surely reaches under a foot that is anywhere within `travel` of the
  /// centre; or `none` if the foot may be off it. The foot and its travel must fit in the disc.
  [[nodiscard]] FOOTING_INLINE V floor(T foot, T travel, T none) const noexcept {
    // The foot is never further from the centre than this.
    const T gap = max_of(travel - foot, T{0});
    V floor = select(covers(gap), bottom_within(mul_add(V(gap), scale_, V(slack))), V(none));
    if (foot <= travel) return floor;
    // A corner this near the centre is always under the foot.
    const V inner = max_of(mul_add(V(foot - travel), scale_, V(-slack)), V(0));
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      const Edge& e = edges_[i];
      const Mask under = mul_add(e.x, e.x, e.y * e.y) < inner * inner;
      floor = max_of(floor, select(under, heights_[i], V(none)));
    }
    return floor;
  }

  /// Whether the slope is surely within a limit, or surely beyond it. Neither may hold.
  [[nodiscard]] FOOTING_INLINE Mask within_slope(T limit) const noexcept {
    const V most = mul_add(gradient_, V(1) + 4 * doubt_, V(T{0x1p-60F})) * scale_;
    return either(highest_ <= lowest_, both(sound_, most < limit));
  }
  [[nodiscard]] FOOTING_INLINE Mask beyond_slope(T limit) const noexcept {
    return gradient_ * select(sound_, V(1) - 4 * doubt_, V(0)) * scale_ > limit;
  }

 private:
  /// One rounding. In double it is coarser, to take in the errors of `signed_area` in disc.hpp.
  static constexpr T grain = std::same_as<T, float> ? 0x1p-24F : 0x1p-44F;
  static constexpr T slack = 32 * grain;
  static constexpr T most_doubt = std::same_as<T, float> ? 0x1p-10F : 0x1p-20F;

  /// From one corner to the next.
  struct Edge {
    V x, y;  ///< Its start, from the disc's centre.
    V along_x, along_y, rise;
    V square;  ///< Of its length as seen from above.
    V side;    ///< Its edge function at the centre.
  };

  static FOOTING_INLINE Mask one_sign(const Triple<V>& sides) noexcept {
    return either(min_component(sides) >= T{0}, max_component(sides) <= T{0});
  }

  FOOTING_INLINE void fit_plane() noexcept {
    const Edge& p = edges_[0];
    const Edge& q = edges_[1];
    const V area = p.along_x * q.along_y - p.along_y * q.along_x;
    const V extent =
        max_of(abs_of(p.along_x) + abs_of(q.along_x), abs_of(p.along_y) + abs_of(q.along_y));
    const V least_area = mul_add(extent, V(slack / most_doubt), V(T{0x1p-100F}));
    sound_ = abs_of(area) > least_area;
    const V inverse = rounded(V(1) / select(sound_, area, least_area));
    doubt_ = extent * slack * abs_of(inverse);
    uphill_x_ = rounded((p.rise * q.along_y - q.rise * p.along_y) * inverse);
    uphill_y_ = rounded((q.rise * p.along_x - p.rise * q.along_x) * inverse);
    gradient_ = sqrt_of(mul_add(uphill_x_, uphill_x_, uphill_y_ * uphill_y_));
    at_center_ = heights_[0] - mul_add(uphill_x_, p.x, uphill_y_ * p.y);
    // Besides twice k, this has `height_error_bound`, and a term for gradients that underflow.
    error_bound_ = mul_add(mul_add(doubt_, V(2), V(400 * grain)), highest_ - lowest_,
                           mul_add(max_of(highest_, -lowest_), V(20 * grain), V(T{0x1p-36F})));
  }

  [[nodiscard]] FOOTING_INLINE V bottom_within(V radius) const noexcept {
    return select(sound_, max_of(at_center_ - mul_add(gradient_, radius, error_bound_), lowest_),
                  lowest_);
  }

  Triple<V> heights_;
  V lowest_, highest_;
  V scale_, radius_;
  Triple<Edge> edges_;
  Mask sound_;
  V doubt_;  ///< This is k.
  V uphill_x_, uphill_y_, gradient_, at_center_, error_bound_;
};

}  // namespace footing::detail::inline FOOTING_ISA
