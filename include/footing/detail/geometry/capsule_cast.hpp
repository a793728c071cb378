// When a moving capsule first touches a triangle.
#pragma once

#include "../../core/boxes.hpp"
#include "../../surface/types.hpp"
#include "ray_triangle.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The point of a triangle that is nearest the segment from `start` to `start + axis`.
///
/// Unless the segment passes through it, the nearest pair has an end of the segment or a point of
/// an edge (Ericson, "Real-Time Collision Detection", 2005, section 5.1.10).
template <Scalar T>
NearestPoint nearest_to_segment(const BasicTriangle<T>& t, const Point3& start,
                                const Point3& axis) noexcept {
  NearestPoint best = nearest_on_triangle(t, start);
  if (axis == Point3(0)) return best;
  if (Crossing crossing{};
      find_crossing(t, start, axis, crossing) && crossing.distance >= 0 && crossing.distance <= 1) {
    return {crossing.weights, Point3(0), 0};
  }
  if (const NearestPoint end = nearest_on_triangle(t, start + axis); end.distance < best.distance)
    best = end;
  const std::array corners{Point3(t.a), Point3(t.b), Point3(t.c)};
  const Point3 unit_axis = unit_or_zero(axis);
  for (std::size_t i = 0; i < 3; ++i) {
    // Seen along the axis, the segment is a point. Where that fails, one of its ends is nearest.
    const Point3 from = corners[i] - start;
    const Point3 edge = corners[(i + 1) % 3] - corners[i];
    const double t_edge =
        nearest_on_segment(lockstep_cross(from, unit_axis), lockstep_cross(edge, unit_axis));
    const Point3 on_edge = from + edge * t_edge;
    const Point3 offset = on_edge - axis * nearest_on_segment(-on_edge, axis);
    const double distance = sqrt_of(lockstep_dot(offset, offset));
    if (distance >= best.distance) continue;
    best = {Point3(0), offset, distance};
    best.weights[static_cast<int>(i)] = 1 - t_edge;
    best.weights[static_cast<int>((i + 1) % 3)] = t_edge;
  }
  return best;
}

/// One cast as it goes: the moving capsule, and the first contact among the triangles offered.
template <Scalar T>
class CastSearch {
 public:
  /// Gives no value for a cast that must miss.
  static std::optional<CastSearch> of(const BasicCapsule<T>& capsule, const Vec3<T>& direction,
                                      T max_distance, const CastOptions& options) noexcept {
    if (!in_range(capsule.a) || !in_range(capsule.b) || !in_range(capsule.radius) ||
        capsule.radius < 0 || !can_cast(BasicRay<T>{capsule.a, direction, max_distance}, {})) {
      return std::nullopt;
    }
    return CastSearch(capsule, direction, max_distance, options);
  }

  /// The middle of the shape's box, which a traversal sweeps as a padded ray.
  [[nodiscard]] Vec3<T> middle() const noexcept { return Vec3<T>(start_ + axis_ * 0.5); }
  /// Half the size of that box, for triangles whose coordinates are within `magnitude`.
  ///
  /// It is rounded up by 4u for rounding this and the middle to `T`, and by the tolerance of
  /// `offer`. That is 2^-47 of the sum of four sizes: the last term covers the triangle's, and
  /// 2^-38 those of the start, the axis and the radius.
  [[nodiscard]] Vec3<T> half_size(double magnitude) const noexcept {
    const Point3 half = magnitudes(axis_) * 0.5 + radius_;
    return Vec3<T>(
        half + (largest_magnitude(half) + largest_magnitude(start_)) * (4 * roundoff<T> + 0x1p-38) +
        2 * relative_tolerance * magnitude);
  }
  [[nodiscard]] Rank rank() const noexcept { return rank_; }
  /// The distance beyond which nothing matters any more.
  [[nodiscard]] T max_distance() const noexcept { return best_.distance; }

  /// Takes a triangle if it is touched, and sooner than the best so far. The lower `rank` wins a
  /// tie.
  ///
  /// This is conservative advancement (van den Bergen, "Ray Casting against General Convex Objects
  /// with Application to Continuous Collision Detection", 2004). The gap between two convex shapes
  /// is a convex function of the distance moved, so Newton's steps approach its first zero from
  /// below and never pass it. Against a face, one step is exact.
  bool offer(const BasicTriangle<T>& triangle, Rank rank, std::uint32_t tag) noexcept {
    if (!mask_takes(options_.mask, tag) || normal_direction(triangle) == Point3(0)) return false;
    const double size =
        max_of<double>(largest_magnitude(bounds(triangle)), largest_magnitude(start_)) +
        largest_magnitude(axis_) + radius_;
    const double tolerance = relative_tolerance * size;
    Point3 normal(unit_normal(triangle));
    if (lockstep_dot(normal, unit_direction_) > 0) normal = -normal;
    double moved = 0;
    for (int step = 0;; ++step) {
      const NearestPoint nearest =
          nearest_to_segment(triangle, start_ + unit_direction_ * moved, axis_);
      // A shorter offset is mostly rounding error, so the last normal stands.
      if (nearest.distance > 16 * tolerance) normal = nearest.offset / -nearest.distance;
      const double gap = nearest.distance - radius_;
      const double closing = -lockstep_dot(normal, unit_direction_);
      if (gap > tolerance && step < max_steps) {
        // Both shapes start within `size` of the origin on each axis, so they cannot first touch 8
        // sizes away. This also ends a cast that does not close in.
        if (gap >= closing * 8 * size) return false;
        moved += gap / closing;
        if (ratio({moved, 0}, {speed_, 0}) >
            min_of<double>(best_.distance, unlimited) * (1 + 2 * roundoff<T>))
          return false;
        continue;
      }
      if (step == 0 && options_.skip_leaving && nearest.distance > 16 * tolerance &&
          closing <= 8 * roundoff<T>)
        return false;
      const auto distance =
          static_cast<T>(min_of<double>(ratio({moved, 0}, {speed_, 0}), unlimited));
      const auto depth = static_cast<T>(step == 0 ? max_of(-gap, 0.0) : 0);
      // The sooner contact wins, then the deeper, then the lower rank.
      if (rank_ != no_rank
              ? std::tuple(distance, -depth, rank) > std::tuple(best_.distance, -best_.depth, rank_)
              : distance > best_.distance) {
        return false;
      }
      best_ = {distance,
               point_at(triangle, nearest.weights),
               Vec3<T>(normal),
               Vec3<T>(nearest.weights),
               triangle_of(rank),
               tag,
               depth};
      rank_ = rank;
      return true;
    }
  }

  [[nodiscard]] std::optional<BasicCastHit<T>> hit() const noexcept {
    return rank_ != no_rank ? std::optional(best_) : std::nullopt;
  }

 private:
  static constexpr double relative_tolerance =
      64 * roundoff<double>;            ///< As a share of the coordinates.
  static constexpr int max_steps = 64;  ///< A graze halves the distance that is left with each.

  CastSearch(const BasicCapsule<T>& capsule, const Vec3<T>& direction, T max_distance,
             const CastOptions& options) noexcept
      : start_(capsule.a),
        axis_(Point3(capsule.b) - start_),
        unit_direction_(unit_or_zero(Point3(direction))),
        speed_(lockstep_dot(unit_direction_, Point3(direction))),
        radius_(capsule.radius),
        options_(options),
        best_{finite_limit(max_distance)} {}

  Point3 start_, axis_, unit_direction_;
  double speed_, radius_;
  CastOptions options_;
  BasicCastHit<T> best_;
  Rank rank_ = no_rank;
};

}  // namespace footing::detail::inline FOOTING_ISA
