// The nearest point of a level, by branch and bound: boxes are visited nearest first, and those
// farther than the best triangle so far are skipped (Roussopoulos, Kelley and Vincent, "Nearest
// Neighbor Queries", 1995).
#pragma once

#include "sift.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

template <Scalar T>
struct Closest {
  Candidate<T> candidate;  ///< With `no_rank` if there is none.
  Point3 weights;
};

/// The nearest triangle within `distance`, which is lowered to that triangle's.
template <Scalar T>
FOOTING_NOINLINE Closest<T> find_closest(const LevelRef<T>& level, const Vec3<T>& point,
                                         std::uint32_t mask, T& distance) noexcept {
  Closest<T> best{{{}, no_rank, 0}, Point3(0)};
  const auto offer = [&](const Candidate<T>& candidate) {
    const NearestPoint nearest = nearest_on_triangle(candidate.triangle, Point3(point));
    if (nearest.distance > unlimited_v<T>) return;
    const auto own = static_cast<T>(nearest.distance);
    if (std::pair(own, candidate.rank) > std::pair(distance, best.candidate.rank) ||
        normal_direction(candidate.triangle) == Point3(0))
      return;
    distance = own;
    best = {candidate, nearest.weights};
  };
  search_level(level, {{point, point}, distance}, mask, Copies::may_skip,
               [&](LevelSearch<T>& search) {
                 sift_by_gap(search, {point, point, 0}, distance).for_each(distance, offer);
                 search.region.radius = distance;
               });
  return best;
}

}  // namespace FOOTING_ISA

template <class Names, class Isa>
auto ShapeQueries<Names, Isa>::closest_point(const LevelRef<T>& level, const Vec3<T>& point,
                                             T max_distance, std::uint32_t mask) noexcept
    -> std::optional<SurfacePoint> {
  if (!is_within(point, T{unlimited}) || is_nan(max_distance) || finite_limit(max_distance) < 0)
    return std::nullopt;
  T distance = finite_limit(max_distance);
  const auto [found, weights] = find_closest(level, point, mask, distance);
  if (found.rank == no_rank) return std::nullopt;
  const BasicSurfacePoint<T> best{
      distance,         point_at(found.triangle, weights), unit_normal(found.triangle),
      Vec3<T>(weights), triangle_of(found.rank),           found.tag};
  return name_as<Names>(level, best, found.rank);
}

}  // namespace footing::detail
