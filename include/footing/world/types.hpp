// How a world is set up, and how its hits name a placement.
#pragma once

#include "../ground/types.hpp"
#include "../surface/types.hpp"

namespace footing {

template <Scalar T, Scalar Local>
requires(sizeof(Local) <= sizeof(T)) class BasicWorld;

/// Which triangles of a world are ground.
struct WorldOptions {
  Up up = Up::y;           ///< The axis that points up, once pieces are placed.
  bool two_sided = false;  ///< Whether triangles that face down are ground too.
};

/// Names one placement of one world. Once that is removed it names none, ever again, as the default
/// does.
struct PlacementId {
  /// Small, and no other placement has it at the same time, so it can index your own array.
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;  ///< Tells apart the placements that have had that slot.

  /// Whether they name the same placement.
  friend bool operator==(const PlacementId&, const PlacementId&) = default;
};

/// A hit on a world. Its triangle and its weights are those of the piece as it was built, also
/// under a mirror; all else is in world space.
template <class Hit>
struct WorldHit : Hit {
  PlacementId placement{};  ///< The placement that was hit.
};

/// The ground that a probe found in a world.
template <Scalar T>
using BasicWorldGroundHit = WorldHit<BasicGroundHit<T>>;
/// Where a ray met a world.
template <Scalar T>
using BasicWorldRayHit = WorldHit<BasicRayHit<T>>;
/// Where a moving sphere or capsule first touched a world.
template <Scalar T>
using BasicWorldCastHit = WorldHit<BasicCastHit<T>>;
/// Where a sphere or a capsule touches a world.
template <Scalar T>
using BasicWorldContact = WorldHit<BasicContact<T>>;
/// The nearest point of a world.
template <Scalar T>
using BasicWorldSurfacePoint = WorldHit<BasicSurfacePoint<T>>;

using WorldGroundHit = BasicWorldGroundHit<float>;        ///< In `float`.
using WorldRayHit = BasicWorldRayHit<float>;              ///< In `float`.
using WorldCastHit = BasicWorldCastHit<float>;            ///< In `float`.
using WorldContact = BasicWorldContact<float>;            ///< In `float`.
using WorldSurfacePoint = BasicWorldSurfacePoint<float>;  ///< In `float`.

/// A place and a heading on a placement, as they were when `board` noted them.
template <Scalar T>
struct BasicRider {
  PlacementId placement{};  ///< What it rides on.
  Vec3<T> position{0};      ///< In world space.
  Vec3<T> heading{0};       ///< In world space; of any length.
  Mat4<T> transform{1};     ///< The placement's, at that time.
};
using Rider = BasicRider<float>;  ///< In `float`.

}  // namespace footing
