// Turning a unit to stand on a slope.
#pragma once

#include "../detail/ground/entry.hpp"

namespace footing::inline FOOTING_ISA {

/// The rotation that stands an upright unit on a slope and keeps its heading.
///
/// It takes the up axis to `normal`, and `heading` to the direction along the slope that looks the
/// same from above. Apply it after the unit's own turn: `stand_on(hit.normal, forward) * yaw`.
/// Neither vector needs unit length, and only the horizontal part of `heading` counts. Gives the
/// identity if `normal` does not point upwards, if `heading` has no horizontal part, or if either
/// is not finite.
template <Scalar T = float>
[[nodiscard]] glm::qua<T> stand_on(const Vec3<T>& normal, const Vec3<T>& heading,
                                   Up up = Up::y) noexcept {
  return detail::GroundSetup<T>::stand_on(normal, heading, up);
}

}  // namespace footing::inline FOOTING_ISA
