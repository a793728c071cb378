// Transforms whose bits do not depend on the compiler.
#pragma once

#include "../exact/predicates.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// m * (p, 0).
template <Scalar T>
FOOTING_INLINE Vec3<T> transform_direction(const Mat4<T>& m, const Vec3<T>& p) noexcept {
  const auto row = [&](int r) { return lockstep_dot(Vec3<T>(m[0][r], m[1][r], m[2][r]), p); };
  return {row(0), row(1), row(2)};
}

/// m * (p, 1), where the last row of `m` is taken to be (0, 0, 0, 1).
template <Scalar T>
FOOTING_INLINE Vec3<T> transform_point(const Mat4<T>& m, const Vec3<T>& p) noexcept {
  return transform_direction(m, p) + Vec3<T>(m[3]);
}

/// a * b, all four rows of it.
template <Scalar T>
Mat4<T> lockstep_product(const Mat4<T>& a, const Mat4<T>& b) noexcept {
  Mat4<T> out(0);
  for (int c = 0; c < 4; ++c) {
    FOOTING_UNROLL
    for (int r = 0; r < 4; ++r) {
      out[c][r] = lockstep_dot(Vec3<T>(a[0][r], a[1][r], a[2][r]), Vec3<T>(b[c])) +
                  rounded(a[3][r] * b[c].w);
    }
  }
  return out;
}

/// Whether a finite transform turns a right hand into a left one: the exact sign of its
/// determinant.
template <Scalar T>
bool mirrors(const Mat4<T>& m) noexcept {
  return exact_determinants<1>({{{Point3(m[0]), Point3(m[1]), Point3(m[2])}}}).fraction < 0;
}

}  // namespace footing::detail::inline FOOTING_ISA
