// The test that takes a ray through a BVH.
#pragma once

#include "../geometry/ray_box_filter.hpp"
#include "traverse.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The slab test of a ray against a node's children, as `traverse_nearest` takes it. The arithmetic
/// and its error bound are those of `RayBoxFilter::enters`: this adds no rounding.
///
/// The sign of the direction on an axis says which face of every box the ray meets first. Loading
/// that face by an offset saves the minimum and the maximum that would order the two (Williams,
/// Barrus, Morley and Shirley, "An Efficient and Robust Ray-Box Intersection Algorithm", 2005). It
/// also makes the inside-out box of an empty lane a miss.
template <Scalar T>
struct RayNodeTest {
  const RayBoxFilter<T>& filter;
  /// For each axis, the bytes from its row of low faces to the row that the ray enters by.
  Triple<std::size_t> entry_offset =
      each_axis([this](std::size_t a) { return filter.backwards(a) ? sizeof(Row<T>) : 0; });

  FOOTING_INLINE LaneMask<T> test(const BvhNode<T>& node, std::size_t lane,
                                  Lanes<T>& depth) const noexcept {
    const auto faces = [&](std::size_t flip) FOOTING_LAMBDA {
      return each_axis([&](std::size_t a) FOOTING_LAMBDA {
        const char* row = reinterpret_cast<const char*>(&node.faces[a]) + (entry_offset[a] ^ flip);
        return Lanes<T>::load(reinterpret_cast<const T*>(row) + lane);
      });
    };
    return filter.enters(faces(0), faces(sizeof(Row<T>)), depth);
  }
  FOOTING_INLINE unsigned enters(const BvhNode<T>& node, std::size_t lane,
                                 Lanes<T>& depth) const noexcept {
    return test(node, lane, depth).bits();
  }
  FOOTING_INLINE unsigned enters(const LaneBox<Lanes<T>>& boxes, Lanes<T>& depth) const noexcept {
    return filter.enters(boxes, depth).bits();
  }
  [[nodiscard]] T last_depth() const noexcept { return filter.last_depth(); }
};

}  // namespace footing::detail::inline FOOTING_ISA
