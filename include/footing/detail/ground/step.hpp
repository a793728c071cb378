// A step along the ground. These are its parts:
//
//     stride.hpp      what is asked
//     easy_step.hpp   the fast path, for a step that nothing can stop
//     rest.hpp        whether a unit may stand at the start, and at the end
//     walk.hpp        the sweep between them
//     stretch.hpp     the triangles that the sweep looks at, each one as path.hpp crosses it
//     riser.hpp       steep ground that is only a step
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
  // The position must survive rounding to `T`: on the ground, and on this side of the obstacle. So
  // back off, four times as far each time, until the unit may stand there.
  for (double back = end == StepEnd::arrived ? 0 : 4 * path.resolution(); back < walk.t();
       back = max_of(4 * back, 4 * path.resolution())) {
    const Vec2<T> at(path.at(walk.t() - back));
    const double tolerance = walk.tolerance(back);
    const auto low = static_cast<T>(walk.height() - stride.max_drop - tolerance);
    const auto knee = static_cast<T>(walk.height() + stride.step_up + tolerance);
    const Rest<T> rest = rest_at(stride, at, low, knee);
    if (rest.obstacle == StepEnd::arrived) return Landing<T>{at, end, *rest.ground};
    if (walk.is_escaping()) {
      // It is still caught, but less than it was. Steep ground must not lift it.
      const auto top = static_cast<T>(walk.height() + tolerance);
      const auto on = walk.is_stranded() ? stride.any_ground(at, low, top)
                                         : stride.walkable_ground(at, low, knee);
      if (on) return Landing<T>{at, end, *on};
    }
    if (end == StepEnd::arrived) end = rest.obstacle;
  }
  return Landing<T>{stride.origin(), end, start->ground};
}

template <Scalar T>
FOOTING_NOINLINE std::optional<Landing<T>> take_step(const Stride<T>& stride) noexcept {
  if (const auto found = EasyStep<T>(stride).run())
    return Landing<T>{stride.target, StepEnd::arrived, *found};
  return walk_step(stride);
}

}  // namespace footing::detail::inline FOOTING_ISA
