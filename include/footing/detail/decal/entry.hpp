// The entry points of `decal`, and what a decal buffer holds.
#pragma once

#include "../../decal/types.hpp"
#include "../base/built.hpp"
#include "../base/dispatch.hpp"
#include "../base/fixed_stack.hpp"
#include "../geometry/entry.hpp"

namespace footing::detail {

template <Scalar T>
struct DecalScratch;

/// A buffer has room for this many more indices than it can hold.
inline constexpr std::size_t spare_indices = 16;

/// What a `DecalBuffer` for V vertices holds.
template <Scalar T>
struct DecalStorage {
  FixedStack<BasicDecalVertex<T>> vertices;  ///< V of 36 bytes each, or of 72 in double.
  FixedStack<std::uint32_t> indices;         ///< 3 V, since a fan has fewer triangles than corners.
  Built<DecalScratch<T>> scratch;            ///< Only the engine sees inside: see scratch.hpp.
};

/// A shape's `triangle_at`.
template <Scalar T>
using TriangleById = FunctionRef<std::optional<BasicTriangle<T>>(std::uint32_t)>;

/// The normals at a triangle's corners, in world space, by its piece and its id.
using NormalsById = FunctionRef<CornerNormals(std::uint32_t, std::uint32_t)>;

template <Scalar T, class Isa = Baseline>
struct DecalSetup {
  static DecalStorage<T> allocate(std::size_t max_vertices, std::size_t max_triangles,
                                  MemoryResource* memory);
  static std::size_t memory_bytes(const DecalStorage<T>& storage) noexcept;
  /// The three normals of triangle `id`, or zeros if they are not all there and finite.
  static CornerNormals normals_of(const Source<Vec3<T>>& normals, std::uint32_t id) noexcept;
  /// This does not depend on `T`.
  static void draw_blob(Pixels image, float softness) noexcept;
};

/// `two_sided` is the receiver's own setting. `normals` is null for flat shading.
template <Scalar T, class Isa>
struct DecalQueries {
  static DecalRange project(BoxSource<T> receiver, bool two_sided, const BasicDecal<T>& decal,
                            DecalStorage<T>& storage, const NormalsById* normals) noexcept;
  static BasicAttachedDecal<T> attach(BoxSource<T> receiver, bool two_sided,
                                      const BasicDecal<T>& decal, DecalStorage<T>& storage);
  static DecalRange pose(TriangleById<T> triangle_at, const BasicAttachedDecal<T>& decal,
                         DecalStorage<T>& storage) noexcept;

  static BasicDecal<T> blob_shadow(const Vec3<T>& caster, T radius, T depth,
                                   const Vec3<T>& light_direction) noexcept;
  static BasicDecal<T> fit_shadow(const BasicAabb<T>& caster, const Vec3<T>& light_direction,
                                  const BasicShadowFit<T>& fit) noexcept;
  static void draw_silhouette(TriangleSource<T> caster, const BasicDecal<T>& decal, Pixels image,
                              std::size_t blur) noexcept;

  static std::optional<Mat4<T>> planar_matrix(const BasicShadowPlane<T>& plane,
                                              const BasicLight<T>& light) noexcept;
  static DecalRange planar_shadow(TriangleSource<T> caster, const BasicShadowPlane<T>& plane,
                                  const BasicLight<T>& light, DecalStorage<T>& storage) noexcept;
};

}  // namespace footing::detail
