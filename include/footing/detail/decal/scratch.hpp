// What occlusion keeps in a decal buffer's scratch, and how the buffer is allocated.
//
// A buffer for V vertices and F faces holds nine arrays:
//
//   array      elements     bytes each          holds
//   vertices   V            36 (72 in double)   the output
//   indices    3 V          4                   the output
//   faces      F            224                 `DecalFace`s, in the order in which they came
//   order      F            4                   indices of faces, in Morton order or by depth
//   bins       F + 2        4                   the counts of the counting sort
//   nodes      F / 7 + 16   224                 the `FaceTree`: F/8 + F/64 + ..., each rounded up
//   rows       F / 8 + 1    192                 a `FaceRow` for each of the tree's lowest nodes
//   fragments  F + 64       8                   a stack of `Fragment`s
//   corners    4 F + 512    32                  a stack of their corners
//
// The two stacks have no worst case to be sized for. If one fills, the decal is truncated.
#pragma once

#include "../bvh/bvh8.hpp"
#include "corner.hpp"
#include "entry.hpp"

namespace footing::detail {

/// Two sums over polygons, which together tell how often they cover the box. See layers.hpp.
struct Coverage {
  std::uint64_t edge_hash = 0;
  double twice_area = 0;
};

/// A triangle that is at least partly in a decal's box, in the decal's space.
///
///   0         96       120   128         192        208  212        213        214   224
///   | corners | normal | pad | low, high | coverage | id | back_lit | receives | pad |
struct DecalFace {
  std::array<DecalCorner, 3> corners;  ///< Not clipped, and ordered so that the light sees a front.
  Vec3<double> normal;                 ///< In the world, of unit length, on the lit side.
  DecalCorner low, high;               ///< The bounds of the part that is inside the box.
  Coverage coverage;                   ///< Of that part.
  std::uint32_t id;
  bool back_lit;  ///< Whether the light meets its back, in which case b and c were swapped.
  bool receives;  ///< If not, it only stops the light.
};

/// A face's corners as the light sees them: by corner, then x and y.
template <class E>
using Outline = std::array<std::array<E, 2>, 3>;

/// The corners of eight faces as the light sees them, as a structure of arrays.
///
///   0     32    64    96    128   160   192
///   | a.x | a.y | b.x | b.y | c.x | c.y |     each is eight floats
using FaceRow = Outline<Row<float>>;

/// A convex part of a face, which waits to be tested against the faces from `next` on in the tree's
/// order. It has `size` corners on the stack of corners.
struct Fragment {
  std::uint32_t size;
  std::uint32_t next;
};

inline namespace FOOTING_ISA {

/// Scratch memory for `count` elements of type `E`.
template <class E, class Unit>
FixedStack<Unit> allocate_scratch(std::size_t count, MemoryResource* memory) {
  static_assert(sizeof(E) % sizeof(Unit) == 0 && alignof(E) <= alignof(Unit));
  return {count * (sizeof(E) / sizeof(Unit)), memory};
}

/// All the room in scratch memory that was allocated for `E`. It is never used as another type.
template <class E, class Unit>
std::span<E> scratch_as(const FixedStack<Unit>& scratch) noexcept {
  return {reinterpret_cast<E*>(scratch.span().data()), scratch.bytes() / sizeof(E)};
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
DecalStorage<T> DecalSetup<T, Isa>::allocate(std::size_t max_vertices, std::size_t max_triangles,
                                             MemoryResource* memory) {
  if (!expect(max_vertices <= max_elements && max_triangles <= max_elements,
              "DecalBuffer: the size is over max_elements"))
    return {};
  const std::size_t faces =
      max_triangles != 0 ? max_triangles : max_of<std::size_t>(max_vertices / 2, 1024);
  return {{max_vertices, memory},
          {3 * max_vertices, memory},
          allocate_scratch<DecalFace, ScratchBlock>(faces, memory),
          {faces, memory},
          {faces + 2, memory},
          allocate_scratch<BvhNode<float>, ScratchBlock>(faces / 7 + 16, memory),
          allocate_scratch<FaceRow, std::uint32_t>(faces / row_size + 1, memory),
          allocate_scratch<Fragment, std::uint32_t>(faces + 64, memory),
          allocate_scratch<DecalCorner, ScratchBlock>(4 * faces + 512, memory)};
}

template <Scalar T, class Isa>
std::size_t DecalSetup<T, Isa>::memory_bytes(const DecalStorage<T>& storage) noexcept {
  const auto& [vertices, indices, faces, order, bins, nodes, rows, fragments, corners] = storage;
  return vertices.bytes() + indices.bytes() + faces.bytes() + order.bytes() + bins.bytes() +
         nodes.bytes() + rows.bytes() + fragments.bytes() + corners.bytes();
}

}  // namespace footing::detail
