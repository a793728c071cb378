// Rays through a world.
#pragma once

#include "../geometry/ray_queries.hpp"
#include "layout.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// What `RayQueries` needs of a level; see geometry/ray_queries.hpp.
template <Scalar T, Scalar Local>
FOOTING_NOINLINE void for_each_along(const WorldHandle<T, Local>& world, BasicRay<T> ray,
                                     std::uint32_t mask, Copies /*copies*/,
                                     std::type_identity_t<RayVisitor<T>> visit) noexcept {
  if (placement_count(world) == 0) return;
  const WorldData<T, Local>& data = *Access::data(world);
  ray.max_distance = finite_limit(ray.max_distance);
  const auto shorten = [&ray](T distance) { ray.max_distance = distance; };
  RayBoxFilter<T> filter(ray.origin, ray.direction, static_cast<T>(2 * max_coordinate));
  filter.shorten(ray.max_distance);
  traverse_nearest<T>(data.tree.nodes.data(), RayNodeTest<T>{filter}, [&](std::uint32_t code) {
    const PieceView<T, Local> view{data.pieces[code - leaf_flag]};
    const bool go_on = view.for_each_along(
        ray, Vec3<T>(0), [&](const BasicTriangle<Local>& own, std::uint32_t id, std::uint32_t tag) {
          if (!mask_takes(mask, tag)) return ray.max_distance;
          const BasicTriangle<T> placed = triangle_to_world(view.piece.placement, own);
          return !in_range(placed) || visit(placed, rank_of(code - leaf_flag, id), tag, shorten)
                     ? ray.max_distance
                     : -1;
        });
    if (go_on) filter.shorten(ray.max_distance);
    return go_on;
  });
}

}  // namespace footing::detail::inline FOOTING_ISA
