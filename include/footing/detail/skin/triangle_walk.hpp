// Visits the posed triangles in some part of space, skinning only leaves that could reach it.
#pragma once

#include "joint_bounds.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A leaf's triangles in world space.
template <Scalar T>
struct PosedLeaf {
  const PickLeaf& leaf;
  std::array<std::array<T, 3 * leaf_triangles>, 3> coordinates;

  PosedLeaf(const Skinner<T>& posed, const PickLeaf& its_leaf) noexcept : leaf(its_leaf) {
    std::size_t at = 0;
    for (const VertexBlock<T>& block : leaf.blocks.of(posed.data.blocks)) {
      for (std::size_t lane = 0; lane < row_size; lane += Lanes<T>::width, at += Lanes<T>::width) {
        const auto points = posed.moved(posed.turned(block, lane));
        for (std::size_t a = 0; a < 3; ++a) points[a].store(&coordinates[a][at]);
      }
    }
  }

  [[nodiscard]] BasicTriangle<T> triangle(std::size_t i) const noexcept {
    const auto corner = [&](std::size_t c) {
      return to_vec3(each_axis([&](std::size_t a) { return coordinates[a][leaf.corners[c][i]]; }));
    };
    return {corner(0), corner(1), corner(2)};
  }

  /// One coordinate of one corner, for a register of triangles.
  [[nodiscard]] FOOTING_INLINE Lanes<T> lanes(std::size_t first, std::size_t corner,
                                              std::size_t axis) const noexcept {
    std::array<T, Lanes<T>::width> values;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = coordinates[axis][leaf.corners[corner][first + i]];
    return Lanes<T>::load(values.data());
  }
};

/// A `Visitor` has:
///   `reaches(box, depth)`, which boxes matter, and the order to take them in, lowest first;
///   `last_depth()`, beyond which nothing matters any more, or a negative value to stop;
///   `visit(leaf)`.
template <class Bounds, Scalar T, class Visitor>
void walk_node(const Skinner<T>& posed, const PickNode& node, Visitor& visitor) {
  using V = Lanes<T>;
  const auto boxes = node.boxes.of(posed.data.pick_boxes);
  unsigned lanes = posed.shown_lanes(boxes[0]) & ((1U << node.children.count) - 1);
  Row<T> depths{};
  unsigned reached = 0;
  for (std::size_t lane = 0; lanes >> lane != 0; lane += V::width) {
    auto box = LaneBox<V>::of(BasicAabb<T>{});
    for (const JointBoxRow<T>& row : boxes) box.grow(posed_boxes<Bounds>(posed, row, lane));
    V depth = T{0};
    reached |=
        visitor.reaches(LaneBox<V>{posed.moved(box.low), posed.moved(box.high)}, depth).bits()
        << lane;
    depth.store(&depths[lane]);
  }
  for (lanes &= reached; lanes != 0;) {
    unsigned rest = lanes;
    std::size_t nearest = take_lowest(rest);
    while (rest != 0) {
      const std::size_t lane = take_lowest(rest);
      nearest = depths[lane] < depths[nearest] ? lane : nearest;
    }
    if (depths[nearest] > visitor.last_depth()) return;
    lanes &= ~(1U << nearest);
    const std::uint32_t code = node.children.codes[nearest];
    if ((code & leaf_flag) != 0) {
      visitor.visit(PosedLeaf<T>(posed, posed.data.pick_leaves[code & ~leaf_flag]));
    } else {
      walk_node<Bounds>(posed, posed.data.pick_nodes[code], visitor);
    }
  }
}

template <class Bounds, Scalar T, class Visitor>
void walk_triangles(const Skinner<T>& posed, Visitor& visitor) {
  for (const PickNode& top : std::span(posed.data.pick_nodes).last(posed.data.pick_tops)) {
    walk_node<Bounds>(posed, top, visitor);
  }
}

}  // namespace footing::detail::inline FOOTING_ISA
