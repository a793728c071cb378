// Instantiates the entry points that only the baseline engine has, and defines what the engines
// share.
#pragma once

#include "engines.hpp"

namespace footing::detail {

template struct ShapeTests<float>;
template struct ShapeTests<double>;
template struct MeshSetup<float>;
template struct MeshSetup<double>;
template struct HierarchySetup<>;

// One file of a program includes this header, so it may hold definitions that are not inline.
// NOLINTBEGIN(misc-definitions-in-headers)

#if defined(FOOTING_DETAIL_TWO_ENGINES)
// These are the extensions that src/avx2.cpp is compiled with. A call that is made before this is
// set, from the constructor of a global, goes to the baseline engine.
bool use_avx2 =
    (__builtin_cpu_init(), __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                               __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"));
#else
bool use_avx2 = false;
#endif

const char* compiled_instruction_set() noexcept {
  return use_avx2 ? "AVX2" : FOOTING_DETAIL_SIMD_NAME;
}

void (*misuse_handler)(const char* message) = abort_on_misuse;

void report_misuse(const char* message) noexcept { misuse_handler(message); }

// NOLINTEND(misc-definitions-in-headers)

}  // namespace footing::detail
