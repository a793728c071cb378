// WebAssembly's registers. scalar.hpp says what each operation means.
#pragma once

#include "../base/config.hpp"

#if defined(FOOTING_DETAIL_WASM)

#include <wasm_simd128.h>

namespace footing::detail::inline FOOTING_ISA {

/// What does not depend on the kind of lane.
struct WasmBits {
  using Register = v128_t;
  using Mask = v128_t;

  static Register load(const void* from) { return wasm_v128_load(from); }
  static void store(void* to, Register a) { wasm_v128_store(to, a); }
  static Mask both(Mask a, Mask b) { return wasm_v128_and(a, b); }
  static Mask either(Mask a, Mask b) { return wasm_v128_or(a, b); }
  static Register select(Mask m, Register a, Register b) { return wasm_v128_bitselect(a, b, m); }
};

template <class T>
struct Simd;

template <>
struct Simd<float> : WasmBits {
  static constexpr std::size_t width = 4;

  static Register splat(float x) { return wasm_f32x4_splat(x); }
  static Register add(Register a, Register b) { return wasm_f32x4_add(a, b); }
  static Register subtract(Register a, Register b) { return wasm_f32x4_sub(a, b); }
  static Register multiply(Register a, Register b) { return wasm_f32x4_mul(a, b); }
  static Register divide(Register a, Register b) { return wasm_f32x4_div(a, b); }
  static Register lesser(Register a, Register b) { return wasm_f32x4_pmin(b, a); }
  static Register greater(Register a, Register b) { return wasm_f32x4_pmax(b, a); }
  static Register magnitude(Register a) { return wasm_f32x4_abs(a); }
  static Register root(Register a) { return wasm_f32x4_sqrt(a); }
  static Register truncate(Register a) { return wasm_f32x4_trunc(a); }

  static Mask below(Register a, Register b) { return wasm_f32x4_lt(a, b); }
  static Mask at_most(Register a, Register b) { return wasm_f32x4_le(a, b); }
  static Mask bits_above(Register a, Register b) { return wasm_i32x4_gt(a, b); }
  static unsigned bits(Mask m) { return static_cast<unsigned>(wasm_i32x4_bitmask(m)); }

  static float lowest(Register a) {
    a = lesser(a, wasm_i32x4_shuffle(a, a, 2, 3, 2, 3));
    return wasm_f32x4_extract_lane(lesser(a, wasm_i32x4_shuffle(a, a, 1, 1, 1, 1)), 0);
  }
  static float highest(Register a) {
    a = greater(a, wasm_i32x4_shuffle(a, a, 2, 3, 2, 3));
    return wasm_f32x4_extract_lane(greater(a, wasm_i32x4_shuffle(a, a, 1, 1, 1, 1)), 0);
  }

  static void transpose(const float* const* rows, std::size_t at, Register& x, Register& y,
                        Register& z, Register& w) {
    const auto row = [&](int i) { return load(rows[i] + at); };
    const Register xy01 = wasm_i32x4_shuffle(row(0), row(1), 0, 4, 1, 5);
    const Register zw01 = wasm_i32x4_shuffle(row(0), row(1), 2, 6, 3, 7);
    const Register xy23 = wasm_i32x4_shuffle(row(2), row(3), 0, 4, 1, 5);
    const Register zw23 = wasm_i32x4_shuffle(row(2), row(3), 2, 6, 3, 7);
    x = wasm_i64x2_shuffle(xy01, xy23, 0, 2);
    y = wasm_i64x2_shuffle(xy01, xy23, 1, 3);
    z = wasm_i64x2_shuffle(zw01, zw23, 0, 2);
    w = wasm_i64x2_shuffle(zw01, zw23, 1, 3);
  }
};

template <>
struct Simd<double> : WasmBits {
  static constexpr std::size_t width = 2;

  static Register splat(double x) { return wasm_f64x2_splat(x); }
  static Register add(Register a, Register b) { return wasm_f64x2_add(a, b); }
  static Register subtract(Register a, Register b) { return wasm_f64x2_sub(a, b); }
  static Register multiply(Register a, Register b) { return wasm_f64x2_mul(a, b); }
  static Register divide(Register a, Register b) { return wasm_f64x2_div(a, b); }
  static Register lesser(Register a, Register b) { return wasm_f64x2_pmin(b, a); }
  static Register greater(Register a, Register b) { return wasm_f64x2_pmax(b, a); }
  static Register magnitude(Register a) { return wasm_f64x2_abs(a); }
  static Register root(Register a) { return wasm_f64x2_sqrt(a); }
  static Register truncate(Register a) { return wasm_f64x2_trunc(a); }

  static Mask below(Register a, Register b) { return wasm_f64x2_lt(a, b); }
  static Mask at_most(Register a, Register b) { return wasm_f64x2_le(a, b); }
  static Mask bits_above(Register a, Register b) { return wasm_i64x2_gt(a, b); }
  static unsigned bits(Mask m) { return static_cast<unsigned>(wasm_i64x2_bitmask(m)); }

  static double lowest(Register a) {
    return wasm_f64x2_extract_lane(lesser(a, wasm_i64x2_shuffle(a, a, 1, 1)), 0);
  }
  static double highest(Register a) {
    return wasm_f64x2_extract_lane(greater(a, wasm_i64x2_shuffle(a, a, 1, 1)), 0);
  }

  static void transpose(const double* const* rows, std::size_t at, Register& x, Register& y,
                        Register& z, Register& w) {
    const auto pair = [&](int i, int k) { return load(rows[i] + at + k); };
    x = wasm_i64x2_shuffle(pair(0, 0), pair(1, 0), 0, 2);
    y = wasm_i64x2_shuffle(pair(0, 0), pair(1, 0), 1, 3);
    z = wasm_i64x2_shuffle(pair(0, 2), pair(1, 2), 0, 2);
    w = wasm_i64x2_shuffle(pair(0, 2), pair(1, 2), 1, 3);
  }
};

struct Int16Lanes : WasmBits {
  static constexpr std::size_t width = 8;

  static Register splat(int x) { return wasm_i16x8_splat(static_cast<std::int16_t>(x)); }
  static Register above(Register a, Register b) { return wasm_i16x8_gt(a, b); }
  static std::uint32_t bits(Register m) {
    return static_cast<std::uint32_t>(wasm_i8x16_bitmask(m));
  }
  static Register dot_bytes(Register pairs, int bytes) {
    const Register low = wasm_i16x8_shr(wasm_i16x8_shl(pairs, 8), 8);
    return wasm_i16x8_add(wasm_i16x8_mul(low, splat(bytes & 255)),
                          wasm_i16x8_mul(wasm_i16x8_shr(pairs, 8), splat(bytes >> 8)));
  }
};

}  // namespace footing::detail::inline FOOTING_ISA

#endif
