// The motion nearest to a wish that some planes allow.
//
// A move is tried, what stops it becomes a plane, and the nearest motion that all planes allow is
// tried next: a cutting-plane method. The whole move stays one straight line, and the answer does
// not depend on the order of the planes, so a unit comes to rest in a corner.
//
// Each new plane cuts off the last answer, so the next lies on it. That leaves a line or a point to
// find (Seidel, "Small-Dimensional Linear Programming and Convex Hulls Made Easy", 1991).
#pragma once

#include "../base/static_vector.hpp"
#include "shape.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Allows the motions whose dot product with the unit `normal` is at least `offset`.
struct HalfSpace {
  Point3 normal;
  double offset;

  /// The same, but it pushes nothing back.
  [[nodiscard]] HalfSpace at_most_a_stop() const noexcept { return {normal, min_of(offset, 0.0)}; }
  [[nodiscard]] double excess(const Point3& motion) const noexcept {
    return offset - lockstep_dot(normal, motion);
  }

  /// For a floor: its height at the end of a motion.
  [[nodiscard]] FOOTING_INLINE double height_at(const Point3& motion) const noexcept {
    return (offset - level_dot(normal, motion)) / normal.y;
  }

  /// The upright plane that limits level motion along a floor as this does. Its normal is zero if
  /// the two are parallel.
  [[nodiscard]] HalfSpace along(const HalfSpace& floor) const noexcept {
    const double share = normal.y / floor.normal.y;
    const Point3 level = level_part(lockstep_step(normal, floor.normal, -share));
    const double length = length_of(level);
    if (length < 0x1p-20) return {Point3(0), 0};
    return {times(level, 1 / length), (offset - rounded(share * floor.offset)) / length};
  }
};

class Planes {
 public:
  /// A motion may be `tolerance` beyond a plane.
  FOOTING_INLINE Planes(const Point3& wish, double tolerance) noexcept
      : wish_(wish), best_(wish), tolerance_(tolerance) {}

  [[nodiscard]] const Point3& best() const noexcept { return best_; }
  /// The unit vector along the line where two planes meet, if `best` is on one. Otherwise zero.
  [[nodiscard]] const Point3& crease() const noexcept { return crease_; }
  [[nodiscard]] bool cuts(const HalfSpace& plane) const noexcept {
    return plane.excess(best_) > tolerance_;
  }

  /// False, and `best` becomes no motion, if the plane changes nothing, is one too many or leaves
  /// no motion at all.
  bool add(const HalfSpace& plane) noexcept {
    if (add_if_possible(plane)) return true;
    best_ = Point3(0);
    return false;
  }

  /// False, and `best` stays as it was, where `add` would give up.
  FOOTING_NOINLINE bool add_if_possible(const HalfSpace& plane) noexcept {
    const Point3 before = best_;
    const bool added = !planes_.full() && cuts(plane) && solve_on(plane);
    added ? planes_.push_back(plane) : static_cast<void>(best_ = before);
    return added;
  }

 private:
  /// Planes count as parallel if the sine between them is less.
  static constexpr double least_sine = 0x1p-20;

  bool solve_on(const HalfSpace& plane) noexcept {
    const Point3 nearest = lockstep_step(wish_, plane.normal, plane.excess(wish_));
    best_ = nearest;
    crease_ = Point3(0);
    for (std::size_t i = 0; i < planes_.size; ++i) {
      const HalfSpace& other = planes_.items[i];
      if (!cuts(other)) continue;
      const Point3 across = lockstep_cross(plane.normal, other.normal);
      const double sine = length_of(across);
      if (sine < least_sine) return false;
      crease_ = times(across, 1 / sine);
      best_ = lockstep_step(nearest, lockstep_cross(crease_, plane.normal),
                            other.excess(nearest) / sine);
      if (!slide_along(crease_, planes_.all().first(i))) return false;
    }
    return true;
  }

  /// Moves `best_` along a line by the least that satisfies `others`.
  bool slide_along(const Point3& line, std::span<const HalfSpace> others) noexcept {
    double low = -unlimited_v<double>;
    double high = unlimited_v<double>;
    for (const HalfSpace& plane : others) {
      const double rate = lockstep_dot(plane.normal, line);
      if (abs_of(rate) < least_sine) {
        if (cuts(plane)) return false;
      } else if (rate > 0) {
        low = max_of(low, plane.excess(best_) / rate);
      } else {
        high = min_of(high, plane.excess(best_) / rate);
      }
    }
    if (low > high + tolerance_) return false;
    best_ = lockstep_step(best_, line, clamp_to(0.0, low, high));
    return true;
  }

  Point3 wish_, best_;
  double tolerance_;
  Point3 crease_{0};
  StaticVector<HalfSpace, 12> planes_;
};

}  // namespace footing::detail::inline FOOTING_ISA
