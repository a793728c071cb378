// Lays a decal on a receiver.
#pragma once

#include "../core/receiver.hpp"
#include "buffer.hpp"

namespace footing::inline FOOTING_ISA {

/// Appends to `buffer` the parts of the receiver's triangles that are in the decal's box and that
/// its light falls on, and returns where they are among the buffer's indices.
///
/// With occlusion, of two triangles in one plane the one with the lower id is lit. A triangle that
/// is not finite is skipped. A zero direction, a size that is not positive or a NaN gives an empty
/// range. If the buffer's output fills, the range is `truncated` and has the triangles that fitted;
/// if its scratch does, it may have none.
template <Scalar T, Receiver<T> R>
DecalRange project_decal(const R& receiver, const BasicDecal<T>& decal,
                         BasicDecalBuffer<T>& buffer) noexcept {
  return FOOTING_DISPATCH(DecalQueries, project, T)(
      detail::search_of(receiver), detail::is_two_sided(receiver), decal, buffer, nullptr);
}

/// Appends a decal to `buffer` as the call without `normals` does, but gives its vertices the
/// receiver's smooth normals. The slope fade is the smaller of the face's and the vertex's.
///
/// `normals` has three for each triangle, of any length: `normals[3 * id]` is at corner a. `view`
/// over an index buffer makes that. A triangle beyond its end is misuse. Such a triangle, and one
/// whose normals are zero or not finite, keeps its face's normal.
template <Scalar T, Receiver<T> R, PointBufferOf<T> Normals>
DecalRange project_decal(const R& receiver, const BasicDecal<T>& decal, BasicDecalBuffer<T>& buffer,
                         const Normals& normals) noexcept {
  const detail::Source<Vec3<T>> source(normals);
  const auto lookup = [&source](std::uint32_t /*piece*/, std::uint32_t id) {
    return detail::DecalSetup<T>::normals_of(source, id);
  };
  const detail::NormalsById by_id(lookup);
  return FOOTING_DISPATCH(DecalQueries, project, T)(
      detail::search_of(receiver), detail::is_two_sided(receiver), decal, buffer, &by_id);
}

}  // namespace footing::inline FOOTING_ISA
