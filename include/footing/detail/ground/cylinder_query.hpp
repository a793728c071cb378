// The pairs of a built Ground that are near a cylinder.
//
// A cylinder that meets few cells goes through the grid. A wider one goes through the BVH, from the
// top down, so that a search which raises its bottom is spared most of it.
#pragma once

#include "../base/static_vector.hpp"
#include "grid.hpp"
#include "nearby.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The node test for `traverse_nearest`. A child's depth is its distance below `top`.
template <Scalar T>
struct CylinderNodeTest {
  using V = Lanes<T>;
  const Cylinder<T>& cylinder;
  T top;
  /// The radius, widened for the roundings of a distance and for squares that underflow.
  T radius = cylinder.radius * T{1 + 0x1p-18F} + T{0x1p-50F};

  [[nodiscard]] FOOTING_INLINE LaneMask<T> meets(const LaneBox<V>& boxes) const noexcept {
    const auto gap = [&](std::size_t axis, T x) FOOTING_LAMBDA {
      return max_of(max_of(boxes.low[axis] - x, V(x) - boxes.high[axis]), V(0));
    };
    const V along_u = gap(0, cylinder.u);
    const V along_v = gap(1, cylinder.v);
    return both(mul_add(along_u, along_u, along_v * along_v) <= radius * radius,
                both(boxes.high[2] >= cylinder.low, boxes.low[2] <= cylinder.high));
  }

  template <std::derived_from<BvhNode<T>> Node>
  FOOTING_INLINE unsigned enters(const Node& node, std::size_t lane, V& depth) const noexcept {
    const LaneBox<V> boxes = boxes_of<T>(node, lane);
    depth = max_of(V(top) - boxes.high[2], V(0));
    if constexpr (std::same_as<Node, CrowdedNode<T>>) {
      return both(meets(boxes), slabs_overlap(node.slabs, lane, cylinder.u, cylinder.v, radius))
          .bits();
    } else {
      return meets(boxes).bits();
    }
  }

  [[nodiscard]] T last_depth() const noexcept {
    return top - clamp_to<T>(cylinder.low, -2 * static_cast<T>(max_coordinate), top);
  }
};

using GridPoint = std::array<std::uint64_t, 2>;
/// In grid coordinates, ends included.
struct GridRectangle {
  GridPoint low, high;
};
/// What one cell has of a rectangle.
struct CellPart {
  Packet packet;
  PixelRectangle pixels;
  GridPoint last;
};

/// The part of a rectangle in the cell of its lowest corner.
FOOTING_INLINE CellPart first_part(const Grid& grid, const GridRectangle& r) noexcept {
  const auto [u, v] = r.low;
  const GridEntry& cell = grid.cell(grid.root_entry(u, v), u, v);
  const GridPoint last{min_of(r.high[0], u | ((std::uint64_t{256} << cell.shift_u) - 1)),
                       min_of(r.high[1], v | ((std::uint64_t{256} << cell.shift_v) - 1))};
  const auto [packet, low] = grid.position(cell, u, v);
  const int high = grid.position(cell, last[0], last[1]).pixel;
  prefetch(packet.words);
  return {packet, {low, high, (low & 255) | (high & 0xFF00), (high & 255) | (low & 0xFF00)}, last};
}

template <Scalar T>
class CylinderQuery {
 public:
  FOOTING_INLINE CylinderQuery(const GroundData<T>& data, Nearby<T>& nearby) noexcept
      : data_(data), nearby_(nearby) {}

  FOOTING_INLINE void run() noexcept {
    const GridFrame<T>& frame = data_.frame;
    const BasicAabb<T> box =
        intersection(nearby_.cylinder().box(), {as_vector(frame.low), as_vector(frame.high)});
    if (box.empty() || data_.upward.bvh.empty()) return;
    const Grid grid(data_);
    const GridRectangle whole{grid.coordinates(box.min.x, box.min.y),
                              grid.coordinates(box.max.x, box.max.y)};
    const CellPart first = first_part(grid, whole);
    if (first.last != whole.high) return through_cells(whole);
    if (list_cell<false>(first)) through_crowded_tree();
  }

 private:
  /// Beyond this many cells the BVH is quicker, unless it has slivers, whose boxes all overlap.
  static constexpr std::size_t few_cells = 6;
  static constexpr std::size_t most_cells = 48;

  /// Returns whether the cell goes on in the crowded tree.
  template <bool MayRepeat>
  FOOTING_INLINE bool list_cell(const CellPart& part) noexcept {
    const Cylinder<T>& cylinder = nearby_.cylinder();
    const int high = quantize_height(data_.frame, cylinder.high);
    return for_each_candidate(
        part.packet, quantize_height(data_.frame, cylinder.low),
        [&](const Packet& packet) FOOTING_LAMBDA { return packet.candidates(part.pixels, high); },
        [&](std::uint32_t slot) FOOTING_LAMBDA {
          if (!MayRepeat || !nearby_.holds(slot)) nearby_.add(data_.upward, slot);
        });
  }

  /// Cuts off one cell's part after another. What is left of a rectangle is two smaller ones.
  FOOTING_NOINLINE void through_cells(const GridRectangle& whole) noexcept {
    const Grid grid(data_);
    const std::size_t limit = data_.crowded.nodes.empty() ? few_cells : most_cells;
    // Cells that are near each other are mostly of one size.
    const auto [u, v] = whole.low;
    const GridEntry& cell = grid.cell(grid.root_entry(u, v), u, v);
    const auto cells_along = [&](std::size_t axis, int shift) {
      return min_of<std::uint64_t>((whole.high[axis] - whole.low[axis]) >> (shift + pixel_bits),
                                   limit) +
             1;
    };
    if (limit == few_cells &&
        cells_along(0, cell.shift_u) * cells_along(1, cell.shift_v) > limit / 2)
      return through_bvh();
    StaticVector<CellPart, most_cells> parts;
    StaticVector<GridRectangle, most_cells + 1> left;
    for (left.push_back(whole); left.size > 0;) {
      if (parts.size == limit) return through_bvh();
      const GridRectangle r = left.items[--left.size];
      parts.push_back(first_part(grid, r));
      const GridPoint last = parts.items[parts.size - 1].last;
      if (last[1] < r.high[1]) left.push_back({{r.low[0], last[1] + 1}, r.high});
      if (last[0] < r.high[0]) left.push_back({{last[0] + 1, r.low[1]}, {r.high[0], last[1]}});
    }
    bool crowded = false;
    for (const CellPart& part : parts.all()) crowded = list_cell<true>(part) || crowded;
    if (crowded) through_crowded_tree();
  }

  FOOTING_NOINLINE void through_crowded_tree() noexcept {
    const CylinderNodeTest<T> test{nearby_.cylinder(), data_.frame.high.h};
    traverse_nearest<T>(data_.crowded.nodes.data(), test, [&](std::uint32_t code) {
      for_each_slot(data_.crowded, code,
                    [&](std::uint32_t slot) { nearby_.add(data_.upward, slot); });
      return !test.cylinder.empty();
    });
  }

  FOOTING_NOINLINE void through_bvh() noexcept {
    const CylinderNodeTest<T> test{nearby_.cylinder(), data_.frame.high.h};
    traverse_nearest<T>(data_.upward.bvh.data(), test, [&](std::uint32_t code) FOOTING_LAMBDA {
      const LeafRange run = LeafRange::of(code);
      unsigned pairs = row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
        return test.meets(boxes_of_pairs(&data_.upward.pairs[run.first + lane]));
      });
      for (pairs &= (1U << run.count) - 1; pairs != 0;)
        nearby_.add(data_.upward, static_cast<std::uint32_t>(run.first + take_lowest(pairs)));
      return !test.cylinder.empty();
    });
  }

  /// The boxes of a register of pairs that lie side by side.
  static FOOTING_INLINE LaneBox<Lanes<T>> boxes_of_pairs(const TrianglePair<T>* first) noexcept {
    using V = Lanes<T>;
    std::array<const T*, V::width> pairs;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < V::width; ++i) pairs[i] = first[i].numbers.data();
    LaneBox<V> boxes;
    FOOTING_UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto [a, b, c, d] = V::transposed(pairs.data(), 4 * axis);
      boxes.low[axis] = min_of(min_of(a, b), min_of(c, d));
      boxes.high[axis] = max_of(max_of(a, b), max_of(c, d));
    }
    return boxes;
  }

  const GroundData<T>& data_;
  Nearby<T>& nearby_;
};

}  // namespace footing::detail::inline FOOTING_ISA
