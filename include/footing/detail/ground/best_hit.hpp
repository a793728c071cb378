// The rules that every form of ground query shares: which heights a probe reaches, and which hit
// wins.
#pragma once

#include "../geometry/projected_triangle.hpp"
#include "entry.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Stands for a miss where an optional would go through memory. No ground is this high.
template <Scalar T>
inline constexpr T no_height = unlimited_v<T>;

template <Scalar T>
FOOTING_INLINE void store_height(T height, std::optional<T>& out) noexcept {
  if (height < no_height<T>)
    out.emplace(height);
  else
    out.reset();
}

/// Whether the fast paths can take a probe: it has no radius, and its limits are finite.
template <Scalar T>
FOOTING_INLINE bool is_simple(const BasicProbe<T>& probe) noexcept {
  // One unsigned comparison of bits tests that `max_slope` is from zero to infinity.
  constexpr Bits<T> infinity = magnitude_bits(unlimited_v<T>) + 1;
  return is_finite(probe.step_up) && is_finite(probe.max_drop) &&
         magnitude_bits(probe.radius) == 0 && bit_cast<Bits<T>>(probe.max_slope) <= infinity;
}

/// For a probe that `is_simple`.
template <Scalar T>
FOOTING_INLINE bool limits_slope(const BasicProbe<T>& probe) noexcept {
  return bit_cast<Bits<T>>(probe.max_slope) < magnitude_bits(T{unlimited});
}

/// False for a query with a NaN, a point out of range, or a radius or slope below zero.
template <Scalar T>
FOOTING_INLINE bool may_hit(const GroundPoint<T>& point, const BasicProbe<T>& probe) noexcept {
  return in_range(point.u) && in_range(point.v) && is_finite(point.h) && !is_nan(probe.step_up) &&
         !is_nan(probe.max_drop) && !is_nan(probe.radius) && !is_nan(probe.max_slope) &&
         finite_limit(probe.radius) >= 0 && finite_limit(probe.max_slope) >= 0;
}

/// Up to this height, adding any finite limit cannot overflow.
inline constexpr float no_overflow_height = 0x1p100F;

/// height + limit for any finite height, rounded once and held within the finite values.
template <Scalar T>
FOOTING_INLINE T saturating_add(T height, T limit) noexcept {
  if (is_within(height, no_overflow_height)) [[likely]]
    return rounded(height + limit);
  if (limit == unlimited_v<T>) return limit;
  const T half = unlimited_v<T> / 2;
  return 2 * clamp_to(rounded(height / 2 + limit / 2), -half, half);
}

/// One query as it goes: the heights that would still do, and the best triangle so far.
template <Scalar T>
struct HeightSearch {
  T u, v;
  T low;   ///< The lowest height that the probe reaches, then the best so far.
  T high;  ///< The highest that it reaches.
  Rank rank = no_rank;

  /// For a query that `may_hit`.
  static FOOTING_INLINE HeightSearch of(const GroundPoint<T>& projected,
                                        const BasicProbe<T>& probe) noexcept {
    return {projected.u, projected.v, -saturating_add(-projected.h, finite_limit(probe.max_drop)),
            saturating_add(projected.h, finite_limit(probe.step_up))};
  }

  /// The same for a point that is `in_range` and a probe that `is_simple`.
  static FOOTING_INLINE HeightSearch simple(const GroundPoint<T>& projected,
                                            const BasicProbe<T>& probe) noexcept {
    return {projected.u, projected.v, projected.h - probe.max_drop, projected.h + probe.step_up};
  }

  [[nodiscard]] bool found() const noexcept { return rank != no_rank; }
  [[nodiscard]] T height() const noexcept { return found() ? low : no_height<T>; }

  /// The vertical segment that is still to be searched, as a box in (u, v, h).
  [[nodiscard]] FOOTING_INLINE BasicAabb<T> box() const noexcept {
    return {{u, v, low}, {u, v, high}};
  }

  /// Takes a triangle's height if it is in reach and the best so far. The lower rank wins a tie.
  FOOTING_INLINE bool offer(T height, Rank triangle) noexcept {
    if (height > high) return false;
    if (height <= low && (height < low || triangle >= rank)) [[unlikely]]
      return false;
    low = height;
    rank = triangle;
    return true;
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
