// Rays on a level.
#pragma once

#include "surface.hpp"

namespace footing::inline FOOTING_ISA {

/// The nearest triangle that `ray` hits, on either side, with no set-up. It looks at every one.
///
/// A triangle with a coordinate that is not finite or over the limit is skipped. Tags that are
/// neither none nor one for each triangle are misuse.
template <TriangleBuffer Triangles, Scalar T = detail::TrianglesScalar<Triangles>>
[[nodiscard]] std::optional<BasicRayHit<T>> raycast(
    const Triangles& triangles, const BasicRay<T>& ray, const BasicRayOptions<T>& options = {},
    const SurfaceOptions& surface_options = {}) noexcept {
  return FOOTING_DISPATCH(RayQueries, nearest, detail::PlainLevel<T>)(
      {triangles, surface_options.tags}, ray, options);
}

/// The nearest triangle that `ray` hits, on either side. Of two at one distance, the lower id wins.
///
/// Exact, so no ray slips between triangles that share an edge or a corner. Gives no value if the
/// direction is zero or a number is not finite.
template <Scalar T>
[[nodiscard]] std::optional<BasicRayHit<T>> raycast(
    const BasicSurface<T>& surface, const BasicRay<T>& ray,
    const BasicRayOptions<T>& options = {}) noexcept {
  return FOOTING_DISPATCH(RayQueries, nearest, detail::SurfaceHandle<T>)(surface, ray, options);
}

/// Whether `raycast` would hit anything. It is faster, as it stops at the first hit that it finds.
///
/// For a line of sight, pass the ray `{eye, target - eye, 1}`.
template <Scalar T>
[[nodiscard]] bool raycast_any(const BasicSurface<T>& surface, const BasicRay<T>& ray,
                               const BasicRayOptions<T>& options = {}) noexcept {
  return FOOTING_DISPATCH(RayQueries, any, detail::SurfaceHandle<T>)(surface, ray, options);
}

/// Writes every hit of `ray` by rising distance, then id; or the nearest that fit in `out`.
///
/// Returns how many it wrote, and whether there were more. A ray through a shared edge or corner
/// hits each triangle there.
template <Scalar T>
Filled raycast_all(const BasicSurface<T>& surface, const BasicRay<T>& ray,
                   std::span<BasicRayHit<std::type_identity_t<T>>> out,
                   const BasicRayOptions<T>& options = {}) noexcept {
  return FOOTING_DISPATCH(RayQueries, all, detail::SurfaceHandle<T>)(surface, ray, out, options);
}

}  // namespace footing::inline FOOTING_ISA
