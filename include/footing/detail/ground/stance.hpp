// The rotation that stands a unit on a slope.
#pragma once

#include "../geometry/projected_triangle.hpp"
#include "entry.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
glm::qua<T> GroundSetup<T, Isa>::stand_on(const Vec3<T>& normal, const Vec3<T>& heading,
                                          Up up) noexcept {
  const auto rotation = [](const Vec3<T>& axis, T w) {
    glm::qua<T> q{};  // By name, because a macro can change the constructor's order.
    q.x = axis.x;
    q.y = axis.y;
    q.z = axis.z;
    q.w = w;
    return q;
  };
  if (!is_finite(normal) || !is_finite(heading)) return rotation(Vec3<T>(0), 1);
  const Vec3<T> above = to_world_space(GroundPoint<T>{0, 0, 1}, up);
  const Vec3<T> slope = unit_or_zero(normal);
  const Vec3<T> ahead = unit_or_zero(heading * (Vec3<T>(1) - above));
  const T rise = lockstep_dot(slope, above);
  if (rise <= 0 || ahead == Vec3<T>(0)) return rotation(Vec3<T>(0), 1);

  // Roll about the heading, then pitch about the horizontal axis across it. Neither turns the
  // heading as seen from above.
  const Vec3<T> across = lockstep_cross(above, ahead);
  const auto half_angle = [](T sine, T cosine) {
    const Vec3<T> whole = unit_or_zero(Vec3<T>(sine, cosine, 0));
    return unit_or_zero(Vec3<T>(whole.x, 1 + whole.y, 0));
  };
  const T lean = lockstep_dot(slope, ahead);
  const Vec3<T> pitch = half_angle(lean, rise);
  const Vec3<T> roll = half_angle(-lockstep_dot(slope, across),
                                  sqrt_of(rounded(lean * lean) + rounded(rise * rise)));
  const Vec3<T> parts(pitch.x * roll.y, pitch.y * roll.x, -pitch.x * roll.x);
  const auto component = [&](int i) {
    return lockstep_dot(parts, Vec3<T>(across[i], ahead[i], above[i]));
  };
  return rotation({component(0), component(1), component(2)}, pitch.y * roll.y);
}

}  // namespace footing::detail
