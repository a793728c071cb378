// Registers of one lane, for every other machine, and the meaning of each operation.
#pragma once

#include "../base/config.hpp"

#if !defined(FOOTING_DETAIL_SSE2) && !defined(FOOTING_DETAIL_AVX2) && \
    !defined(FOOTING_DETAIL_NEON) && !defined(FOOTING_DETAIL_WASM)

#include "../base/floats.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <class T>
struct Simd {
  using Register = T;
  using Mask = bool;
  static constexpr std::size_t width = 1;

  static T splat(T x) { return x; }
  static T load(const T* from) { return *from; }
  static void store(T* to, T a) { *to = a; }
  static T add(T a, T b) { return a + b; }
  static T subtract(T a, T b) { return a - b; }
  static T multiply(T a, T b) { return a * b; }
  static T divide(T a, T b) { return a / b; }
  /// Both give `b` on a tie, which settles the sign of a zero.
  static T lesser(T a, T b) { return min_of(a, b); }
  static T greater(T a, T b) { return max_of(a, b); }
  static T magnitude(T a) { return abs_of(a); }
  static T root(T a) { return sqrt_of(a); }
  static T truncate(T a) { return whole_part(a); }
  static T fused(T a, T b, T c) { return mul_add(a, b, c); }

  static bool below(T a, T b) { return a < b; }
  static bool at_most(T a, T b) { return a <= b; }
  /// Compares values with clear sign bits as integers, so NaN is above everything.
  static bool bits_above(T a, T b) { return magnitude_bits(a) > magnitude_bits(b); }
  static bool both(bool a, bool b) { return a && b; }
  static bool either(bool a, bool b) { return a || b; }
  static T select(bool m, T a, T b) { return m ? a : b; }
  /// Bit i is lane i.
  static unsigned bits(bool m) { return m ? 1 : 0; }

  static T lowest(T a) { return a; }
  static T highest(T a) { return a; }

  /// Lane i of x, y, z and w gets the four values from `rows[i] + at`.
  static void transpose(const T* const* rows, std::size_t at, T& x, T& y, T& z, T& w) {
    x = rows[0][at];
    y = rows[0][at + 1];
    z = rows[0][at + 2];
    w = rows[0][at + 3];
  }
};

/// Lanes of 16-bit integers.
struct Int16Lanes {
  using Register = int;
  static constexpr std::size_t width = 1;

  static int splat(int x) { return x; }
  static int load(const std::int16_t* from) { return *from; }
  static int above(int a, int b) { return a > b ? -1 : 0; }
  static int both(int a, int b) { return a & b; }
  /// Bits 2i and 2i + 1 are lane i.
  static std::uint32_t bits(int m) { return static_cast<std::uint32_t>(m & 3); }
  /// A lane's two signed bytes times the two unsigned ones of `bytes`, added up.
  static int dot_bytes(int pairs, int bytes) {
    return static_cast<std::int8_t>(pairs) * (bytes & 255) + (pairs >> 8) * (bytes >> 8);
  }
};

}  // namespace footing::detail::inline FOOTING_ISA

#endif
