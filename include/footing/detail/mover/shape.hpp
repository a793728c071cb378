// A `Body`, checked and made ready for one unit's move.
//
// The mover works in `double` with y up, and with lockstep arithmetic. Its tolerances all come from
// `give`, the depth by which a trunk may press into its skin before that counts as a contact.
#pragma once

#include "../exact/predicates.hpp"
#include "../level/search.hpp"
#include "entry.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// What is wrong with a body, or null.
template <Scalar T>
FOOTING_INLINE const char* fault_of(const BasicBody<T>& body) noexcept {
  // Numbers that are not negative have bits in their own order, with NaN above them all.
  const auto bits = [](T x) { return magnitude_bits(x) == 0 ? 0 : bit_cast<Bits<T>>(x); };
  const Bits<T> longest = bits(static_cast<T>(max_coordinate));
  const Bits<T> infinite = bits(unlimited_v<T>) + 1;
  const Bits<T> height = bits(body.height);
  if (bits(body.radius) > longest || body.radius < static_cast<T>(1 / max_coordinate)) [[unlikely]]
    return "Body::radius must be from 1e-12 to 1e12";
  if (height > longest || body.height < 2 * body.radius) [[unlikely]]
    return "Body::height must be at least twice the radius, and at most 1e12";
  if (bits(body.step_up) >= height) [[unlikely]]
    return "Body::step_up must be zero or more, and less than the height";
  if (bits(body.snap_down) > infinite) [[unlikely]]
    return "Body::snap_down must be zero or more";
  if (bits(body.max_slope) > infinite) [[unlikely]]
    return "Body::max_slope must be zero or more";
  if (bits(body.skin) >= height) [[unlikely]]
    return "Body::skin must be zero or more, and less than the height";
  if (body.up != Up::y && body.up != Up::z) [[unlikely]]
    return "Body::up must be Up::y or Up::z";
  return nullptr;
}

/// Reports misuse if it does not.
template <Scalar T>
FOOTING_NOINLINE bool makes_sense(const BasicBody<T>& body) noexcept {
  const char* fault = fault_of(body);
  return expect(fault == nullptr, fault);
}

/// A point or a direction of the world, turned so that y is up.
template <Scalar T>
FOOTING_INLINE Point3 to_upright(const Vec3<T>& p, Up up) noexcept {
  return up == Up::y ? Point3(p) : Point3(p.y, p.z, p.x);
}

template <Scalar T>
FOOTING_INLINE Vec3<T> from_upright(const Point3& p, Up up) noexcept {
  return Vec3<T>(up == Up::y ? p : Point3(p.z, p.x, p.y));
}

FOOTING_INLINE Point3 level_part(const Point3& p) noexcept { return {p.x, 0, p.z}; }
FOOTING_INLINE Point3 at_height(const Point3& p, double y) noexcept { return {p.x, y, p.z}; }
FOOTING_INLINE Point3 times(const Point3& p, double factor) noexcept {
  return lockstep_step(Point3(0), p, factor);
}

FOOTING_INLINE double level_dot(const Point3& p, const Point3& q) noexcept {
  return rounded(rounded(p.x * q.x) + rounded(p.z * q.z));
}

FOOTING_INLINE double level_length(const Point3& p) noexcept { return sqrt_of(level_dot(p, p)); }

/// How far a plane with this normal rises along the level part of `way`.
FOOTING_INLINE double rise_along(const Point3& normal, const Point3& way) noexcept {
  return -level_dot(normal, way) / normal.y;
}

/// The nearest number that `T` holds.
template <Scalar T>
FOOTING_INLINE double representable(double x) noexcept {
  return rounded(static_cast<T>(x));
}

/// Heights are from the feet. Seen from the side:
///
///         .-.    height
///        | + |   top: the trunk's upper centre
///        |   |
///        | + |   bottom: its lower centre
///         `|'    step_up, unless a steep `max_slope` needs the trunk higher
///          |     the legs, which meet the ground at a point
///     -----+-----
template <Scalar T>
struct Shape {
  /// For a body that `makes_sense`. `size_for` must follow.
  FOOTING_INLINE explicit Shape(const BasicBody<T>& its_body) noexcept
      : body(its_body),
        radius(body.radius),
        step_up(body.step_up),
        snap_down(min_of<double>(finite_limit(body.snap_down), max_coordinate)),
        // A ramp that was built at the limit is walkable however it was rounded. A wall never is.
        max_slope(rounded(min_of<double>(finite_limit(body.max_slope), 64) * (1 + 0x1p-10)) +
                  0x1p-16),
        usual_slope(min_of(max_slope, 1.5)),
        secant(sqrt_of(1 + rounded(usual_slope * usual_slope))) {}

  /// Sets what depends on how coarse the coordinates are round `feet`.
  FOOTING_INLINE void size_for(const Point3& feet) noexcept {
    rounding = rounded(roundoff<T> * (largest_magnitude(feet) + body.height));
    give = rounded(radius * 0x1p-12) + rounded(2 * rounding);
    reach = radius + max_of<double>(body.skin, rounded(3 * give));
    // On a walkable slope only the legs touch, if the body is tall enough for that.
    const double over_slopes = rounded(reach * secant) + rounded(4 * give);
    top = max_of(body.height - radius, reach);
    bottom = min_of(max_of(step_up + reach, over_slopes), top);
    is_squat = over_slopes > top;
    legs = max_of(step_up, bottom - reach) + give;
  }

  /// For a normal of any length.
  [[nodiscard]] FOOTING_INLINE bool is_walkable(const Point3& normal) const noexcept {
    const double most = max_slope * normal.y;
    return normal.y > 0 && level_dot(normal, normal) <= most * most;
  }

  /// How far a walkable slope may rise or fall within a level distance.
  [[nodiscard]] FOOTING_INLINE double slope_room(double run) const noexcept {
    return rounded(min_of(max_slope, 4.0) * run) + give;
  }

  /// Uphill of a slope's axis there is higher ground. An edge is a ledge to land on only if it is
  /// this far over the ground under the axis.
  [[nodiscard]] double landing_room() const noexcept {
    return max_of(snap_down, rounded(usual_slope * reach));
  }

  /// Twice how far beyond its edges a walkable triangle holds a foot. That closes the cracks which
  /// rounding opens at T-junctions and between placements.
  [[nodiscard]] FOOTING_INLINE double crack() const noexcept { return 4 * rounding; }

  /// The radius of the foot that bridges gaps, and that must stay on a ledge.
  [[nodiscard]] double foot() const noexcept { return radius / 4 + rounded(4 * give); }
  /// How far beyond an edge it can stand. A unit that falls from there clears the edge.
  [[nodiscard]] double perch() const noexcept {
    return body.stop_at_ledges ? foot() : reach - rounded(2 * give);
  }

  const BasicBody<T>& body;
  double radius, step_up, snap_down, max_slope;
  double usual_slope;  ///< `max_slope`, up to what the trunk and the searches make room for.
  double secant;       ///< Of the angle of that.

  double rounding = 0;  ///< The most that storing a coordinate changes it.
  double give = 0;
  double reach = 0;  ///< The trunk's radius with its skin.
  double bottom = 0, top = 0;
  double legs = 0;        ///< How far above the feet they find ground.
  bool is_squat = false;  ///< Whether the trunk rests on slopes, as a ball does.
};

}  // namespace footing::detail::inline FOOTING_ISA
