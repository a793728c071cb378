// A BVH over the faces in a decal's box, which finds those that another may hide.
//
// It is built afresh for each decal, so it is packed and not split: each row of eight faces is a
// leaf, and each run of eight nodes gets a parent, up to the root. That takes linear time and
// allocates nothing.
#pragma once

#include "../bvh/traverse.hpp"
#include "outlines.hpp"
#include "prepared.hpp"

namespace footing::detail::inline FOOTING_ISA {

class FaceTree {
 public:
  FOOTING_INLINE FaceTree(std::span<OutlineRow> rows, BvhNode<float>* nodes) noexcept
      : rows_(rows), nodes_(nodes) {
    if (rows.size() > few_rows) build();
  }

  /// Sets each row's `contested` and `involved`. Returns whether a face that receives is contested.
  template <Scalar T>
  FOOTING_NOINLINE bool mark(const PreparedFaces<T>& faces) const noexcept {
    unsigned any = 0;
    for (std::size_t own = 0; own < rows_.size(); ++own) {
      OutlineRow& row = rows_[own];
      if (row.present == 0) continue;
      const RowBoxes boxes(row);
      // A row's own faces come first: in a pile, they are enough.
      compare(own, boxes, own, faces);
      if (row.contested != row.present && rows_.size() > 1) {
        for_each_row(boxes, row.present ^ row.contested, [&](std::size_t other) FOOTING_LAMBDA {
          if (other != own && suspects(own, other) != 0) compare(own, boxes, other, faces);
          return row.contested != row.present;
        });
      }
      any |= row.contested & row.receiving;
    }
    return any != 0;
  }

 private:
  using V = Lanes<float>;
  /// Up to here, looking at every row is quicker than building nodes.
  static constexpr std::size_t few_rows = 4;

  /// The faces of row `other` that row `own` must be compared with. Of a row that has had its turn,
  /// those that are not involved overlap nothing.
  [[nodiscard]] FOOTING_INLINE unsigned suspects(std::size_t own,
                                                 std::size_t other) const noexcept {
    return other < own ? rows_[other].involved : rows_[other].present;
  }

  /// Marks the faces of row `own` that those of row `other` overlap or may hide.
  template <Scalar T>
  FOOTING_NOINLINE void compare(std::size_t own, const RowBoxes& boxes, std::size_t other,
                                const PreparedFaces<T>& faces) const noexcept {
    OutlineRow& row = rows_[own];
    const OutlineRow& others = rows_[other];
    const unsigned self = own == other ? 1 : 0;
    Row<unsigned> meeting;
    unsigned tested = 0;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < row_size; ++i) {
      meeting[i] = suspects(own, other) & ~(self << i) &
                   row_bits<float>([&](std::size_t lane) FOOTING_LAMBDA {
                     return boxes_meet(boxes_of(others, lane), boxes.splat(i));
                   });
      tested |= (meeting[i] != 0 ? 1U : 0U) << i;
    }
    for (tested &= row.present ^ row.contested; tested != 0;) {
      const std::size_t i = take_lowest(tested);
      unsigned lanes = meeting[i] & overlapping(row, i, others);
      if (lanes == 0) continue;
      row.involved |= static_cast<std::uint8_t>(1U << i);
      const auto nearer = [](const Row<float>& depths, float limit) FOOTING_LAMBDA {
        return row_bits<float>([&](std::size_t lane) { return V::load(&depths[lane]) <= limit; });
      };
      lanes &= nearer(others.nearest, row.farthest[i]);
      // The planes are not asked where the depths are clear, nor for a face that is never written.
      const unsigned before = nearer(others.farthest, row.nearest[i]);
      bool hidden = (lanes & ((row.receiving >> i & 1) != 0 ? before : ~0U)) != 0;
      while (!hidden && lanes != 0)
        hidden = faces.may_hide(other * row_size + take_lowest(lanes), own * row_size + i);
      row.contested |= static_cast<std::uint8_t>((hidden ? 1U : 0U) << i);
    }
  }

  /// Calls `visit(index)` for the rows that may meet the `lanes` of `boxes`, while it returns true.
  template <std::predicate<std::size_t> Visit>
  FOOTING_INLINE void for_each_row(const RowBoxes& boxes, unsigned lanes,
                                   Visit visit) const noexcept {
    if (rows_.size() <= few_rows) {
      for (std::size_t index = 0; index < rows_.size() && visit(index);) ++index;
      return;
    }
    const auto wanted = LaneBox<V>::of(boxes.whole(lanes));
    const auto test = [&](const BvhNode<float>& node) FOOTING_LAMBDA {
      return row_bits<float>([&](std::size_t lane) FOOTING_LAMBDA {
        return boxes_meet(boxes_of(node, lane), wanted);
      });
    };
    traverse(
        nodes_, test, [&](std::uint32_t code) FOOTING_LAMBDA { return visit(code - leaf_flag); },
        root_);
  }

  FOOTING_NOINLINE void build() noexcept {
    std::size_t count = 0;
    const auto add = [&](std::size_t place, std::size_t code, const Aabb& box) {
      if (place % row_size == 0) nodes_[count++] = empty_node<float>();
      set_child(nodes_[count - 1], place % row_size, static_cast<std::uint32_t>(code), box);
    };
    for (std::size_t index = 0; index < rows_.size(); ++index)
      add(index, index | leaf_flag, RowBoxes(rows_[index]).whole(rows_[index].present));
    for (std::size_t first = 0, end = count; end - first > 1; first = std::exchange(end, count)) {
      for (std::size_t child = first; child < end; ++child)
        add(child - first, child, node_box(nodes_[child]));
    }
    root_ = static_cast<std::uint32_t>(count - 1);
  }

  std::span<OutlineRow> rows_;
  BvhNode<float>* nodes_;
  std::uint32_t root_ = 0;
};

}  // namespace footing::detail::inline FOOTING_ISA
