// Rays on a Surface.
#pragma once

#include "../geometry/ray_filter.hpp"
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

/// A bit for each child that a ray enters, at whatever depth.
template <Scalar T>
FOOTING_INLINE unsigned entered_children(const RayNodeTest<T>& node_test,
                                         const BvhNode<T>& node) noexcept {
  return row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
    Lanes<T> depth;
    return node_test.test(node, lane, depth);
  });
}

/// Whether a ray hits a triangle in one of these lanes.
template <Scalar T>
FOOTING_NOINLINE bool hits_exactly(SurfaceLeaf<T> leaf, unsigned lanes, const BasicRay<T>& ray,
                                   const BasicRayOptions<T>& options) noexcept {
  return !leaf.for_each(
      lanes, [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
        return !mask_takes(options.mask, tag) || !RaySearch<T>(ray, options).offer(triangle, id);
      });
}

/// Whether a ray hits any triangle of a leaf. Of the bits that `RayFilter::hits` gives, only
/// `trusted_bits` count, because its sure hits know nothing of the options.
template <Scalar T>
FOOTING_INLINE bool hits_leaf(const SurfaceLeaf<T>& leaf, const RayFilter<T>& filter,
                              const BasicRay<T>& ray, const BasicRayOptions<T>& options,
                              unsigned trusted_bits) noexcept {
  const unsigned bits =
      trusted_bits & leaf.passing([&](const auto& own, std::size_t lane)
                                      FOOTING_LAMBDA { return filter.hits(own, lane); });
  // One comparison finds the rare leaf with a possible hit and no sure one.
  if (bits - 1 < all_lanes) [[unlikely]]
    return hits_exactly(leaf, bits, ray, options);
  return bits > all_lanes;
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
  const BasicRayOptions<T> options;
  const auto misses = [&](std::uint32_t code) FOOTING_LAMBDA {
    return !hits_leaf(SurfaceLeaf<T>(*data, code), filter, ray, options, ~0U);
  };
  // Any order will do, so no time goes on sorting.
  const auto test_node = [&](const BvhNode<T>& node)
                             FOOTING_LAMBDA { return entered_children(node_test, node); };
  return !traverse(data->nodes.data(), test_node, misses);
}

}  // namespace footing::detail::inline FOOTING_ISA
