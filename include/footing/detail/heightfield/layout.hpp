// How a heightfield lies in memory: borrowed samples, and a min/max pyramid over them for rays.
//
// The pyramid is like the maximum mipmap of Tevs, Ihrke and Seidel ("Maximum Mipmaps for Fast,
// Accurate, and Scalable Dynamic Height Field Rendering", 2008). It keeps the minimum too, and has
// eight children a node, so that it can be traversed as a BVH. For a wide heightfield:
//
//     a node covers   its children are        bytes a cell, in float
//     4 x 2 cells     8 cells                 none: read from the samples when needed
//     8 x 8           2 x 4 nodes of 4 x 2    1
//     32 x 16         4 x 2 nodes of 8 x 8    1/8
//     64 x 64         2 x 4 nodes of 32 x 16  1/64, and so on up to one root
//
// `ranges` holds the stored levels from the finest to the root, each row by row. Only heights are
// stored, since a node's sides follow from its position.
#pragma once

#include "../geometry/projected_triangle.hpp"
#include "entry.hpp"

namespace footing::detail {

/// The grid lines along x, or those along the other horizontal axis.
template <Scalar T>
struct GridAxis {
  T origin, scale;
  T inverse;    ///< Of the scale, or zero if cells are too small for `FilteredWeights`.
  T last_cell;  ///< `cells - 1`.
  std::uint32_t cells;
};

/// A node of the pyramid: the lowest and the highest height under each of its eight children, row
/// by row. It has 64 bytes in float, and 128 in double. A child with no ground has high below low.
template <Scalar T>
struct HeightRanges {
  Row<T> low, high;
};

/// One level of the pyramid. A node has 4 by 2 children, or 2 by 4, or 8 in a line.
struct PyramidLevel {
  std::array<int, 2> child_bits;  ///< A child's size in cells, as powers of two.
  std::array<int, 2> bits;        ///< A node's.
  std::size_t first, pitch;       ///< Where its nodes start, and how many make a row.
};

/// Arrays of two are (column, row).
template <Scalar T>
struct HeightfieldData {
  MemoryResource* memory;
  const void* samples = nullptr;
  SampleFormat format{};
  std::size_t stride = 0;
  std::array<GridAxis<T>, 2> axes{};
  std::uint32_t filtered_columns = 0;  ///< The columns of cells, or zero if `inverse` is.
  T height_origin = 0, height_scale = 0;
  T sample_limit = 0;  ///< A larger sample, or a NaN, cannot give a height within the limit.
  /// Each is 0 or 1: whether cell (0, 0) has the `anti` diagonal, and whether diagonals alternate.
  std::uint32_t anti = 0, chequer = 0;
  /// The corners of halves 0 and 1 where column + row is even, and then where it is odd. A cell's
  /// corners count from 0 to 3, row by row.
  std::array<std::array<std::uint8_t, 3>, 4> shapes{};
  BasicHeightfieldLayout<T> layout{};
  BasicAabb<T> bounds{};
  /// From the root down. The nodes of the last are worked out from the samples, and not stored.
  Array<PyramidLevel> levels{memory};
  Array<HeightRanges<T>> ranges{memory};

  [[nodiscard]] std::size_t array_bytes() const noexcept { return bytes_of(levels, ranges); }
};

}  // namespace footing::detail
