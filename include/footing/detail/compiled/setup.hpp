// Instantiates the entry points that only the baseline engine has, and defines what the engines
// share.
#pragma once

#include "engines.hpp"

namespace footing::detail {

#define FOOTING_DETAIL_INSTANTIATE(T)  \
  template struct ShapeTests<T>;       \
  template struct MeshSetup<T>;        \
  template struct GroundSetup<T>;      \
  template struct HeightfieldSetup<T>; \
  template struct SurfaceSetup<T>;     \
  template struct CameraSetup<T>;      \
  template struct SkinSetup<T>;        \
  template struct MergeSetup<T>;       \
  template struct DecalSetup<T>;       \
  template struct MoverSetup<T>;       \
  template struct WorldSetup<T, T>;
FOOTING_DETAIL_INSTANTIATE(float)
FOOTING_DETAIL_INSTANTIATE(double)
#undef FOOTING_DETAIL_INSTANTIATE

// Instantiating a class leaves out its member templates.
template Result<std::vector<std::uint16_t>> MergeSetup<float>::pack_indices(
    const BasicSkinnedMesh<float>&);
template Result<std::vector<std::uint32_t>> MergeSetup<float>::pack_indices(
    const BasicSkinnedMesh<float>&);
template void MergeSetup<float>::rebake_tangents(const Mat4<float>&, std::span<Vec3<float>>);
template void MergeSetup<float>::rebake_tangents(const Mat4<float>&, std::span<glm::vec<4, float>>);
template Result<std::vector<std::uint16_t>> MergeSetup<double>::pack_indices(
    const BasicSkinnedMesh<double>&);
template Result<std::vector<std::uint32_t>> MergeSetup<double>::pack_indices(
    const BasicSkinnedMesh<double>&);
template void MergeSetup<double>::rebake_tangents(const Mat4<double>&, std::span<Vec3<double>>);
template void MergeSetup<double>::rebake_tangents(const Mat4<double>&,
                                                  std::span<glm::vec<4, double>>);

template struct HierarchySetup<>;

// A LargeWorld.
template struct WorldSetup<double, float>;

namespace compiled {

// One file of a program includes this header, so it may hold definitions that are not inline.
// NOLINTBEGIN(misc-definitions-in-headers)

bool use_avx2 = false;

#if defined(FOOTING_DETAIL_TWO_ENGINES)
// Runs before the constructors of a game's globals. These are the extensions that cmake/compiled/
// gives the AVX2 engine.
[[gnu::constructor(101)]] static void pick_engine() {
  __builtin_cpu_init();
  use_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
             __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}
#endif

const char* instruction_set() noexcept {
  if (use_avx2) return "AVX2";
  return FOOTING_DETAIL_SIMD_NAME;
}

void (*misuse_handler)(const char* message) = abort_on_misuse;

void report_misuse(const char* message) noexcept { misuse_handler(message); }

// NOLINTEND(misc-definitions-in-headers)

}  // namespace compiled

}  // namespace footing::detail
