// Rays on a Surface.
#pragma once

#include "../geometry/ray_queries.hpp"
#include "slabs.hpp"
#include "traverse.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// `for_each_along`, with the node test that `make_node_test(filter)` gives.
template <Scalar T, class MakeNodeTest, class Visit>
FOOTING_INLINE void traverse_ray(const SurfaceData<T>& data, const BasicRay<T>& ray,
                                 std::uint32_t mask, MakeNodeTest make_node_test,
                                 Visit visit) noexcept {
  RayFilter<T> filter(ray.origin, ray.direction, data.magnitude);
  const auto shorten = [&filter](T distance) FOOTING_LAMBDA { filter.shorten(distance); };
  shorten(finite_limit(ray.max_distance));
  traverse_triangles(
      data, make_node_test(filter),
      [&](const auto& leaf, std::size_t lane) FOOTING_LAMBDA { return filter.may_hit(leaf, lane); },
      [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag)
          FOOTING_LAMBDA { return !mask_takes(mask, tag) || visit(triangle, id, tag, shorten); });
}

/// Few surfaces have slabs, so all three ray queries share one copy of this.
template <Scalar T>
FOOTING_NOINLINE void traverse_ray_with_slabs(const SurfaceData<T>& data, const BasicRay<T>& ray,
                                              std::uint32_t mask, Copies copies,
                                              std::type_identity_t<RayVisitor<T>> visit) noexcept {
  const auto with_slabs = [&](const RayFilter<T>& filter) {
    return SlabNodeTest<T>(data, filter, ray, copies == Copies::wanted);
  };
  traverse_ray(data, ray, mask, with_slabs, visit);
}

/// What makes a `Surface` take the ray queries; see geometry/ray_queries.hpp.
template <Scalar T, class Visit>
FOOTING_INLINE void for_each_along(const SurfaceHandle<T>& surface, const BasicRay<T>& ray,
                                   std::uint32_t mask, Copies copies, Visit visit) noexcept {
  const SurfaceData<T>* data = Access::data(surface);
  if (data == nullptr) return;
  if (!data->slabs.empty()) [[unlikely]]
    return traverse_ray_with_slabs(*data, ray, mask, copies, visit);
  const auto boxes = [](const RayFilter<T>& filter)
                         FOOTING_LAMBDA { return RayNodeTest<T>{filter}; };
  traverse_ray(*data, ray, mask, boxes, visit);
}

/// A line of sight, which the filter mostly settles by itself; see geometry/ray_queries.hpp.
template <Scalar T>
FOOTING_INLINE std::optional<bool> any_hit(const SurfaceHandle<T>& surface,
                                           const BasicRay<T>& ray) noexcept {
  const SurfaceData<T>* data = Access::data(surface);
  if (data == nullptr || !data->slabs.empty()) return std::nullopt;
  RayFilter<T> filter(ray.origin, ray.direction, data->magnitude);
  filter.shorten(finite_limit(ray.max_distance));
  const RayNodeTest<T> node_test{filter};
  const auto misses = [&](std::uint32_t code) FOOTING_LAMBDA {
    const SurfaceLeaf<T> leaf(*data, code);
    const unsigned bits = leaf.passing([&](const auto& own, std::size_t lane)
                                           FOOTING_LAMBDA { return filter.hits(own, lane); });
    return bits <= all_lanes && leaf.for_each(bits, [&](const BasicTriangle<T>& triangle,
                                                        std::uint32_t id, std::uint32_t) {
      return !RaySearch<T>(ray, {}).offer(triangle, id);
    });
  };
  // Any order will do, so no time goes on sorting.
  const auto test_node = [&](const BvhNode<T>& node) FOOTING_LAMBDA {
    return row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
      Lanes<T> depth;
      return node_test.test(node, lane, depth);
    });
  };
  return !traverse(data->nodes.data(), test_node, misses);
}

}  // namespace footing::detail::inline FOOTING_ISA
