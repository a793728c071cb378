// Built with many compilers and flags, and with no test framework. It checks the promises that hold
// under any flags, and prints a hash that every build but a -ffast-math one must share.
//
// With --harsh, floating-point exceptions trap and denormals are flushed, as in some games.
#include <cstdio>
#include <string_view>

#if defined(__SSE2__) && !defined(__wasm__)
#include <xmmintrin.h>
#endif

#include "inputs.hpp"

int main(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "--harsh") {
#if defined(__SSE2__) && !defined(__wasm__)
    constexpr unsigned flush = 0x8040;
    constexpr unsigned masks = _MM_MASK_INVALID | _MM_MASK_DIV_ZERO | _MM_MASK_OVERFLOW;
    _mm_setcsr((_mm_getcsr() | flush) & ~masks);
#else
    std::printf("--harsh is only for x86\n");
    return 77;
#endif
  }
  const int broken = portable::broken_promises();
  std::printf("%016llx %s\n", static_cast<unsigned long long>(portable::lockstep_hash()),
              footing::instruction_set());
  return broken == 0 ? 0 : 1;
}
