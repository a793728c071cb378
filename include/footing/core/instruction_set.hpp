// Which SIMD code a translation unit runs.
#pragma once

#include "../detail/simd/lanes.hpp"

namespace footing::inline FOOTING_ISA {

/// "AVX2", "SSE2", "NEON", "WebAssembly" or "scalar": the widest that the compiler's flags allow.
/// Define `FOOTING_NO_SIMD` to get "scalar" anywhere.
[[nodiscard]] constexpr const char* instruction_set() noexcept { return detail::simd_name; }

}  // namespace footing::inline FOOTING_ISA
