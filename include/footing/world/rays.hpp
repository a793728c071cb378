// Rays through a world. Of two hits at one distance, the lower slot wins, and then the lower id.
#pragma once

#include "world.hpp"

namespace footing::inline FOOTING_ISA {

/// The nearest placed triangle that `ray` hits, on either side.
///
/// Exact, so no ray slips between pieces whose placed edges are equal. Gives no value if the
/// direction is zero or a number is not finite.
template <Scalar T, Scalar Local>
[[nodiscard]] std::optional<BasicWorldRayHit<T>> raycast(
    const BasicWorld<T, Local>& world, const BasicRay<T>& ray,
    const BasicRayOptions<T>& options = {}) noexcept {
  return FOOTING_DISPATCH(RayQueries, nearest, detail::WorldHandle<T, Local>)(world, ray, options);
}

/// Whether `ray` hits any placed triangle, as for a line of sight. It stops at the first hit that
/// it finds, so it is faster than `raycast`, and is false where that gives no value.
template <Scalar T, Scalar Local>
[[nodiscard]] bool raycast_any(const BasicWorld<T, Local>& world, const BasicRay<T>& ray,
                               const BasicRayOptions<T>& options = {}) noexcept {
  return FOOTING_DISPATCH(RayQueries, any, detail::WorldHandle<T, Local>)(world, ray, options);
}

/// Writes every hit of `ray` by rising distance, then slot, then id; or the nearest that fit in
/// `out`. Returns how many it wrote, and whether more were left out.
template <Scalar T, Scalar Local>
Filled raycast_all(const BasicWorld<T, Local>& world, const BasicRay<T>& ray,
                   std::span<BasicWorldRayHit<std::type_identity_t<T>>> out,
                   const BasicRayOptions<T>& options = {}) noexcept {
  return FOOTING_DISPATCH(RayQueries, all, detail::WorldHandle<T, Local>)(world, ray, out, options);
}

}  // namespace footing::inline FOOTING_ISA
