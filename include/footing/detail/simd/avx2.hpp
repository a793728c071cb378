// AVX2 registers. x86.hpp has the plain operations, and scalar.hpp says what each means.
#pragma once

#include "x86.hpp"

#if defined(FOOTING_DETAIL_AVX2)

#include <immintrin.h>

namespace footing::detail::inline FOOTING_ISA {

template <>
struct Simd<float> {
  FOOTING_DETAIL_X86_OPERATIONS(float, __m256, _mm256, ps)

  static Register truncate(Register a) { return _mm256_floor_ps(a); }
  static Mask less(Register a, Register b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
  static Mask less_equal(Register a, Register b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
  static Mask bits_greater(Register a, Register b) {
    return _mm256_castsi256_ps(_mm256_cmpgt_epi32(_mm256_castps_si256(a), _mm256_castps_si256(b)));
  }
  static Register select(Mask m, Register a, Register b) { return _mm256_blendv_ps(b, a, m); }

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

  static Register load_halves(const float* a, const float* b) { return _mm256_loadu2_m128(b, a); }
  static Register low_pairs(Register a, Register b) { return _mm256_shuffle_ps(a, b, 0x44); }
  static Register high_pairs(Register a, Register b) { return _mm256_shuffle_ps(a, b, 0xEE); }
};

template <>
struct Simd<double> {
  FOOTING_DETAIL_X86_OPERATIONS(double, __m256d, _mm256, pd)

  static Register load_floats(const float* from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }
  static void store_floats(float* to, Register a) { _mm_storeu_ps(to, _mm256_cvtpd_ps(a)); }
  static Register truncate(Register a) { return _mm256_floor_pd(a); }
  static Mask less(Register a, Register b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
  static Mask less_equal(Register a, Register b) { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
  static Mask bits_greater(Register a, Register b) {
    return _mm256_castsi256_pd(_mm256_cmpgt_epi64(_mm256_castpd_si256(a), _mm256_castpd_si256(b)));
  }
  static Register select(Mask m, Register a, Register b) { return _mm256_blendv_pd(b, a, m); }

  static double lowest(Register a) {
    const __m128d half = _mm_min_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_cvtsd_f64(_mm_min_sd(half, _mm_unpackhi_pd(half, half)));
  }
  static double highest(Register a) {
    const __m128d half = _mm_max_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_cvtsd_f64(_mm_max_sd(half, _mm_unpackhi_pd(half, half)));
  }

  static Register load_halves(const double* a, const double* b) {
    return _mm256_loadu2_m128d(b, a);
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
  static Register maximum(Register a, Register b) { return _mm256_max_epi16(a, b); }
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
