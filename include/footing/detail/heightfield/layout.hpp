// A grid of borrowed height samples, and the ranges of height that are kept over it for rays.
#pragma once

#include "../geometry/projected_triangle.hpp"
#include "entry.hpp"

namespace footing::detail {

/// The grid lines along x, or those along the other level axis.
template <Scalar T>
struct GridAxis {
  T origin, scale;
  T inverse;    ///< Of the scale, or zero if cells are too small for the quick test.
  T last_cell;  ///< `cells - 1`.
  std::uint32_t cells;
};

/// The lowest and highest height of each of a node's eight children. With none, high is below low.
template <Scalar T>
struct HeightRanges {
  Row<T> low, high;
};

/// One depth of the tree of ranges. A node has 4 by 2 children, or 2 by 4, or 8 in a line.
struct PyramidLevel {
  std::array<int, 2> child_bits;  ///< A child's size in cells, as powers of two.
  std::array<int, 2> bits;        ///< A node's.
  std::size_t first, pitch;       ///< Where its nodes start, and how many make a row.
};

/// Pairs are (column, row).
template <Scalar T>
struct HeightfieldData {
  MemoryResource* memory;
  const void* samples = nullptr;
  SampleFormat format{};
  std::size_t stride = 0;
  std::array<GridAxis<T>, 2> axes{};
  T height_origin = 0, height_scale = 0;
  T sample_limit = 0;  ///< A larger sample, or a NaN, cannot give a height within the limit.
  std::uint32_t anti = 0, chequer = 0;  ///< A cell is `anti` if this bit, xor its parity's, is set.
  BasicHeightfieldLayout<T> layout{};
  BasicAabb<T> bounds{};
  /// From the root down. The nodes of the last are worked out from the samples, and not stored.
  Array<PyramidLevel> levels{memory};
  Array<HeightRanges<T>> ranges{memory};

  [[nodiscard]] std::size_t array_bytes() const noexcept { return bytes_of(levels, ranges); }
};

}  // namespace footing::detail
