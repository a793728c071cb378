// Which SIMD code a program runs.
#pragma once

#include "../detail/base/dispatch.hpp"

namespace footing::inline FOOTING_ISA {

/// "AVX2", "SSE2", "NEON", "WebAssembly" or "scalar": the SIMD code that calls from this file run.
///
/// Header-only, that is the widest that the file's flags allow, or "scalar" with `FOOTING_NO_SIMD`.
/// With `FOOTING_COMPILED` it is what the library runs on this processor; a constant expression
/// cannot know that, and gives the header-only answer.
[[nodiscard]] constexpr const char* instruction_set() noexcept {
#if defined(FOOTING_COMPILED)
  if (!std::is_constant_evaluated()) return detail::compiled::instruction_set();
#endif
  return FOOTING_DETAIL_SIMD_NAME;
}

}  // namespace footing::inline FOOTING_ISA
