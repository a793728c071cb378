// The search for the highest ground, for any probe on any kind of level: list the triangles in the
// probe's box, and offer each to a `HeightSearch`. The fast paths must agree with it to the bit.
#pragma once

#include "../geometry/disc.hpp"
#include "best_hit.hpp"
#include "kind.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The parts of a probe that pick triangles whatever their height, made finite.
template <Scalar T>
struct ProbeFilter {
  T radius = 0;
  T max_slope = unlimited_v<T>;
  std::uint32_t mask = all_tags;

  /// Gives no value for a probe with a NaN, or with a radius or slope below zero.
  static std::optional<ProbeFilter> of(const BasicProbe<T>& probe) noexcept {
    if (is_nan(probe.radius) || is_nan(probe.max_slope)) return std::nullopt;
    // A disc this wide covers everything, from anywhere.
    const ProbeFilter filter{min_of(finite_limit(probe.radius), static_cast<T>(4 * max_coordinate)),
                             finite_limit(probe.max_slope), probe.mask};
    return filter.radius >= 0 && filter.max_slope >= 0 ? std::optional(filter) : std::nullopt;
  }

  [[nodiscard]] bool is_too_steep(const ProjectedTriangle<T>& triangle) const noexcept {
    return max_slope < T{unlimited} && slope_of(triangle) > max_slope;
  }

  /// A box that holds the probe's disc on its way from one point to another, between two heights.
  ///
  /// Each side moves out by 4u of |x| + radius. That covers its three roundings: the two sums, and
  /// the narrowing to `T`.
  [[nodiscard]] BasicAabb<T> box(Point2 from, Point2 to, T low, T high) const noexcept {
    const auto face = [this](double x, double side) {
      if (radius == 0 && static_cast<T>(x) == x) return static_cast<T>(x);
      return static_cast<T>(
          x + rounded(side * (radius + rounded(4 * roundoff<T> * (abs_of(x) + radius)))));
    };
    return {{face(min_of(from.x, to.x), -1), face(min_of(from.y, to.y), -1), low},
            {face(max_of(from.x, to.x), 1), face(max_of(from.y, to.y), 1), high}};
  }
};

/// A point of a ground triangle, with its barycentric weights: what a search finds.
template <Scalar T>
struct GroundSample {
  GroundTriangle<T> triangle;
  GroundPoint<T> point;
  Vec3<T> weights;
};

/// A sample as the public sees it: in world space, with the corners in the order that was given.
template <Scalar T>
BasicGroundHit<T> describe(const GroundSample<T>& found, Up up) noexcept {
  const Vec3<T>& w = found.weights;
  return {found.point.h,
          ground_to_world(to_unit<T>(projected_normal(found.triangle)), up),
          found.triangle.flipped ? Vec3<T>(w.x, w.z, w.y) : w,
          triangle_of(found.triangle.rank),
          to_world_space(found.point, up),
          found.triangle.tag};
}

/// The highest point of a triangle under a disc that is not above `search.high`.
template <Scalar T>
std::optional<GroundSample<T>> highest_under(const GroundTriangle<T>& triangle,
                                             const HeightSearch<T>& search, T radius) noexcept {
  const auto extremes = extremes_in_disc(triangle, {search.u, search.v}, radius);
  if (!extremes || static_cast<T>(extremes->lowest.height) > search.high) return std::nullopt;
  const auto [lowest, highest] = *extremes;
  Point3 weights = highest.weights;
  if (static_cast<T>(highest.height) > search.high) {
    // The triangle rises through `search.high` under the disc, so take the point where it does.
    const double share =
        max_of(search.high - lowest.height, 0.0) / (highest.height - lowest.height);
    weights = lockstep_step(lowest.weights, highest.weights - lowest.weights, share);
  }
  const Vec3<T> point = point_at(as_triangle(triangle), weights);
  return GroundSample<T>{triangle,
                         {point.x, point.y, min_of(static_cast<T>(highest.height), search.high)},
                         Vec3<T>(weights)};
}

/// Offers a search the point of a triangle that is on its vertical line. A search for a ceiling
/// runs upside down, and sees each height negated.
template <bool UpsideDown = false, Scalar T>
FOOTING_INLINE void offer_point(HeightSearch<T>& search, const GroundTriangle<T>& triangle,
                                GroundSample<T>& best) noexcept {
  const auto sample = sample_at(triangle, search.u, search.v);
  if (sample && search.offer(UpsideDown ? -sample->height : sample->height, triangle.rank))
    best = {triangle, {search.u, search.v, sample->height}, sample->weights};
}

template <Scalar T>
FOOTING_NOINLINE std::optional<GroundSample<T>> find_ground(const GroundRef<T>& ground,
                                                            HeightSearch<T> search,
                                                            const ProbeFilter<T>& filter) noexcept {
  if (search.low > search.high) return std::nullopt;
  GroundSample<T> best{};
  const Point2 center(search.u, search.v);
  const BasicAabb<T> box = filter.box(center, center, search.low, search.high);
  ground.for_each(box, Sides::ground, [&](const GroundTriangle<T>& triangle) {
    if (!mask_takes(filter.mask, triangle.tag) || highest_height(triangle) < search.low ||
        filter.is_too_steep(triangle))
      return;
    // The centre is tried as a point is, so a disc never finds less than a point does.
    offer_point(search, triangle, best);
    if (filter.radius == 0) return;
    const auto found = highest_under(triangle, search, filter.radius);
    if (found && search.offer(found->point.h, triangle.rank)) best = *found;
  });
  return search.found() ? std::optional(best) : std::nullopt;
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

/// The height, or `no_height`.
template <class Level, Scalar T>
FOOTING_NOINLINE T find_height(const Level& level, Vec3<T> point, BasicProbe<T> probe) noexcept {
  const auto found = find_ground(GroundRef<T>(level), point, probe);
  return found ? found->point.h : no_height<T>;
}

}  // namespace footing::detail::inline FOOTING_ISA
