// A decal, and the mesh that it makes.
#pragma once

#include "../core.hpp"

namespace footing {

/// A box that starts at `origin` and reaches `depth` along `direction`.
///
/// Seen along the direction, u grows to the right and v downwards, each from 0 to 1.
template <Scalar T>
struct BasicDecal {
  Vec3<T> origin{0};            ///< The middle of the face that the light enters by.
  Vec3<T> direction{0, -1, 0};  ///< Where the light goes; of any length but zero.
  Vec3<T> tangent{
      1, 0, 0};  ///< Where u grows; made perpendicular, and replaced if parallel to `direction`.
  Vec2<T> half_size{T{0.5}};  ///< Along u and along v.
  T depth = 1;                ///< The length of the box.
  T lift = 0;  ///< The mesh is moved by this much against `direction`, so it cannot crack.
  bool occlusion = true;  ///< Only the first surface that the light meets receives it.
  /// Opacity is 1 - (1 - c)^slope_fade, where c is the cosine between the normal and the way to the
  /// light. Higher fades less, and 0 turns it off.
  T slope_fade = 3;
  /// From this far along the light, opacity falls in a straight line to zero at `depth`. Off by
  /// default.
  T fade_start = unlimited_v<T>;
  std::uint32_t mask = all_tags;  ///< The triangles that count, as `Probe::mask`.
  /// Triangles outside `mask` whose tag shares a bit with this stop the light, and receive nothing.
  std::uint32_t blocker_mask = 0;
  bool two_sided =
      false;  ///< Whether the backs of triangles receive it too. Always so on a two-sided `Ground`.
};

/// One vertex of a decal's mesh.
template <Scalar T>
struct BasicDecalVertex {
  Vec3<T> position{0};  ///< On the receiver, then lifted.
  Vec3<T> normal{0};    ///< The receiver's, of unit length, on the lit side.
  Vec2<T> uv{0};        ///< The place in the decal's texture.
  T opacity = 0;        ///< From 0 to 1, with all fades.
};

/// One decal's triangles among a buffer's indices.
struct DecalRange {
  std::size_t first_index = 0;  ///< Where they start.
  std::size_t index_count = 0;  ///< Always a multiple of three.
  bool truncated = false;       ///< Whether some or all are missing because the buffer was full.
};

using Decal = BasicDecal<float>;              ///< In `float`.
using DecalVertex = BasicDecalVertex<float>;  ///< In `float`.

}  // namespace footing
