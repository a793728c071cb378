// Tells the contacts that stop a shape from those that only rounding makes.
//
// A game moves a shape to a contact and projects the rest of its motion, both in `T`. So the shape
// ends a little inside the triangle or beside it, and then moves not quite along it. The next
// triangle of the same floor may stand a little higher too.
#pragma once

#include "../geometry/capsule_triangle.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The angle by which rounding may have turned a triangle, or a motion along it.
///
/// Projecting a motion that is an angle a from head on tilts it by about u / a, and 1024u allows
/// for a tenth of a degree. The rounding of the corners, which is `slack`, tilts the triangle
/// itself.
template <Scalar T>
FOOTING_INLINE double tilt_of(const CapsuleTriangle<T>& pair, double slack) noexcept {
  const auto& [a, b, c] = pair.corners();
  const double size = max_of(largest_magnitude(b - a), largest_magnitude(c - a));
  return 1024.0 * roundoff<T> + (slack < 0x1p-10 * size ? rounded(slack / size) : 0x1p-10);
}

/// The plane through a contact, at right angles to its normal. The contact's triangle is behind it.
struct ContactPlane {
  Point3 point, normal;
  double slack;  ///< How far rounding may have moved the plane at its point.
  double tilt;

  template <Scalar T>
  static ContactPlane of(const CapsuleTriangle<T>& pair, const BasicTriangle<T>& t,
                         const Touch& touch) noexcept {
    const double slack = pair.slack(touch.normal);
    return {point_at<double>({Point3(t.a), Point3(t.b), Point3(t.c)}, touch.weights), touch.normal,
            slack, tilt_of(pair, slack)};
  }

  /// Whether a triangle is wholly behind the plane, or on it. A shape that moves along the plane
  /// then goes no deeper into the triangle than it is in the plane.
  template <Scalar T>
  [[nodiscard]] bool hides(const BasicTriangle<T>& t) const noexcept {
    const auto behind = [this](const Vec3<T>& corner) {
      const Point3 offset = lockstep_difference(Point3(corner), point);
      return lockstep_dot(offset, normal) <= slack + rounded(tilt * largest_magnitude(offset));
    };
    return behind(t.a) && behind(t.b) && behind(t.c);
  }
};

/// What becomes of a capsule at a contact.
enum class Progress {
  stopped,
  along,   ///< It moves along the contact's plane, or away.
  grazes,  ///< It goes in, but by no more than rounding could account for.
};

/// A capsule that moves along the unit vector `way`, by at most `length`.
template <Scalar T>
struct Slide {
  double radius;
  Point3 way;
  double length;

  /// Whether it starts on or over a triangle's plane and moves along it or away, as over most of a
  /// floor. This is the quick way to pass over one.
  [[nodiscard]] FOOTING_INLINE bool skims(const CapsuleTriangle<T>& pair) const noexcept {
    const Point3 side = pair.near_side(way);
    return pair.depth_along(side) < min_of(pair.slack(side), radius) / 2 &&
           -lockstep_dot(side, way) <= least_tilt;
  }

  /// Whether it moves along a plane or away from it, for as long as it may be beside a triangle. It
  /// is `depth` into the plane.
  ///
  /// Half way in, the allowance for a tilt ends, so that neither one long cast nor any number of
  /// short ones can take it through.
  [[nodiscard]] bool runs_along(const Point3& normal, double depth, double tilt,
                                const CapsuleTriangle<T>& pair) const noexcept {
    const double closing = -lockstep_dot(normal, way);
    if (closing <= least_tilt) return true;
    const double beside = min_of(length, max_of(pair.depth_along(way), 0.0));
    return closing <= tilt && depth + rounded(closing * beside) < radius / 2;
  }

  [[nodiscard]] FOOTING_NOINLINE Progress at(CapsuleTriangle<T>& pair,
                                             const Touch& touch) const noexcept {
    const double closing = -lockstep_dot(touch.normal, way);
    const double slack = min_of(pair.slack(touch.normal), radius / 2);
    const double tilt = tilt_of(pair, slack);
    if (touch.pierced) return closing < -tilt ? Progress::along : Progress::stopped;
    if (runs_along(touch.normal, touch.depth, tilt, pair)) return Progress::along;
    // A round shape that passes an edge goes in by about radius * closing^2 / 2. Any other contact
    // that is this steep counts, even at the very end of the cast.
    const bool steep = rounded(radius * closing) * closing > 4 * slack;
    if (touch.depth > slack || (steep && touch.moved * closing > slack)) return Progress::stopped;
    const auto deeper = pair.first_touch(way, length, slack);
    return deeper && !runs_along(deeper->normal, slack, tilt, pair) ? Progress::stopped
                                                                    : Progress::grazes;
  }

  /// The rounding of a direction itself.
  static constexpr double least_tilt = 8.0 * roundoff<T>;
};

}  // namespace footing::detail::inline FOOTING_ISA
