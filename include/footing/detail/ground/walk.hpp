// A sweep along a step's path, as far as the unit can go.
//
// Its events are the stations of the triangles' passages, and at each it chooses the support: the
// triangle that the unit stands on. Between two events, a steep triangle may still rise through the
// support, or one overhead come down; bisection finds where.
//
// Each rule reads the same in both directions, so a unit can go back the way it came.
#pragma once

#include "event.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class Walk {
 public:
  Walk(const Stride<T>& stride, const Path<T>& path, const Start<T>& start) noexcept
      : unit_(stride, path, start) {}

  /// Walks to the end of the path or to an obstacle.
  FOOTING_NOINLINE StepEnd run() noexcept {
    if (unit_.is_escaping() && unit_.stride.filter.radius > 0 && unit_.escape.is_blocked())
      return StepEnd::too_high;
    while (unit_.t < 1) {
      unit_.stretch.advance(unit_.t, unit_.feet.height);
      if (const StepEnd end = next_leg(); end != StepEnd::arrived) return end;
    }
    return StepEnd::arrived;
  }

  [[nodiscard]] const Walker<T>& unit() const noexcept { return unit_; }

 private:
  /// Goes on to the next event. `arrived` stands for no obstacle.
  StepEnd next_leg() noexcept {
    for (;;) {
      if (const StepEnd end = choose_support(unit_); end != StepEnd::arrived) return end;
      const double next = next_event(unit_);
      const Outlook there = look_ahead(next);
      const double height =
          unit_.stretch.covers(unit_.support.height) ? there.feet.height : unit_.support.height;
      if (unit_.stretch.covers(height)) return go_to(next, there);
      unit_.stretch.widen(unit_.t, unit_.feet.height, height);
    }
  }

  struct Outlook {
    Feet feet;
    /// By a steep triangle that has risen, or one overhead that has come down.
    StepEnd obstacle;
  };

  /// A steep triangle's height, less all that rounding could add.
  [[nodiscard]] double firm_height(const Passage<T>& steep, double t) const noexcept {
    return unit_.path.height(steep, t) - 2 * steep_tolerance(steep, unit_.support.passage);
  }

  [[nodiscard]] double support_height(double t) const noexcept {
    const double own = unit_.path.height(unit_.support.passage, t);
    return unit_.slides ? min_of(own, unit_.support.height) : own;
  }

  /// How things stand at a later t, before the next event.
  [[nodiscard]] FOOTING_NOINLINE Outlook look_ahead(double later) noexcept {
    HighestPassage<T> top{support_height(later), unit_.support.passage};
    const double own = top.height;
    HighestPassage<T> steep;
    double overhead = unlimited_v<double>;
    unit_.stretch.for_each([&](const Passage<T>& c) {
      if (!unit_.is_ahead(c) || c.top <= own || c.rank == unit_.support.passage.rank) return;
      if (unit_.is_overhead(c)) {
        if (c.enter.t <= unit_.t && !unit_.is_slight(c) && !unit_.is_excused(c))
          overhead = min_of(overhead, unit_.path.height(c, later, Extreme::lowest));
      } else if (!c.steep) {
        if (const double there = unit_.path.height(c, later); there > own) top.offer(there, c);
      } else if (!unit_.is_slight(c) && !unit_.is_excused(c)) {
        if (const double there = firm_height(c, later); there > own) steep.offer(there, c);
      }
    });
    if (steep.found()) risen_ = steep.passage;
    const Passage<T>& on = top.passage;
    return {{top.height, on.error_bound, height_error_bound(on.triangle),
             unit_.feet.stranded && on.steep},
            steep.height > top.height + 2 * on.error_bound ? StepEnd::too_steep
            : overhead <= unit_.head_at(top.height)        ? StepEnd::too_high
                                                           : StepEnd::arrived};
  }

  [[nodiscard]] double precision() const noexcept {
    return max_of(unit_.path.resolution() / 4, 0x1p-50);
  }

  /// Closes in on where something starts to hold, between `t` and a `later` t where it does.
  std::pair<double, double> bisect(double later, FunctionRef<bool(double)> holds) const noexcept {
    double before = unit_.t;
    while (later - before > precision()) {
      const double middle = (before + later) / 2;
      (holds(middle) ? later : before) = middle;
    }
    return {before, later};
  }

  /// Brings `next` back to just beyond where the way is first blocked.
  FOOTING_NOINLINE void find_obstacle(double& next, Outlook& there) noexcept {
    const auto is_blocked = [&](double t) {
      const Outlook outlook = look_ahead(t);
      if (outlook.obstacle == StepEnd::arrived) return false;
      next = t;
      there = outlook;
      return true;
    };
    // It is most likely where the highest steep triangle rises through the support.
    if (there.obstacle == StepEnd::too_steep) {
      const Passage<T> steep = risen_;
      const auto [before, after] = bisect(next, [&](double t) {
        return firm_height(steep, t) > support_height(t) + 2 * unit_.support.passage.error_bound;
      });
      if ((before == unit_.t || !is_blocked(before)) && is_blocked(after)) return;
    }
    bisect(next, is_blocked);
  }

  /// Goes to `next`, or to where the way is first blocked.
  StepEnd go_to(double next, Outlook there) noexcept {
    const Passage<T>& support = unit_.support.passage;
    // The way back steps onto a riser where this leg leaves it, so it is asked about there too.
    const bool on_long_riser = support.steep && !unit_.slides && unit_.known_riser != support.rank;
    double last_on_riser = next;
    if (on_long_riser && is_covered(next)) {
      const auto ends = bisect(next, [this](double t) { return is_covered(t); });
      last_on_riser = ends.first;
      next = ends.second;
      there = look_ahead(next);
    }
    if (there.obstacle != StepEnd::arrived) {
      find_obstacle(next, there);
      // Blocked twice on one support, the unit has met nothing that it could step onto.
      if (blocked_on_ == support.rank && next - unit_.t <= 2 * precision()) return there.obstacle;
      blocked_on_ = support.rank;
    }
    if (on_long_riser && !riser_at(unit_, min_of(last_on_riser, next)).found())
      return StepEnd::too_steep;
    unit_.t = next;
    unit_.feet = there.feet;
    unit_.escape.advance();
    return StepEnd::arrived;
  }

  /// Whether walkable ground has come up to a steep support by `t`.
  [[nodiscard]] FOOTING_NOINLINE bool is_covered(double t) noexcept {
    const Passage<T>& riser = unit_.support.passage;
    const double own = unit_.path.height(riser, t);
    bool covered = false;
    unit_.stretch.for_each([&](const Passage<T>& c) {
      covered = covered || (!c.steep && unit_.is_ahead(c) && !unit_.is_overhead(c) &&
                            unit_.path.height(c, t) >= own - steep_tolerance(riser, c) / 2);
    });
    return covered;
  }

  Walker<T> unit_;
  Passage<T> risen_{};  ///< The highest steep triangle that `look_ahead` last found.
  std::optional<Rank> blocked_on_;
};

}  // namespace footing::detail::inline FOOTING_ISA
