// Rays and capsules through a world.
#pragma once

#include "../geometry/capsule_cast.hpp"
#include "../geometry/ray_queries.hpp"
#include "layout.hpp"

namespace footing::detail {

inline namespace FOOTING_ISA {

/// Calls `visit(triangle, rank, tag)` for each placed triangle in the mask that a box of this half
/// size may touch on its way along `ray`. That returns how far the ray still matters, or a negative
/// number to stop.
template <Scalar T, Scalar Local>
FOOTING_NOINLINE void sweep_world(
    const WorldHandle<T, Local>& world, BasicRay<T> ray, const Vec3<T>& half_size,
    std::uint32_t mask,
    std::type_identity_t<FunctionRef<T(const BasicTriangle<T>&, Rank, std::uint32_t)>>
        visit) noexcept {
  if (placement_count(world) == 0) return;
  const WorldData<T, Local>& data = *Access::data(world);
  ray.max_distance = finite_limit(ray.max_distance);
  RayFilter<T> filter(ray.origin, ray.direction, static_cast<T>(2 * max_coordinate));
  filter.pad(half_size);
  filter.shorten(ray.max_distance);
  traverse_nearest<T>(data.tree.nodes.data(), RayNodeTest<T>{filter}, [&](std::uint32_t code) {
    const PieceView<T, Local> view{data.pieces[code - leaf_flag]};
    const bool go_on = view.for_each_along(
        ray, half_size, [&](const BasicTriangle<Local>& own, std::uint32_t id, std::uint32_t tag) {
          if (!mask_takes(mask, tag)) return ray.max_distance;
          const BasicTriangle<T> placed = triangle_to_world(view.piece.placement, own);
          if (!in_range(placed)) return ray.max_distance;
          return ray.max_distance =
                     min_of(ray.max_distance, visit(placed, rank_of(code - leaf_flag, id), tag));
        });
    if (go_on) filter.shorten(ray.max_distance);
    return go_on;
  });
}

template <Scalar T, Scalar Local, class Visit>
void for_each_along(const WorldHandle<T, Local>& world, const BasicRay<T>& ray, std::uint32_t mask,
                    Copies /*copies*/, Visit visit) noexcept {
  sweep_world(world, ray, Vec3<T>(0), mask,
              [&visit](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t tag) {
                T limit = unlimited_v<T>;
                const bool go_on =
                    visit(triangle, rank, tag, [&limit](T distance) { limit = distance; });
                return go_on ? limit : -1;
              });
}

}  // namespace FOOTING_ISA

template <Scalar T, Scalar Local, class Isa>
std::optional<BasicWorldCastHit<T>> WorldQueries<T, Local, Isa>::capsule_cast(
    const Handle& world, const BasicCapsule<T>& capsule, const Vec3<T>& direction, T max_distance,
    const CastOptions& options) noexcept {
  auto search = CastSearch<T>::of(capsule, direction, max_distance, options);
  if (!search || placement_count(world) == 0) return std::nullopt;
  const T magnitude = largest_magnitude(node_box(Access::data(world)->tree.nodes[0]));
  sweep_world(world, {search->middle(), direction, search->max_distance()},
              search->half_size(magnitude), options.mask,
              [&](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t tag) {
                search->offer(triangle, rank, tag);
                return search->max_distance();
              });
  return name_hit(world, search->hit(), search->rank());
}

}  // namespace footing::detail
