// Finds the outermost vertices of a pose, skinning only blocks that could be among them.
#pragma once

#include "joint_bounds.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The carried boxes of one row.
template <Scalar T>
struct BoxLanes {
  std::array<LaneBox<Lanes<T>>, row_size / Lanes<T>::width> registers;

  FOOTING_INLINE LaneBox<Lanes<T>>& at(std::size_t lane) noexcept {
    return registers[lane / Lanes<T>::width];
  }
  [[nodiscard]] FOOTING_INLINE const LaneBox<Lanes<T>>& at(std::size_t lane) const noexcept {
    return registers[lane / Lanes<T>::width];
  }
};

/// The root boxes of one row. Those of hidden parts are empty.
template <class Bounds, Scalar T>
FOOTING_INLINE void posed_roots(const Skinner<T>& posed, const JointBoxRow<T>& row,
                                BoxLanes<T>& out) noexcept {
  using V = Lanes<T>;
  const unsigned shown = posed.shown_lanes(row);
  for (std::size_t lane = 0; lane < row_size; lane += V::width) {
    LaneBox<V> box = posed_boxes<Bounds>(posed, row, lane);
    if (shown != (1U << row_size) - 1) {
      const auto keep = lanes_of_bits<T>(shown >> lane) > T{0};
      box.low =
          each_axis([&](std::size_t a) { return select(keep, box.low[a], V(unlimited_v<T>)); });
      box.high =
          each_axis([&](std::size_t a) { return select(keep, box.high[a], V(-unlimited_v<T>)); });
    }
    out.at(lane) = box;
  }
}

/// A `Objective` pushes convex measures outwards. It has:
///   `measures`, how many;
///   `score(box, m)`, which is higher where measure m could be pushed further;
///   `could_grow(box)`, whether any could;
///   `take(points)` and `update()`, after which `could_grow` knows of those points.
template <class Bounds, class Objective, Scalar T>
class ExtremeSearch {
 public:
  ExtremeSearch(const Skinner<T>& posed, Objective& objective) noexcept
      : posed_(posed), data_(posed.data), objective_(objective) {}

  void run() noexcept {
    if (data_.slot_starts.size() <= few_blocks * row_size) {
      return skin_all();
    }
    for (std::size_t first = 0; first < data_.roots.size(); first += roots_at_once) {
      search_roots(first, min_of(roots_at_once, data_.roots.size() - first));
    }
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
      if (!is_shown(posed_.pose, part)) continue;
      for (const VertexBlock<T>& block : data_.parts[part].blocks.of(data_.blocks)) {
        for (std::size_t lane = 0; lane < row_size; lane += V::width)
          objective.take(posed_.turned(block, lane));
      }
    }
    objective.update();
    objective_ = objective;
  }

  void search_roots(std::size_t first, std::size_t count) noexcept {
    std::array<BoxLanes<T>, roots_at_once> boxes;
    for (std::size_t row = 0; row < count; ++row)
      posed_roots<Bounds>(posed_, data_.roots[first + row], boxes[row]);
    // Following the most promising box for each measure first leaves little for the sweep.
    FOOTING_UNROLL
    for (std::size_t measure = 0; measure < Objective::measures; ++measure) {
      const std::size_t best = best_lane({boxes.data(), count}, measure);
      const std::size_t row = first + best / row_size;
      if ((posed_.shown_lanes(data_.roots[row]) >> best % row_size & 1) != 0) {
        dive(data_.roots[row].pairs[best % row_size],
             data_.root_children[row].codes[best % row_size], measure);
      }
    }
    objective_.update();
    for (std::size_t row = 0; row < count; ++row) {
      const JointBoxRow<T>& roots = data_.roots[first + row];
      const Children& children = data_.root_children[first + row];
      unsigned lanes = open_lanes(boxes[row], children) & posed_.shown_lanes(roots);
      while (lanes != 0) {
        const std::size_t lane = take_lowest(lanes);
        sweep(Bounds(posed_, roots.pairs[lane]), children.codes[lane]);
        objective_.update();
        lanes &= open_lanes(boxes[row], children);
      }
    }
  }

  [[nodiscard]] FOOTING_INLINE std::size_t best_lane(std::span<const BoxLanes<T>> rows,
                                                     std::size_t measure) const noexcept {
    V best = -unlimited_v<T>;
    for (const BoxLanes<T>& row : rows) {
      for (const LaneBox<V>& box : row.registers)
        best = max_of(best, objective_.score(box, measure));
    }
    const V top = highest(best);
    std::size_t found = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const unsigned lanes = row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
        return objective_.score(rows[row].at(lane), measure) >= top;
      });
      found = max_of(found, (row * row_size + static_cast<std::size_t>(std::countr_zero(lanes))) *
                                (lanes != 0 ? 1 : 0));
    }
    return found;
  }

  [[nodiscard]] FOOTING_INLINE unsigned open_lanes(const BoxLanes<T>& boxes,
                                                   const Children& children) const noexcept {
    return row_bits<T>([&](std::size_t lane)
                           FOOTING_LAMBDA { return objective_.could_grow(boxes.at(lane)); }) &
           ((1U << children.count) - 1);
  }

  [[nodiscard]] FOOTING_INLINE BoxLanes<T> posed_box(const Bounds& bounds,
                                                     const ExtremeNode<T>& node) const noexcept {
    BoxLanes<T> boxes;
    FOOTING_UNROLL
    for (std::size_t lane = 0; lane < row_size; lane += V::width)
      boxes.at(lane) = bounds.posed_box(posed_.morphed(node.boxes, lane));
    return boxes;
  }

  FOOTING_INLINE void dive(JointPair pair, std::uint32_t code, std::size_t measure) noexcept {
    const Bounds bounds(posed_, pair);
    while ((code & leaf_flag) == 0) {
      const ExtremeNode<T>& node = data_.extreme_nodes[code];
      const BoxLanes<T> boxes = posed_box(bounds, node);
      code = node.children.codes[best_lane({&boxes, 1}, measure)];
    }
    skin_once(code);
  }

  void sweep(const Bounds& bounds, std::uint32_t code) noexcept {
    if ((code & leaf_flag) != 0) return skin_once(code);
    const ExtremeNode<T>& node = data_.extreme_nodes[code];
    const BoxLanes<T> boxes = posed_box(bounds, node);
    unsigned lanes = open_lanes(boxes, node.children);
    while (lanes != 0) {
      const std::uint32_t child = node.children.codes[take_lowest(lanes)];
      if ((child & leaf_flag) != 0) {
        skin_once(child);
      } else {
        sweep(bounds, child);
        objective_.update();
        lanes &= open_lanes(boxes, node.children);
      }
    }
  }

  /// A block is a leaf under each of its pairs.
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
      objective_.take(posed_.turned(data_.blocks[block], lane));
  }

  const Skinner<T>& posed_;
  const SkinData<T>& data_;
  Objective& objective_;
  std::array<std::uint64_t, remembered_blocks / 64> skinned_{};
};

template <class Bounds, class Objective, Scalar T>
void search_extremes(const Skinner<T>& posed, Objective& objective) noexcept {
  ExtremeSearch<Bounds, Objective, T>(posed, objective).run();
}

}  // namespace footing::detail::inline FOOTING_ISA
