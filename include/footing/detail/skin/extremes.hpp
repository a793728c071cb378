// Finds the outermost vertices of a pose by branch and bound, skinning only the blocks whose boxes
// reach beyond the vertices that were found so far.
#pragma once

#include "../bvh/traverse.hpp"
#include "joint_bounds.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The posed boxes of one row, a register at a time.
template <Scalar T>
using PosedRow = std::array<LaneBox<Lanes<T>>, row_size / Lanes<T>::width>;

/// The root boxes of one row. Those of hidden parts are empty.
template <Scalar T, Blending B>
FOOTING_INLINE void pose_roots(const Skinner<T, B>& skinner, const JointBoxRow<T>& row,
                               PosedRow<T>& out) noexcept {
  using V = Lanes<T>;
  const unsigned shown = skinner.shown_lanes(row);
  for (std::size_t lane = 0; lane < row_size; lane += V::width) {
    LaneBox<V> box = posed_boxes(skinner, row, lane);
    if (shown != (1U << row_size) - 1) {
      const auto keep = lanes_of_bits<T>(shown >> lane) > T{0};
      const V huge = unlimited_v<T>;
      box.low = each_axis([&](std::size_t a) { return select(keep, box.low[a], huge); });
      box.high = each_axis([&](std::size_t a) { return select(keep, box.high[a], -huge); });
    }
    out[lane / V::width] = box;
  }
}

/// Some convex functions of a posed vertex, and the most that each has been found to be.
template <class O, class V>
concept ConvexObjective = requires(O objective, LaneBox<V> box, Triple<V> points) {
  objective.score(box, O::functions - 1);  // The most that one function can be in each box.
  objective.could_grow(box);  // Whether any function can be more in each box than is known.
  objective.take(points);
  objective.update();  // The points that were taken are known only after this.
};

/// Maximises an objective over the vertices that are shown.
template <Scalar T, Blending B, ConvexObjective<Lanes<T>> Objective>
class ExtremeSearch {
 public:
  ExtremeSearch(const Skinner<T, B>& skinner, Objective& objective) noexcept
      : skinner_(skinner), data_(skinner.data), objective_(objective) {}

  void run() noexcept {
    if (data_.slot_starts.size() <= few_blocks * row_size) return skin_all();
    for (std::size_t first = 0; first < data_.roots.size(); first += roots_at_once)
      search_roots(first, min_of(roots_at_once, data_.roots.size() - first));
  }

 private:
  using V = Lanes<T>;
  /// Up to here, skinning everything is quicker than choosing.
  static constexpr std::size_t few_blocks = 64;
  static constexpr std::size_t roots_at_once = 48;
  static constexpr std::size_t remembered_blocks = 8192;

  FOOTING_NOINLINE void skin_all() noexcept {
    Objective objective = objective_;  // A copy can stay in registers.
    for (std::size_t part = 0; part < data_.parts.size(); ++part) {
      if (!is_shown(skinner_.pose, part)) continue;
      for (const VertexBlock<T>& block : data_.parts[part].blocks.of(data_.blocks)) {
        for (std::size_t lane = 0; lane < row_size; lane += V::width)
          objective.take(skinner_.skinned(block, lane));
      }
    }
    objective.update();
    objective_ = objective;
  }

  void search_roots(std::size_t first, std::size_t count) noexcept {
    const JointBoxRow<T>* rows = &data_.root_boxes[first];
    const JointNode* roots = &data_.roots[first];
    std::array<PosedRow<T>, roots_at_once> boxes;
    for (std::size_t r = 0; r < count; ++r) pose_roots(skinner_, rows[r], boxes[r]);
    // A greedy descent for each function first gives bounds that prune most of the search.
    FOOTING_UNROLL
    for (std::size_t function = 0; function < Objective::functions; ++function) {
      const std::size_t best = best_lane({boxes.data(), count}, function);
      const std::size_t r = best / row_size;
      const std::size_t lane = best % row_size;
      if ((skinner_.shown_lanes(rows[r]) >> lane & 1) != 0)
        descend(rows[r].pairs[lane], roots[r].children[lane], function);
    }
    objective_.update();
    for (std::size_t r = 0; r < count; ++r) {
      unsigned lanes = roots[r].lanes & skinner_.shown_lanes(rows[r]);
      while ((lanes &= promising(boxes[r])) != 0) {
        const std::size_t lane = take_lowest(lanes);
        search(JointBounds<T, B>(skinner_, rows[r].pairs[lane]), roots[r].children[lane]);
        objective_.update();
      }
    }
  }

  /// The lane, counted through `rows`, in which `function` can be highest.
  [[nodiscard]] FOOTING_INLINE std::size_t best_lane(std::span<const PosedRow<T>> rows,
                                                     std::size_t function) const noexcept {
    V best = -unlimited_v<T>;
    for (const PosedRow<T>& row : rows) {
      for (const LaneBox<V>& box : row) best = max_of(best, objective_.score(box, function));
    }
    const V top = highest(best);
    std::size_t found = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const unsigned lanes = row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
        return objective_.score(rows[row][lane / V::width], function) >= top;
      });
      found = max_of(found, (row * row_size + static_cast<std::size_t>(std::countr_zero(lanes))) *
                                (lanes != 0 ? 1 : 0));
    }
    return found;
  }

  /// A bit for each box that cannot be pruned yet.
  [[nodiscard]] FOOTING_INLINE unsigned promising(const PosedRow<T>& boxes) const noexcept {
    return row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
      return objective_.could_grow(boxes[lane / V::width]);
    });
  }

  [[nodiscard]] FOOTING_INLINE PosedRow<T> posed_row(const JointBounds<T, B>& bounds,
                                                     const ExtremeNode<T>& node) const noexcept {
    PosedRow<T> boxes;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < boxes.size(); ++i)
      boxes[i] = bounds.posed_box(skinner_.morphed(node.boxes, i * V::width));
    return boxes;
  }

  FOOTING_INLINE void descend(JointPair pair, std::uint32_t code, std::size_t function) noexcept {
    const JointBounds<T, B> bounds(skinner_, pair);
    while ((code & leaf_flag) == 0) {
      const ExtremeNode<T>& node = data_.extreme_nodes[code];
      const PosedRow<T> boxes = posed_row(bounds, node);
      code = node.children[best_lane({&boxes, 1}, function)];
    }
    skin_once(code);
  }

  void search(const JointBounds<T, B>& bounds, std::uint32_t root) noexcept {
    const auto test = [&](const ExtremeNode<T>& node) FOOTING_LAMBDA {
      objective_.update();
      return promising(posed_row(bounds, node)) & node.lanes;
    };
    const auto visit = [&](std::uint32_t leaf) FOOTING_LAMBDA { return skin_once(leaf), true; };
    traverse(data_.extreme_nodes, test, visit, root);
  }

  /// A block is a leaf in the tree of each of its joints, so it may be reached several times.
  FOOTING_INLINE void skin_once(std::uint32_t code) noexcept {
    const std::uint32_t block = code & ~leaf_flag;
    if (block < remembered_blocks) {
      const std::uint64_t bit = std::uint64_t{1} << (block % 64);
      if ((skinned_[block / 64] & bit) != 0) return;
      skinned_[block / 64] |= bit;
    }
    skin(block);
  }

  FOOTING_NOINLINE void skin(std::uint32_t block) noexcept {
    for (std::size_t lane = 0; lane < row_size; lane += V::width)
      objective_.take(skinner_.skinned(data_.blocks[block], lane));
  }

  const Skinner<T, B>& skinner_;
  const SkinData<T>& data_;
  Objective& objective_;
  std::array<std::uint64_t, remembered_blocks / 64> skinned_{};
};

}  // namespace footing::detail::inline FOOTING_ISA
