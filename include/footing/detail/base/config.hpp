// Compiler and instruction-set switches.
#pragma once

#include "standard.hpp"

// Functions live in an inline namespace named FOOTING_ISA and data types outside it, so translation
// units built for different instruction sets can share objects without sharing machine code.
#if defined(FOOTING_NO_SIMD)
#define FOOTING_ISA isa_scalar
#elif defined(__wasm_simd128__)
#define FOOTING_DETAIL_WASM
#define FOOTING_ISA isa_wasm
#elif defined(__AVX2__)
#define FOOTING_DETAIL_AVX2
#if defined(__AVX512F__)
#define FOOTING_ISA isa_avx512
#elif defined(__FMA__)
#define FOOTING_ISA isa_avx2_fma
#else
#define FOOTING_ISA isa_avx2
#endif
#elif defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define FOOTING_DETAIL_SSE2
#if defined(__FMA__)
#define FOOTING_ISA isa_avx_fma
#elif defined(__AVX__)
#define FOOTING_ISA isa_avx
#elif defined(__SSE4_1__)
#define FOOTING_ISA isa_sse4
#else
#define FOOTING_ISA isa_sse2
#endif
#elif defined(__aarch64__) || defined(_M_ARM64)
#define FOOTING_DETAIL_NEON
#define FOOTING_ISA isa_neon
#else
#define FOOTING_ISA isa_scalar
#endif

#if defined(__FMA__) || defined(__ARM_FEATURE_FMA) || defined(__FP_FAST_FMAF) || defined(_M_ARM64)
#define FOOTING_DETAIL_FMA
#endif

#if defined(__GNUC__)
#define FOOTING_NOINLINE __attribute__((noinline))
#define FOOTING_UNROLL _Pragma("GCC unroll 8")
#elif defined(_MSC_VER)
#define FOOTING_NOINLINE __declspec(noinline)
#define FOOTING_UNROLL
#else
#define FOOTING_NOINLINE
#define FOOTING_UNROLL
#endif

// Under a sanitizer, forced inlining multiplies the time to compile.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define FOOTING_DETAIL_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define FOOTING_DETAIL_SANITIZED
#endif
#endif

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(FOOTING_DETAIL_SANITIZED)
#define FOOTING_INLINE inline __attribute__((always_inline))
#define FOOTING_LAMBDA __attribute__((always_inline))
#elif defined(_MSC_VER)
#define FOOTING_INLINE __forceinline
#define FOOTING_LAMBDA
#else
#define FOOTING_INLINE inline
#define FOOTING_LAMBDA
#endif

// A topic's header puts these round its parts. Exact geometry compares floats for equality and
// widens them on purpose.
#if defined(__GNUC__)
#define FOOTING_DETAIL_BEGIN_TOPIC                                                   \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wfloat-equal\"") \
      _Pragma("GCC diagnostic ignored \"-Wdouble-promotion\"")
#define FOOTING_DETAIL_END_TOPIC _Pragma("GCC diagnostic pop")
#else
#define FOOTING_DETAIL_BEGIN_TOPIC
#define FOOTING_DETAIL_END_TOPIC
#endif

/// Called with a `const char*` when a call is misused, say with too short a palette or output.
///
/// Define it before including footing, the same way in every translation unit. If it returns, the
/// call gives a miss or an empty result and touches no memory. It must not throw.
#ifndef FOOTING_ON_MISUSE
#define FOOTING_ON_MISUSE(message) (std::fprintf(stderr, "footing: %s\n", message), std::abort())
#endif

namespace footing::detail::inline FOOTING_ISA {

/// A member of a stored type that runs kernels takes this as a template argument, so that each
/// instruction set has its own copy.
struct ThisIsa {};

/// Gives `holds` back, after reporting misuse if it is false.
[[nodiscard]] inline bool expect(bool holds, [[maybe_unused]] const char* message) noexcept {
  if (!holds) [[unlikely]] {
    FOOTING_ON_MISUSE(message);
  }
  return holds;
}

}  // namespace footing::detail::inline FOOTING_ISA
