// The node of a bounding volume hierarchy (BVH) with eight children.
//
// sah_build.hpp builds a fixed tree of these, rtree.hpp keeps one that changes, and traverse.hpp
// walks either.
#pragma once

#include "../simd/lane_geometry.hpp"

namespace footing::detail {

/// Set in the code of a child that is a leaf. The code of any other child is its node's index.
inline constexpr std::uint32_t leaf_flag = 1U << 31;

/// No tree is deeper than this, so a traversal's stack has a fixed size.
inline constexpr std::size_t max_tree_depth = 40;

/// The boxes of up to eight children as a structure of arrays, so that one instruction tests a
/// register of them. Child i is lane i of every row.
///
///     offset in float          0       32      64      96      128     160     192       224
///                              | low x | high x| low y | high y| low z | high z| children|
///     offset in double         0       64      128     192     256     320     384       416
///
/// Children fill the first lanes. The others have the code `no_child` and a box that is inside out.
/// A code has 32 bits:
///
///     a node    | 0 | its index (31)                                  |
///     a leaf    | 1 | its first item (28)             | count - 1 (3) |    see `LeafRange`
///
/// A tree whose leaves are not runs of items uses a leaf's 31 bits in its own way.
template <Scalar T>
struct alignas(32) BvhNode {
  std::array<std::array<Row<T>, 2>, 3> faces;  ///< By axis, then low and high.
  Row<std::uint32_t> children;                 ///< Their codes.
};
static_assert(sizeof(BvhNode<float>) == 224 && sizeof(BvhNode<double>) == 416);

inline namespace FOOTING_ISA {

/// A leaf is a run of one to eight items, in the tree's order.
struct LeafRange {
  std::size_t first, count;

  static constexpr LeafRange of(std::uint32_t code) noexcept {
    return {(code & ~leaf_flag) >> 3, (code & 7) + std::size_t{1}};
  }
  [[nodiscard]] constexpr std::uint32_t code() const noexcept {
    return leaf_flag | static_cast<std::uint32_t>(first << 3 | (count - 1));
  }
};

/// The code of an empty lane. It has `leaf_flag` set.
inline constexpr std::uint32_t no_child = ~0U;

template <Scalar T>
void set_child(BvhNode<T>& node, std::size_t lane, std::uint32_t code,
               const BasicAabb<T>& box) noexcept {
  node.children[lane] = code;
  for (std::size_t a = 0; a < 3; ++a) {
    node.faces[a][0][lane] = box.min[static_cast<int>(a)];
    node.faces[a][1][lane] = box.max[static_cast<int>(a)];
  }
}

template <Scalar T>
BasicAabb<T> child_box(const BvhNode<T>& node, std::size_t lane) noexcept {
  const auto corner = [&](std::size_t side) {
    return Vec3<T>(node.faces[0][side][lane], node.faces[1][side][lane], node.faces[2][side][lane]);
  };
  return {corner(0), corner(1)};
}

/// Calls `visit(lane, code)` for each child of a node. They fill its first lanes.
template <Scalar T, std::invocable<std::size_t, std::uint32_t> Visit>
void for_each_child(const BvhNode<T>& node, Visit visit) {
  for (std::size_t lane = 0; lane < row_size && node.children[lane] != no_child; ++lane)
    visit(lane, node.children[lane]);
}

/// The box of a lane with no child. Times a ray's largest slope, 2^60, it is still finite.
template <Scalar T>
constexpr BasicAabb<T> empty_child_box() noexcept {
  return {Vec3<T>(0x1p62F), Vec3<T>(-0x1p62F)};
}

template <Scalar T>
BvhNode<T> empty_node() noexcept {
  BvhNode<T> node;
  for (std::size_t lane = 0; lane < row_size; ++lane)
    set_child(node, lane, no_child, empty_child_box<T>());
  return node;
}

/// A register of the children's boxes, from `lane` on.
template <Scalar T>
FOOTING_INLINE LaneBox<Lanes<T>> boxes_of(const BvhNode<T>& node, std::size_t lane) noexcept {
  return {each_axis([&](std::size_t a)
                        FOOTING_LAMBDA { return Lanes<T>::load(&node.faces[a][0][lane]); }),
          each_axis([&](std::size_t a)
                        FOOTING_LAMBDA { return Lanes<T>::load(&node.faces[a][1][lane]); })};
}

/// Whether the boxes overlap or touch, lane by lane.
template <class V>
FOOTING_INLINE auto boxes_overlap(const LaneBox<V>& a, const LaneBox<V>& b) noexcept {
  const auto meet = [&](std::size_t axis) {
    return both(a.low[axis] <= b.high[axis], b.low[axis] <= a.high[axis]);
  };
  return both(both(meet(0), meet(1)), meet(2));
}

/// A bit for each child whose box meets `box`, which is the same in every lane.
template <Scalar T>
FOOTING_INLINE unsigned overlapping_children(const BvhNode<T>& node,
                                             const LaneBox<Lanes<T>>& box) noexcept {
  return row_bits<T>([&](std::size_t lane)
                         FOOTING_LAMBDA { return boxes_overlap(boxes_of(node, lane), box); });
}

/// The box round all of a node's children.
template <Scalar T>
BasicAabb<T> node_box(const BvhNode<T>& node) noexcept {
  auto box = boxes_of(node, 0);
  for (std::size_t lane = Lanes<T>::width; lane < row_size; lane += Lanes<T>::width)
    box.grow(boxes_of(node, lane));
  return union_of_lanes(box);
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
