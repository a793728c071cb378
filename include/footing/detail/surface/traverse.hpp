// The triangles of a Surface that a query needs to look at.
#pragma once

#include "layout.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
FOOTING_INLINE void prefetch_child(const SurfaceData<T>& data, std::uint32_t code) noexcept {
  // A smaller tree mostly stays in the cache, where prefetching only costs time.
  if (data.nodes.size() > 512)
    prefetch_node_or_leaf<4>(data.nodes.data(), data.coordinates.data(), 9 * sizeof(T), code);
}

/// Walks the BVH nearest first, and calls `visit(triangle, id, tag)` for each triangle that passes
/// `leaf_test`, until it returns false. `visit` may shorten the range of both tests as it goes.
template <Scalar T, class NodeTest, class LeafTest, class Visit>
FOOTING_INLINE void traverse_triangles(const SurfaceData<T>& data, const NodeTest& node_test,
                                       LeafTest leaf_test, Visit visit) noexcept {
  const auto visit_leaf = [&](std::uint32_t code) FOOTING_LAMBDA {
    return SurfaceLeaf<T>(data, code).for_each_passing(leaf_test, visit);
  };
  traverse_nearest<T>(data.nodes.data(), node_test, visit_leaf, 0,
                      [&](std::uint32_t code) FOOTING_LAMBDA { prefetch_child(data, code); });
}

/// `traverse_triangles` for the triangles whose own boxes pass `node_test`, such as those near a
/// point or along a padded ray.
template <Scalar T, class NodeTest, class Visit>
FOOTING_INLINE void traverse_boxes(const SurfaceData<T>& data, const NodeTest& node_test,
                                   Visit visit) noexcept {
  const auto leaf_test = [&](const SurfaceLeaf<T>& leaf, std::size_t lane) FOOTING_LAMBDA {
    Lanes<T> depth;
    return node_test.enters(leaf.boxes(lane), depth);
  };
  traverse_triangles(data, node_test, leaf_test, visit);
}

/// Calls `visit(triangle, id, tag)` for each triangle whose box meets `box`.
template <Scalar T, class Visit>
FOOTING_INLINE void for_each_in_box(const SurfaceData<T>& data, const BasicAabb<T>& box,
                                    const Visit& visit) {
  const auto wanted = LaneBox<Lanes<T>>::of(box);
  const auto leaf_test = [&](const SurfaceLeaf<T>& leaf, std::size_t lane) FOOTING_LAMBDA {
    return boxes_overlap(leaf.boxes(lane), wanted).bits();
  };
  const auto visit_all = [&visit](const auto&... found) { return visit(found...), true; };
  traverse_box(data.nodes.data(), box, [&](std::uint32_t code) FOOTING_LAMBDA {
    SurfaceLeaf<T>(data, code).for_each_passing(leaf_test, visit_all);
  });
}

}  // namespace footing::detail::inline FOOTING_ISA
