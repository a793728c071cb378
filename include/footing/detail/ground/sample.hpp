// Which triangles a probe takes, and the point of one that a search finds.
#pragma once

#include "best_hit.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The parts of a probe that pick triangles whatever their height, made finite.
template <Scalar T>
struct ProbeFilter {
  T radius = 0;
  T max_slope = unlimited_v<T>;
  std::uint32_t mask = all_tags;

  /// For a probe that `may_hit`.
  static FOOTING_INLINE ProbeFilter of(const BasicProbe<T>& probe) noexcept {
    // A disc this wide covers everything, from anywhere.
    return {min_of(finite_limit(probe.radius), static_cast<T>(4 * max_coordinate)),
            finite_limit(probe.max_slope), probe.mask};
  }

  /// The same for a probe that `is_simple`.
  static FOOTING_INLINE ProbeFilter simple(const BasicProbe<T>& probe) noexcept {
    return {0, detail::limits_slope(probe) ? probe.max_slope : unlimited_v<T>, probe.mask};
  }

  [[nodiscard]] bool limits_slope() const noexcept { return max_slope < T{unlimited}; }

  [[nodiscard]] bool is_too_steep(const ProjectedTriangle<T>& triangle) const noexcept {
    return limits_slope() && slope_of(triangle) > max_slope;
  }
};

template <Scalar T>
inline constexpr ProbeFilter<T> no_filter{};

/// A point of a ground triangle, with its barycentric weights: what a search finds.
template <Scalar T>
struct GroundSample {
  GroundTriangle<T> triangle;
  GroundPoint<T> point;
  Vec3<T> weights;
};

/// A sample as the public sees it: in world space, with the corners in the order that was given.
template <Scalar T>
FOOTING_INLINE BasicGroundHit<T> describe(const GroundSample<T>& found, Up up) noexcept {
  const Vec3<T>& w = found.weights;
  return {found.point.h,
          ground_to_world(to_unit<T>(projected_normal(found.triangle)), up),
          found.triangle.flipped ? Vec3<T>(w.x, w.z, w.y) : w,
          triangle_of(found.triangle.rank),
          to_world_space(found.point, up),
          found.triangle.tag};
}

/// Offers a search the point of a triangle that is on its vertical line. A search for a ceiling
/// runs upside down, and sees each height negated. Returns whether there is such a point.
template <bool UpsideDown = false, Scalar T>
FOOTING_INLINE bool offer_point(HeightSearch<T>& search, const GroundTriangle<T>& triangle,
                                GroundSample<T>& best) noexcept {
  const auto sample = sample_at(triangle, search.u, search.v);
  if (sample && search.offer(UpsideDown ? -sample->height : sample->height, triangle.rank))
    best = {triangle, {search.u, search.v, sample->height}, sample->weights};
  return sample.has_value();
}

}  // namespace footing::detail::inline FOOTING_ISA
