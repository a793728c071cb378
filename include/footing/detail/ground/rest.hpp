// Whether a unit may stand at a place.
//
// A step ends only where it may, and it asks the same at its start. So a unit that a step has put
// down is never in the way of its own next step.
#pragma once

#include "riser.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
struct Rest {
  /// The highest ground in reach, if there is any.
  std::optional<GroundSample<T>> ground;
  /// What forbids standing there, or `arrived`.
  StepEnd obstacle;
};

/// For a unit whose probe reaches from `low` to `knee`.
template <Scalar T>
FOOTING_NOINLINE Rest<T> rest_at(const Stride<T>& stride, Vec2<T> at, T low, T knee) noexcept {
  auto ground = stride.any_ground(at, low, saturating_add(knee, stride.body));
  if (ground && ground->point.h > knee) {
    const bool steep = stride.filter.is_too_steep(ground->triangle);
    const StepEnd obstacle = steep ? StepEnd::too_steep : StepEnd::too_high;
    const T overhead = ground->point.h;
    ground = stride.any_ground(at, low, knee);
    if (!ground) return {ground, obstacle};
    const T head = ground->point.h + stride.body;
    if (overhead <= head || stride.any_ground(at, -next_below(-ground->point.h), head))
      return {ground, obstacle};
  }
  if (!ground) return {ground, StepEnd::ledge};
  if (!stride.filter.is_too_steep(ground->triangle)) return {ground, StepEnd::arrived};
  // On the edge of a steep triangle, a walkable neighbour at the same height will do.
  const T same_height = ground->point.h - height_error_bound(ground->triangle);
  if (const auto neighbour = stride.walkable_ground(at, max_of(low, same_height), knee))
    return {neighbour, StepEnd::arrived};
  const T limit = Riser<T>::greatest_limit(stride);
  const bool on_riser = Riser<T>(stride, ground->triangle, Point2(at), limit).is_step();
  return {ground, on_riser ? StepEnd::arrived : StepEnd::too_steep};
}

/// How a unit is caught that was put where it may not stand. It may leave, but not go further in.
struct Predicament {
  bool wedged = false;    ///< Its foot overlaps ground that is too steep or too high.
  bool stranded = false;  ///< It even stands on steep ground, which it may go down.
  bool buried = false;    ///< Its very centre is under ground that is too high, so any way is out.
};

template <Scalar T>
struct Start {
  GroundSample<T> ground;
  Predicament predicament;
};

/// What a step sets out from, or no value if its probe finds no ground.
template <Scalar T>
FOOTING_NOINLINE std::optional<Start<T>> find_start(const Stride<T>& stride) noexcept {
  const Vec2<T> at = stride.origin();
  const T low = stride.start.low;
  const T knee = stride.start.high;
  const auto [highest, obstacle] = rest_at(stride, at, low, knee);
  if (!highest) return std::nullopt;
  if (obstacle == StepEnd::arrived) return Start<T>{*highest, {}};

  auto ground = stride.walkable_ground(at, low, knee);
  if (ground && ground->point.h == knee) {
    // A walkable slope rises through the knee, so the foot belongs a little higher on it.
    const double rise = 2 * double{stride.filter.radius} * min_of(slope_of(ground->triangle), 16.0);
    ground = stride.walkable_ground(at, knee, static_cast<T>(knee + rounded(rise)));
  }
  // Steep ground holds the unit up, but does not lift it.
  const auto under = stride.any_ground(at, low, min_of(knee, stride.height));
  const bool stranded =
      !ground || (under && under->point.h > ground->point.h + height_error_bound(under->triangle));
  const GroundSample<T>& on = !stranded ? *ground : under ? *under : *highest;
  const T step = on.point.h + stride.step_up;
  const bool buried =
      stride.ground_at_point(at, -next_below(-step), on.point.h + stride.body).has_value();
  return Start<T>{on, {true, stranded, buried}};
}

}  // namespace footing::detail::inline FOOTING_ISA
