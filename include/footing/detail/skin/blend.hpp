// The transform that a vertex's joints make together.
//
// One vertex and a register of them go through the same steps, and get the same bits.
#pragma once

#include "../../skin/types.hpp"
#include "dual_quaternion.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Skinner coordinates beyond this give an empty box or a miss, before any square can overflow.
inline constexpr double max_posed = 1e17;

// `Influences` has size(), joint(k), weight(k), is_pivot(k), which is 1 or 0 in each lane, and
// has_pivot(k), which is whether any lane has a 1.

template <class V, Scalar T, class Influences>
FOOTING_INLINE Affine<V> blend_linear(const Mat4<T>* palette,
                                      const Influences& influences) noexcept {
  const Triple<V> zero{V(0), V(0), V(0)};
  Affine<V> sum{{zero, zero, zero}, zero};
  for (std::size_t k = 0; k < influences.size(); ++k) {
    const Mat4<T>& m = palette[influences.joint(k)];
    const V weight = influences.weight(k);
    FOOTING_UNROLL
    for (std::size_t r = 0; r < 3; ++r) {
      const auto row = static_cast<int>(r);
      sum.rows[r] = {mul_add(weight, V(m[0][row]), sum.rows[r][0]),
                     mul_add(weight, V(m[1][row]), sum.rows[r][1]),
                     mul_add(weight, V(m[2][row]), sum.rows[r][2])};
      sum.move[r] = mul_add(weight, V(m[3][row]), sum.move[r]);
    }
  }
  return sum;
}

template <class V, Scalar T, class Influences>
FOOTING_NOINLINE Affine<V> blend_dual(const Mat4<T>* palette,
                                      const Influences& influences) noexcept {
  const Quaternion<V> zero{{V(0), V(0), V(0)}, V(0)};
  Quaternion<V> pivot = zero;
  for (std::size_t k = 0; k < influences.size(); ++k) {
    if (influences.has_pivot(k))
      pivot.add(DualQuaternion<V>::of(palette[influences.joint(k)]).real, influences.is_pivot(k));
  }
  DualQuaternion<V> sum{zero, zero, V(0)};
  for (std::size_t k = 0; k < influences.size(); ++k) {
    sum.add(DualQuaternion<V>::of(palette[influences.joint(k)]), influences.weight(k), pivot);
  }
  return sum.transform();
}

/// The unit normal of a surface after a transform that may shear or mirror; zero if it collapses.
template <Scalar T>
Vec3<T> transform_normal(const Triple<Triple<T>>& transform, const Vec3<T>& normal) noexcept {
  if (!is_finite(normal)) return Vec3<T>(0);
  const auto rows = each_axis([&](std::size_t r) { return splat<double>(to_vec3(transform[r])); });
  const auto cofactors =
      each_axis([&](std::size_t r) { return cross_of(rows[(r + 1) % 3], rows[(r + 2) % 3]); });
  const double sign = dot_of(rows[0], cofactors[0]) < 0 ? -1 : 1;
  const auto turned =
      each_axis([&](std::size_t r) { return sign * dot_of(cofactors[r], splat<double>(normal)); });
  return Vec3<T>(unit_or_zero(to_vec3(turned)));
}

/// Whether a pose's spans are long enough. Reports misuse if not.
template <Scalar T>
bool has_room(const BasicPose<T>& pose, std::size_t morphs, std::size_t parts) noexcept {
  return expect(pose.morph_weights.empty() || pose.morph_weights.size() >= morphs,
                "the pose has fewer morph weights than the mesh has morphs (give all or none)") &&
         expect(pose.shown.empty() || pose.shown.size() >= parts,
                "the pose's `shown` is shorter than the mesh's parts (give all or none)");
}

template <Scalar T>
constexpr bool is_shown(const BasicPose<T>& pose, std::size_t part) noexcept {
  return pose.shown.empty() || pose.shown[part] != 0;
}

}  // namespace footing::detail::inline FOOTING_ISA
