// WebAssembly's registers. scalar.hpp says what each operation means.
#pragma once

#include "scalar.hpp"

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

/// The members of `Simd<T>` whose intrinsics differ only in their names: `F` is f32x4 or f64x2, and
/// `I` is i32x4 or i64x2.
#define FOOTING_DETAIL_WASM_OPERATIONS(T, F, I)                                     \
  static constexpr std::size_t width = sizeof(Register) / sizeof(T);                \
  static Register splat(T x) { return wasm_##F##_splat(x); }                        \
  static Register add(Register a, Register b) { return wasm_##F##_add(a, b); }      \
  static Register subtract(Register a, Register b) { return wasm_##F##_sub(a, b); } \
  static Register multiply(Register a, Register b) { return wasm_##F##_mul(a, b); } \
  static Register divide(Register a, Register b) { return wasm_##F##_div(a, b); }   \
  static Register minimum(Register a, Register b) { return wasm_##F##_pmin(b, a); } \
  static Register maximum(Register a, Register b) { return wasm_##F##_pmax(b, a); } \
  static Register abs(Register a) { return wasm_##F##_abs(a); }                     \
  static Register sqrt(Register a) { return wasm_##F##_sqrt(a); }                   \
  static Register truncate(Register a) { return wasm_##F##_trunc(a); }              \
  static Mask less(Register a, Register b) { return wasm_##F##_lt(a, b); }          \
  static Mask less_equal(Register a, Register b) { return wasm_##F##_le(a, b); }    \
  static Mask bits_greater(Register a, Register b) { return wasm_##I##_gt(a, b); }  \
  static unsigned bits(Mask m) { return static_cast<unsigned>(wasm_##I##_bitmask(m)); }

template <>
struct Simd<float> : WasmBits {
  FOOTING_DETAIL_WASM_OPERATIONS(float, f32x4, i32x4)

  static float lowest(Register a) {
    a = minimum(a, wasm_i32x4_shuffle(a, a, 2, 3, 2, 3));
    return wasm_f32x4_extract_lane(minimum(a, wasm_i32x4_shuffle(a, a, 1, 1, 1, 1)), 0);
  }
  static float highest(Register a) {
    a = maximum(a, wasm_i32x4_shuffle(a, a, 2, 3, 2, 3));
    return wasm_f32x4_extract_lane(maximum(a, wasm_i32x4_shuffle(a, a, 1, 1, 1, 1)), 0);
  }

  static Register zip_low(Register a, Register b) { return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5); }
  static Register zip_high(Register a, Register b) { return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7); }
  static Register low_pairs(Register a, Register b) { return wasm_i64x2_shuffle(a, b, 0, 2); }
  static Register high_pairs(Register a, Register b) { return wasm_i64x2_shuffle(a, b, 1, 3); }
};

template <>
struct Simd<double> : WasmBits {
  FOOTING_DETAIL_WASM_OPERATIONS(double, f64x2, i64x2)

  static Register load_floats(const float* from) { return wasm_f64x2_make(from[0], from[1]); }
  static void store_floats(float* to, Register a) {
    to[0] = static_cast<float>(wasm_f64x2_extract_lane(a, 0));
    to[1] = static_cast<float>(wasm_f64x2_extract_lane(a, 1));
  }
  static double lowest(Register a) {
    return wasm_f64x2_extract_lane(minimum(a, wasm_i64x2_shuffle(a, a, 1, 1)), 0);
  }
  static double highest(Register a) {
    return wasm_f64x2_extract_lane(maximum(a, wasm_i64x2_shuffle(a, a, 1, 1)), 0);
  }

  static Register zip_low(Register a, Register b) { return wasm_i64x2_shuffle(a, b, 0, 2); }
  static Register zip_high(Register a, Register b) { return wasm_i64x2_shuffle(a, b, 1, 3); }
};

struct Int16Lanes : WasmBits {
  static constexpr std::size_t width = 8;

  static Register splat(int x) { return wasm_i16x8_splat(static_cast<std::int16_t>(x)); }
  static Register above(Register a, Register b) { return wasm_i16x8_gt(a, b); }
  static Register maximum(Register a, Register b) { return wasm_i16x8_max(a, b); }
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
