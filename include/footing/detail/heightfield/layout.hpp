// A grid of borrowed height samples, and the ranges of height that are kept over it for rays.
#pragma once

#include "../../ground/types.hpp"
#include "../base/built.hpp"
#include "../geometry/projected_triangle.hpp"

namespace footing {

/// Which diagonal cuts each cell of a heightfield into its two triangles.
enum class Diagonal {
  principal,         ///< From (column, row) to (column + 1, row + 1).
  anti,              ///< From (column + 1, row) to (column, row + 1).
  alternating,       ///< As a chessboard: `principal` where column + row is even.
  alternating_anti,  ///< As a chessboard: `anti` where column + row is even.
};

/// Where a heightfield's samples sit, and which triangles they make.
///
/// Sample (column, row) is at `origin + scale * (column, sample, row)`, or with z up at `origin +
/// scale * (column, row, sample)`. An integer sample counts as itself, not as a fraction.
template <Scalar T>
struct BasicHeightfieldLayout {
  std::size_t columns = 0;  ///< Samples in a row; at least 2.
  std::size_t rows = 0;     ///< At least 2.
  Vec3<T> origin{0};        ///< Where a first sample of zero would be.
  Vec3<T> scale{1};         ///< No part may be zero. Triangles face up whatever the signs.
  Diagonal diagonal = Diagonal::principal;  ///< The one that is drawn.
  /// None, or a byte for each cell, `columns - 1` to a row. Not zero is a hole. It is borrowed, and
  /// may be edited at any time between queries.
  std::span<const std::uint8_t> holes{};
  Up up = Up::y;                 ///< The axis that points up.
  std::size_t row_stride = 0;    ///< In samples, from one row to the next; zero for `columns`.
  std::uint32_t tag = all_tags;  ///< The tag of every triangle.
};
using HeightfieldLayout = BasicHeightfieldLayout<float>;  ///< In `float`.

/// Some samples of a heightfield. What lies beyond its sides is passed over.
struct SampleRectangle {
  std::size_t column = 0;   ///< The first.
  std::size_t row = 0;      ///< The first.
  std::size_t columns = 0;  ///< How many.
  std::size_t rows = 0;     ///< How many.
};

namespace detail {

enum class SampleFormat { u8, u16, i16, f32, f64 };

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
struct RangeLevel {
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
  Array<RangeLevel> levels{memory};
  Array<HeightRanges<T>> ranges{memory};

  [[nodiscard]] std::size_t array_bytes() const noexcept { return bytes_of(levels, ranges); }
};

}  // namespace detail
}  // namespace footing
