// AVX2 registers. scalar.hpp says what each operation means.
#pragma once

#include "../base/config.hpp"

#if defined(FOOTING_DETAIL_AVX2)

#include <immintrin.h>

namespace footing::detail::inline FOOTING_ISA {

template <class T>
struct Simd;

template <>
struct Simd<float> {
  using Register = __m256;
  using Mask = __m256;
  static constexpr std::size_t width = 8;

  static Register splat(float x) { return _mm256_set1_ps(x); }
  static Register load(const float* from) { return _mm256_loadu_ps(from); }
  static void store(float* to, Register a) { _mm256_storeu_ps(to, a); }
  static Register add(Register a, Register b) { return _mm256_add_ps(a, b); }
  static Register subtract(Register a, Register b) { return _mm256_sub_ps(a, b); }
  static Register multiply(Register a, Register b) { return _mm256_mul_ps(a, b); }
  static Register divide(Register a, Register b) { return _mm256_div_ps(a, b); }
  static Register lesser(Register a, Register b) { return _mm256_min_ps(a, b); }
  static Register greater(Register a, Register b) { return _mm256_max_ps(a, b); }
  static Register magnitude(Register a) { return _mm256_andnot_ps(splat(-0.0F), a); }
  static Register root(Register a) { return _mm256_sqrt_ps(a); }
  static Register truncate(Register a) { return _mm256_floor_ps(a); }
#if defined(FOOTING_DETAIL_FMA)
  static Register fused(Register a, Register b, Register c) { return _mm256_fmadd_ps(a, b, c); }
#endif

  static Mask below(Register a, Register b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
  static Mask at_most(Register a, Register b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
  static Mask bits_above(Register a, Register b) {
    return _mm256_castsi256_ps(_mm256_cmpgt_epi32(_mm256_castps_si256(a), _mm256_castps_si256(b)));
  }
  static Mask both(Mask a, Mask b) { return _mm256_and_ps(a, b); }
  static Mask either(Mask a, Mask b) { return _mm256_or_ps(a, b); }
  static Register select(Mask m, Register a, Register b) { return _mm256_blendv_ps(b, a, m); }
  static unsigned bits(Mask m) { return static_cast<unsigned>(_mm256_movemask_ps(m)); }

  static float lowest(Register a) {
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_min_ss(half, _mm_movehdup_ps(half)));
  }
  static float highest(Register a) {
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
  }

  static void transpose(const float* const* rows, std::size_t at, Register& x, Register& y,
                        Register& z, Register& w) {
    const auto row = [&](int i) { return _mm256_loadu2_m128(rows[i + 4] + at, rows[i] + at); };
    const Register xy01 = _mm256_unpacklo_ps(row(0), row(1));
    const Register zw01 = _mm256_unpackhi_ps(row(0), row(1));
    const Register xy23 = _mm256_unpacklo_ps(row(2), row(3));
    const Register zw23 = _mm256_unpackhi_ps(row(2), row(3));
    x = _mm256_shuffle_ps(xy01, xy23, 0x44);
    y = _mm256_shuffle_ps(xy01, xy23, 0xEE);
    z = _mm256_shuffle_ps(zw01, zw23, 0x44);
    w = _mm256_shuffle_ps(zw01, zw23, 0xEE);
  }
};

template <>
struct Simd<double> {
  using Register = __m256d;
  using Mask = __m256d;
  static constexpr std::size_t width = 4;

  static Register splat(double x) { return _mm256_set1_pd(x); }
  static Register load(const double* from) { return _mm256_loadu_pd(from); }
  static void store(double* to, Register a) { _mm256_storeu_pd(to, a); }
  static Register add(Register a, Register b) { return _mm256_add_pd(a, b); }
  static Register subtract(Register a, Register b) { return _mm256_sub_pd(a, b); }
  static Register multiply(Register a, Register b) { return _mm256_mul_pd(a, b); }
  static Register divide(Register a, Register b) { return _mm256_div_pd(a, b); }
  static Register lesser(Register a, Register b) { return _mm256_min_pd(a, b); }
  static Register greater(Register a, Register b) { return _mm256_max_pd(a, b); }
  static Register magnitude(Register a) { return _mm256_andnot_pd(splat(-0.0), a); }
  static Register root(Register a) { return _mm256_sqrt_pd(a); }
  static Register truncate(Register a) { return _mm256_floor_pd(a); }
#if defined(FOOTING_DETAIL_FMA)
  static Register fused(Register a, Register b, Register c) { return _mm256_fmadd_pd(a, b, c); }
#endif

  static Mask below(Register a, Register b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
  static Mask at_most(Register a, Register b) { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
  static Mask bits_above(Register a, Register b) {
    return _mm256_castsi256_pd(_mm256_cmpgt_epi64(_mm256_castpd_si256(a), _mm256_castpd_si256(b)));
  }
  static Mask both(Mask a, Mask b) { return _mm256_and_pd(a, b); }
  static Mask either(Mask a, Mask b) { return _mm256_or_pd(a, b); }
  static Register select(Mask m, Register a, Register b) { return _mm256_blendv_pd(b, a, m); }
  static unsigned bits(Mask m) { return static_cast<unsigned>(_mm256_movemask_pd(m)); }

  static double lowest(Register a) {
    const __m128d half = _mm_min_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_cvtsd_f64(_mm_min_sd(half, _mm_unpackhi_pd(half, half)));
  }
  static double highest(Register a) {
    const __m128d half = _mm_max_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_cvtsd_f64(_mm_max_sd(half, _mm_unpackhi_pd(half, half)));
  }

  static void transpose(const double* const* rows, std::size_t at, Register& x, Register& y,
                        Register& z, Register& w) {
    const auto pair = [&](int i, int k) {
      return _mm256_loadu2_m128d(rows[i + 2] + at + k, rows[i] + at + k);
    };
    x = _mm256_unpacklo_pd(pair(0, 0), pair(1, 0));
    y = _mm256_unpackhi_pd(pair(0, 0), pair(1, 0));
    z = _mm256_unpacklo_pd(pair(0, 2), pair(1, 2));
    w = _mm256_unpackhi_pd(pair(0, 2), pair(1, 2));
  }
};

struct Int16Lanes {
  using Register = __m256i;
  static constexpr std::size_t width = 16;

  static Register splat(int x) { return _mm256_set1_epi16(static_cast<short>(x)); }
  static Register load(const std::int16_t* from) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
  }
  static Register above(Register a, Register b) { return _mm256_cmpgt_epi16(a, b); }
  static Register both(Register a, Register b) { return _mm256_and_si256(a, b); }
  static std::uint32_t bits(Register m) {
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(m));
  }
  static Register dot_bytes(Register pairs, int bytes) {
    return _mm256_maddubs_epi16(splat(bytes), pairs);
  }
};

}  // namespace footing::detail::inline FOOTING_ISA

#endif
