// A conservative test of whether boxes are within a distance of one that stays where it is.
#pragma once

#include "../geometry/capsule_triangle.hpp"
#include "../simd/lane_geometry.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A longer gap on an axis counts as this, so that squares are finite.
template <Scalar T>
inline constexpr T longest_gap = 0x1p60F;

/// What a search adds to its radius. `size` bounds the coordinates of the level and of the shape
/// together.
template <Scalar T>
FOOTING_INLINE T search_margin(double size) noexcept {
  return static_cast<T>(contact_margin * size) + underflow_guard<T>;
}

/// The square of the distance between two boxes, lane by lane.
template <Scalar T, class V = Lanes<T>>
FOOTING_INLINE V square_gap(const LaneBox<V>& a, const LaneBox<V>& b) noexcept {
  const auto gap = each_axis([&](std::size_t i) FOOTING_LAMBDA {
    return clamp_to<V>(max_of(b.low[i] - a.high[i], a.low[i] - b.high[i]), T{0}, longest_gap<T>);
  });
  return dot_of(gap, gap);
}

/// No less than the `square_gap` of boxes that are within `radius + margin` of each other.
///
/// That is off by 5u: 2u from the rounded gaps, u from squaring and 2u from the sums. This one is
/// off by 7u. The 16u on the length is 32u on its square.
template <Scalar T>
FOOTING_INLINE T largest_square_gap(T radius, T margin) noexcept {
  constexpr T longest = 2 * longest_gap<T>;
  const T length = min_of(min_of(radius, longest) + margin, longest) * (1 + 16 * roundoff<T>);
  return length * length + underflow_guard<T>;
}

}  // namespace footing::detail::inline FOOTING_ISA
