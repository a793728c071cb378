// A unit that was put into an obstacle. It may move away from that, but not further in.
#pragma once

#include "path.hpp"
#include "rest.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class Escape {
 public:
  Escape(const Stride<T>& stride, const Path<T>& path, const Start<T>& start) noexcept
      : stride_(stride),
        path_(path),
        predicament_(start.predicament),
        // A little over, so that no rounding in the walk can bring these triangles under it.
        knee_(start.ground.point.h + rounded(stride.step_up * T{1.0625})),
        head_(start.ground.point.h + stride.body),
        until_(predicament_.wedged ? 0 : -1) {}

  /// Whether the unit is not yet clear, at `t`, of what it was put into.
  [[nodiscard]] bool lasts(double t) const noexcept { return t <= until_; }

  /// Whether the path leads out of an obstacle that the foot overlaps at `t`. If so, the escape
  /// lasts until the foot is off that.
  [[nodiscard]] bool leads_out(const Passage<T>& c, double t) noexcept {
    if (!((c.steep ? path_.descends(c.uphill) : predicament_.buried) ||
          path_.approach(c.triangle, t).recedes))
      return false;
    next_until_ = max_of(next_until_, c.leave.t);
    return true;
  }

  /// Takes in what `leads_out` has found. It waits until the unit moves, so that the order in which
  /// triangles are asked about changes nothing.
  void advance() noexcept { until_ = max_of(until_, next_until_); }

  // Furniture puts hundreds of small triangles between a unit's knee and its head. They need no
  // passages: one look at the start settles them.

  /// Whether the path goes further into one of those.
  [[nodiscard]] FOOTING_NOINLINE bool is_blocked() noexcept {
    Cylinder<T> body{stride_.start.u, stride_.start.v, stride_.filter.radius, knee_, head_};
    bool blocked = false;
    stride_.ground.for_each_nearby(body, stride_.filter.mask, [&](const Nearby<T>& nearby) {
      for (auto left = nearby.present(); left != 0 && !blocked;) {
        const GroundTriangle<T> triangle = nearby[take_lowest(left)];
        const Verdict verdict = judge(triangle);
        blocked = verdict == Verdict::blocks;
        if (verdict == Verdict::excused) until_ = max_of(until_, path_.passed(triangle));
      }
      if (blocked) body.low = unlimited_v<T>;
    });
    return blocked;
  }

  /// Whether a triangle is one of those, and the unit is on its way out of it.
  [[nodiscard]] FOOTING_INLINE bool leaves_out(const GroundTriangle<T>& triangle) const noexcept {
    return predicament_.wedged && judge(triangle) == Verdict::excused;
  }

 private:
  enum class Verdict { open, excused, blocks };

  [[nodiscard]] FOOTING_NOINLINE Verdict judge(const GroundTriangle<T>& triangle) const noexcept {
    const double radius = stride_.filter.radius;
    if (lowest_height(triangle) <= knee_ || highest_height(triangle) > head_ ||
        extent_of(triangle) > 2 * radius)
      return Verdict::open;
    const auto [distance, recedes] = path_.approach(triangle, 0);
    if (distance >= radius - 4 * double{stride_.resolution()}) return Verdict::open;
    const bool out =
        recedes || (stride_.filter.is_too_steep(triangle) ? path_.descends(uphill_of(triangle))
                                                          : predicament_.buried);
    return out ? Verdict::excused : Verdict::blocks;
  }

  const Stride<T>& stride_;
  const Path<T>& path_;
  Predicament predicament_;
  T knee_, head_;
  double until_;
  double next_until_ = -1;
};

}  // namespace footing::detail::inline FOOTING_ISA
