// The polar decomposition of a joint's matrix into a rotation and a stretch.
#pragma once

#include "dual_quaternion.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A matrix A counts as flattening space to a line or a point if |cof A| <= this times |A|², and as
/// mirroring if det A < -`mirror_limit` |A| |cof A|. These are Frobenius norms. Where they matter,
/// the two ratios are about the middle and the smallest singular value over the largest.
inline constexpr double line_limit = 1e-3;
inline constexpr double mirror_limit = 1e-5;

/// The inverse transpose times the determinant, which every matrix has.
template <class V>
FOOTING_INLINE Matrix3<V> cofactors_of(const Matrix3<V>& m) noexcept {
  return {cross_of(m[1], m[2]), cross_of(m[2], m[0]), cross_of(m[0], m[1])};
}

template <class V>
FOOTING_INLINE V frobenius_norm(const Matrix3<V>& m) noexcept {
  return sqrt_of(dot_of(m[0], m[0]) + dot_of(m[1], m[1]) + dot_of(m[2], m[2]));
}

/// The rotation nearest to each matrix, or for one that mirrors, to its negative (Shoemake and
/// Duff, "Matrix Animation and Polar Decomposition", 1992). One that flattens space to a line or a
/// point has no nearest rotation, and gets the identity.
///
/// It is Newton's iteration, which averages X with its inverse transpose. With each brought to unit
/// norm first it takes a few steps from anywhere, and cofactors can stand in for the inverse. So it
/// also takes a matrix that flattens space to a plane. No lane's result depends on another lane.
template <Scalar T>
Quaternion<Lanes<T>> nearest_rotation(const Matrix3<Lanes<T>>& matrix) noexcept {
  using V = Lanes<T>;
  constexpr auto tiny = static_cast<T>(1e-30);
  const V largest = max_component(
      each_axis([&](std::size_t r) { return max_component(magnitudes_of(matrix[r])); }));
  const V shrink = select(largest > tiny, V(1) / max_of(largest, V(tiny)), V(0));
  Matrix3<V> x = each_entry([&](std::size_t r, std::size_t c) { return matrix[r][c] * shrink; });

  const Matrix3<V> first = cofactors_of(x);
  const V norm = frobenius_norm(x);
  const V first_norm = frobenius_norm(first);
  const auto flat = first_norm <= norm * norm * static_cast<T>(line_limit);
  const auto mirrors = dot_of(x[0], first[0]) < norm * first_norm * static_cast<T>(-mirror_limit);
  x = each_entry([&](std::size_t r, std::size_t c) {
    return select(flat, V(r == c ? 1 : 0), select(mirrors, -x[r][c], x[r][c]));
  });

  // The error is squared at each step, so one that changes X by √u leaves only rounding. The worst
  // matrix that passes `line_limit` takes seven steps in double.
  const V small_step = sqrt_of(roundoff<T>);
  auto going = V(0) < V(1);
  for (int step = 0; step < 9 && going.bits() != 0; ++step) {
    const Matrix3<V> cofactors = cofactors_of(x);
    const V own_share = V(1) / max_of(frobenius_norm(x), V(tiny));
    const V other_share = V(1) / max_of(frobenius_norm(cofactors), V(tiny));
    const auto mixed = [&](V share) {
      return each_entry([&](std::size_t r, std::size_t c) {
        return mul_add(cofactors[r][c], share, x[r][c] * own_share);
      });
    };
    const Matrix3<V> next = mixed(other_share);
    const V change = frobenius_norm(mixed(-other_share));
    x = each_entry(
        [&](std::size_t r, std::size_t c) { return select(going, next[r][c], x[r][c]); });
    going = both(going, change > small_step);
  }
  return rotation_of(x, uniform_scale(x));
}

}  // namespace footing::detail::inline FOOTING_ISA
