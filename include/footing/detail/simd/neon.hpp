// NEON registers. scalar.hpp says what each operation means.
#pragma once

#include "../base/config.hpp"

#if defined(FOOTING_DETAIL_NEON)

#include <arm_neon.h>

namespace footing::detail::inline FOOTING_ISA {

template <class T>
struct Simd;

template <>
struct Simd<float> {
  using Register = float32x4_t;
  using Mask = uint32x4_t;
  static constexpr std::size_t width = 4;

  static Register splat(float x) { return vdupq_n_f32(x); }
  static Register load(const float* from) { return vld1q_f32(from); }
  static void store(float* to, Register a) { vst1q_f32(to, a); }
  static Register add(Register a, Register b) { return vaddq_f32(a, b); }
  static Register subtract(Register a, Register b) { return vsubq_f32(a, b); }
  static Register multiply(Register a, Register b) { return vmulq_f32(a, b); }
  static Register divide(Register a, Register b) { return vdivq_f32(a, b); }
  static Register lesser(Register a, Register b) { return select(below(a, b), a, b); }
  static Register greater(Register a, Register b) { return select(below(b, a), a, b); }
  static Register magnitude(Register a) { return vabsq_f32(a); }
  static Register root(Register a) { return vsqrtq_f32(a); }
  static Register truncate(Register a) { return vrndq_f32(a); }
#if defined(FOOTING_DETAIL_FMA)
  static Register fused(Register a, Register b, Register c) { return vfmaq_f32(c, a, b); }
#endif

  static Mask below(Register a, Register b) { return vcltq_f32(a, b); }
  static Mask at_most(Register a, Register b) { return vcleq_f32(a, b); }
  static Mask bits_above(Register a, Register b) {
    return vcgtq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b));
  }
  static Mask both(Mask a, Mask b) { return vandq_u32(a, b); }
  static Mask either(Mask a, Mask b) { return vorrq_u32(a, b); }
  static Register select(Mask m, Register a, Register b) { return vbslq_f32(m, a, b); }
  static unsigned bits(Mask m) {
    static constexpr std::array<std::uint32_t, 4> values{1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(m, vld1q_u32(values.data())));
  }

  static float lowest(Register a) { return vminvq_f32(a); }
  static float highest(Register a) { return vmaxvq_f32(a); }

  static void transpose(const float* const* rows, std::size_t at, Register& x, Register& y,
                        Register& z, Register& w) {
    const auto row = [&](int i) { return load(rows[i] + at); };
    const Register xy02 = vzip1q_f32(row(0), row(2));
    const Register zw02 = vzip2q_f32(row(0), row(2));
    const Register xy13 = vzip1q_f32(row(1), row(3));
    const Register zw13 = vzip2q_f32(row(1), row(3));
    x = vzip1q_f32(xy02, xy13);
    y = vzip2q_f32(xy02, xy13);
    z = vzip1q_f32(zw02, zw13);
    w = vzip2q_f32(zw02, zw13);
  }
};

template <>
struct Simd<double> {
  using Register = float64x2_t;
  using Mask = uint64x2_t;
  static constexpr std::size_t width = 2;

  static Register splat(double x) { return vdupq_n_f64(x); }
  static Register load(const double* from) { return vld1q_f64(from); }
  static void store(double* to, Register a) { vst1q_f64(to, a); }
  static Register add(Register a, Register b) { return vaddq_f64(a, b); }
  static Register subtract(Register a, Register b) { return vsubq_f64(a, b); }
  static Register multiply(Register a, Register b) { return vmulq_f64(a, b); }
  static Register divide(Register a, Register b) { return vdivq_f64(a, b); }
  static Register lesser(Register a, Register b) { return select(below(a, b), a, b); }
  static Register greater(Register a, Register b) { return select(below(b, a), a, b); }
  static Register magnitude(Register a) { return vabsq_f64(a); }
  static Register root(Register a) { return vsqrtq_f64(a); }
  static Register truncate(Register a) { return vrndq_f64(a); }
#if defined(FOOTING_DETAIL_FMA)
  static Register fused(Register a, Register b, Register c) { return vfmaq_f64(c, a, b); }
#endif

  static Mask below(Register a, Register b) { return vcltq_f64(a, b); }
  static Mask at_most(Register a, Register b) { return vcleq_f64(a, b); }
  static Mask bits_above(Register a, Register b) {
    return vcgtq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b));
  }
  static Mask both(Mask a, Mask b) { return vandq_u64(a, b); }
  static Mask either(Mask a, Mask b) { return vorrq_u64(a, b); }
  static Register select(Mask m, Register a, Register b) { return vbslq_f64(m, a, b); }
  static unsigned bits(Mask m) {
    return static_cast<unsigned>((vgetq_lane_u64(m, 0) & 1) | (vgetq_lane_u64(m, 1) & 2));
  }

  static double lowest(Register a) { return vminvq_f64(a); }
  static double highest(Register a) { return vmaxvq_f64(a); }

  static void transpose(const double* const* rows, std::size_t at, Register& x, Register& y,
                        Register& z, Register& w) {
    const auto pair = [&](int i, int k) { return load(rows[i] + at + k); };
    x = vzip1q_f64(pair(0, 0), pair(1, 0));
    y = vzip2q_f64(pair(0, 0), pair(1, 0));
    z = vzip1q_f64(pair(0, 2), pair(1, 2));
    w = vzip2q_f64(pair(0, 2), pair(1, 2));
  }
};

struct Int16Lanes {
  using Register = int16x8_t;
  static constexpr std::size_t width = 8;

  static Register splat(int x) { return vdupq_n_s16(static_cast<std::int16_t>(x)); }
  static Register load(const std::int16_t* from) { return vld1q_s16(from); }
  static Register above(Register a, Register b) { return vreinterpretq_s16_u16(vcgtq_s16(a, b)); }
  static Register both(Register a, Register b) { return vandq_s16(a, b); }
  static std::uint32_t bits(Register m) {
    static constexpr std::array<std::uint16_t, 8> values{0x3,   0xC,   0x30,   0xC0,
                                                         0x300, 0xC00, 0x3000, 0xC000};
    return vaddvq_u16(vandq_u16(vreinterpretq_u16_s16(m), vld1q_u16(values.data())));
  }
  static Register dot_bytes(Register pairs, int bytes) {
    const Register low = vshrq_n_s16(vshlq_n_s16(pairs, 8), 8);
    return vmlaq_s16(vmulq_s16(low, splat(bytes & 255)), vshrq_n_s16(pairs, 8), splat(bytes >> 8));
  }
};

}  // namespace footing::detail::inline FOOTING_ISA

#endif
