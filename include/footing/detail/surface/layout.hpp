// How a Surface lies in memory: a BVH over leaves of up to eight triangles.
#pragma once

#include "../bvh/oriented_bvh.hpp"
#include "../bvh/ray_node_test.hpp"
#include "entry.hpp"

namespace footing::detail {

/// What narrows a node whose boxes are mostly empty, or all the same. Offsets are in bytes for
/// float, and twice as much for double:
///
///     0            128           256      288
///     | first slab | second slab | copies |
template <Scalar T>
struct SlabNode {
  OrientedSlabs<T, 3> slabs;
  Row<T> copies;  ///< 1 if a child holds only copies of triangles with lower ids, or else 0.
};

/// Triangles are stored in the order of the leaves, so a subtree's are one run. Those with no area
/// are left out.
///
///                      float   double
///     nodes             224     416     bytes for each node; the root is first
///     slabs             288     576     for each node, or none at all
///     coordinates        36      72     for each triangle
///     ids                 4       4     for each triangle: its place in the input
///     tags                4       4     for each triangle, or none at all
///
/// A leaf of n triangles is a packet of nine rows of n numbers, a structure of arrays with no
/// padding. It starts at `coordinates[9 * first]`. For n = 3:
///
///     | a.x a.x a.x | a.y a.y a.y | a.z a.z a.z | b.x b.x b.x | ... | c.z c.z c.z | next leaf
///
/// A row is read a register at a time, so spare lanes hold the next rows' numbers and their results
/// are masked off. Eight zeros after the last leaf keep those reads inside the array.
template <Scalar T>
struct SurfaceData {
  MemoryResource* memory;
  BasicAabb<T> bounds{};
  T magnitude = 0;                ///< The largest magnitude of a coordinate.
  std::uint64_t fingerprint = 0;  ///< Of the input.
  std::size_t depth = 0;          ///< The most nodes on a path from the root.
  Array<BvhNode<T>> nodes{memory};
  Array<SlabNode<T>> slabs{memory};
  Array<T> coordinates{memory};
  Array<std::uint32_t> ids{memory};
  Array<std::uint32_t> tags{memory};

  [[nodiscard]] std::size_t array_bytes() const noexcept {
    return bytes_of(nodes, slabs, coordinates, ids, tags);
  }
};

inline namespace FOOTING_ISA {

/// Reads one leaf's packet, into registers of `Wide`.
template <Scalar T, Scalar Wide = T>
struct SurfaceLeaf : LeafRange {
  using V = Lanes<Wide>;
  const SurfaceData<T>& data;
  const T* rows;

  FOOTING_INLINE SurfaceLeaf(const SurfaceData<T>& surface, std::uint32_t code) noexcept
      : LeafRange(LeafRange::of(code)),
        data(surface),
        rows(surface.coordinates.data() + 9 * first) {}

  /// One coordinate of a register of triangles, from `lane` on.
  [[nodiscard]] FOOTING_INLINE V lanes(std::size_t lane, std::size_t corner,
                                       std::size_t axis) const noexcept {
    return load_as<Wide>(rows + (3 * corner + axis) * count + lane);
  }

  /// The corners of a register of triangles.
  [[nodiscard]] FOOTING_INLINE Triple<Triple<V>> corners(std::size_t lane) const noexcept {
    return {corner(lane, 0), corner(lane, 1), corner(lane, 2)};
  }
  [[nodiscard]] FOOTING_INLINE Triple<V> corner(std::size_t lane, std::size_t c) const noexcept {
    return each_axis([&](std::size_t a) FOOTING_LAMBDA { return lanes(lane, c, a); });
  }

  /// The boxes of a register of triangles.
  [[nodiscard]] FOOTING_INLINE LaneBox<V> boxes(std::size_t lane) const noexcept {
    return LaneBox<V>::of_triangles(corners(lane));
  }

  [[nodiscard]] FOOTING_INLINE BasicTriangle<T> triangle(std::size_t i) const noexcept {
    const T* p = rows + i;
    const std::size_t n = count;
    return {{p[0], p[n], p[2 * n]}, {p[3 * n], p[4 * n], p[5 * n]}, {p[6 * n], p[7 * n], p[8 * n]}};
  }

  /// A bit for each triangle that passes. `test(leaf, lane)` gives those of the register that
  /// starts at `lane`. It may give a second set, `row_size` bits higher.
  template <class Test>
  [[nodiscard]] FOOTING_INLINE unsigned passing(Test test) const {
    prefetch(&data.ids[first]);
    unsigned passed = test(*this, std::size_t{0});
    for (std::size_t lane = V::width; lane < min_of(count, row_size); lane += V::width)
      passed |= test(*this, lane) << lane;
    return passed & (((1U << count) - 1) * (1 + (1U << row_size)));
  }

  /// Calls `visit(triangle, id, tag)` for the triangle of each bit, until it returns false.
  template <class Visit>
  FOOTING_INLINE bool for_each(unsigned bits, Visit&& visit) const {
    while (bits != 0) {
      const std::size_t i = take_lowest(bits);
      if (!visit(triangle(i), data.ids[first + i], tag_of(data.tags, first + i))) return false;
    }
    return true;
  }

  template <class Test, class Visit>
  FOOTING_INLINE bool for_each_passing(Test test, Visit&& visit) const {
    return for_each(passing(test), visit);
  }
};

}  // namespace FOOTING_ISA
}  // namespace footing::detail
