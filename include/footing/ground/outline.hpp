// A triangle on the grid: which cells it may touch, and its coarse outline in one of them.
//
// Both may take in too much, and never too little.
#pragma once

#include <array>
#include <cstdint>

#include "layout.hpp"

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

/// slope · (p - origin) + value, which is not negative for any p that the triangle covers.
struct HalfPlane {
  Point2 slope;
  double value;
};

struct GridTriangle {
  std::array<Point2, 3> corners;

  template <Scalar T>
  static GridTriangle of(const Facet<T>& f, const GridFrame<T>& frame) noexcept {
    const auto place = [&frame](const Spot<T>& s) { return grid_place(frame.map, s.u, s.v); };
    return {{place(f.a), place(f.b), place(f.c)}};
  }

  [[nodiscard]] FOOTING_INLINE std::array<HalfPlane, 3> edges(Point2 origin) const noexcept {
    const Point2 ab = corners[1] - corners[0];
    const Point2 bc = corners[2] - corners[1];
    const Point2 ca = corners[0] - corners[2];
    // Moving corners and points onto the grid, and the rounding below, each change an edge's value
    // by less than the triangle's size. That holds even for a sliver that the move turns over.
    const double slack = 4 * (abs_of(ab.x) + abs_of(ab.y) + abs_of(bc.x) + abs_of(bc.y) + 1);
    const auto edge = [&](Point2 from, Point2 along) {
      return HalfPlane{{-along.y, along.x},
                       along.x * (origin.y - from.y) - along.y * (origin.x - from.x) + slack};
    };
    return {edge(corners[0], ab), edge(corners[1], bc), edge(corners[2], ca)};
  }

  /// Whether no edge keeps the triangle out of a cell.
  [[nodiscard]] FOOTING_INLINE bool may_touch(Point2 middle, Point2 half_size) const noexcept {
    double least = 0;
    for (const HalfPlane& edge : edges(middle)) {
      least = min_of(least, edge.value + abs_of(edge.slope.x) * half_size.x +
                                abs_of(edge.slope.y) * half_size.y);
    }
    return least >= 0;
  }
};

/// An edge as a packet stores it.
struct OutlineEdge {
  std::int16_t slopes;
  std::int16_t threshold;
};

/// Rounds a half-plane about a cell's middle outwards, to bytes over the cell's pixels.
FOOTING_INLINE OutlineEdge outline_edge(const HalfPlane& edge, Point2 pixel) noexcept {
  // Slopes whose magnitudes add up to 127 or less keep every pixel's sum within 16 bits.
  constexpr double total = 126;
  constexpr double center = ((1 << pixel_bits) - 1) / 2.0;
  const Point2 slope = edge.slope * pixel;
  const double scale = total / max_of(abs_of(slope.x) + abs_of(slope.y), 1.0);
  const int a = static_cast<int>(slope.x * scale + 128.5) - 128;
  const int b = static_cast<int>(slope.y * scale + 128.5) - 128;
  const double turned = center * (abs_of(slope.x * scale - a) + abs_of(slope.y * scale - b));
  const double within_pixel = total / 2;
  const double threshold = center * (a + b) - edge.value * scale - turned - within_pixel - 2;
  return {static_cast<std::int16_t>(b * 256 + (a & 255)),
          static_cast<std::int16_t>(clamp_to(threshold, -32767.0, 32767.0))};
}

}  // namespace footing::detail::inline FOOTING_ISA
