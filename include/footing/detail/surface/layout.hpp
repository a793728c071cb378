// How a Surface lies in memory: a tree of boxes over leaves of up to eight triangles.
#pragma once

#include "../bvh/oriented_bvh.hpp"
#include "../bvh/ray_node_test.hpp"
#include "entry.hpp"

namespace footing::detail {

/// What narrows a node whose boxes are mostly empty, or all the same.
template <Scalar T>
struct SlabNode {
  OrientedSlabs<T, 3> slabs;
  Row<T> copies;  ///< 1 if a child holds only copies of triangles with lower ids.
};

template <Scalar T>
struct SurfaceData {
  MemoryResource* memory;
  BasicAabb<T> bounds{};
  T magnitude = 0;                ///< The largest magnitude of a coordinate.
  std::uint64_t fingerprint = 0;  ///< Of the input.
  Array<BvhNode<T>> nodes{memory};
  Array<SlabNode<T>> slabs{memory};  ///< For each node, or none.
  /// A leaf of n triangles is nine rows of n: by corner, then by axis. Rows are read eight wide.
  Array<T> coordinates{memory};
  Array<std::uint32_t> ids{memory};
  Array<std::uint32_t> tags{memory};  ///< In the same order, or none.

  [[nodiscard]] std::size_t array_bytes() const noexcept {
    return bytes_of(nodes, slabs, coordinates, ids, tags);
  }
};

inline namespace FOOTING_ISA {

template <Scalar T>
struct SurfaceLeaf : LeafRange {
  using V = Lanes<T>;
  const SurfaceData<T>& data;
  const T* rows;

  FOOTING_INLINE SurfaceLeaf(const SurfaceData<T>& surface, std::uint32_t code) noexcept
      : LeafRange(LeafRange::of(code)),
        data(surface),
        rows(surface.coordinates.data() + 9 * first) {}

  [[nodiscard]] FOOTING_INLINE V lanes(std::size_t lane, std::size_t corner,
                                       std::size_t axis) const noexcept {
    return V::load(rows + (3 * corner + axis) * count + lane);
  }

  [[nodiscard]] FOOTING_INLINE LaneBox<V> boxes(std::size_t lane) const noexcept {
    const auto corner = [&](std::size_t c) {
      return each_axis([&](std::size_t a) { return lanes(lane, c, a); });
    };
    LaneBox<V> box{corner(0), corner(0)};
    box.grow({corner(1), corner(1)});
    box.grow({corner(2), corner(2)});
    return box;
  }

  [[nodiscard]] FOOTING_INLINE BasicTriangle<T> triangle(std::size_t i) const noexcept {
    const T* p = rows + i;
    const std::size_t n = count;
    return {{p[0], p[n], p[2 * n]}, {p[3 * n], p[4 * n], p[5 * n]}, {p[6 * n], p[7 * n], p[8 * n]}};
  }

  /// Calls `visit(triangle, id, tag)` for each triangle that passes, until it returns false.
  /// `test(leaf, lane)` gives a bit for each triangle in the register that starts at `lane`.
  template <class Test, class Visit>
  FOOTING_INLINE bool for_each_passing(Test test, Visit&& visit) const {
    prefetch(&data.ids[first]);
    unsigned passed = test(*this, std::size_t{0});
    for (std::size_t lane = V::width; lane < min_of(count, row_size); lane += V::width)
      passed |= test(*this, lane) << lane;
    for (passed &= (1U << count) - 1; passed != 0;) {
      const std::size_t i = take_lowest(passed);
      if (!visit(triangle(i), data.ids[first + i], tag_of(data.tags, first + i))) return false;
    }
    return true;
  }
};

}  // namespace FOOTING_ISA
}  // namespace footing::detail
