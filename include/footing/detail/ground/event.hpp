// What a walk does at an event: it chooses the support, looks for what stops the unit, and finds
// the next event.
#pragma once

#include "walker.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The steep support if it is a riser at `t`. A foot that rests on an edge or a corner touches
/// several triangles, and any riser among those will do.
template <Scalar T>
FOOTING_NOINLINE HighestPassage<T> riser_at(Walker<T>& unit, double t) noexcept {
  const Passage<T>& support = unit.support.passage;
  const double top = unit.path.height(support, t);
  if (unit.is_riser(support, t)) return {top, support};
  HighestPassage<T> riser;
  unit.stretch.for_each([&](const Passage<T>& c) {
    const double tolerance = steep_tolerance(support, c);
    if (!c.steep || !unit.is_ahead(c) || c.top < top - tolerance || c.rank == support.rank) return;
    const double own = unit.path.height(c, t);
    if (abs_of(own - top) <= tolerance && own >= riser.height && unit.is_riser(c, t))
      riser.offer(own, c);
  });
  return riser;
}

/// Looks for ground that is too high to step onto, and too low to pass under.
template <Scalar T>
FOOTING_NOINLINE StepEnd overhead_obstacle(Walker<T>& unit) noexcept {
  const double head = unit.head_at(max_of(unit.feet.height, unit.support.height));
  bool too_high = false;
  bool too_steep = false;
  unit.stretch.for_each([&](const Passage<T>& c) {
    if (c.trough.height > head || c.enter.t > unit.t + unit.path.resolution() ||
        c.leave.t < unit.t - unit.path.resolution() || unit.is_slight(c) || !unit.is_overhead(c))
      return;
    // A slope that is nearly a wall may carry the unit up to what starts a rounding further on.
    if (c.enter.t > unit.t && unit.support.found() &&
        !unit.is_above_knee(c, c.enter.height - (unit.path.height(unit.support.passage, c.enter.t) -
                                                 unit.support.height)))
      return;
    const double bottom = unit.path.height(c, unit.t, Extreme::lowest);
    // `rest_at` has found room at the start, and rounds in its own way.
    const double rounding = rounded(8 * roundoff<T> * (abs_of(head) + unit.stride.body)) +
                            height_error_bound(c.triangle) + c.error_bound + unit.feet.error_bound;
    if (unit.t == 0 && !unit.is_escaping() && bottom > head - rounding) return;
    // What ends here is in the way only of stepping up, as it would be of stepping back down.
    if (bottom > head ||
        (c.leave.t <= unit.t ? bottom <= unit.head_at(unit.feet.height) : unit.is_excused(c)))
      return;
    (c.steep && !unit.is_above_knee(c, bottom) ? too_steep : too_high) = true;
  });
  return too_steep ? StepEnd::too_steep : too_high ? StepEnd::too_high : StepEnd::arrived;
}

/// Takes the highest triangle in reach just beyond `t`.
template <Scalar T>
FOOTING_NOINLINE StepEnd choose_support(Walker<T>& unit) noexcept {
  unit.support.height = -unlimited_v<double>;
  HighestPassage<T> walkable;
  HighestPassage<T> steep;
  HighestPassage<T> slide;
  bool any_overhead = false;
  unit.stretch.for_each([&](const Passage<T>& c) {
    any_overhead = any_overhead || unit.is_above_knee(c, c.top);
    if (!unit.is_ahead(c)) return;
    const bool buried =
        c.top < walkable.height ||
        (steep.found() && (c.steep ? c.top < steep.height
                                   : c.top + steep_tolerance(steep.passage, c) < steep.height));
    if (buried && !unit.is_escaping()) return;
    const double own = unit.path.height(c, unit.t);
    if (!reaches<T>(own + (c.error_bound + unit.feet.error_bound), unit.feet.height,
                    unit.stride.max_drop))
      return;
    if (c.steep && unit.is_excused(c)) {
      if (unit.feet.stranded &&
          !unit.is_above_knee(c, unit.path.height(c, unit.t, Extreme::lowest)))
        slide.offer(min_of(own, unit.feet.height), c);
    } else if (!unit.is_above_knee(c, own) && !(c.steep && unit.is_slight(c))) {
      (c.steep ? steep : walkable).offer(own, c);
    }
  });
  const auto stands_out = [](const HighestPassage<T>& upper, const HighestPassage<T>& lower) {
    return upper.found() &&
           (!lower.found() ||
            upper.height > lower.height + steep_tolerance(upper.passage, lower.passage));
  };
  unit.slides = stands_out(slide, walkable);
  const HighestPassage<T>& lower = unit.slides ? slide : walkable;
  const bool on_steep = stands_out(steep, lower);
  unit.slides = unit.slides && !on_steep;
  if (on_steep || lower.found()) unit.support = on_steep ? steep : lower;
  if (any_overhead) {
    if (const StepEnd end = overhead_obstacle(unit); end != StepEnd::arrived) return end;
  }
  if (on_steep) unit.support = riser_at(unit, unit.t);
  return unit.support.found() ? StepEnd::arrived : on_steep ? StepEnd::too_steep : StepEnd::ledge;
}

/// A long riser may grow into a wall, so it is asked again after each part of a step's height.
template <Scalar T>
double next_check_of_riser(Walker<T>& unit, double next) noexcept {
  const double part = Riser<T>::greatest_limit(unit.stride) / 4;
  if (!Riser<T>::is_local(unit.stride, unit.support.passage.triangle)) return next;
  while (next - unit.t > 2 * unit.path.resolution() &&
         abs_of(unit.path.height(unit.support.passage, next) - unit.support.height) > part)
    next = (unit.t + next) / 2;
  return next;
}

/// The next station of a passage that may rise above the support.
template <Scalar T>
FOOTING_NOINLINE double next_event(Walker<T>& unit) noexcept {
  double next = min_of(unit.stretch.last(), unit.support.passage.leave.t);
  const double base = min_of(unit.support.height, unit.path.height(unit.support.passage, next));
  const auto consider = [&](const Station& station) {
    if (station.t > unit.t + unit.path.resolution()) next = min_of(next, station.t);
  };
  unit.stretch.for_each([&](const Passage<T>& c) {
    if (c.top <= base || c.leave.t <= unit.t) return;
    if (c.enter.t > unit.t && (!unit.is_ahead(c) || unit.is_overhead(c))) {
      next = min_of(next, c.enter.t);
      return;
    }
    const bool excused = unit.is_excused(c);
    if (!excused || unit.feet.stranded) next = min_of(next, c.leave.t);
    if (excused || c.peak.height == c.trough.height) return;
    consider(c.peak);
    if (unit.is_above_knee(c, c.peak.height)) consider(c.trough);
  });
  return unit.support.passage.steep && !unit.slides ? next_check_of_riser(unit, next) : next;
}

}  // namespace footing::detail::inline FOOTING_ISA
