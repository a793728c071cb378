// A sweep along a step's path, as far as the unit can go.
//
// Its events are the stations of the triangles' passages, and at each it chooses the support: the
// triangle that the unit stands on. Between two events, a steep triangle may still rise through the
// support, or one overhead come down; bisection finds where.
//
// Each rule reads the same in both directions, so a unit can go back the way it came.
#pragma once

#include "stretch.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class Walk {
 public:
  Walk(const Stride<T>& stride, const Path<T>& path, const Start<T>& start) noexcept
      : stride_(stride),
        path_(path),
        escape_(stride, path, start),
        stretch_(stride, path, escape_,
                 max_of(stride.filter.radius, 8 * extent_of(start.ground.triangle))),
        feet_{start.ground.point.h, height_error_bound(start.ground.triangle), 0,
              start.predicament.stranded} {}

  /// Walks to the end of the path or to an obstacle.
  FOOTING_NOINLINE StepEnd run() noexcept {
    if (is_escaping() && stride_.filter.radius > 0 && escape_.is_blocked())
      return StepEnd::too_high;
    while (t_ < 1) {
      stretch_.advance(t_, feet_.height);
      if (const StepEnd end = next_leg(); end != StepEnd::arrived) return end;
    }
    return StepEnd::arrived;
  }

  /// How far the unit has come, and at what height.
  [[nodiscard]] double t() const noexcept { return t_; }
  [[nodiscard]] double height() const noexcept { return feet_.height; }

  /// How far from `height` a probe may find the support, `back` from where the unit is. It grows
  /// with `back` as a slope does.
  [[nodiscard]] double tolerance(double back) const noexcept {
    return rounded(feet_.error_bound * (2 + back / path_.resolution())) + feet_.rounding;
  }

  /// Whether the unit is not yet clear of what it was put into.
  [[nodiscard]] bool is_escaping() const noexcept { return escape_.lasts(t_); }
  [[nodiscard]] bool is_stranded() const noexcept { return feet_.stranded; }

 private:
  static constexpr double none = unlimited_v<double>;

  struct Feet {
    double height;
    double error_bound;  ///< That of the passage which they stand on.
    double rounding;     ///< Of a height in `T` on that triangle.
    bool stranded;
  };

  /// The highest of some passages at one t. The lower rank wins a tie.
  struct Highest {
    double height = -none;
    Passage<T> passage;

    [[nodiscard]] bool found() const noexcept { return height > -none; }
    void offer(double own, const Passage<T>& c) noexcept {
      if (own < height || (own == height && c.rank >= passage.rank)) return;
      height = own;
      passage = c;
    }
  };

  /// A sum as a probe rounds it.
  static double rounded_sum(double from, double limit) noexcept {
    const double sum = from + limit;
    return static_cast<T>(from) == from ? static_cast<T>(sum) : sum;
  }

  /// Whether a probe with this limit reaches from either height to the other.
  static bool within(double lower, double upper, double limit) noexcept {
    return upper <= rounded_sum(lower, limit) || lower >= rounded_sum(upper, -limit);
  }

  /// Goes on to the next event. `arrived` stands for no obstacle.
  StepEnd next_leg() noexcept {
    for (;;) {
      if (const StepEnd end = choose_support(); end != StepEnd::arrived) return end;
      const double next = next_event();
      const Outlook there = look_ahead(next);
      const double height = stretch_.covers(support_.height) ? there.feet.height : support_.height;
      if (stretch_.covers(height)) return go_to(next, there);
      stretch_.widen(t_, feet_.height, height);
    }
  }

  // What a passage is to the unit at `t_`.

  [[nodiscard]] bool is_ahead(const Passage<T>& c) const noexcept {
    return c.enter.t <= t_ + path_.resolution() && c.leave.t > t_;
  }

  [[nodiscard]] bool is_above_knee(const Passage<T>& c, double height) const noexcept {
    return !within(feet_.height, height - (c.error_bound + feet_.error_bound), stride_.step_up);
  }

  [[nodiscard]] bool is_overhead(const Passage<T>& c) const noexcept {
    return is_above_knee(c, c.top) &&
           (is_above_knee(c, c.trough.height) || is_above_knee(c, path_.height(c, t_)));
  }

  /// What is crossed within a rounding stops nothing.
  [[nodiscard]] bool is_slight(const Passage<T>& c) const noexcept {
    return c.leave.t - max_of(c.enter.t, 0.0) <= path_.resolution();
  }

  /// Whether the unit was put into this obstacle, and is on its way out.
  [[nodiscard]] FOOTING_INLINE bool is_excused(const Passage<T>& c) noexcept {
    return is_escaping() && excuse(c);
  }

  FOOTING_NOINLINE bool excuse(const Passage<T>& c) noexcept {
    const double own = path_.height(c, t_);
    const bool in_the_way =
        is_above_knee(c, own)
            ? path_.height(c, t_, Extreme::lowest) <= head_at(max_of(feet_.height, support_.height))
            : c.steep && (feet_.stranded || own > feet_.height);
    return in_the_way && escape_.leads_out(c, t_);
  }

  [[nodiscard]] double head_at(double height) const noexcept {
    return rounded_sum(height, stride_.body);
  }

  /// Whether the unit may stand on a steep triangle at `t`.
  [[nodiscard]] bool is_riser(const Passage<T>& c, double t) noexcept {
    if (known_riser_ == c.rank) return true;
    const T limit = path_.descends(c.uphill) ? Riser<T>::limit_downwards(stride_) : stride_.step_up;
    Riser<T> riser(stride_, c.triangle, path_.at(max_of(t, c.enter.t)), limit);
    if (!(feet_.stranded ? riser.leads_up() : riser.is_step())) return false;
    if (!Riser<T>::is_local(stride_, c.triangle)) known_riser_ = c.rank;
    return true;
  }

  /// How far a steep triangle may stand out of the support by rounding alone.
  [[nodiscard]] static double steep_tolerance(const Passage<T>& steep,
                                              const Passage<T>& support) noexcept {
    return height_error_bound(steep.triangle) + steep.error_bound + support.error_bound;
  }

  // At an event.

  /// Takes the highest triangle in reach just beyond `t_`.
  FOOTING_NOINLINE StepEnd choose_support() noexcept {
    support_.height = -none;
    Highest walkable;
    Highest steep;
    Highest slide;
    bool any_overhead = false;
    stretch_.for_each([&](const Passage<T>& c) {
      any_overhead = any_overhead || is_above_knee(c, c.top);
      if (!is_ahead(c)) return;
      const bool buried =
          c.top < walkable.height ||
          (steep.found() && (c.steep ? c.top < steep.height
                                     : c.top + steep_tolerance(steep.passage, c) < steep.height));
      if (buried && !is_escaping()) return;
      const double own = path_.height(c, t_);
      if (!within(own + (c.error_bound + feet_.error_bound), feet_.height, stride_.max_drop))
        return;
      if (c.steep && is_excused(c)) {
        if (feet_.stranded && !is_above_knee(c, path_.height(c, t_, Extreme::lowest)))
          slide.offer(min_of(own, feet_.height), c);
      } else if (!is_above_knee(c, own) && !(c.steep && is_slight(c))) {
        (c.steep ? steep : walkable).offer(own, c);
      }
    });
    const auto stands_out = [](const Highest& upper, const Highest& lower) {
      return upper.found() &&
             (!lower.found() ||
              upper.height > lower.height + steep_tolerance(upper.passage, lower.passage));
    };
    slides_ = stands_out(slide, walkable);
    const Highest& lower = slides_ ? slide : walkable;
    const bool on_steep = stands_out(steep, lower);
    slides_ = slides_ && !on_steep;
    if (on_steep || lower.found()) support_ = on_steep ? steep : lower;
    if (any_overhead) {
      if (const StepEnd end = overhead_obstacle(); end != StepEnd::arrived) return end;
    }
    if (on_steep && !is_riser(steep.passage, t_) && !choose_tied_riser()) return StepEnd::too_steep;
    return support_.found() ? StepEnd::arrived : StepEnd::ledge;
  }

  /// A foot that rests on an edge or a corner touches several triangles. One riser will do.
  FOOTING_NOINLINE bool choose_tied_riser() noexcept {
    const Highest top = support_;
    Highest riser;
    stretch_.for_each([&](const Passage<T>& c) {
      const double least = top.height - steep_tolerance(top.passage, c);
      if (!c.steep || !is_ahead(c) || c.top < least || c.rank == top.passage.rank) return;
      const double own = path_.height(c, t_);
      if (own >= max_of(least, riser.height) && own <= top.height && is_riser(c, t_))
        riser.offer(own, c);
    });
    if (riser.found()) support_ = riser;
    return riser.found();
  }

  /// Looks for ground that is too high to step onto, and too low to pass under.
  FOOTING_NOINLINE StepEnd overhead_obstacle() noexcept {
    const double head = head_at(max_of(feet_.height, support_.height));
    bool too_high = false;
    bool too_steep = false;
    stretch_.for_each([&](const Passage<T>& c) {
      if (c.trough.height > head || c.enter.t > t_ + path_.resolution() ||
          c.leave.t < t_ - path_.resolution() || is_slight(c) || !is_overhead(c))
        return;
      // A slope that is nearly a wall may carry the unit up to what starts a rounding further on.
      if (c.enter.t > t_ && support_.found() &&
          !is_above_knee(
              c, c.enter.height - (path_.height(support_.passage, c.enter.t) - support_.height)))
        return;
      const double bottom = path_.height(c, t_, Extreme::lowest);
      // What ends here is in the way only of stepping up, as it would be of stepping back down.
      if (bottom > head || (c.leave.t <= t_ ? bottom <= head_at(feet_.height) : is_excused(c)))
        return;
      (c.steep && !is_above_knee(c, bottom) ? too_steep : too_high) = true;
    });
    return too_steep ? StepEnd::too_steep : too_high ? StepEnd::too_high : StepEnd::arrived;
  }

  /// The next station of a passage that may rise above the support.
  [[nodiscard]] FOOTING_NOINLINE double next_event() noexcept {
    double next = min_of(stretch_.last(), support_.passage.leave.t);
    const double base = min_of(support_.height, path_.height(support_.passage, next));
    const auto consider = [&](const Station& station) {
      if (station.t > t_ + path_.resolution()) next = min_of(next, station.t);
    };
    stretch_.for_each([&](const Passage<T>& c) {
      if (c.top <= base || c.leave.t <= t_) return;
      if (c.enter.t > t_ && (!is_ahead(c) || is_overhead(c))) {
        next = min_of(next, c.enter.t);
        return;
      }
      const bool excused = is_excused(c);
      if (!excused || feet_.stranded) next = min_of(next, c.leave.t);
      if (excused || c.peak.height == c.trough.height) return;
      consider(c.peak);
      if (is_above_knee(c, c.peak.height)) consider(c.trough);
    });
    return support_.passage.steep && !slides_ ? next_check_of_riser(next) : next;
  }

  /// A long riser may grow into a wall, so it is asked again after each part of a step's height.
  [[nodiscard]] double next_check_of_riser(double next) const noexcept {
    const double part = Riser<T>::greatest_limit(stride_) / 4;
    if (!Riser<T>::is_local(stride_, support_.passage.triangle)) return next;
    while (next - t_ > 2 * path_.resolution() &&
           abs_of(path_.height(support_.passage, next) - support_.height) > part)
      next = (t_ + next) / 2;
    return next;
  }

  // Between two events.

  struct Outlook {
    Feet feet;
    /// By a steep triangle that has risen, or one overhead that has come down.
    StepEnd obstacle;
  };

  /// A steep triangle's height, less all that rounding could add.
  [[nodiscard]] double firm_height(const Passage<T>& steep, double t) const noexcept {
    return path_.height(steep, t) - 2 * steep_tolerance(steep, support_.passage);
  }

  [[nodiscard]] double support_height(double t) const noexcept {
    const double own = path_.height(support_.passage, t);
    return slides_ ? min_of(own, support_.height) : own;
  }

  /// How things stand at a later t, before the next event.
  [[nodiscard]] FOOTING_NOINLINE Outlook look_ahead(double later) noexcept {
    Highest top{support_height(later), support_.passage};
    const double own = top.height;
    Highest steep;
    double overhead = none;
    stretch_.for_each([&](const Passage<T>& c) {
      if (!is_ahead(c) || c.top <= own || c.rank == support_.passage.rank) return;
      if (is_overhead(c)) {
        if (c.enter.t <= t_ && !is_slight(c) && !is_excused(c))
          overhead = min_of(overhead, path_.height(c, later, Extreme::lowest));
      } else if (!c.steep) {
        if (const double there = path_.height(c, later); there > own) top.offer(there, c);
      } else if (!is_slight(c) && !is_excused(c)) {
        if (const double there = firm_height(c, later); there > own) steep.offer(there, c);
      }
    });
    if (steep.found()) risen_ = steep.passage;
    const Passage<T>& on = top.passage;
    return {
        {top.height, on.error_bound, height_error_bound(on.triangle), feet_.stranded && on.steep},
        steep.height > top.height + 2 * on.error_bound ? StepEnd::too_steep
        : overhead <= head_at(top.height)              ? StepEnd::too_high
                                                       : StepEnd::arrived};
  }

  [[nodiscard]] double precision() const noexcept {
    return max_of(path_.resolution() / 4, 0x1p-50);
  }

  /// Closes in on where something starts to hold, between `t_` and a `later` t where it does.
  std::pair<double, double> bisect(double later, FunctionRef<bool(double)> holds) const noexcept {
    double before = t_;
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
        return firm_height(steep, t) > support_height(t) + 2 * support_.passage.error_bound;
      });
      if ((before == t_ || !is_blocked(before)) && is_blocked(after)) return;
    }
    bisect(next, is_blocked);
  }

  /// Goes to `next`, or to where the way is first blocked.
  StepEnd go_to(double next, Outlook there) noexcept {
    // Blocked twice on one support, the unit has met nothing that it could step onto.
    const Rank rank = support_.passage.rank;
    if (there.obstacle != StepEnd::arrived) {
      find_obstacle(next, there);
      if (blocked_on_ == rank && next - t_ <= 2 * precision()) return there.obstacle;
      blocked_on_ = rank;
    }
    if (support_.passage.steep && !slides_ && !may_stay_on_riser(next)) return StepEnd::too_steep;
    t_ = next;
    feet_ = there.feet;
    escape_.advance();
    return StepEnd::arrived;
  }

  /// The way back steps onto the support where this leg leaves it, so it must be a riser there too.
  [[nodiscard]] FOOTING_NOINLINE bool may_stay_on_riser(double next) noexcept {
    const Passage<T>& riser = support_.passage;
    if (known_riser_ == riser.rank) return true;
    const auto is_covered = [&](double t) {
      const double own = path_.height(riser, t);
      bool covered = false;
      stretch_.for_each([&](const Passage<T>& c) {
        covered = covered || (!c.steep && is_ahead(c) && !is_overhead(c) &&
                              path_.height(c, t) >= own - steep_tolerance(riser, c));
      });
      return covered;
    };
    return is_riser(riser, is_covered(next) ? bisect(next, is_covered).first : next);
  }

  const Stride<T>& stride_;
  const Path<T>& path_;
  Escape<T> escape_;
  Stretch<T> stretch_;
  double t_ = 0;
  Feet feet_;  ///< As they came to `t_`.
  Highest support_;
  bool slides_ = false;  ///< Whether the support is steep ground that a stranded unit goes down.
  Passage<T> risen_{};   ///< The highest steep triangle that `look_ahead` last found.
  std::optional<Rank> blocked_on_;
  Rank known_riser_ = no_rank;
};

}  // namespace footing::detail::inline FOOTING_ISA
