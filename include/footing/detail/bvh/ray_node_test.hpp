// The test that takes a ray through a BVH.
#pragma once

#include "../geometry/ray_filter.hpp"
#include "traverse.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Measures a tree's boxes along a ray.
template <Scalar T>
struct RayNodeTest {
  const RayFilter<T>& filter;
  Triple<std::size_t> first = each_axis(
      [this](std::size_t a) { return filter.backwards(a) ? sizeof(Row<T>) : 0; });  ///< In bytes.

  static constexpr std::size_t other = sizeof(Row<T>);

  static FOOTING_INLINE Lanes<T> face(const BvhNode<T>& node, std::size_t axis, std::size_t offset,
                                      std::size_t lane) noexcept {
    return Lanes<T>::load(
        reinterpret_cast<const T*>(reinterpret_cast<const char*>(&node.faces[axis]) + offset) +
        lane);
  }
  FOOTING_INLINE unsigned enters(const BvhNode<T>& node, std::size_t lane,
                                 Lanes<T>& depth) const noexcept {
    return filter
        .enters({face(node, 0, first[0], lane), face(node, 1, first[1], lane),
                 face(node, 2, first[2], lane)},
                {face(node, 0, first[0] ^ other, lane), face(node, 1, first[1] ^ other, lane),
                 face(node, 2, first[2] ^ other, lane)},
                depth)
        .bits();
  }
  FOOTING_INLINE unsigned enters(const LaneBox<Lanes<T>>& boxes, Lanes<T>& depth) const noexcept {
    return filter.enters(boxes, depth).bits();
  }
  [[nodiscard]] T last_depth() const noexcept { return filter.last_depth(); }
};

}  // namespace footing::detail::inline FOOTING_ISA
