// Convex polygons in fixed storage, and clipping them.
#pragma once

#include "../base/floats.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// `Corner` has `+`, `-` and `* double`.
template <class Corner, std::size_t Capacity>
struct Polygon {
  std::array<Corner, Capacity> corners;
  std::size_t size = 0;

  /// Drops the corner if there is no room, which rounding alone can bring about.
  FOOTING_INLINE void add(const Corner& corner) noexcept {
    if (size < Capacity) corners[size++] = corner;
  }

  /// The largest value of a function at a corner.
  template <std::invocable<const Corner&> Distance>
  [[nodiscard]] FOOTING_INLINE double highest(const Distance& distance) const noexcept {
    double top = -unlimited_v<double>;
    for (std::size_t i = 0; i < size; ++i) top = max_of(top, distance(corners[i]));
    return top;
  }

  /// Writes to `out` the part where `distance(corner)`, an affine function, is not negative. This
  /// is one stage of Sutherland and Hodgman, "Reentrant Polygon Clipping", 1974.
  ///
  /// An edge is cut from its inner end, whichever way it runs, so polygons that share the edge get
  /// the same point. `Capacity` must be two more than the corners that are to be kept.
  template <std::invocable<const Corner&> Distance>
  FOOTING_INLINE void clip(const Distance& distance, Polygon& out) const noexcept {
    std::size_t count = 0;
    const std::size_t end = size;
    const Corner* from = &corners[end > 0 ? end - 1 : 0];
    double from_distance = end > 0 ? distance(*from) : 0;
    for (std::size_t i = 0; i < end && count + 2 <= Capacity; ++i) {
      const Corner* to = &corners[i];
      const double to_distance = distance(*to);
      // Both corners are written, and counted only if they are wanted, which needs no branch. So
      // the fraction is kept from 0 to 1, with a divisor above zero, also on an edge that does not
      // cross.
      const std::array ends{from, to};
      const std::size_t inner = to_distance > from_distance ? 1 : 0;
      const double top = max_of(from_distance, to_distance);
      const double bottom = min_of(from_distance, to_distance);
      const double fraction = max_of(top, 0.0) / (max_of(top, 0.0) - min_of(bottom, -1e-290));
      out.corners[count] = *ends[inner] + (*ends[1 - inner] - *ends[inner]) * fraction;
      count += static_cast<std::size_t>(bottom < 0) & static_cast<std::size_t>(top > 0);
      out.corners[count] = *to;
      count += to_distance >= 0 ? 1 : 0;
      from = to;
      from_distance = to_distance;
    }
    out.size = count;
  }

  /// Clips the polygon in place.
  template <std::invocable<const Corner&> Distance>
  void keep(const Distance& distance) noexcept {
    Polygon kept;
    clip(distance, kept);
    size = 0;
    for (std::size_t i = 0; i < kept.size; ++i) add(kept.corners[i]);
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
