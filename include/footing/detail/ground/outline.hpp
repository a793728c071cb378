// A pair on the grid: which cells it may touch, and its outline in the pixels of one of them.
//
// This is conservative rasterization: both may take in too much, and never too little.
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

/// The edge function slope · (p - origin) + value. It is not negative at the grid coordinates of
/// any point p that the pair covers.
struct HalfPlane {
  Point2 slope;
  double value;
};

/// A pair's corners in grid coordinates. A lone triangle repeats a corner, and every point is
/// inside the edge of no length that this makes.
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

  /// The four edge functions about `origin`, each raised by a `slack` that covers all rounding.
  ///
  /// Lengths here are |x| + |y|. Let L be the sum of the lengths from corner 0 to the others, so
  /// that no two points of the quad are further apart than L. For a point p that the pair covers,
  /// an edge from a to b has cross(b - a, p - a) >= 0 before anything is rounded.
  ///
  /// 1. `grid_coordinate` moves each of a, b and p by under 2/3 on each axis, and so each of the
  ///    two differences by under 4/3.
  /// 2. On the grid, b - a is at most L long. And p - a is at most L + 8/3 long, as p ends up
  ///    within 4/3 on each axis of a point between the moved corners.
  /// 3. So the cross product changes by at most 4/3 * (2L + 8/3) + 2 * (4/3)², which is under 2.7L
  ///    + 8.
  /// 4. The differences below are exact. Their products are at most 2^48 * L in all, so rounding
  ///    them, or a sum of them, adds at most L/32. That happens fewer than ten times, here and in
  ///    `may_touch`.
  ///
  /// The total is under 3L + 8, and the slack is 16L + 16. No step needs the rounded quad to be
  /// convex, so this holds even for a sliver that rounding turns over.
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

  /// Whether no edge keeps the pair out of a cell: each edge function is tested at the corner of
  /// the cell where it is largest.
  [[nodiscard]] FOOTING_INLINE bool may_touch(Point2 middle, Point2 half_size) const noexcept {
    double least = 0;
    for (const HalfPlane& edge : edges(middle)) {
      least = min_of(least, edge.value + abs_of(edge.slope.x) * half_size.x +
                                abs_of(edge.slope.y) * half_size.y);
    }
    return least >= 0;
  }
};

/// An edge as a packet stores it: the bytes (a, b) in one word, and the threshold c. Every pixel
/// (i, j) that holds a point of the half-plane has a * i + b * j > c. The half-plane is about the
/// cell's middle, and `pixel` is a pixel's size in grid coordinates.
///
/// 1. The function is scaled so that its slopes per pixel, s and t, have |s| + |t| <= 126. Rounded
///    to a and b, they add up to at most 127, and 127 * 255 fits in 16 bits.
/// 2. A point is at most half a pixel from its pixel's centre on each axis, so the function at that
///    centre is at least -126 / 2. This is `within_pixel`.
/// 3. That centre is at (i - 127.5, j - 127.5) from the cell's middle. Using a and b for s and t
///    changes the function there by at most 127.5 * (|s - a| + |t - b|). This is `slope_error`.
/// 4. So a * i + b * j >= 127.5 * (a + b) - value - slope_error - within_pixel, with the scaled
///    value. The threshold is 3 less: 1 to make the comparison strict, 1 for cutting off its
///    fraction, and 1 for the roundings in double.
///
/// No pixel's sum reaches ±32767, so clamping the threshold changes no comparison.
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
