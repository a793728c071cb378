// The nearest point of a level.
#pragma once

#include "surface.hpp"

namespace footing::inline FOOTING_ISA {

/// The point of the level that is nearest `point`, if it is within `max_distance`.
///
/// Of two at one distance, the lower id wins. A triangle counts if its tag shares a bit with
/// `mask`. Gives no value if `point` is not finite, or `max_distance` is negative or NaN.
template <Scalar T>
[[nodiscard]] std::optional<BasicSurfacePoint<T>> closest_point(
    const BasicSurface<T>& surface, const Vec3<T>& point,
    std::type_identity_t<T> max_distance = unlimited_v<T>, std::uint32_t mask = all_tags) noexcept {
  return FOOTING_DISPATCH(SurfaceQueries, closest_point, T)(surface, point, max_distance, mask);
}

}  // namespace footing::inline FOOTING_ISA
