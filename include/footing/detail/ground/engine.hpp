// Defines the entry points of `ground`, or includes the files that do.
#pragma once

#include "../level/engine.hpp"
#include "batch.hpp"
#include "box_query.hpp"
#include "box_search.hpp"
#include "build.hpp"
#include "cylinder_query.hpp"
#include "gap.hpp"
#include "hit_block.hpp"
#include "lone_triangle.hpp"
#include "queries.hpp"
#include "searched.hpp"
#include "stance.hpp"

namespace footing::detail {

inline namespace FOOTING_ISA {

/// A built Ground has all the fast paths.
template <Scalar T>
struct GroundKind<GroundHandle<T>> {
  static Up up(const GroundHandle<T>& ground) noexcept {
    return Access::data(ground) != nullptr ? Access::data(ground)->up : Up::y;
  }

  static void for_each(const GroundHandle<T>& ground, const BasicAabb<T>& box, Sides sides,
                       const auto& visit) noexcept {
    if (const GroundData<T>* data = Access::data(ground))
      for_each_in_box(*data, {Point3(box.min), Point3(box.max)}, sides, visit);
  }

  static void list(const GroundHandle<T>& ground, Nearby<T>& nearby) noexcept {
    if (const GroundData<T>* data = Access::data(ground)) CylinderQuery<T>(*data, nearby).run();
  }

  static FOOTING_INLINE T height(const GroundHandle<T>& ground, const Vec3<T>& point,
                                 const BasicProbe<T>& probe) noexcept {
    const GroundData<T>* data = Access::data(ground);
    if (data == nullptr) return no_height<T>;
    const GroundPoint<T> projected = to_ground_space(point, data->up);
    if (!in_range(projected.h)) [[unlikely]]
      return find_height(ground, point, probe);
    const auto [u, v, low, high, rank] = HeightSearch<T>::simple(projected, probe);
    if (probe.mask == all_tags && !limits_slope(probe))
      return filtered_height<true>(*data, no_filter<T>, u, v, low, high);
    return filtered_height<false>(*data, ProbeFilter<T>::simple(probe), u, v, low, high);
  }

  static FOOTING_INLINE std::optional<BasicGroundHit<T>> hit(const GroundHandle<T>& ground,
                                                             const Vec3<T>& point,
                                                             const BasicProbe<T>& probe) noexcept {
    const GroundData<T>* data = Access::data(ground);
    if (data == nullptr) return std::nullopt;
    const auto [u, v, low, high, rank] =
        HeightSearch<T>::simple(to_ground_space(point, data->up), probe);
    return filtered_hit(*data, ProbeFilter<T>::simple(probe), u, v, low, high);
  }

  static FOOTING_INLINE LoneTriangle<T> lone_triangle(const GroundHandle<T>& ground, Vec2<T> first,
                                                      const HeightSearch<T>& search,
                                                      const ProbeFilter<T>& filter,
                                                      T ceiling) noexcept {
    return {Access::data(ground), first, search, filter, ceiling};
  }

  static void heights(const GroundHandle<T>& ground, PointBlock<T>& block) noexcept {
    if (const GroundData<T>* data = Access::data(ground)) GroundBatch<T>(*data, block).run();
  }

  static PointSet hits(const GroundHandle<T>& ground, PointBlock<T>& block,
                       std::span<std::optional<BasicGroundHit<T>>> out) noexcept {
    const GroundData<T>* data = Access::data(ground);
    if (data == nullptr) return 0;
    GroundBatch<T> batch(*data, block);
    batch.run();
    return HitBlock<T>(*data, block, batch.pairs()).write(out);
  }
};

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY void BuiltGroundQueries<T, Isa>::for_each_near(const GroundHandle<T>& ground,
                                                                 const BasicAabb<T>& box,
                                                                 TriangleCallback<T> visit) {
  const GroundData<T>* data = Access::data(ground);
  if (data == nullptr || has_nan(box) || box.empty()) return;
  const Up up = data->up;
  for_each_stored(data->upward, box_to_ground_space(box, up),
                  [&](const GroundTriangle<T>& triangle) FOOTING_LAMBDA {
                    visit(to_triangle(triangle, up), triangle_of(triangle.rank), triangle.tag);
                  });
}

template <Scalar T, class Isa>
void BuiltGroundQueries<T, Isa>::search(const GroundHandle<T>& ground,
                                        BoxSearch<T>& search) noexcept {
  if (const GroundData<T>* data = Access::data(ground)) GroundBoxSearch<T>(*data, search).run();
}

template <Scalar T, class Isa>
BasicAabb<T> GroundSetup<T, Isa>::bounds(const GroundHandle<T>& ground) noexcept {
  return Access::field(ground, &GroundData<T>::bounds);
}

template <Scalar T, class Isa>
bool GroundSetup<T, Isa>::two_sided(const GroundHandle<T>& ground) noexcept {
  return Access::field(ground, &GroundData<T>::two_sided);
}

template <Scalar T, class Isa>
std::size_t GroundSetup<T, Isa>::memory_bytes(const GroundHandle<T>& ground) noexcept {
  return Access::memory_bytes(ground);
}

}  // namespace footing::detail
