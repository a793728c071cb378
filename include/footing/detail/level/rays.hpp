// Rays on a level that has no quicker way to take them than a search.
#pragma once

#include "../geometry/ray_filter.hpp"
#include "../geometry/ray_queries.hpp"
#include "search.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A row of listed triangles, as `RayFilter::may_hit` reads it.
template <Scalar T>
struct RowReader {
  const TriangleRow<T>& row;

  [[nodiscard]] Lanes<T> lanes(std::size_t lane, std::size_t corner,
                               std::size_t axis) const noexcept {
    return Lanes<T>::load(&row.coordinates[3 * corner + axis][lane]);
  }
};

/// What `RayQueries` needs of a level; see geometry/ray_queries.hpp.
template <Scalar T>
FOOTING_NOINLINE void for_each_along(const LevelRef<T>& level, const BasicRay<T>& ray,
                                     std::uint32_t mask, Copies copies,
                                     std::type_identity_t<RayVisitor<T>> visit) noexcept {
  const RayFilter<T> filter(ray.origin, ray.direction, static_cast<T>(max_coordinate));
  const Region<T> way{{ray.origin, ray.origin}, 0, ray.direction, finite_limit(ray.max_distance)};
  search_level(level, way, mask, copies, [&](LevelSearch<T>& search) {
    const auto shorten = [&search](T distance) { search.region.max_distance = distance; };
    unsigned lanes = row_bits<T>(
        [&](std::size_t lane) { return filter.may_hit(RowReader<T>{search.row}, lane); });
    for (lanes &= listed_lanes(search); lanes != 0 && !search.done;) {
      const auto [triangle, rank, tag] = candidate_at(search, take_lowest(lanes));
      search.done = !visit(triangle, rank, tag, shorten);
    }
  });
}

}  // namespace footing::detail::inline FOOTING_ISA
