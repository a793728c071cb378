// A step along the ground, as far as a unit can go.
#pragma once

#include "any_ground.hpp"

namespace footing::inline FOOTING_ISA {

/// Walks from the ground that `probe` finds at `from`, straight towards `to` as seen from above,
/// and stops short of a ledge, too high a step or too steep a slope.
///
/// Every triangle on the way counts, so no step is long enough to skip a gap, unless that is
/// narrower than the foot or than the rounding of the coordinates. `step_up` and `max_drop` limit
/// each sudden change in height; `max_slope` limits slopes, up or down. Ground above `step_up` and
/// within `body_height` is in the way, as the top of a crate is. Walls are not ground: stop at
/// taller things with `capsule_cast`. Gives no value if there is no ground at `from`, or if a
/// number is not finite.
template <class G, Scalar T = detail::GroundScalar<G>>
requires AnyGround<G, T>
[[nodiscard]] std::optional<BasicStep<T, GroundHitOf<G>>> step_along(
    const G& ground, const Vec3<T>& from, const Vec3<T>& to, const BasicProbe<T>& probe,
    detail::GroundScalar<G> body_height) noexcept {
  return FOOTING_DISPATCH(GroundQueries, step, detail::LevelOf<G>)(ground, from, to, probe,
                                                                   body_height);
}

}  // namespace footing::inline FOOTING_ISA
