// Fills the pixels that triangles cover as a decal's light sees them, one scanline after another.
#pragma once

#include "clip.hpp"

namespace footing::detail::inline FOOTING_ISA {

inline std::uint8_t& pixel_at(const Pixels& image, std::size_t x, std::size_t y) noexcept {
  return image.bytes[y * image.row_stride + x * image.pixel_stride];
}

/// From a decal's x or y to a place along so many pixels, where the middle of pixel i is at i + 1.
template <class V>
FOOTING_INLINE V in_pixels(V x, std::size_t pixels) noexcept {
  return mul_add(clamp_to<V>(x, -1.0, 1.0) + 1.0, V(static_cast<double>(pixels) / 2), V(0.5));
}

/// Of `size` pixels, those whose middles lie from `low` to `high`: the first, and the one after the
/// last. Counting from the far side rounds `low` up.
FOOTING_INLINE std::array<std::int64_t, 2> pixels_between(double low, double high,
                                                          std::size_t size) noexcept {
  const auto count = static_cast<std::int64_t>(size);
  return {count - static_cast<std::int64_t>(static_cast<double>(count + 1) - low),
          static_cast<std::int64_t>(high)};
}

/// False for the faces that lie between the middles of two pixels along an axis, as most of a
/// character's do.
FOOTING_INLINE Doubles::Mask spans_a_middle(const Faces<Doubles>& faces, std::size_t axis,
                                            std::size_t pixels) noexcept {
  pixels = min_of<std::size_t>(pixels, 1U << 30);
  return truncated_of(in_pixels(faces.high(axis), pixels) + 0.001) >=
         in_pixels(faces.low(axis), pixels) - 0.001;
}

/// Where a register of scanlines enter and leave a convex polygon. One that misses it enters at
/// `beyond` and leaves at zero. Each edge is followed from its lower end, so polygons that share it
/// leave no gap.
FOOTING_INLINE std::array<LaneValues, 2> spans_of(std::span<const Point2> corners, Doubles y,
                                                  double beyond) noexcept {
  using V = Doubles;
  V left = beyond;
  V right = 0;
  Point2 from = corners.back();
  for (const Point2& to : corners) {
    const auto rising = V(from.y) < to.y;
    const V low_x = select(rising, from.x, V(to.x));
    const V high_x = select(rising, to.x, V(from.x));
    const V low = min_of(V(from.y), to.y);
    const V high = max_of(V(from.y), to.y);
    const V x = mul_add((y - low) / max_of(high - low, 1e-30), high_x - low_x, low_x);
    const auto crosses = both(y >= low, y <= high);
    left = select(crosses, min_of(left, x), left);
    right = select(crosses, max_of(right, x), right);
    from = to;
  }
  return {left, right};
}

/// Sets each pixel whose middle is in a convex polygon. `image` is a copy, so no pixel aliases it.
inline void fill_polygon(const Pixels image, const DecalPolygon& polygon) noexcept {
  std::array<Point2, std::tuple_size_v<decltype(polygon.corners)>> corners;
  double low = unlimited_v<double>;
  double high = 0;
  for (std::size_t i = 0; i < polygon.size; ++i) {
    corners[i] = {in_pixels(polygon.corners[i].x(), image.width),
                  in_pixels(polygon.corners[i].y(), image.height)};
    low = min_of(low, corners[i].y);
    high = max_of(high, corners[i].y);
  }
  const auto [first, end] = pixels_between(low, high, image.height);
  for (std::int64_t y = first; y < end;) {
    static constexpr std::array<double, 4> middles{1, 2, 3, 4};
    const auto [lefts, rights] = spans_of({corners.data(), polygon.size},
                                          Doubles::load(middles.data()) + static_cast<double>(y),
                                          static_cast<double>(image.width + 1));
    for (std::size_t i = 0; i < Doubles::width && y < end; ++i, ++y) {
      for (auto [x, stop] = pixels_between(lefts[i], rights[i], image.width); x < stop; ++x)
        pixel_at(image, static_cast<std::size_t>(x), static_cast<std::size_t>(y)) = 255;
    }
  }
}

inline constexpr std::size_t silhouette_batch = 32;

/// Fills the triangles of a batch, and empties the list. All are tested before any is filled, so
/// that no branch waits for a test.
template <Scalar T>
FOOTING_NOINLINE void fill_listed(const Pixels& image, const DecalSpace& space,
                                  TriangleList<T>& list) noexcept {
  constexpr std::size_t width = Doubles::width;
  list.pad();
  std::array<Faces<Doubles>, silhouette_batch / width> faces;
  std::uint32_t wanted = 0;
  for (std::size_t first = 0; first < list.size; first += width) {
    Faces<Doubles>& own = faces[first / width];
    own.load(space, list, first);
    const auto spans =
        both(spans_a_middle(own, 0, image.width), spans_a_middle(own, 1, image.height));
    wanted |= both(own.is_near(space), spans).bits() << first;
  }
  list.size = 0;
  while (wanted != 0) {
    const std::size_t first = static_cast<std::size_t>(std::countr_zero(wanted)) / width * width;
    unsigned lanes = wanted >> first & Doubles::every_lane;
    wanted ^= lanes << first;
    ClippedFaces clipped;
    clipped.clip(space, faces[first / width], lanes, false);
    while (lanes != 0) {
      DecalPolygon polygon;
      clipped.polygon(take_lowest(lanes), space.depth, polygon);
      if (polygon.size >= 3) fill_polygon(image, polygon);
    }
  }
}

}  // namespace footing::detail::inline FOOTING_ISA
