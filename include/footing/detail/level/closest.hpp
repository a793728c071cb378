// The nearest point of a level, by branch and bound: boxes are visited nearest first, and those
// farther than the best triangle so far are skipped (Roussopoulos, Kelley and Vincent, "Nearest
// Neighbor Queries", 1995).
#pragma once

#include "sift.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

/// Writes the nearest point within `best.distance` to `best`, and returns its rank, or `no_rank`.
template <Scalar T>
FOOTING_NOINLINE Rank find_closest(const LevelRef<T>& level, const Vec3<T>& point,
                                   std::uint32_t mask, BasicSurfacePoint<T>& best) noexcept {
  Candidate<T> winner{{}, no_rank, 0};
  Point3 weights(0);
  const auto offer = [&](const Candidate<T>& candidate) {
    const NearestPoint nearest = nearest_on_triangle(candidate.triangle, Point3(point));
    if (nearest.distance > unlimited_v<T>) return;
    const auto distance = static_cast<T>(nearest.distance);
    if (std::pair(distance, candidate.rank) > std::pair(best.distance, winner.rank) ||
        normal_direction(candidate.triangle) == Point3(0))
      return;
    best.distance = distance;
    winner = candidate;
    weights = nearest.weights;
  };
  search_level(
      level, {{point, point}, best.distance}, mask, Copies::may_skip, [&](LevelSearch<T>& search) {
        sift_by_gap(search, {point, point, 0}, best.distance).for_each(best.distance, offer);
        search.region.radius = best.distance;
      });
  if (winner.rank == no_rank) return no_rank;
  best = {best.distance,    point_at(winner.triangle, weights), unit_normal(winner.triangle),
          Vec3<T>(weights), triangle_of(winner.rank),           winner.tag};
  return winner.rank;
}

}  // namespace FOOTING_ISA

template <class Names, class Isa>
auto ShapeQueries<Names, Isa>::closest_point(const LevelRef<T>& level, const Vec3<T>& point,
                                             T max_distance, std::uint32_t mask) noexcept
    -> std::optional<SurfacePoint> {
  if (!is_within(point, T{unlimited}) || is_nan(max_distance) || finite_limit(max_distance) < 0)
    return std::nullopt;
  BasicSurfacePoint<T> best{finite_limit(max_distance)};
  const Rank rank = find_closest(level, point, mask, best);
  if (rank == no_rank) return std::nullopt;
  return name_as<Names>(level, best, rank);
}

}  // namespace footing::detail
