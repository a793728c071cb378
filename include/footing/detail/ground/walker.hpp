// A unit part of the way along a step, and what each passage is to it there.
#pragma once

#include "stretch.hpp"

namespace footing::detail::inline FOOTING_ISA {

struct Feet {
  double height;
  double error_bound;  ///< That of the passage which they stand on.
  double rounding;     ///< Of a height in `T` on that triangle.
  bool stranded;
};

/// The highest of some passages at one t. The lower rank wins a tie.
template <Scalar T>
struct HighestPassage {
  double height = -unlimited_v<double>;
  Passage<T> passage;

  [[nodiscard]] bool found() const noexcept { return height > -unlimited_v<double>; }
  void offer(double own, const Passage<T>& c) noexcept {
    if (own < height || (own == height && c.rank >= passage.rank)) return;
    height = own;
    passage = c;
  }
};

/// A sum as a probe rounds it.
template <Scalar T>
double rounded_sum(double from, double limit) noexcept {
  const double sum = from + limit;
  return static_cast<T>(from) == from ? static_cast<T>(sum) : sum;
}

/// Whether a probe with this limit reaches from either height to the other.
template <Scalar T>
bool reaches(double lower, double upper, double limit) noexcept {
  return upper <= rounded_sum<T>(lower, limit) || lower >= rounded_sum<T>(upper, -limit);
}

/// How far a steep triangle may stand out of the support by rounding alone.
template <Scalar T>
double steep_tolerance(const Passage<T>& steep, const Passage<T>& support) noexcept {
  return height_error_bound(steep.triangle) + steep.error_bound + support.error_bound;
}

template <Scalar T>
struct Walker {
  Walker(const Stride<T>& asked, const Path<T>& line, const Start<T>& start) noexcept
      : stride(asked),
        path(line),
        escape(asked, line, start),
        stretch(asked, line, escape,
                max_of(asked.filter.radius, 8 * extent_of(start.ground.triangle))),
        feet{start.ground.point.h, height_error_bound(start.ground.triangle), 0,
             start.predicament.stranded} {}

  const Stride<T>& stride;
  const Path<T>& path;
  Escape<T> escape;
  Stretch<T> stretch;
  double t = 0;
  Feet feet;                  ///< As they came to `t`.
  HighestPassage<T> support;  ///< What it stands on, just beyond `t`.
  bool slides = false;  ///< Whether the support is steep ground that a stranded unit goes down.
  Rank known_riser = no_rank;

  /// Whether the unit is not yet clear of what it was put into.
  [[nodiscard]] bool is_escaping() const noexcept { return escape.lasts(t); }

  /// How far from the feet a probe may find the support, `back` from where the unit is. It grows
  /// with `back` as a slope does.
  [[nodiscard]] double tolerance(double back) const noexcept {
    return rounded(feet.error_bound * (2 + back / path.resolution())) + feet.rounding;
  }

  [[nodiscard]] bool is_ahead(const Passage<T>& c) const noexcept {
    return c.enter.t <= t + path.resolution() && c.leave.t > t;
  }

  [[nodiscard]] bool is_above_knee(const Passage<T>& c, double height) const noexcept {
    return !reaches<T>(feet.height, height - (c.error_bound + feet.error_bound), stride.step_up);
  }

  [[nodiscard]] bool is_overhead(const Passage<T>& c) const noexcept {
    return is_above_knee(c, c.top) &&
           (is_above_knee(c, c.trough.height) || is_above_knee(c, path.height(c, t)));
  }

  /// What is crossed within a rounding stops nothing.
  [[nodiscard]] bool is_slight(const Passage<T>& c) const noexcept {
    return c.leave.t - max_of(c.enter.t, 0.0) <= path.resolution();
  }

  /// Whether the unit was put into this obstacle, and is on its way out.
  [[nodiscard]] FOOTING_INLINE bool is_excused(const Passage<T>& c) noexcept {
    return is_escaping() && excuse(c);
  }

  [[nodiscard]] double head_at(double height) const noexcept {
    return rounded_sum<T>(height, stride.body);
  }

  /// Whether the unit may stand on a steep triangle at a t.
  [[nodiscard]] bool is_riser(const Passage<T>& c, double at) noexcept {
    if (known_riser == c.rank) return true;
    const T limit = path.descends(c.uphill) ? Riser<T>::limit_downwards(stride) : stride.step_up;
    Riser<T> riser(stride, c.triangle, path.at(max_of(at, c.enter.t)), limit);
    if (!(feet.stranded ? riser.leads_up() : riser.is_step())) return false;
    if (!Riser<T>::is_local(stride, c.triangle)) known_riser = c.rank;
    return true;
  }

 private:
  FOOTING_NOINLINE bool excuse(const Passage<T>& c) noexcept {
    const double own = path.height(c, t);
    const bool in_the_way = is_above_knee(c, own) ? path.height(c, t, Extreme::lowest) <=
                                                        head_at(max_of(feet.height, support.height))
                                                  : c.steep && (feet.stranded || own > feet.height);
    return in_the_way && escape.leads_out(c, t);
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
