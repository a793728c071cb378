// Convex polygons in fixed storage, and clipping them.
#pragma once

#include "../base/floats.hpp"

namespace footing::detail::inline FOOTING_ISA {

struct LeaveCorner {
  auto operator()(const auto& corner) const noexcept { return corner; }
};

/// `Corner` has `+`, `-` and `* double`.
template <class Corner, std::size_t Capacity>
struct Polygon {
  std::array<Corner, Capacity> corners;
  std::size_t size = 0;

  /// Drops the corner if there is no room, which rounding alone can bring about.
  FOOTING_INLINE void add(const Corner& corner) noexcept {
    if (size < Capacity) corners[size++] = corner;
  }

  template <class Height>
  [[nodiscard]] FOOTING_INLINE double highest(const Height& height) const noexcept {
    double top = -unlimited_v<double>;
    for (std::size_t i = 0; i < size; ++i) top = max_of(top, height(corners[i]));
    return top;
  }

  /// Writes the part where `height(corner)`, an affine function, is not negative. `fix` may change
  /// each new corner.
  ///
  /// An edge is cut from its inner end, so polygons that share the edge get the same point.
  template <class Height, class Fix = LeaveCorner>
  FOOTING_INLINE void clip(const Height& height, Polygon& out, Fix fix = {}) const noexcept {
    std::size_t count = 0;
    const std::size_t end = size;
    const Corner* from = &corners[end > 0 ? end - 1 : 0];
    double from_height = end > 0 ? height(*from) : 0;
    for (std::size_t i = 0; i < end && count + 2 <= Capacity; ++i) {
      const Corner* to = &corners[i];
      const double to_height = height(*to);
      // Both corners are written, and counted only if they are wanted, which needs no branch.
      const std::array ends{from, to};
      const std::size_t inner = to_height > from_height ? 1 : 0;
      const double top = max_of(from_height, to_height);
      const double bottom = min_of(from_height, to_height);
      const double share = max_of(top, 0.0) / (max_of(top, 0.0) - min_of(bottom, -1e-290));
      out.corners[count] = fix(*ends[inner] + (*ends[1 - inner] - *ends[inner]) * share);
      count += static_cast<std::size_t>(bottom < 0) & static_cast<std::size_t>(top > 0);
      out.corners[count] = *to;
      count += to_height >= 0 ? 1 : 0;
      from = to;
      from_height = to_height;
    }
    out.size = count;
  }

  /// The same in place.
  template <class Height>
  void keep(const Height& height) noexcept {
    Polygon kept;
    clip(height, kept);
    size = 0;
    for (std::size_t i = 0; i < kept.size; ++i) add(kept.corners[i]);
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
