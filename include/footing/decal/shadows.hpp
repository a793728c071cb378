// Decals that fit a caster.
#pragma once

#include "../detail/decal/entry.hpp"

namespace footing::inline FOOTING_ISA {

/// The decal for a round shadow of `radius` under the point `caster`. Use a texture from
/// `draw_blob`.
///
/// The box runs along the light from `radius` before the caster to `depth` beyond it, so a caster's
/// feet get a whole blob on slopes up to 45°. `light_direction` is where the light goes, of any
/// length; with z up, pass it. A negative depth, a zero direction, or a caster, radius or direction
/// that is not finite gives a decal that holds nothing.
template <Scalar T = float>
[[nodiscard]] BasicDecal<T> blob_shadow(const Vec3<T>& caster, std::type_identity_t<T> radius,
                                        std::type_identity_t<T> depth,
                                        const Vec3<T>& light_direction = {0, -1, 0}) noexcept {
  return FOOTING_DISPATCH(DecalQueries, blob_shadow, T)(caster, radius, depth, light_direction);
}

/// A decal that holds a caster's box as the light sees it, and extends to the end of its shadow.
///
/// `light_direction` is where the light goes, of any length. The lower the sun, the longer the box.
/// Use it for `draw_silhouette` and then for `project_decal`. An empty caster, a zero direction or
/// a NaN gives a decal that holds nothing.
template <Scalar T>
[[nodiscard]] BasicDecal<T> fit_shadow(const BasicAabb<T>& caster, const Vec3<T>& light_direction,
                                       const BasicShadowFit<T>& fit = {}) noexcept {
  return FOOTING_DISPATCH(DecalQueries, fit_shadow, T)(caster, light_direction, fit);
}

}  // namespace footing::inline FOOTING_ISA
