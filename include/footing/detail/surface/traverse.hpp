// The triangles of a Surface that a query needs to look at.
#pragma once

#include "layout.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
FOOTING_INLINE void prefetch_child(const SurfaceData<T>& data, std::uint32_t code) noexcept {
  const auto node = reinterpret_cast<std::uintptr_t>(data.nodes.data()) + sizeof(BvhNode<T>) * code;
  const auto leaf = reinterpret_cast<std::uintptr_t>(data.coordinates.data()) +
                    9 * sizeof(T) * LeafRange::of(code).first;
  // Chosen without a branch, which would often be guessed wrong.
  prefetch_lines<4>(node ^ ((node ^ leaf) & (0 - std::uintptr_t{code / leaf_flag})));
}

/// Calls `visit(triangle, id, tag)` for each triangle that the ray may hit, until it returns false.
/// It may shorten the filter as it goes.
template <Scalar T, class NodeTest, class Visit>
FOOTING_INLINE void traverse_ray(const SurfaceData<T>& data, const RayFilter<T>& filter,
                                 const NodeTest& node_test, Visit visit) noexcept {
  traverse_nearest<T>(
      data.nodes.data(), node_test,

      [&](std::uint32_t code) FOOTING_LAMBDA {
        const SurfaceLeaf<T> leaf(data, code);
        return leaf.visit_each(leaf.choose([&](std::size_t lane) FOOTING_LAMBDA {
          return filter.may_hit(leaf, lane);
        }),
                               visit);
      },
      0, [&](std::uint32_t code) FOOTING_LAMBDA { prefetch_child(data, code); });
}

/// The same for each triangle whose box `node_test` enters, such as a ray with padding.
template <Scalar T, class NodeTest, class Visit>
FOOTING_INLINE void traverse_boxes(const SurfaceData<T>& data, const NodeTest& node_test,
                                   Visit visit) noexcept {
  traverse_nearest<T>(
      data.nodes.data(), node_test,

      [&](std::uint32_t code) FOOTING_LAMBDA {
        const SurfaceLeaf<T> leaf(data, code);
        return leaf.visit_each(leaf.choose([&](std::size_t lane) FOOTING_LAMBDA {
          Lanes<T> depth;
          return node_test.enters(leaf.boxes(lane), depth);
        }),
                               visit);
      },
      0, [&](std::uint32_t code) FOOTING_LAMBDA { prefetch_child(data, code); });
}

/// Calls `visit(triangle, id, tag)` for each triangle whose box meets `box`.
template <Scalar T, class Visit>
FOOTING_INLINE void for_each_in_box(const SurfaceData<T>& data, const BasicAabb<T>& box,
                                    const Visit& visit) {
  const auto wanted = LaneBox<Lanes<T>>::of(box);
  traverse_box(data.nodes.data(), box, [&](std::uint32_t code) FOOTING_LAMBDA {
    const SurfaceLeaf<T> leaf(data, code);
    leaf.visit_each(leaf.choose([&](std::size_t lane) FOOTING_LAMBDA {
      return boxes_meet(leaf.boxes(lane), wanted).bits();
    }),
                    [&visit](const auto&... found) { return visit(found...), true; });
  });
}

}  // namespace footing::detail::inline FOOTING_ISA
