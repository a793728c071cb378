// How a public function reaches the engine.
//
// Each topic's entry.hpp declares its entry points, as static members of class templates whose last
// parameter is one of the tags below. Its engine.hpp defines them. Header-only, a game's file sees
// both. With FOOTING_COMPILED it sees only the declarations, and implementation.hpp instantiates
// them.
#pragma once

#include "../../core/scalar.hpp"

namespace footing::detail {

inline namespace FOOTING_ISA {
/// Stands for the instruction set of the file being compiled. As a template argument, it gives each
/// instruction set its own copy of a function that belongs to a shared type.
struct ThisIsa {};
}

#if defined(FOOTING_COMPILED)

/// The arguments after the first stand for all that macros can change in the types that a game
/// hands to the library. If the two were compiled with different macros, their symbols differ and
/// the program does not link, where it would otherwise read the wrong bytes.
template <bool Avx2, class Vector, bool VectorIsTrivial, std::size_t QuaternionW, class StdVector>
struct CompiledWithTheSameMacros;

template <bool Avx2>
using Compiled =
    CompiledWithTheSameMacros<Avx2, Vec3<float>, std::is_trivially_copyable_v<Vec3<float>>,
                              offsetof(glm::quat, w), std::vector<char>>;

/// The engine that runs on every processor that the library was compiled for.
using Baseline = Compiled<false>;
/// The second engine that CMake's footing::compiled holds on x86-64.
using Avx2 = Compiled<true>;

#define FOOTING_HOT_ENTRY

#else

using Baseline = ThisIsa;

/// Marks the definition of an entry point that gains by being inlined into a header-only game,
/// where a constant probe or the visitor is known.
#define FOOTING_HOT_ENTRY FOOTING_INLINE

#endif

}  // namespace footing::detail

// Under these macros, AVX2 is not wanted or would change the alignment of glm's vectors.
#if defined(FOOTING_NO_SIMD) || defined(GLM_FORCE_DEFAULT_ALIGNED_GENTYPES)
#undef FOOTING_DETAIL_TWO_ENGINES
#endif

/// The entry point `Entries<..., Isa>::name` of the engine that suits this processor.
#if defined(FOOTING_DETAIL_TWO_ENGINES)
#define FOOTING_DISPATCH(Entries, name, ...)                                      \
  (detail::compiled::use_avx2 ? &detail::Entries<__VA_ARGS__, detail::Avx2>::name \
                              : &detail::Entries<__VA_ARGS__, detail::Baseline>::name)
#else
#define FOOTING_DISPATCH(Entries, name, ...) detail::Entries<__VA_ARGS__, detail::Baseline>::name
#endif
