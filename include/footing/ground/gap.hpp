// How far a collision mesh lies from the mesh that is drawn.
#pragma once

#include "ground.hpp"

namespace footing::inline FOOTING_ISA {

/// How far in height `ground` lies from the triangles of `drawn` that face up, and where it is
/// missing. Each drawn point is compared with the nearest floor above or below it.
///
/// The meshes are laid over each other, not sampled, so no peak or hole is overlooked. For load
/// time: it allocates. Gives an `Error` for a drawn coordinate that is not finite or over the
/// limit, and for an option that is negative or NaN.
template <TriangleBuffer Triangles, AnyGround<detail::TrianglesScalar<Triangles>> G>
Result<BasicHeightGap<detail::GroundScalar<G>>> height_gap(
    const Triangles& drawn, const G& ground,
    const BasicGapOptions<detail::GroundScalar<G>>& options = {}) {
  return detail::GapSetup<detail::LevelOf<G>>::measure(
      detail::Source<detail::ElementOf<Triangles>>(drawn), ground, options);
}

}  // namespace footing::inline FOOTING_ISA
