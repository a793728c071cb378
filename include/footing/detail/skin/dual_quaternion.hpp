// Rotations as quaternions, and rigid motions as dual quaternions.
#pragma once

#include "../simd/lane_geometry.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// By rows.
template <class V>
using Matrix3 = Triple<Triple<V>>;

/// The matrix of `f(row, column)`.
template <std::invocable<std::size_t, std::size_t> F>
FOOTING_INLINE auto each_entry(F f) noexcept {
  const auto row = [&f](std::size_t r) FOOTING_LAMBDA {
    return std::array{f(r, 0), f(r, 1), f(r, 2)};
  };
  return std::array{row(0), row(1), row(2)};
}

template <class V>
struct Quaternion {
  Triple<V> axis;
  V w;

  [[nodiscard]] FOOTING_INLINE V dot(const Quaternion& other) const noexcept {
    return mul_add(w, other.w, dot_of(axis, other.axis));
  }

  FOOTING_INLINE void add(const Quaternion& other, V weight) noexcept {
    axis = each_axis([&](std::size_t a) { return mul_add(weight, other.axis[a], axis[a]); });
    w = mul_add(weight, other.w, w);
  }

  /// The rotation, times `scale` and the square of the quaternion's length.
  [[nodiscard]] FOOTING_INLINE Matrix3<V> matrix(V scale) const noexcept {
    const auto& [x, y, z] = axis;
    const V diagonal = mul_add(w, w, -dot_of(axis, axis));
    const auto on = [&](V a) { return rounded(mul_add(a + a, a, diagonal) * scale); };
    const auto off = [&](V a, V b, V c) { return rounded(mul_add(a, b, c * w) * (scale + scale)); };
    return {{{on(x), off(x, y, -z), off(x, z, y)},
             {off(x, y, z), on(y), off(y, z, -x)},
             {off(x, z, -y), off(y, z, x), on(z)}}};
  }
};

/// The scale of a matrix that is a rotation times a uniform scale.
template <class V>
FOOTING_INLINE V uniform_scale(const Matrix3<V>& m) noexcept {
  return sqrt_of((dot_of(m[0], m[0]) + dot_of(m[1], m[1]) + dot_of(m[2], m[2])) / V(3));
}

/// Whether a matrix is a rotation, a translation and a positive uniform scale, to within 0.1%. The
/// test is on squares of lengths, which are off by twice as much.
template <Scalar T>
bool is_similarity(const Affine<T>& m) noexcept {
  const Matrix3<T>& rows = m.rows;
  const Triple<T> squares = each_axis([&](std::size_t r) { return dot_of(rows[r], rows[r]); });
  const T mean = (squares[0] + squares[1] + squares[2]) / 3;
  T worst = 0;
  FOOTING_UNROLL
  for (std::size_t r = 0; r < 3; ++r) {
    worst = max_of(worst,
                   max_of(abs_of(squares[r] - mean), abs_of(dot_of(rows[r], rows[(r + 1) % 3]))));
  }
  return mean >= static_cast<T>(1e-24) && worst <= static_cast<T>(2e-3) * mean &&
         dot_of(rows[0], cross_of(rows[1], rows[2])) > 0;
}

/// The unit quaternion of a matrix that `is_similarity`, by Shepperd's method ("Quaternion from
/// Rotation Matrix", 1978). The matrix gives the quaternion times any one of its components, and
/// the largest of those loses least to cancellation.
template <class V>
FOOTING_INLINE Quaternion<V> rotation_of(const Matrix3<V>& r, V scale) noexcept {
  // Four times the scale times each product of two components.
  const V xx = scale + r[0][0] - r[1][1] - r[2][2];
  const V yy = scale - r[0][0] + r[1][1] - r[2][2];
  const V zz = scale - r[0][0] - r[1][1] + r[2][2];
  const V ww = scale + r[0][0] + r[1][1] + r[2][2];
  const V xy = r[1][0] + r[0][1];
  const V xz = r[0][2] + r[2][0];
  const V yz = r[2][1] + r[1][2];
  const V xw = r[2][1] - r[1][2];
  const V yw = r[0][2] - r[2][0];
  const V zw = r[1][0] - r[0][1];
  const auto pick = [&](V by_x, V by_y, V by_z, V by_w) {
    return select(max_of(xx, yy) > max_of(zz, ww), select(xx > yy, by_x, by_y),
                  select(zz > ww, by_z, by_w));
  };
  const Quaternion<V> q{{pick(xx, xy, xz, xw), pick(xy, yy, yz, yw), pick(xz, yz, zz, zw)},
                        pick(xw, yw, zw, ww)};
  // Only a matrix of next to nothing reaches the floor.
  const V length = sqrt_of(max_of(q.dot(q), V(1e-36F)));
  return {{q.axis[0] / length, q.axis[1] / length, q.axis[2] / length}, q.w / length};
}

/// A rigid motion.
template <class V>
struct DualQuaternion {
  Quaternion<V> real;
  Quaternion<V> dual;  ///< Twice the usual: the translation times `real`.

  static FOOTING_INLINE DualQuaternion of(const Quaternion<V>& q, const Triple<V>& move) noexcept {
    const Triple<V> cross = cross_of(move, q.axis);
    return {q,
            {each_axis([&](std::size_t a) { return mul_add(q.w, move[a], cross[a]); }),
             -dot_of(move, q.axis)}};
  }

  FOOTING_INLINE void add(const DualQuaternion& other, V weight,
                          const Quaternion<V>& pivot) noexcept {
    const V signed_weight = select(other.real.dot(pivot) < V(0), -weight, weight);
    real.add(other.real, signed_weight);
    dual.add(other.dual, signed_weight);
  }

  /// The transform of a sum of them, normalised, after a uniform scale.
  [[nodiscard]] FOOTING_INLINE Affine<V> transform(V scale) const noexcept {
    const V inverse = V(1) / max_of(real.dot(real), V(0x1p-48F));
    const Triple<V> cross = cross_of(real.axis, dual.axis);
    return {
        real.matrix(rounded(scale * inverse)), each_axis([&](std::size_t a) {
          return rounded(mul_add(real.w, dual.axis[a], mul_add(-dual.w, real.axis[a], cross[a])) *
                         inverse);
        })};
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
