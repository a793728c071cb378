// Shadows on a plane: the caster itself, flattened.
#pragma once

#include "../core/receiver.hpp"
#include "buffer.hpp"

namespace footing::inline FOOTING_ISA {

/// The projective matrix that flattens a caster, in world space, onto a plane.
///
/// Gives no value if the light is parallel to the plane or behind it, or if the light or the plane
/// is not finite. What is higher than a lamp gets a negative w, so the GPU clips it and draws no
/// inverted shadow; do not divide by w yourself. `plane.reach` is not used.
template <Scalar T = float>
[[nodiscard]] std::optional<Mat4<T>> planar_shadow_matrix(const BasicShadowPlane<T>& plane,
                                                          const BasicLight<T>& light) noexcept {
  return FOOTING_DISPATCH(DecalQueries, planar_matrix, T)(plane, light);
}

/// Appends to `buffer` the caster's triangles, flattened onto a plane and facing its normal, with
/// opacity 1. Returns where they are among the buffer's indices.
///
/// The caster is any `Receiver`. What is behind the plane or higher than a lamp casts nothing, and
/// nor does a light that `planar_shadow_matrix` refuses. The triangles overlap, so draw them with a
/// stencil test. uv runs over the square of `plane.reach`. If the buffer fills, the range is
/// `truncated`.
template <Scalar T, Receiver<T> Caster>
DecalRange planar_shadow(const Caster& caster, const BasicShadowPlane<T>& plane,
                         const BasicLight<T>& light, BasicDecalBuffer<T>& buffer) noexcept {
  return FOOTING_DISPATCH(DecalQueries, planar_shadow, T)(detail::triangles_of<T>(caster), plane,
                                                          light, buffer);
}

}  // namespace footing::inline FOOTING_ISA
