// A world as a kind of ground.
#pragma once

#include "batch.hpp"
#include "ground_triangles.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T, Scalar Local>
struct GroundKind<WorldHandle<T, Local>> {
  using World = WorldHandle<T, Local>;

  static Up up(const World& world) noexcept { return options_of(world).up; }

  template <class Visit>
  static FOOTING_INLINE void for_each(const World& world, const BasicAabb<T>& box, Sides sides,
                                      const Visit& visit) noexcept {
    const bool undersides = options_of(world).two_sided || sides == Sides::with_undersides;
    for_each_piece(world, box_to_world_space(box, options_of(world).up),
                   [&](std::uint32_t slot, const PieceView<T, Local>& view,
                       const BasicAabb<T>& part) FOOTING_LAMBDA {
                     for_each_ground_triangle<T, Local>(
                         {view.piece, slot, options_of(world).up, undersides}, view, part, visit);
                   });
  }

  static FOOTING_NOINLINE T height(const World& world, const Vec3<T>& point,
                                   const BasicProbe<T>& probe) noexcept {
    if (!in_range(point)) return find_height(world, point, probe);
    auto search = HeightSearch<T>::simple(to_ground_space(point, options_of(world).up), probe);
    for_each(
        world, search_box(search, Up::z), Sides::ground,
        [&](const GroundTriangle<T>& triangle) { offer_height(search, probe.mask, triangle); });
    return search.height();
  }

  static void heights(const World& world, PointBlock<T>& block) noexcept {
    if (placement_count(world) > 0) WorldBatch<T, Local>(world, block).run();
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
