// A step along the ground. These are its parts:
//
//     stride.hpp         what is asked
//     lone_triangle.hpp  the fastest path, on one large triangle of a built Ground
//     easy_step.hpp      the fast path, for a step that nothing can stop
//     rest.hpp           whether a unit may stand at the start, and at the end
//     walk.hpp           the sweep between them, with its parts walker.hpp and event.hpp
//     stretch.hpp        the triangles that the sweep looks at, each as path.hpp crosses it
//     riser.hpp          steep ground that is only a step
//     escape.hpp         the way out for a unit that was put into something
#pragma once

#include "easy_step.hpp"
#include "walk.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Any step. Gives no value if there is no ground at its start.
template <Scalar T>
FOOTING_NOINLINE std::optional<Landing<T>> walk_step(const Stride<T>& stride) noexcept {
  const auto start = find_start(stride);
  if (!start) return std::nullopt;
  if (stride.origin() == stride.target)
    return Landing<T>{stride.target, StepEnd::arrived, start->ground};

  const Path<T> path(stride);
  Walk<T> walk(stride, path, *start);
  StepEnd end = walk.run();
  const Walker<T>& unit = walk.unit();
  // The position must survive rounding to `T`: on the ground, and on this side of the obstacle. So
  // back off, four times as far each time, until the unit may stand there.
  for (double back = end == StepEnd::arrived ? 0 : 4 * path.resolution(); back < unit.t;
       back = max_of(4 * back, 4 * path.resolution())) {
    const Vec2<T> at(path.at(unit.t - back));
    const double tolerance = unit.tolerance(back);
    const auto low = static_cast<T>(unit.feet.height - stride.max_drop - tolerance);
    const auto knee = static_cast<T>(unit.feet.height + stride.step_up + tolerance);
    const Rest<T> rest = rest_at(stride, at, low, knee);
    if (rest.obstacle == StepEnd::arrived) return Landing<T>{at, end, *rest.ground};
    if (unit.is_escaping()) {
      // It is still caught, but less than it was. Steep ground must not lift it.
      const auto top = static_cast<T>(unit.feet.height + tolerance);
      const auto on = unit.feet.stranded ? stride.any_ground(at, low, top)
                                         : stride.walkable_ground(at, low, knee);
      if (on) return Landing<T>{at, end, *on};
    }
    if (end == StepEnd::arrived) end = rest.obstacle;
  }
  return Landing<T>{stride.origin(), end, start->ground};
}

template <Scalar T>
FOOTING_NOINLINE std::optional<Landing<T>> take_step(const Stride<T>& stride) noexcept {
  EasyStep<T> easy(stride);
  if (const auto found = easy.run()) return Landing<T>{stride.target, StepEnd::arrived, *found};
  return easy.found_nothing() ? std::nullopt : walk_step(stride);
}

}  // namespace footing::detail::inline FOOTING_ISA
