// How a Skin lies in memory.
//
// With weights that are positive and sum to one, a posed vertex lies in the convex hull of its
// images under each of its joints. So boxes of rest vertices, each transformed by one joint, bound
// a pose without skinning it. Two BVHs of such boxes, eight children a node, lead to the few
// vertices that matter. Neither is ever refitted: a query poses only the nodes that it visits.
//
//   For bounds, a tree for each joint of each part     For picks, a tree for each part
//
//   root_boxes                                         pick_nodes (the last few are the tops)
//     |                                                  |    `--> pick_boxes
//   extreme_nodes, extreme_children                    pick_leaves
//     |                                                  |
//   blocks: the part's distinct vertices               blocks: the leaf's own copies
//     `--> influences, morph_rows                        `--> influences, morph_rows
//
// A morph has a row in each block and each row of boxes that it moves. For thousands of small ones
// those rows would be mostly zeros, so there they are "sparse": a vertex lists its offsets once, in
// `listed_offsets`, and a row of boxes has one bound for them all, in `sparse_boxes`.
//
// Vertices and boxes are stored as structures of arrays, in rows of eight. A lane that is not
// needed repeats the last one that is. Sizes below are in bytes, for float and then for double.
#pragma once

#include "../bvh/bvh8.hpp"
#include "entry.hpp"

namespace footing::detail {

/// A run of elements in one of the arrays.
struct Run {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  auto of(const auto& array) const noexcept { return std::span(array.data() + first, count); }
};

/// Stands for the identity, which transforms a vertex that has no weight at all.
inline constexpr std::uint32_t no_joint = ~0U;
/// The slot of a corner whose triangle is in no part.
inline constexpr std::uint32_t in_no_part = ~0U;
/// In the place of an index, where sparse morphs move nothing.
inline constexpr std::uint32_t not_sparse = ~0U;
/// To tell where sparse morphs can add up, the vertices are split into this many compact regions.
inline constexpr std::size_t region_count = 64;
inline constexpr std::size_t leaf_triangles = 16;

/// The joints that transform a box. Blending linearly, the two are the same. With dual quaternions,
/// `joint` is the pivot, whose sign the others follow, and `other` is blended with it.
struct JointPair {
  std::uint32_t joint;
  std::uint32_t other;

  [[nodiscard]] std::uint64_t key() const noexcept { return std::uint64_t{joint} << 32 | other; }
};

/// Eight vertices in the rest pose.
///
///   | x[8] y[8] z[8] | influences | morphs | lists | part | padding |
///   |    96, 192     |     8      |   8    |   4   |  4   |    8    |  = 128, 224
template <Scalar T>
struct alignas(32) VertexBlock {
  std::array<Row<T>, 3> positions;
  Run influences;       ///< A row for each joint that has weight on any of them, by rising joint.
  Run morphs;           ///< A row for each morph that moves any of them, by rising morph.
  std::uint32_t lists;  ///< In `offset_lists`, if it has those in the place of rows of morphs.
  std::uint32_t part;
};

/// One joint's weights on a block. All lanes share the joint, so skinning needs no gather.
///
///   | weights[8] | joint | pivots | padding |
///   |   32, 64   |   2   |   1    |  1, 5   |  = 36, 72
template <Scalar T>
struct InfluenceRow {
  Row<T> weights;
  std::uint16_t joint;
  std::uint8_t pivots;  ///< With dual quaternions, a bit for each lane whose pivot this joint is.
};

/// One morph's offsets in a block.
///
///   | x[8] y[8] z[8] | morph | padding |
///   |    96, 192     |   4   |  0, 4   |  = 100, 200
template <Scalar T>
struct MorphRow {
  std::array<Row<T>, 3> offsets;
  std::uint32_t morph;
};

/// One morph's offset of one vertex.
template <Scalar T>
struct ListedOffset {
  std::array<T, 3> offset;
  std::uint32_t morph;
};

/// Eight boxes of rest vertices, as centres and half sizes.
///
/// Blending linearly, the fourth coordinate is the homogeneous one, which covers weights that do
/// not sum to one. With dual quaternions, it is the weight of the pivot.
///
///   | center xyz[8] | extent xyz[8] | center_w[8] | extent_w[8] | morphs | sparse |
///   |    96, 192    |    96, 192    |   32, 64    |   32, 64    |   8    |  4, 8  |  = 268, 528
template <Scalar T>
struct BoxRow {
  std::array<Row<T>, 3> center, extent;
  Row<T> center_w, extent_w;
  Run morphs;            ///< In `morph_boxes`.
  std::uint32_t sparse;  ///< In `sparse_boxes`.
};

/// How far one morph, at weight 1, moves and widens a row of boxes.
///
///   | center xyz[8] | extent xyz[8] | morph | padding |
///   |    96, 192    |    96, 192    |   4   |  0, 4   |  = 196, 392
template <Scalar T>
struct MorphBoxRow {
  std::array<Row<T>, 3> center, extent;
  std::uint32_t morph;
};

/// The magnitudes of the offsets that sparse morphs give the vertices of a row of boxes, by axis.
template <Scalar T>
struct SparseBoxRow {
  std::array<Row<T>, 3> sums;     ///< The most that one vertex's add up to.
  std::array<Row<T>, 3> largest;  ///< The largest of any.
};

/// Eight boxes that each have their own joints and part.
///
///   |  boxes   | pairs[8] | parts[8] |
///   | 268, 528 |    64    |    32    |  = 364, 624
template <Scalar T>
struct JointBoxRow {
  BoxRow<T> boxes;
  Row<JointPair> pairs;
  Row<std::uint32_t> parts;
};

/// A node of a tree of extremes. All its boxes have the joints of the root above it. Its children
/// are the row of `extreme_children` that has the node's own index.
///
///   |  boxes   | pair | root | node_lanes | block_lanes | padding |
///   | 268, 528 |  8   |  4   |     1      |      1      |  6, 2   |  = 288, 544
template <Scalar T>
struct alignas(32) ExtremeNode {
  BoxRow<T> boxes;
  JointPair pair;
  std::uint32_t root;        ///< Counted through the lanes of `root_boxes`.
  std::uint8_t node_lanes;   ///< A bit for each child that is a node.
  std::uint8_t block_lanes;  ///< A bit for each child that is a block.
};

/// A node whose children may each follow several joints. A child lies in the box round its lane of
/// all the rows in `boxes`. Its code is the index of a node, or that of a leaf with `leaf_flag`.
///
///   | boxes | children[8] | lanes |
///   |   8   |     32      |   4   |  = 44
struct JointNode {
  Run boxes;
  Row<std::uint32_t> children;
  std::uint32_t lanes;  ///< A bit for each child.
};

/// Up to sixteen triangles. Their vertices are copied into blocks of their own.
///
///   | blocks | count | ids[16] | corners[3][16] |
///   |   8    |   4   |   64    |       48       |  = 124
struct PickLeaf {
  Run blocks;
  std::uint32_t count;
  std::array<std::uint32_t, leaf_triangles> ids;
  /// Lanes, counted through `blocks`.
  std::array<std::array<std::uint8_t, leaf_triangles>, 3> corners;
};

static_assert(sizeof(VertexBlock<float>) == 128 && sizeof(InfluenceRow<float>) == 36);
static_assert(sizeof(JointBoxRow<float>) == 364 && sizeof(ExtremeNode<float>) == 288);
static_assert(sizeof(JointNode) == 44 && sizeof(PickLeaf) == 124);

struct PartData {
  Run joints;  ///< In `used_joints`.
  Run blocks;  ///< Its distinct vertices.
};

template <Scalar T>
struct SkinData {
  MemoryResource* memory;
  SkinOptions options{};
  std::size_t palette_size = 0;
  std::size_t vertex_count = 0;
  std::size_t most_influences = 0;
  T reach = 0;       ///< The largest magnitude of a rest coordinate.
  T weight_sum = 0;  ///< The largest sum of the magnitudes of a vertex's weights.
  BasicAabb<T> rest_bounds{};
  Run all_joints{};                   ///< In `used_joints`.
  std::uint32_t distinct_blocks = 0;  ///< How many of `blocks` are not those of pick leaves.
  std::uint32_t root_count = 0;       ///< The lanes of `root_boxes` that are not repeats.
  std::uint32_t first_top = 0;  ///< From here on, pick nodes have whole parts as their children.

  Array<BasicJoint<T>> joints{memory};
  Array<T> morph_reach{memory};  ///< The largest magnitude in each morph's offsets.
  /// For each morph, a bit for each region that it moves, or zero if it is not sparse. It is empty
  /// if none is.
  Array<std::uint64_t> sparse_regions{memory};
  Array<PartData> parts{memory};
  Array<std::uint32_t> used_joints{memory};

  /// First each part's distinct vertices, then those of the pick leaves.
  Array<VertexBlock<T>> blocks{memory};
  Array<InfluenceRow<T>> influences{memory};
  Array<MorphRow<T>> morph_rows{memory};
  Array<MorphBoxRow<T>> morph_boxes{memory};
  Array<Row<Run>> offset_lists{memory};  ///< For each lane of a block, in `listed_offsets`.
  Array<ListedOffset<T>> listed_offsets{memory};  ///< A vertex's are by rising morph.
  Array<SparseBoxRow<T>> sparse_boxes{memory};

  Array<JointBoxRow<T>> root_boxes{memory};  ///< A box for each pair of joints of each part.
  Array<ExtremeNode<T>> extreme_nodes{memory};
  /// Eight nodes or blocks for each of `extreme_nodes`, and then a node for each root box.
  Array<std::uint32_t> extreme_children{memory};

  Array<JointBoxRow<T>> pick_boxes{memory};
  Array<JointNode> pick_nodes{memory};
  Array<PickLeaf> pick_leaves{memory};

  // Vertices that coincide in every pose are welded into one slot: eight times a block, plus a
  // lane.
  /// Where each slot's vertices start in `slot_vertices`, and where the last one's end.
  Array<std::uint32_t> slot_starts{memory};
  Array<std::uint32_t> slot_vertices{memory};
  Array<std::uint32_t> corner_slots{memory};  ///< For each index of the mesh.

  [[nodiscard]] std::size_t array_bytes() const noexcept {
    return bytes_of(joints, morph_reach, sparse_regions, parts, used_joints, blocks, offset_lists,
                    listed_offsets, sparse_boxes, influences, morph_rows, morph_boxes, root_boxes,
                    extreme_nodes, extreme_children, pick_boxes, pick_nodes, pick_leaves,
                    slot_starts, slot_vertices, corner_slots);
  }
};

}  // namespace footing::detail
