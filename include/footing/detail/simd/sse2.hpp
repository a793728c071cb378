// SSE2 registers. scalar.hpp says what each operation means.
#pragma once

#include "../base/config.hpp"

#if defined(FOOTING_DETAIL_SSE2)

#if defined(FOOTING_DETAIL_FMA)
#include <immintrin.h>
#else
#include <emmintrin.h>
#endif

namespace footing::detail::inline FOOTING_ISA {

template <class T>
struct Simd;

template <>
struct Simd<float> {
  using Register = __m128;
  using Mask = __m128;
  static constexpr std::size_t width = 4;

  static Register splat(float x) { return _mm_set1_ps(x); }
  static Register load(const float* from) { return _mm_loadu_ps(from); }
  static void store(float* to, Register a) { _mm_storeu_ps(to, a); }
  static Register add(Register a, Register b) { return _mm_add_ps(a, b); }
  static Register subtract(Register a, Register b) { return _mm_sub_ps(a, b); }
  static Register multiply(Register a, Register b) { return _mm_mul_ps(a, b); }
  static Register divide(Register a, Register b) { return _mm_div_ps(a, b); }
  static Register lesser(Register a, Register b) { return _mm_min_ps(a, b); }
  static Register greater(Register a, Register b) { return _mm_max_ps(a, b); }
  static Register magnitude(Register a) { return _mm_andnot_ps(splat(-0.0F), a); }
  static Register root(Register a) { return _mm_sqrt_ps(a); }
  static Register truncate(Register a) { return _mm_cvtepi32_ps(_mm_cvttps_epi32(a)); }
#if defined(FOOTING_DETAIL_FMA)
  static Register fused(Register a, Register b, Register c) { return _mm_fmadd_ps(a, b, c); }
#endif

  static Mask below(Register a, Register b) { return _mm_cmplt_ps(a, b); }
  static Mask at_most(Register a, Register b) { return _mm_cmple_ps(a, b); }
  static Mask bits_above(Register a, Register b) {
    return _mm_castsi128_ps(_mm_cmpgt_epi32(_mm_castps_si128(a), _mm_castps_si128(b)));
  }
  static Mask both(Mask a, Mask b) { return _mm_and_ps(a, b); }
  static Mask either(Mask a, Mask b) { return _mm_or_ps(a, b); }
  static Register select(Mask m, Register a, Register b) {
    return _mm_or_ps(_mm_and_ps(m, a), _mm_andnot_ps(m, b));
  }
  static unsigned bits(Mask m) { return static_cast<unsigned>(_mm_movemask_ps(m)); }

  static float lowest(Register a) {
    a = _mm_min_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_min_ss(a, _mm_shuffle_ps(a, a, 1)));
  }
  static float highest(Register a) {
    a = _mm_max_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_max_ss(a, _mm_shuffle_ps(a, a, 1)));
  }

  static void transpose(const float* const* rows, std::size_t at, Register& x, Register& y,
                        Register& z, Register& w) {
    const auto row = [&](int i) { return load(rows[i] + at); };
    const Register xy01 = _mm_unpacklo_ps(row(0), row(1));
    const Register zw01 = _mm_unpackhi_ps(row(0), row(1));
    const Register xy23 = _mm_unpacklo_ps(row(2), row(3));
    const Register zw23 = _mm_unpackhi_ps(row(2), row(3));
    x = _mm_shuffle_ps(xy01, xy23, 0x44);
    y = _mm_shuffle_ps(xy01, xy23, 0xEE);
    z = _mm_shuffle_ps(zw01, zw23, 0x44);
    w = _mm_shuffle_ps(zw01, zw23, 0xEE);
  }
};

template <>
struct Simd<double> {
  using Register = __m128d;
  using Mask = __m128d;
  static constexpr std::size_t width = 2;

  static Register splat(double x) { return _mm_set1_pd(x); }
  static Register load(const double* from) { return _mm_loadu_pd(from); }
  static void store(double* to, Register a) { _mm_storeu_pd(to, a); }
  static Register add(Register a, Register b) { return _mm_add_pd(a, b); }
  static Register subtract(Register a, Register b) { return _mm_sub_pd(a, b); }
  static Register multiply(Register a, Register b) { return _mm_mul_pd(a, b); }
  static Register divide(Register a, Register b) { return _mm_div_pd(a, b); }
  static Register lesser(Register a, Register b) { return _mm_min_pd(a, b); }
  static Register greater(Register a, Register b) { return _mm_max_pd(a, b); }
  static Register magnitude(Register a) { return _mm_andnot_pd(splat(-0.0), a); }
  static Register root(Register a) { return _mm_sqrt_pd(a); }
  static Register truncate(Register a) { return _mm_cvtepi32_pd(_mm_cvttpd_epi32(a)); }
#if defined(FOOTING_DETAIL_FMA)
  static Register fused(Register a, Register b, Register c) { return _mm_fmadd_pd(a, b, c); }
#endif

  static Mask below(Register a, Register b) { return _mm_cmplt_pd(a, b); }
  static Mask at_most(Register a, Register b) { return _mm_cmple_pd(a, b); }
  static Mask bits_above(Register a, Register b) {
    const __m128i difference = _mm_sub_epi64(_mm_castpd_si128(b), _mm_castpd_si128(a));
    return _mm_castsi128_pd(_mm_shuffle_epi32(_mm_srai_epi32(difference, 31), 0xF5));
  }
  static Mask both(Mask a, Mask b) { return _mm_and_pd(a, b); }
  static Mask either(Mask a, Mask b) { return _mm_or_pd(a, b); }
  static Register select(Mask m, Register a, Register b) {
    return _mm_or_pd(_mm_and_pd(m, a), _mm_andnot_pd(m, b));
  }
  static unsigned bits(Mask m) { return static_cast<unsigned>(_mm_movemask_pd(m)); }

  static double lowest(Register a) { return _mm_cvtsd_f64(_mm_min_sd(a, _mm_unpackhi_pd(a, a))); }
  static double highest(Register a) { return _mm_cvtsd_f64(_mm_max_sd(a, _mm_unpackhi_pd(a, a))); }

  static void transpose(const double* const* rows, std::size_t at, Register& x, Register& y,
                        Register& z, Register& w) {
    const auto pair = [&](int i, int k) { return load(rows[i] + at + k); };
    x = _mm_unpacklo_pd(pair(0, 0), pair(1, 0));
    y = _mm_unpackhi_pd(pair(0, 0), pair(1, 0));
    z = _mm_unpacklo_pd(pair(0, 2), pair(1, 2));
    w = _mm_unpackhi_pd(pair(0, 2), pair(1, 2));
  }
};

struct Int16Lanes {
  using Register = __m128i;
  static constexpr std::size_t width = 8;

  static Register splat(int x) { return _mm_set1_epi16(static_cast<short>(x)); }
  static Register load(const std::int16_t* from) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
  }
  static Register above(Register a, Register b) { return _mm_cmpgt_epi16(a, b); }
  static Register both(Register a, Register b) { return _mm_and_si128(a, b); }
  static std::uint32_t bits(Register m) { return static_cast<std::uint32_t>(_mm_movemask_epi8(m)); }
  static Register dot_bytes(Register pairs, int bytes) {
    const Register low = _mm_srai_epi16(_mm_slli_epi16(pairs, 8), 8);
    const Register high = _mm_srai_epi16(pairs, 8);
    return _mm_add_epi16(_mm_mullo_epi16(low, splat(bytes & 255)),
                         _mm_mullo_epi16(high, splat(bytes >> 8)));
  }
};

#if defined(__GNUC__)
#define FOOTING_DETAIL_SSSE3_AT_RUN_TIME
/// For processors with SSSE3, which nearly all have although a default build may not assume it.
struct Ssse3Int16Lanes : Int16Lanes {
  static bool usable() { return __builtin_cpu_supports("ssse3"); }
  static Register dot_bytes(Register pairs, int bytes) {
    Register sums = splat(bytes);
#if defined(__AVX__)
    __asm__ volatile("vpmaddubsw {%1, %0, %0|%0, %0, %1}" : "+x"(sums) : "x"(pairs));
#else
    __asm__ volatile("pmaddubsw {%1, %0|%0, %1}" : "+x"(sums) : "x"(pairs));
#endif
    return sums;
  }
};
#endif

}  // namespace footing::detail::inline FOOTING_ISA

#endif
