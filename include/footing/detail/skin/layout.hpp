// How a Skin lies in memory.
//
// With weights that are positive and sum to one, a posed vertex lies in the convex hull of its
// images under each of its joints. So boxes of rest vertices, each carried by one joint, bound a
// pose without skinning it. Two trees of such boxes lead to the few vertices that matter: one for
// the extremes of the pose, and one for the triangles along a ray.
#pragma once

#include "../bvh/traverse.hpp"
#include "entry.hpp"

namespace footing::detail {

/// A run of elements in one of the arrays.
struct Run {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  template <class Elements>
  auto of(const Elements& elements) const noexcept {
    return std::span(elements.data() + first, count);
  }
};

/// Stands for the identity, which carries a vertex that has no weight at all.
inline constexpr std::uint32_t no_joint = ~0U;
inline constexpr std::size_t leaf_triangles = 16;

/// What carries a box. Blending linearly, one joint. With dual quaternions, the joint that signs
/// follow and one that is blended with it.
struct JointPair {
  std::uint32_t joint;
  std::uint32_t other;

  [[nodiscard]] std::uint64_t key() const noexcept { return std::uint64_t{joint} << 32 | other; }
};

/// Eight vertices.
template <Scalar T>
struct VertexBlock {
  std::array<Row<T>, 3> positions;
  Run influences;
  Run morphs;
};

/// One joint's weights on a block.
template <Scalar T>
struct InfluenceRow {
  Row<T> weights;
  std::uint16_t joint;
  std::uint8_t pivots;  ///< The lanes whose signs follow this joint.
};

/// One morph's offsets in a block.
template <Scalar T>
struct MorphRow {
  std::array<Row<T>, 3> offsets;
  std::uint32_t morph;
};

/// Eight boxes of rest vertices.
///
/// Blending linearly, the fourth coordinate is the homogeneous one, which covers weights that do
/// not sum to one. With dual quaternions, it is the weight of the joint that signs follow.
template <Scalar T>
struct BoxRow {
  std::array<Row<T>, 3> center, extent;
  Row<T> center_w, extent_w;
  Run morphs;
};

/// How far one morph moves and widens a row of boxes.
template <Scalar T>
struct MorphBoxRow {
  std::array<Row<T>, 3> center, extent;
  std::uint32_t morph;
};

/// Eight boxes that each have their own pair and part.
template <Scalar T>
struct JointBoxRow {
  BoxRow<T> boxes;
  Row<JointPair> pairs;
  Row<std::uint32_t> parts;
};

/// Lanes beyond `count` repeat the last child.
struct Children {
  Row<std::uint32_t> codes;
  std::uint32_t count;
};

/// A node of the tree of extremes. All its boxes have the pair of the root above it; its leaves are
/// vertex blocks.
template <Scalar T>
struct ExtremeNode {
  BoxRow<T> boxes;
  Children children;
};

/// A node of the tree of triangles. A child lies in the union of its lane's boxes over `boxes`.
struct PickNode {
  Run boxes;
  Children children;
};

struct PickLeaf {
  Run blocks;
  std::uint32_t count;
  std::array<std::uint32_t, leaf_triangles> ids;
  std::array<std::array<std::uint8_t, leaf_triangles>, 3>
      corners;  ///< Lanes, counted through `blocks`.
};

struct UsedJoint {
  std::uint32_t joint;
  bool blended;  ///< Whether any vertex has it together with another.
};

struct PartData {
  Run joints;
  Run blocks;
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
  Run all_joints{};           ///< In `used_joints`.
  std::size_t pick_tops = 0;  ///< The last this many pick nodes have parts as their children.

  Array<BasicJoint<T>> joints{memory};
  Array<T> morph_reach{memory};  ///< The largest magnitude in each morph's offsets.
  Array<PartData> parts{memory};
  Array<UsedJoint> used_joints{memory};

  /// First each part's distinct vertices, then those of the pick leaves.
  Array<VertexBlock<T>> blocks{memory};
  Array<InfluenceRow<T>> influences{memory};
  Array<MorphRow<T>> morph_rows{memory};
  Array<MorphBoxRow<T>> morph_boxes{memory};

  Array<JointBoxRow<T>> roots{memory};  ///< A box for each pair of each part.
  Array<Children> root_children{memory};
  Array<ExtremeNode<T>> extreme_nodes{memory};

  Array<JointBoxRow<T>> pick_boxes{memory};
  Array<PickNode> pick_nodes{memory};
  Array<PickLeaf> pick_leaves{memory};

  // A slot is eight times a part's block, plus a lane.
  Array<std::uint32_t> slot_starts{
      memory};  ///< Where each slot's vertices start in `slot_vertices`.
  Array<std::uint32_t> slot_vertices{
      memory};  ///< The mesh's vertices that were welded into each slot.
  Array<std::uint32_t> corner_slots{memory};  ///< For each index; `no_joint` outside every part.

  [[nodiscard]] std::size_t array_bytes() const noexcept {
    return bytes_of(joints, morph_reach, parts, used_joints, blocks, influences, morph_rows,
                    morph_boxes, roots, root_children, extreme_nodes, pick_boxes, pick_nodes,
                    pick_leaves, slot_starts, slot_vertices, corner_slots);
  }
};

}  // namespace footing::detail
