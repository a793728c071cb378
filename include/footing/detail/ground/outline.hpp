// A pair on the grid: which cells it may touch, and its coarse outline in one of them.
//
// Both may take in too much, and never too little.
#pragma once

#include "grid.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A rectangle of the grid whose sides are powers of two. Axis 0 is u, and axis 1 is v.
struct GridCell {
  std::array<std::uint64_t, 2> low;
  std::array<int, 2> bits;

  [[nodiscard]] GridCell half(std::size_t axis, std::uint64_t upper) const noexcept {
    GridCell part = *this;
    part.low[axis] += upper << --part.bits[axis];
    return part;
  }
  [[nodiscard]] Point2 size() const noexcept {
    return {std::int64_t{1} << bits[0], std::int64_t{1} << bits[1]};
  }
  [[nodiscard]] Point2 middle() const noexcept {
    return Point2(static_cast<std::int64_t>(low[0]), static_cast<std::int64_t>(low[1])) +
           size() * 0.5;
  }
};

/// slope · (p - origin) + value, which is not negative for any p that the pair covers.
struct HalfPlane {
  Point2 slope;
  double value;
};

struct GridQuad {
  std::array<Point2, 4> corners;  ///< Anticlockwise.

  template <Scalar T>
  static FOOTING_INLINE GridQuad of(const TrianglePair<T>& pair, const GridMap& map) noexcept {
    const auto on_grid = [&](std::size_t corner) FOOTING_LAMBDA {
      const GroundPoint<T> p = corner_of(pair, corner);
      return Point2(grid_coordinate<double>(map, 0, p.u), grid_coordinate<double>(map, 1, p.v)) -
             rounding_bias;
    };
    return {{on_grid(0), on_grid(halves_of(pair) == 2 ? 3 : 0), on_grid(1), on_grid(2)}};
  }

  [[nodiscard]] FOOTING_INLINE std::array<HalfPlane, 4> edges(Point2 origin) const noexcept {
    const auto length = [this](std::size_t to) {
      return abs_of(corners[to].x - corners[0].x) + abs_of(corners[to].y - corners[0].y);
    };
    // Moving corners and points onto the grid, and the rounding below, change an edge's value by a
    // few times the pair's size. That holds even for a sliver that the move turns over.
    const double slack = 16 * (length(1) + length(2) + length(3) + 1);
    const auto edge = [&](std::size_t i) {
      const Point2 from = corners[i];
      const Point2 along = corners[(i + 1) % 4] - from;
      return HalfPlane{{-along.y, along.x},
                       along.x * (origin.y - from.y) - along.y * (origin.x - from.x) + slack};
    };
    return {edge(0), edge(1), edge(2), edge(3)};
  }

  /// Whether no edge keeps the pair out of a cell.
  [[nodiscard]] FOOTING_INLINE bool may_touch(Point2 middle, Point2 half_size) const noexcept {
    double least = 0;
    for (const HalfPlane& edge : edges(middle)) {
      least = min_of(least, edge.value + abs_of(edge.slope.x) * half_size.x +
                                abs_of(edge.slope.y) * half_size.y);
    }
    return least >= 0;
  }
};

/// Rounds a half-plane about a cell's middle outwards, to bytes over the cell's pixels.
FOOTING_INLINE std::array<std::int16_t, 2> outline_edge(const HalfPlane& edge,
                                                        Point2 pixel) noexcept {
  // Slopes whose magnitudes add up to 127 or less keep every pixel's sum within 16 bits.
  constexpr double total = 126;
  constexpr double center = ((1 << pixel_bits) - 1) / 2.0;
  const Point2 slope = edge.slope * pixel;
  const double scale = total / max_of(abs_of(slope.x) + abs_of(slope.y), 1.0);
  const int a = static_cast<int>(slope.x * scale + 128.5) - 128;
  const int b = static_cast<int>(slope.y * scale + 128.5) - 128;
  const double slope_error = center * (abs_of(slope.x * scale - a) + abs_of(slope.y * scale - b));
  const double within_pixel = total / 2;
  const double threshold = center * (a + b) - edge.value * scale - slope_error - within_pixel - 3;
  return {static_cast<std::int16_t>(b * 256 + (a & 255)),
          static_cast<std::int16_t>(clamp_to(threshold, -32767.0, 32767.0))};
}

}  // namespace footing::detail::inline FOOTING_ISA
