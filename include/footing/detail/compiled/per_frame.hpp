// Instantiates the entry points that `FOOTING_DISPATCH` calls. Each engine has its own copy.
#pragma once

#include "engines.hpp"

namespace footing::detail {

#if defined(FOOTING_DETAIL_AVX2_ENGINE)
using Engine = Avx2;
#else
using Engine = Baseline;
#endif

#define FOOTING_DETAIL_INSTANTIATE(T)                          \
  template struct HierarchyQueries<T, Engine>;                 \
  template struct GroundQueries<PlainLevel<T>, Engine>;        \
  template struct GroundQueries<GroundHandle<T>, Engine>;      \
  template struct GroundQueries<HeightfieldHandle<T>, Engine>; \
  template struct GroundQueries<WorldHandle<T, T>, Engine>;    \
  template struct GroundQueries<LevelRef<T>, Engine>;          \
  template struct RayQueries<PlainLevel<T>, Engine>;           \
  template struct RayQueries<HeightfieldHandle<T>, Engine>;    \
  template struct RayQueries<SurfaceHandle<T>, Engine>;        \
  template struct RayQueries<WorldHandle<T, T>, Engine>;       \
  template struct RayQueries<LevelRef<T>, Engine>;             \
  template struct ShapeQueries<OnePiece<T>, Engine>;           \
  template struct ShapeQueries<ManyPieces<T>, Engine>;         \
  template struct SearchQueries<T, Engine>;                    \
  template struct BuiltGroundQueries<T, Engine>;               \
  template struct HeightfieldQueries<T, Engine>;               \
  template struct SurfaceQueries<T, Engine>;                   \
  template struct SkinQueries<T, Engine>;                      \
  template struct DecalQueries<T, Engine>;                     \
  template struct MoverQueries<T, Engine>;                     \
  template struct WorldQueries<T, T, Engine>;
FOOTING_DETAIL_INSTANTIATE(float)
FOOTING_DETAIL_INSTANTIATE(double)
#undef FOOTING_DETAIL_INSTANTIATE

// A LargeWorld.
template struct GroundQueries<WorldHandle<double, float>, Engine>;
template struct RayQueries<WorldHandle<double, float>, Engine>;
template struct WorldQueries<double, float, Engine>;

// These are not per-frame calls, but most of their code is the ground queries' search of a level.
#if !defined(FOOTING_DETAIL_AVX2_ENGINE)
template struct GapSetup<PlainLevel<float>>;
template struct GapSetup<PlainLevel<double>>;
template struct GapSetup<GroundHandle<float>>;
template struct GapSetup<GroundHandle<double>>;
template struct GapSetup<HeightfieldHandle<float>>;
template struct GapSetup<HeightfieldHandle<double>>;
template struct GapSetup<WorldHandle<float, float>>;
template struct GapSetup<WorldHandle<double, double>>;
template struct GapSetup<WorldHandle<double, float>>;
template struct GapSetup<LevelRef<float>>;
template struct GapSetup<LevelRef<double>>;
#endif

}  // namespace footing::detail
