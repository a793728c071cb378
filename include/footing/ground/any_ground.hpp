// What the ground queries take, and the hit that each kind gives.
#pragma once

#include "../core/ranges.hpp"
#include "../detail/ground/entry.hpp"

namespace footing::inline FOOTING_ISA {

/// What ground queries take: a `Ground`, a `Heightfield`, a `World`, a buffer of triangles, or what
/// `as_ground` makes of one. `T` is its scalar.
template <class G, class T = detail::GroundScalar<G>>
concept AnyGround = std::same_as<detail::GroundScalar<G>, T>;

/// The hit that a ground gives: `BasicWorldGroundHit` for a world, and otherwise `BasicGroundHit`.
template <AnyGround G>
using GroundHitOf = detail::HitOn<detail::LevelOf<G>, BasicGroundHit>;

}  // namespace footing::inline FOOTING_ISA
