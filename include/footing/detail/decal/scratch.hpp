// What occlusion keeps in a decal buffer while it works on one decal.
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
///   0         96       120   128   192        208  212        213        214   224
///   | corners | normal | pad | box | coverage | id | back_lit | receives | pad |
struct DecalFace {
  Triple<DecalCorner> corners;  ///< Not clipped, and ordered so that the light sees a front.
  Vec3<double> normal;          ///< In the world, of unit length, on the lit side.
  CornerBox box;                ///< Of the part that is inside the decal's box.
  Coverage coverage;            ///< Of that part.
  std::uint32_t id;
  bool back_lit;  ///< Whether the light meets its back, in which case b and c were swapped.
  bool receives;  ///< If not, it only stops the light.
};
static_assert(sizeof(DecalFace) == 224);

/// A face's corners as the light sees them: by corner, then x and y.
template <class E>
using Outline = Triple<std::array<E, 2>>;

/// The outlines of eight faces, as a structure of arrays.
///
///   0     32    64    96    128   160   192
///   | a.x | a.y | b.x | b.y | c.x | c.y |     each is eight floats
using FaceRow = Outline<Row<float>>;

/// A convex part of a face, which waits to be tested against the faces from `next` on in the tree's
/// order. It has `size` corners on the stack of corners.
struct Fragment {
  std::uint32_t size, next;
};

/// With room for F faces, the arrays take about 420 F bytes:
///
///   array      elements     bytes each   holds
///   faces      F            224          the faces, in the order in which they came
///   order      F            4            their indices, in Morton order or by depth
///   bins       F + 2        4            the counts of the counting sort
///   nodes      F / 7 + 16   224          the `FaceTree`: F/8 + F/64 + ..., each rounded up
///   rows       F / 8 + 1    192          one for each of the tree's leaves
///   fragments  F + 64       8            a stack
///   corners    4 F + 512    32           a stack of the fragments' corners
///
/// The two stacks have no worst case to be sized for. If one fills, the decal is truncated.
struct DecalScratch {
  MemoryResource* memory = nullptr;
  FixedStack<DecalFace> faces{};
  FixedStack<std::uint32_t> order{}, bins{};
  FixedStack<BvhNode<float>> nodes{};
  FixedStack<FaceRow> rows{};
  FixedStack<Fragment> fragments{};
  FixedStack<DecalCorner> corners{};

  [[nodiscard]] std::size_t array_bytes() const noexcept {
    return faces.bytes() + order.bytes() + bins.bytes() + nodes.bytes() + rows.bytes() +
           fragments.bytes() + corners.bytes();
  }
};

}  // namespace footing::detail
