// The searches that take any probe on any kind of level. The fast paths must agree with them to the
// bit.
#pragma once

#include "foot_query.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
FOOTING_NOINLINE std::optional<GroundSample<T>> find_ground(const GroundRef<T>& ground,
                                                            HeightSearch<T> search,
                                                            const ProbeFilter<T>& filter) noexcept {
  FootSearch<T> foot(search, filter, Ties::by_rank);
  foot.run(ground);
  return foot.sample();
}

template <Scalar T>
FOOTING_NOINLINE std::optional<GroundSample<T>> find_ground(const GroundRef<T>& ground,
                                                            const Vec3<T>& point,
                                                            const BasicProbe<T>& probe) noexcept {
  const auto search = HeightSearch<T>::of(point, probe, ground.up);
  const auto filter = ProbeFilter<T>::of(probe);
  return search && filter ? find_ground(ground, *search, *filter) : std::nullopt;
}

/// The lowest triangle above a point, whichever way it faces.
template <Scalar T>
FOOTING_NOINLINE std::optional<GroundSample<T>> find_ceiling(
    const GroundRef<T>& ground, const Vec3<T>& point, const BasicCeilingProbe<T>& probe) noexcept {
  const auto above = HeightSearch<T>::of(point, {probe.max_height, -probe.min_height}, ground.up);
  if (!above || above->low >= above->high) return std::nullopt;
  // Upside down, the lowest is the highest.
  HeightSearch<T> search{above->u, above->v, -above->high, next_below(-above->low)};
  GroundSample<T> best{};
  ground.for_each(above->box(), Sides::with_undersides, [&](const GroundTriangle<T>& triangle) {
    if (mask_takes(probe.mask, triangle.tag)) offer_point<true>(search, triangle, best);
  });
  return search.found() ? std::optional(best) : std::nullopt;
}

/// The public hit for what was found on a level.
template <class Level, Scalar T>
std::optional<HitOn<Level, BasicGroundHit>> hit_on(
    const Level& level, const std::optional<GroundSample<T>>& found) noexcept {
  if (!found) return std::nullopt;
  return name_hit(level, describe(*found, GroundKind<Level>::up(level)), found->triangle.rank);
}

template <class Level, Scalar T>
FOOTING_NOINLINE std::optional<HitOn<Level, BasicGroundHit>> find_hit(
    const Level& level, Vec3<T> point, BasicProbe<T> probe) noexcept {
  return hit_on(level, find_ground(GroundRef<T>(level), point, probe));
}

/// The height, or `no_height`.
template <Scalar T>
FOOTING_NOINLINE T find_height(const GroundRef<T>& ground, const Vec3<T>& point,
                               const BasicProbe<T>& probe) noexcept {
  const auto search = HeightSearch<T>::of(point, probe, ground.up);
  const auto filter = ProbeFilter<T>::of(probe);
  if (!search || !filter) return no_height<T>;
  if (filter->radius == 0) {
    const auto found = find_ground(ground, *search, *filter);
    return found ? found->point.h : no_height<T>;
  }
  FootSearch<T> foot(*search, *filter, Ties::any);
  foot.run(ground);
  return foot.height();
}

template <class Level, Scalar T>
requires(!std::same_as<Level, GroundRef<T>>) FOOTING_NOINLINE T
    find_height(const Level& level, Vec3<T> point, BasicProbe<T> probe)
noexcept { return find_height(GroundRef<T>(level), point, probe); }

}  // namespace footing::detail::inline FOOTING_ISA
