// The min/max pyramid that layout.hpp draws: keeping it up to date, and traversing it with rays.
#pragma once

#include "../bvh/ray_node_test.hpp"
#include "../geometry/ray_queries.hpp"
#include "cells.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The first cell of a node's child.
FOOTING_INLINE Cell child_cell(const PyramidLevel& level, Cell node, std::uint32_t lane) noexcept {
  const int across = level.bits[0] - level.child_bits[0];
  return {node[0] + ((lane & ((1U << across) - 1)) << level.child_bits[0]),
          node[1] + (lane >> across << level.child_bits[1])};
}

/// The index in `ranges` of the node of a level that covers a cell.
FOOTING_INLINE std::size_t node_index(const PyramidLevel& level, Cell node) noexcept {
  return level.first + (node[1] >> level.bits[1]) * level.pitch + (node[0] >> level.bits[0]);
}

/// Lays out the levels, and makes room for the ranges. Each level doubles the sides of the one
/// below three times, the shorter side first, until one node covers all.
template <Scalar T>
void plan_pyramid(HeightfieldData<T>& data) {
  const auto nodes_along = [&data](std::size_t axis, int bits) {
    return (std::size_t{data.axes[axis].cells - 1} >> bits) + 1;
  };
  std::array<PyramidLevel, 16> levels{{{{0, 0}, {2, 1}, 0, 0}}};
  std::size_t count = 1;
  std::size_t stored = 0;
  do {
    PyramidLevel level{levels[count - 1].bits, levels[count - 1].bits, stored, 0};
    for (int doubling = 0; doubling < 3; ++doubling) {
      const bool rows_first = level.bits[1] < level.bits[0] || nodes_along(0, level.bits[0]) == 1;
      ++level.bits[rows_first && nodes_along(1, level.bits[1]) > 1 ? 1 : 0];
    }
    level.pitch = nodes_along(0, level.bits[0]);
    stored += level.pitch * nodes_along(1, level.bits[1]);
    levels[count++] = level;
  } while (stored - levels[count - 1].first > 1);
  data.levels.assign(levels.rend() - static_cast<std::ptrdiff_t>(count), levels.rend());
  HeightRanges<T> none;
  none.low.fill(bad_height<T>);
  none.high.fill(-bad_height<T>);
  data.ranges.assign(stored, none);
}

/// The ranges of the 4 by 2 cells from `first`.
template <Scalar T>
FOOTING_INLINE HeightRanges<T> cell_ranges(const HeightfieldData<T>& data, Cell first) noexcept {
  // Three rows of five samples, as the left and the right corners of their cells.
  std::array<T, 12> left;
  std::array<T, 12> right;
  with_samples(data, [&](const auto* samples) FOOTING_LAMBDA {
    FOOTING_UNROLL
    for (std::uint32_t r = 0; r < 3; ++r) {
      const auto* row = samples + min_of(first[1] + r, data.axes[1].cells) * data.stride;
      FOOTING_UNROLL
      for (std::uint32_t c = 0; c < 5; ++c) {
        const T height = height_of(data, row[min_of(first[0] + c, data.axes[0].cells)]);
        if (c < 4) left[4 * r + c] = height;
        if (c > 0) right[4 * r + c - 1] = height;
      }
    }
  });
  HeightRanges<T> out;
  using V = Lanes<T>;
  FOOTING_UNROLL
  for (std::size_t lane = 0; lane < row_size; lane += V::width) {
    V low(bad_height<T>);
    V high(-bad_height<T>);
    for (const T* corners : {&left[lane], &right[lane], &left[lane + 4], &right[lane + 4]}) {
      const V height = V::load(corners);
      low = min_of(low, height);
      high = max_of(high, select(height < bad_height<T>, height, V(-bad_height<T>)));
    }
    low.store(&out.low[lane]);
    high.store(&out.high[lane]);
  }
  return out;
}

template <Scalar T>
std::array<T, 2> whole_range(const HeightRanges<T>& ranges) noexcept {
  std::array whole{ranges.low[0], ranges.high[0]};
  for (std::size_t i = 1; i < row_size; ++i)
    whole = {min_of(whole[0], ranges.low[i]), max_of(whole[1], ranges.high[i])};
  return whole;
}

/// Works out again the ranges over the cells from `first` to `last`, ends included.
template <Scalar T>
void refresh_pyramid(HeightfieldData<T>& data, Cell first, Cell last) noexcept {
  for (std::size_t depth = data.levels.size() - 1; depth-- > 0;) {
    const PyramidLevel& level = data.levels[depth];
    const auto [shift_x, shift_y] = level.child_bits;
    const int across = level.bits[0] - shift_x;
    for (std::uint32_t y = first[1] >> shift_y; y <= last[1] >> shift_y; ++y) {
      for (std::uint32_t x = first[0] >> shift_x; x <= last[0] >> shift_x; ++x) {
        const Cell child{x << shift_x, y << shift_y};
        const auto [low, high] =
            whole_range(depth + 2 == data.levels.size()
                            ? cell_ranges(data, child)
                            : data.ranges[node_index(data.levels[depth + 1], child)]);
        const std::size_t lane = (x & ((1U << across) - 1)) | ((y << across) & 7);
        data.ranges[node_index(level, child)].low[lane] = low;
        data.ranges[node_index(level, child)].high[lane] = high;
      }
    }
  }
  const auto [low, high] = whole_range(data.ranges.back());
  data.bounds = {};
  if (low > high) return;
  data.bounds = enclose(enclose(data.bounds, sample_point(data, {0, 0}, low)),
                        sample_point(data, {data.axes[0].cells, data.axes[1].cells}, high));
}

/// The pyramid as `traverse_nearest` reads it: each `BvhNode` is made when it is asked for. A
/// cell's index is its row, shifted over its column, and the codes are:
///
///     a leaf, which is a cell   `leaf_flag`, and its index
///     any other node            its depth from bit 27 up, and its first cell's index / 4
template <Scalar T>
class PyramidNodes {
 public:
  explicit PyramidNodes(const HeightfieldData<T>& data) noexcept
      : data_(data),
        column_bits_(max_of(static_cast<int>(std::bit_width(data.axes[0].cells - 1)), 2)) {}

  [[nodiscard]] FOOTING_INLINE Cell cell_of(std::uint32_t code) const noexcept {
    return {code & ((1U << column_bits_) - 1), (code & ~leaf_flag) >> column_bits_};
  }

  FOOTING_INLINE BvhNode<T> operator[](std::uint32_t code) const noexcept {
    const std::uint32_t depth = code >> depth_shift;
    const PyramidLevel& level = data_.levels[depth];
    const bool last = depth + 1 == data_.levels.size();
    const Cell first = cell_of((code & ((1U << depth_shift) - 1)) << 2);
    const HeightRanges<T> ranges =
        last ? cell_ranges(data_, first) : data_.ranges[node_index(level, first)];
    const Cell cells{data_.axes[0].cells, data_.axes[1].cells};
    BvhNode<T> node;
    std::array<Row<T>, 2> starts;
    for (std::uint32_t lane = 0; lane < row_size; ++lane) {
      const Cell child = child_cell(level, first, lane);
      const std::uint32_t index = child[1] << column_bits_ | child[0];
      const std::uint32_t absent = child[0] >= cells[0] || child[1] >= cells[1] ? no_child : 0;
      node.children[lane] =
          absent | (last ? leaf_flag | index : (depth + 1) << depth_shift | index >> 2);
      starts[0][lane] = static_cast<T>(static_cast<int>(child[0]));
      starts[1][lane] = static_cast<T>(static_cast<int>(child[1]));
    }
    const bool y_up = data_.layout.up == Up::y;
    node.faces[y_up ? 1 : 2] = {ranges.low, ranges.high};
    FOOTING_UNROLL
    for (std::size_t a = 0; a < 2; ++a) {
      using V = Lanes<T>;
      auto& faces = node.faces[a == 0 ? 0 : y_up ? 2 : 1];
      const auto size = static_cast<T>(1 << level.child_bits[a]);
      FOOTING_UNROLL
      for (std::size_t lane = 0; lane < row_size; lane += V::width) {
        const V start = min_of(V::load(&starts[a][lane]), V(data_.axes[a].last_cell));
        const V from = line_at(data_.axes[a], start);
        const V to = line_at(data_.axes[a], min_of(start + size, V(data_.axes[a].last_cell + 1)));
        min_of(from, to).store(&faces[0][lane]);
        max_of(from, to).store(&faces[1][lane]);
      }
    }
    return node;
  }

 private:
  static constexpr int depth_shift = 27;
  const HeightfieldData<T>& data_;
  int column_bits_;
};

/// Calls `visit(triangle, id, tag)` for each triangle of the cells that `filter` enters, until it
/// returns false. It may shorten the filter as it goes.
template <Scalar T, class Visit>
FOOTING_INLINE void traverse_cells(const HeightfieldData<T>& data, const RayBoxFilter<T>& filter,
                                   const Visit& visit) noexcept {
  const PyramidNodes<T> tree(data);
  traverse_nearest<T>(tree, RayNodeTest<T>{filter}, [&](std::uint32_t code) {
    return visit_cell(data, tree.cell_of(code), visit);
  });
}

/// What `RayQueries` needs of a level. The hits are those that a Surface of its triangles gives.
template <Scalar T, class Visit>
FOOTING_INLINE void for_each_along(const HeightfieldHandle<T>& field, const BasicRay<T>& ray,
                                   std::uint32_t mask, Copies /*copies*/, Visit visit) noexcept {
  const HeightfieldData<T>* data = Access::data(field);
  if (data == nullptr || data->bounds.empty() || !mask_takes(mask, data->layout.tag)) return;
  RayBoxFilter<T> filter(ray.origin, ray.direction, largest_magnitude(data->bounds));
  const auto shorten = [&filter](T distance) { filter.shorten(distance); };
  shorten(finite_limit(ray.max_distance));
  traverse_cells(*data, filter,
                 [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag)
                     FOOTING_LAMBDA { return visit(triangle, id, tag, shorten); });
}

}  // namespace footing::detail::inline FOOTING_ISA
