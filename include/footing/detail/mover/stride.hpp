// One stride: a short level motion that slides along walls and follows the ground.
#pragma once

#include "settle.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class Advance {
 public:
  /// `wish` is level, and `run` is its length. `rises` says that the unit is on its way up.
  FOOTING_INLINE Advance(Unit<T>& unit, const Point3& wish, double run, bool rises) noexcept
      : unit_(unit), shape_(unit.shape), wish_(wish), run_(run), rises_(rises) {}

  /// Moves the unit. Returns the level motion that rounding its position has lost.
  FOOTING_INLINE Point3 take() noexcept {
    const Stance start = unit_.stance;
    attempt(start, 0);
    // On steep stairs, the trunk meets the second step before the feet are on the first.
    if (blocked_ && start.on_ground && unit_.is_low(lowest_summit_, start.feet)) [[unlikely]]
      try_from_above(start);
    // One that slid back would come again in the next call, and so shake.
    if (start.on_ground && unit_.stance.on_ground && progress(start) < 0) [[unlikely]] {
      wish_ = Point3(0);
      attempt_again(start, 0);
    }
    return lost_;
  }

 private:
  /// The height of the trunk's way: the plane through `offset` with this normal.
  using Floor = HalfSpace;

  static FOOTING_INLINE double height_on(const Floor& floor, const Point3& motion) noexcept {
    return (floor.offset - rounded(floor.normal.x * motion.x) -
            rounded(floor.normal.z * motion.z)) /
           floor.normal.y;
  }

  [[nodiscard]] FOOTING_INLINE double progress(const Stance& start) const noexcept {
    return lockstep_dot(unit_.stance.feet - start.feet, wish_);
  }

  /// A plane as it limits level motion along a floor. Its normal is zero if it does not.
  static HalfSpace along(const Floor& floor, const HalfSpace& plane) noexcept {
    const double share = plane.normal.y / floor.normal.y;
    const Point3 normal = level_part(lockstep_step(plane.normal, floor.normal, -share));
    const double length = length_of(normal);
    if (length < 0x1p-20) return {Point3(0), 0};
    return {times(normal, 1 / length), (plane.offset - rounded(share * floor.offset)) / length};
  }

  FOOTING_INLINE void attempt(const Stance& start, double lifted) noexcept {
    const Point3 from = at_height(start.feet, start.feet.y + lifted);
    const Floor ground{start.on_ground ? start.normal : Point3(0, 1, 0), 0};
    StaticVector<Floor, 4> floors;  // Those that the trunk itself has met.
    Planes planes = unit_.planes_for(wish_);
    for (;;) {
      Point3 motion = planes.best();
      // A unit that pushes head on stays where it is, though rounding has turned the wall a little.
      if (blocked_ && largest_magnitude(motion) < run_ * 0x1p-12) motion = Point3(0);
      const bool is_still = motion.x == 0 && motion.z == 0;
      const Floor* floor = &ground;
      const double along_ground = motion.y = height_on(ground, motion);
      for (const Floor& other : floors.all()) {
        if (is_still || height_on(other, motion) <= motion.y) continue;
        floor = &other;
        motion.y = height_on(other, motion);
      }
      if (const auto found = unit_.sweep(from, motion)) {
        if (found->is_floor && !floors.full()) {
          floors.push_back(found->plane);
        } else {
          bump(*found);
          planes.add(along(*floor, found->plane).at_most_a_stop());
        }
        continue;
      }
      const Point3 end = Unit<T>::stored(from + motion);
      lost_ = level_part(from + motion - end);
      const Settle<T> settle(unit_, from, end, is_still ? 0 : run_,
                             lifted + (motion.y - along_ground));
      const std::optional<Refusal> refusal =
          start.on_ground ? settle.on_foot() : settle.in_air(rises_);
      if (!refusal) return;
      if (is_still) return stay(start, *refusal);
      turn_aside(planes, *floor, *refusal);
    }
  }

  FOOTING_NOINLINE void bump(const Obstruction& found) noexcept {
    if (!blocked_) unit_.bumps.wall = found;
    if (unit_.is_ceiling(found)) unit_.bumps.ceiling = found;
    lowest_summit_ = min_of(lowest_summit_, found.summit);
    blocked_ = true;
  }

  FOOTING_NOINLINE void turn_aside(Planes& planes, const Floor& floor,
                                   const Refusal& refusal) noexcept {
    const HalfSpace plane = along(floor, refusal.obstruction.plane);
    if (refusal.is_ledge) {
      unit_.bumps.at_ledge = blocked_ = true;
    } else if (refusal.obstruction.plane.normal != Point3(0)) {
      bump(refusal.obstruction);
    }
    // Only a unit that rounding has put over the line is pushed back.
    const bool is_enough = planes.cuts(plane.at_most_a_stop());
    if (is_enough || plane.offset <= 16 * shape_.give) {
      planes.add(is_enough ? plane.at_most_a_stop() : plane);
    } else {
      planes.halt();
    }
  }

  /// The legs refuse the very place where the unit began, so that has changed or was a bad start.
  FOOTING_NOINLINE void stay(const Stance& start, const Refusal& refusal) noexcept {
    unit_.stance = {start.feet};
    const std::optional<Tread> top = refusal.is_ledge ? std::nullopt : unit_.at_or_over(start.feet);
    if (!top) return;
    unit_.bumps.stuck = unit_.sweep(start.feet, top->point - start.feet, 2).has_value();
    const Point3 feet = unit_.bumps.stuck ? start.feet : top->point;
    unit_.stance = top->walkable ? Stance::on(*top, feet) : Stance{feet};
  }

  /// Tries again with a leg on the highest step in reach, and keeps that if it gets further.
  FOOTING_NOINLINE void try_from_above(const Stance& start) noexcept {
    const Point3& feet = start.feet;
    const std::optional<Tread> step =
        unit_.legs.beside(feet, shape_.reach + shape_.give, feet.y + shape_.give,
                          feet.y + shape_.step_up + shape_.give, Legs<T>::Prefer::highest);
    if (!step ||
        step->point.y <= feet.y + rise_along(start.normal, step->point - feet) + shape_.give)
      return;
    Point3 up(0, step->point.y - feet.y, 0);
    if (const auto found = unit_.sweep(feet, up, 2)) up = times(up, found->free_share(up));

    const double least = progress(start) + rounded(run_ * (run_ * 0x1p-8 + shape_.rounding));
    const auto before = std::tuple(unit_.stance, unit_.bumps, lost_);
    unit_.bumps.wall.reset();
    blocked_ = false;
    attempt_again(start, up.y);
    if (!unit_.stance.on_ground || progress(start) <= least)
      std::tie(unit_.stance, unit_.bumps, lost_) = before;
  }

  FOOTING_NOINLINE void attempt_again(const Stance& start, double lifted) noexcept {
    attempt(start, lifted);
  }

  Unit<T>& unit_;
  const Shape<T>& shape_;
  Point3 wish_;
  double run_;
  bool rises_;
  bool blocked_ = false;
  double lowest_summit_ = unlimited_v<double>;  ///< Of what has blocked it.
  Point3 lost_{0};
};

}  // namespace footing::detail::inline FOOTING_ISA
