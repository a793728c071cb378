// Decals that fit a caster.
#pragma once

#include "../detail/decal/space.hpp"

namespace footing {

/// How `fit_shadow` sizes its box.
template <Scalar T>
struct BasicShadowFit {
  T drop = 1;           ///< How far below the caster's bottom the ground may be.
  T max_length = 100;   ///< The most that the box reaches beyond the caster, under a low sun.
  T border = T{1} / 8;  ///< Room for blur on each side, as a share of the caster's half size.
  Up up = Up::y;        ///< The axis that points up.
};
using ShadowFit = BasicShadowFit<float>;  ///< In `float`.

inline namespace FOOTING_ISA {

/// A round shadow under `caster`, for a texture from `draw_blob`.
///
/// The box runs from `radius` before the caster to `depth` beyond it, so a caster's feet get a
/// whole blob on slopes up to 45°. With z up, pass the direction.
template <Scalar T = float>
[[nodiscard]] BasicDecal<T> blob_shadow(const Vec3<T>& caster, std::type_identity_t<T> radius,
                                        std::type_identity_t<T> depth,
                                        const Vec3<T>& light_direction = {0, -1, 0}) noexcept {
  using namespace detail;
  if (!in_range(caster) || !in_range(radius) || is_nan(depth) || finite_limit(depth) < 0 ||
      !is_within(light_direction, T{unlimited}))
    return {.depth = 0};
  const Vec3<T> way = to_unit<T>(Point3(light_direction));
  return {.origin = caster - way * radius,
          .direction = way,
          .half_size = Vec2<T>(radius),
          .depth = finite_limit(depth) + radius};
}

/// A decal that holds a caster's box as the light sees it, and reaches to the end of its shadow.
///
/// The lower the sun, the longer the box. Use it for `draw_silhouette` and then for
/// `project_decal`. An empty caster or a zero direction gives a decal that holds nothing.
template <Scalar T>
[[nodiscard]] BasicDecal<T> fit_shadow(const BasicAabb<T>& caster, const Vec3<T>& light_direction,
                                       const BasicShadowFit<T>& fit = {}) noexcept {
  using namespace detail;
  if (!in_range(caster.min) || !in_range(caster.max) || caster.empty() ||
      !is_within(light_direction, T{unlimited}) || light_direction == Vec3<T>(0) ||
      is_nan(fit.drop) || is_nan(fit.max_length) || !in_range(fit.border)) {
    return {.depth = 0};
  }
  const Point3 above = to_world_space(GroundPoint<double>{0, 0, 1}, fit.up);
  const Point3 way = to_unit<double>(Point3(light_direction));
  const auto [u, v] = axes_across(way, lockstep_cross(way, above));
  const Point3 half = (Point3(caster.max) - Point3(caster.min)) * 0.5;
  const auto extent = [&half](const Point3& axis) { return dot_of(magnitudes(axis), half); };
  // A little before the caster, so that rounding cannot cut it, nor a floor that it lies flat on.
  const double lead =
      extent(way) + largest_magnitude(half) / 64 + 4 * roundoff<T> * largest_magnitude(caster);
  const double sinking = -dot_of(way, above);
  const double fall = 2 * extent(above) + max_of<double>(finite_limit(fit.drop), 0);
  const double most = clamp_to<double>(finite_limit(fit.max_length), 0, max_coordinate);
  const double beyond = fall < most * sinking ? fall / sinking : most;
  return {.origin = Vec3<T>(Point3(caster.min) + half - way * lead),
          .direction = Vec3<T>(way),
          .tangent = Vec3<T>(u),
          .half_size = Vec2<T>(Point2(extent(u), extent(v)) * (1.0 + fit.border)),
          .depth = static_cast<T>(2 * lead + beyond)};
}

}  // namespace FOOTING_ISA
}  // namespace footing
