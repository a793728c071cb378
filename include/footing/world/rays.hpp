// Rays, spheres and capsules through a world. Of two hits at one distance, the lower slot wins, and
// then the lower id.
#pragma once

#include "../detail/geometry/ray_queries.hpp"
#include "world.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Calls `visit(triangle, rank, tag)` for each placed triangle in the mask that a box of this half
/// size may touch on its way along `ray`. That returns how far the ray still matters, or a negative
/// number to stop.
template <Scalar T, Scalar Local>
FOOTING_NOINLINE void sweep_world(
    const BasicWorld<T, Local>& world, BasicRay<T> ray, const Vec3<T>& half_size,
    std::uint32_t mask,
    std::type_identity_t<FunctionRef<T(const BasicTriangle<T>&, Rank, std::uint32_t)>>
        visit) noexcept {
  if (world.size() == 0) return;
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

/// The walk that ray_target.hpp asks for.
template <Scalar T, Scalar Local>
auto along(const BasicWorld<T, Local>& world, const BasicRay<T>& ray, std::uint32_t mask) noexcept {
  return [&world, &ray, mask](auto visit) {
    sweep_world(world, ray, Vec3<T>(0), mask,
                [&visit](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t tag) {
                  T most = unlimited_v<T>;
                  return visit(triangle, rank, tag, [&most](T distance) { most = distance; }) ? most
                                                                                              : -1;
                });
  };
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// The nearest placed triangle that `ray` hits, on either side. Exact, so no ray slips between
/// pieces whose placed edges are equal.
template <Scalar T, Scalar Local>
[[nodiscard]] std::optional<BasicWorldRayHit<T>> raycast(
    const BasicWorld<T, Local>& world, const BasicRay<T>& ray,
    const BasicRayOptions<T>& options = {}) noexcept {
  using namespace detail;
  if (!can_cast(ray, options)) return std::nullopt;
  RaySearch<T> search(ray, options);
  const std::uint32_t tag = find_nearest(search, along(world, ray, options.mask));
  return name_hit(world, search.hit(tag), search.rank);
}

/// Whether `ray` hits anything; sooner than `raycast`.
template <Scalar T, Scalar Local>
[[nodiscard]] bool raycast_any(const BasicWorld<T, Local>& world, const BasicRay<T>& ray,
                               const BasicRayOptions<T>& options = {}) noexcept {
  using namespace detail;
  return can_cast(ray, options) &&
         find_any(RaySearch<T>(ray, options), along(world, ray, options.mask));
}

/// Writes every hit of `ray` by rising distance, then slot, then id; or the nearest that fit in
/// `out`.
template <Scalar T, Scalar Local>
Filled raycast_all(const BasicWorld<T, Local>& world, const BasicRay<T>& ray,
                   std::span<BasicWorldRayHit<std::type_identity_t<T>>> out,
                   const BasicRayOptions<T>& options = {}) noexcept {
  using namespace detail;
  if (!can_cast(ray, options)) return {};
  return find_all(
      ray, options, out,
      [&world](const RaySearch<T>& search, std::uint32_t tag) {
        return name_hit(world, search.hit(tag), search.rank);
      },
      [](const BasicWorldRayHit<T>& a, const BasicWorldRayHit<T>& b) {
        return std::tie(a.distance, a.placement.slot, a.triangle) <
               std::tie(b.distance, b.placement.slot, b.triangle);
      },
      along(world, ray, options.mask));
}

/// Moves `capsule` along `direction` until it touches a placed triangle, as on a `Surface`. It
/// keeps its shape, however the pieces are scaled.
template <Scalar T, Scalar Local>
[[nodiscard]] std::optional<BasicWorldCastHit<T>> capsule_cast(
    const BasicWorld<T, Local>& world, const BasicCapsule<T>& capsule, const Vec3<T>& direction,
    std::type_identity_t<T> max_distance = unlimited_v<T>,
    const CastOptions& options = {}) noexcept {
  using namespace detail;
  auto search = CastSearch<T>::of(capsule, direction, max_distance, options);
  if (!search || world.size() == 0) return std::nullopt;
  const T reach = largest_magnitude(node_box(Access::data(world)->tree.nodes[0]));
  sweep_world(world, {search->middle(), direction, search->most()}, search->half_size(reach),
              options.mask, [&](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t tag) {
                search->offer(triangle, rank, tag);
                return search->most();
              });
  return name_hit(world, search->hit(), search->rank());
}

/// The same for a sphere.
template <Scalar T, Scalar Local>
[[nodiscard]] std::optional<BasicWorldCastHit<T>> sphere_cast(
    const BasicWorld<T, Local>& world, const BasicSphere<T>& sphere, const Vec3<T>& direction,
    std::type_identity_t<T> max_distance = unlimited_v<T>,
    const CastOptions& options = {}) noexcept {
  return capsule_cast(world, BasicCapsule<T>{sphere.center, sphere.center, sphere.radius},
                      direction, max_distance, options);
}

}  // namespace footing::inline FOOTING_ISA
