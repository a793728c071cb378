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

/// The lowest triangle above a point, whichever way it faces.
template <Scalar T>
FOOTING_NOINLINE std::optional<GroundSample<T>> find_ceiling(
    const GroundRef<T>& ground, const Vec3<T>& point, const BasicCeilingProbe<T>& probe) noexcept {
  const GroundPoint<T> at = to_ground_space(point, ground.up);
  const BasicProbe<T> upwards{probe.max_height, -probe.min_height};
  if (!may_hit(at, upwards)) return std::nullopt;
  const auto above = HeightSearch<T>::of(at, upwards);
  if (above.low >= above.high) return std::nullopt;
  // Upside down, the lowest is the highest.
  HeightSearch<T> search{above.u, above.v, -above.high, next_below(-above.low)};
  GroundSample<T> best{};
  ground.for_each(above.box(), Sides::with_undersides, [&](const GroundTriangle<T>& triangle) {
    if (mask_takes(probe.mask, triangle.tag)) offer_point<true>(search, triangle, best);
  });
  return search.found() ? std::optional(best) : std::nullopt;
}

/// The public hit for what was found on a level.
template <class Level, Scalar T>
FOOTING_INLINE HitOn<Level, BasicGroundHit> hit_on(const Level& level,
                                                   const GroundSample<T>& found) noexcept {
  return name_hit(level, describe(found, GroundKind<Level>::up(level)), found.triangle.rank);
}

/// A `GroundKind::hit` for a kind whose `for_each` is quick on a line, and is worth inlining.
template <class Level, Scalar T>
FOOTING_NOINLINE std::optional<HitOn<Level, BasicGroundHit>> listed_hit(
    const Level& level, const Vec3<T>& point, const BasicProbe<T>& probe) noexcept {
  const auto filter = ProbeFilter<T>::simple(probe);
  auto search =
      HeightSearch<T>::simple(to_ground_space(point, GroundKind<Level>::up(level)), probe);
  if (search.low > search.high) return std::nullopt;
  GroundSample<T> best{};
  GroundKind<Level>::for_each(
      level, search.box(), Sides::ground, [&](const GroundTriangle<T>& triangle) FOOTING_LAMBDA {
        if (mask_takes(filter.mask, triangle.tag) && !filter.is_too_steep(triangle))
          offer_point(search, triangle, best);
      });
  if (!search.found()) return std::nullopt;
  return hit_on(level, best);
}

/// Checks a query and answers it, with `answer(sample)` or `miss`.
template <class Level, Scalar T, class Answer>
FOOTING_INLINE Answer answer_query(const Level& level, const Vec3<T>& point,
                                   const BasicProbe<T>& probe, Ties ties, const Answer& miss,
                                   const auto& answer) noexcept {
  const GroundRef<T> ground(level);
  const GroundPoint<T> at = to_ground_space(point, ground.up);
  if (!may_hit(at, probe)) return miss;
  const auto search = HeightSearch<T>::of(at, probe);
  const auto filter = ProbeFilter<T>::of(probe);
  if constexpr (HasLoneTriangles<Level>) {
    auto lone =
        GroundKind<Level>::lone_triangle(level, {search.u, search.v}, search, filter, search.high);
    if (lone.find()) return answer(lone.sample());
  }
  FootSearch<T> foot(search, filter, ties);
  foot.run(ground);
  if (!foot.found()) return miss;
  return answer(foot.best());
}

template <class Level, Scalar T>
FOOTING_NOINLINE std::optional<HitOn<Level, BasicGroundHit>> find_hit(
    const Level& level, Vec3<T> point, BasicProbe<T> probe) noexcept {
  return answer_query(
      level, point, probe, Ties::by_rank, std::optional<HitOn<Level, BasicGroundHit>>(),
      [&](const GroundSample<T>& found) FOOTING_LAMBDA { return hit_on(level, found); });
}

/// The height, or `no_height`.
template <class Level, Scalar T>
FOOTING_NOINLINE T find_height(const Level& level, Vec3<T> point, BasicProbe<T> probe) noexcept {
  return answer_query(
      level, point, probe, Ties::any, no_height<T>, [&](const GroundSample<T>& found) {
        // Under a foot a zero has no sign, since that depends on which tie came first.
        return magnitude_bits(found.point.h) == 0 && magnitude_bits(probe.radius) != 0
                   ? 0
                   : found.point.h;
      });
}

}  // namespace footing::detail::inline FOOTING_ISA
