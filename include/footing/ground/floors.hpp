// Every floor under a point, and the ceiling over it.
#pragma once

#include "any_ground.hpp"

namespace footing::inline FOOTING_ISA {

/// Writes every floor under or over `point` that `probe` can reach, from top to bottom; or the
/// highest that fit in `out`. The first is what `ground_hit` gives for a probe with no radius.
///
/// Returns how many it wrote, and whether more were left out. Triangles whose heights there differ
/// only by rounding, as on a shared edge, are one floor. `probe.radius` is not used.
template <class G, Scalar T = detail::GroundScalar<G>>
requires AnyGround<G, T> Filled ground_floors(const G& ground, const Vec3<T>& point,
                                              std::span<GroundHitOf<G>> out,
                                              const BasicProbe<T>& probe = {})
noexcept {
  return FOOTING_DISPATCH(GroundQueries, floors, detail::LevelOf<G>)(ground, point, out, probe);
}

/// The lowest triangle above `point`, whichever way it faces: the underside of a bridge, or its
/// deck if it has none. The hit's normal points down. Of two at one height, the lower id wins.
///
/// Gives no value under the open sky, or if `point` is not finite.
template <class G, Scalar T = detail::GroundScalar<G>>
requires AnyGround<G, T>
[[nodiscard]] std::optional<GroundHitOf<G>> ceiling_hit(
    const G& ground, const Vec3<T>& point, const BasicCeilingProbe<T>& probe = {}) noexcept {
  return FOOTING_DISPATCH(GroundQueries, ceiling_hit, detail::LevelOf<G>)(ground, point, probe);
}

/// The height of the lowest triangle above `point` that `probe` can reach, whichever way it faces.
/// Less the point's own height, that is the headroom.
///
/// Gives no value under the open sky, or if `point` is not finite.
template <class G, Scalar T = detail::GroundScalar<G>>
requires AnyGround<G, T>
[[nodiscard]] std::optional<T> ceiling_height(const G& ground, const Vec3<T>& point,
                                              const BasicCeilingProbe<T>& probe = {}) noexcept {
  return FOOTING_DISPATCH(GroundQueries, ceiling_height, detail::LevelOf<G>)(ground, point, probe);
}

}  // namespace footing::inline FOOTING_ISA
