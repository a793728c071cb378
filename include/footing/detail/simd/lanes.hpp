// One SIMD register of scalars. Kernels are written once over this type.
#pragma once

#include "../base/floats.hpp"
#include "avx2.hpp"
#include "neon.hpp"
#include "scalar.hpp"
#include "sse2.hpp"
#include "wasm.hpp"

namespace footing::detail {

/// Stored data comes in rows of eight on every machine; a kernel walks a row in steps of its width.
inline constexpr std::size_t row_size = 8;
template <class T>
using Row = std::array<T, row_size>;

inline namespace FOOTING_ISA {

template <Scalar T>
struct LaneMask {
  using S = Simd<T>;
  typename S::Mask raw;

  friend LaneMask both(LaneMask a, LaneMask b) noexcept { return {S::both(a.raw, b.raw)}; }
  friend LaneMask either(LaneMask a, LaneMask b) noexcept { return {S::either(a.raw, b.raw)}; }
  [[nodiscard]] unsigned bits() const noexcept { return S::bits(raw); }
};

template <Scalar T>
struct Lanes {
  using S = Simd<T>;
  using Mask = LaneMask<T>;
  static constexpr std::size_t width = S::width;

  typename S::Register raw;

  Lanes() = default;
  Lanes(T x) noexcept : raw(S::splat(x)) {}  // Implicit, so that scalars mix in.

  static Lanes wrap(typename S::Register raw) noexcept {
    Lanes lanes;
    lanes.raw = raw;
    return lanes;
  }
  static Lanes load(const T* from) noexcept { return wrap(S::load(from)); }
  void store(T* to) const noexcept { S::store(to, raw); }

  /// Lane i of result k is `rows[i][at + k]`.
  static FOOTING_INLINE std::array<Lanes, 4> transposed(const T* const* rows,
                                                        std::size_t at) noexcept {
    std::array<Lanes, 4> out;
    S::transpose(rows, at, out[0].raw, out[1].raw, out[2].raw, out[3].raw);
    return out;
  }

  friend Lanes operator+(Lanes a, Lanes b) noexcept { return wrap(S::add(a.raw, b.raw)); }
  friend Lanes operator-(Lanes a, Lanes b) noexcept { return wrap(S::subtract(a.raw, b.raw)); }
  friend Lanes operator*(Lanes a, Lanes b) noexcept { return wrap(S::multiply(a.raw, b.raw)); }
  friend Lanes operator/(Lanes a, Lanes b) noexcept { return wrap(S::divide(a.raw, b.raw)); }
  friend Lanes operator-(Lanes a) noexcept { return a * T{-1}; }
  friend Lanes min_of(Lanes a, Lanes b) noexcept { return wrap(S::lesser(a.raw, b.raw)); }
  friend Lanes max_of(Lanes a, Lanes b) noexcept { return wrap(S::greater(a.raw, b.raw)); }
  friend Lanes abs_of(Lanes a) noexcept { return wrap(S::magnitude(a.raw)); }
  friend Lanes sqrt_of(Lanes a) noexcept { return wrap(S::root(a.raw)); }
  friend Lanes whole_part(Lanes a) noexcept { return wrap(S::truncate(a.raw)); }
  friend T lowest(Lanes a) noexcept { return S::lowest(a.raw); }
  friend T highest(Lanes a) noexcept { return S::highest(a.raw); }

  friend Lanes mul_add(Lanes a, Lanes b, Lanes c) noexcept {
#if defined(FOOTING_DETAIL_FMA)
    return wrap(S::fused(a.raw, b.raw, c.raw));
#else
    return a * b + c;
#endif
  }

  friend Lanes rounded(Lanes a) noexcept {
#if defined(__GNUC__) && (defined(FOOTING_DETAIL_SSE2) || defined(FOOTING_DETAIL_AVX2))
    __asm__("" : "+x"(a.raw));
#elif defined(__GNUC__) && defined(FOOTING_DETAIL_NEON)
    __asm__("" : "+w"(a.raw));
#elif defined(FOOTING_DETAIL_WASM) && defined(__FAST_MATH__)
    const volatile typename S::Register stored = a.raw;
    a.raw = stored;
#else
    if constexpr (width == 1) a.raw = rounded(a.raw);
#endif
    return a;
  }

  friend Mask operator<(Lanes a, Lanes b) noexcept { return {S::below(a.raw, b.raw)}; }
  friend Mask operator>(Lanes a, Lanes b) noexcept { return b < a; }
  friend Mask operator<=(Lanes a, Lanes b) noexcept { return {S::at_most(a.raw, b.raw)}; }
  friend Mask operator>=(Lanes a, Lanes b) noexcept { return b <= a; }
  /// The opposite of `is_within`: true for NaN too.
  friend Mask is_beyond(Lanes a, Lanes limit) noexcept {
    return {S::bits_above(abs_of(a).raw, limit.raw)};
  }
  friend Lanes select(Mask m, Lanes yes, Lanes no) noexcept {
    return wrap(S::select(m.raw, yes.raw, no.raw));
  }
};

/// Hides where a pointer came from, so that the compiler keeps it as a base for addresses.
template <class E>
FOOTING_INLINE const E* opaque(const E* pointer) noexcept {
#if defined(__GNUC__) && defined(__x86_64__)
  __asm__("" : "+r"(pointer));
#endif
  return pointer;
}

FOOTING_INLINE void prefetch([[maybe_unused]] const void* address) noexcept {
#if defined(__GNUC__)
  __builtin_prefetch(address);
#elif defined(FOOTING_DETAIL_SSE2) || defined(FOOTING_DETAIL_AVX2)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

/// The address is a number, because the lines may reach beyond their array.
template <std::size_t Count>
FOOTING_INLINE void prefetch_lines(std::uintptr_t first) noexcept {
  FOOTING_UNROLL
  for (std::size_t line = 0; line < Count; ++line)
    prefetch(reinterpret_cast<const void*>(first + 64 * line));
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
