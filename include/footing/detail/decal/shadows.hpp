// Decals that fit a caster.
#pragma once

#include "../base/validate.hpp"
#include "entry.hpp"
#include "space.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY BasicDecal<T> DecalQueries<T, Isa>::blob_shadow(
    const Vec3<T>& caster, T radius, T depth, const Vec3<T>& light_direction) noexcept {
  if (!in_range(caster) || !in_range(radius) || is_nan(depth) || finite_limit(depth) < 0 ||
      !is_within(light_direction, T{unlimited}))
    return {.depth = 0};
  const Vec3<T> way = to_unit<T>(Point3(light_direction));
  return {.origin = caster - way * radius,
          .direction = way,
          .half_size = Vec2<T>(radius),
          .depth = finite_limit(depth) + radius};
}

template <Scalar T, class Isa>
BasicDecal<T> DecalQueries<T, Isa>::fit_shadow(const BasicAabb<T>& caster,
                                               const Vec3<T>& light_direction,
                                               const BasicShadowFit<T>& fit) noexcept {
  if (!in_range(caster.min) || !in_range(caster.max) || caster.empty() ||
      !is_within(light_direction, T{unlimited}) || light_direction == Vec3<T>(0) ||
      is_nan(fit.drop) || is_nan(fit.max_length) || !in_range(fit.border)) {
    return {.depth = 0};
  }
  const Point3 above = fit.up == Up::y ? Point3(0, 1, 0) : Point3(0, 0, 1);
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

}  // namespace footing::detail
