// The library, compiled once. Include this in one optimised file of a program that defines
// FOOTING_COMPILED in every file. CMake's footing::compiled does both for you.
#pragma once

#if defined(FOOTING_ISA) && !defined(FOOTING_COMPILED)
#error "Define FOOTING_COMPILED in every file of the program, this one too."
#elif !defined(FOOTING_COMPILED)
#define FOOTING_COMPILED
#endif

// The linker keeps one copy of each inline function, perhaps from a Debug file. Calling none of
// glm's keeps this file fast.
#if !defined(GLM_FORCE_INLINE) && defined(__OPTIMIZE__)
#define GLM_FORCE_INLINE
#endif

#include "detail/compiled/per_frame.hpp"

#include "detail/compiled/setup.hpp"
