// The rules that every form of ground query shares: what is in reach, and which hit wins.
#pragma once

#include <cstdint>
#include <optional>

#include "../detail/overhead.hpp"
#include "types.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A probe's limits, made finite.
template <Scalar T>
struct Reach {
  T up;
  T down;

  /// Gives no value for a probe with a NaN.
  static FOOTING_INLINE std::optional<Reach> of(const BasicProbe<T>& probe) noexcept {
    if (is_nan(probe.step_up) || is_nan(probe.max_drop)) [[unlikely]]
      return std::nullopt;
    return Reach{finite_limit(probe.step_up), finite_limit(probe.max_drop)};
  }
};

/// Up to this height, adding any finite limit cannot overflow.
inline constexpr float usual_height = 0x1p100F;

/// height + limit for any finite height, rounded once and held within the finite values.
template <Scalar T>
FOOTING_INLINE T reach_from(T height, T limit) noexcept {
  if (is_within(height, usual_height)) [[likely]]
    return rounded(height + limit);
  if (limit == unlimited_v<T>) return limit;
  const T half = unlimited_v<T> / 2;
  return 2 * clamp_to(rounded(height / 2 + limit / 2), -half, half);
}

/// One query as it goes: the heights that would still do, and the best triangle so far.
template <Scalar T>
struct Search {
  T u, v;
  T low;   ///< The bottom of the reach, then the best height.
  T high;  ///< The top of the reach.
  std::uint32_t id = no_triangle;

  static FOOTING_INLINE Search from(const Spot<T>& spot, const Reach<T>& reach) noexcept {
    return {spot.u, spot.v, -reach_from(-spot.h, reach.down), reach_from(spot.h, reach.up)};
  }

  [[nodiscard]] FOOTING_INLINE std::optional<T> height() const noexcept {
    return found() ? std::optional(low) : std::nullopt;
  }
  [[nodiscard]] bool found() const noexcept { return id != no_triangle; }

  /// Takes a triangle's height if it is in reach and the best so far. The lower id wins a tie.
  FOOTING_INLINE bool offer(T height, std::uint32_t triangle) noexcept {
    if (height > high) return false;
    if (height <= low && (height < low || triangle > id)) [[unlikely]]
      return false;
    low = height;
    id = triangle;
    return true;
  }
};

/// The whole hit of a finished search, on the facet that won it.
template <Scalar T>
BasicGroundHit<T> describe_hit(const Search<T>& search, const UpwardFacet<T>& ground,
                               std::uint32_t tag, Up up) noexcept {
  const Facet<T>& f = ground.plate.facet;
  const auto [a, b, c] =
      footing_on(ground.plate, search.u, search.v).value_or(Footing<T>{}).weights;
  return {search.low,
          unit_normal(BasicTriangle<T>{to_point(f.a, up), to_point(f.b, up), to_point(f.c, up)}),
          ground.turned ? Vec3<T>(a, c, b) : Vec3<T>(a, b, c),
          search.id,
          to_point(Spot<T>{search.u, search.v, search.low}, up),
          tag};
}

/// Writes `query(point)` for each point, and counts the hits.
template <class Points, class Answer, class Query>
std::size_t answer_each(const Points& points, std::span<std::optional<Answer>> out,
                        Query query) noexcept {
  std::size_t hits = 0;
  for (std::size_t i = 0; i < size_of(points); ++i) {
    out[i] = query(element(points, i));
    hits += out[i] ? 1U : 0U;
  }
  return hits;
}

inline constexpr const char* short_heights = "ground_heights: out is shorter than points";

}  // namespace footing::detail::inline FOOTING_ISA
