// One stride: a short level motion that slides along walls and follows the ground.
#pragma once

#include "settle.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class Advance {
 public:
  /// `wish` is level, and `run` is its length. `rises` says that the unit is on its way up.
  FOOTING_INLINE Advance(Unit<T>& unit, const Point3& wish, double run, bool rises) noexcept
      : unit_(unit),
        shape_(unit.shape),
        start_(unit.stance),
        wish_(wish),
        run_(run),
        rises_(rises) {}

  /// Moves the unit. Returns the level motion that rounding its position has lost.
  FOOTING_INLINE Point3 take() noexcept {
    attempt(0);
    if (!start_.on_ground) return lost_;
    // On steep stairs, the trunk meets the second step before the feet are on the first.
    if (blocked_ && unit_.is_low(lowest_summit_, start_.feet)) try_from_above();
    // One that was pushed back would come again in the next call, and so shake.
    if (unit_.stance.on_ground && progress() < 0) {
      wish_ = Point3(0);
      attempt(0);
    }
    return lost_;
  }

 private:
  [[nodiscard]] FOOTING_INLINE double progress() const noexcept {
    return lockstep_dot(unit_.stance.feet - start_.feet, wish_);
  }

  /// The trunk goes along the plane of the ground, `lifted` above it. Each round adds a plane or a
  /// floor, or halts, and there is room for only so many.
  FOOTING_NOINLINE void attempt(double lifted) noexcept {
    const Point3 from = at_height(start_.feet, start_.feet.y + lifted);
    const HalfSpace ground{start_.on_ground ? start_.normal : Point3(0, 1, 0), 0};
    StaticVector<HalfSpace, 4> floors;  // Those that the trunk itself has met.
    Planes planes = unit_.planes_for(wish_);
    for (int leans_left = 2;;) {
      Point3 motion = planes.best();
      // A unit that pushes head on stays where it is, though rounding has turned the wall a little.
      if (blocked_ && largest_magnitude(motion) < run_ * 0x1p-12) motion = Point3(0);
      const bool is_still = motion.x == 0 && motion.z == 0;
      const HalfSpace* floor = &ground;
      const double along_ground = motion.y = ground.height_at(motion);
      for (const HalfSpace& other : floors.all()) {
        if (is_still || other.height_at(motion) <= motion.y) continue;
        floor = &other;
        motion.y = other.height_at(motion);
      }
      if (const auto found = unit_.sweep(from, motion)) {
        if (found->is_floor && !floors.full()) {
          floors.push_back(found->plane);
        } else {
          bump(*found);
          planes.add(found->plane.along(*floor).at_most_a_stop());
        }
        continue;
      }
      const Point3 end = Unit<T>::stored(from + motion);
      lost_ = level_part(from + motion - end);
      const Settle<T> settle(unit_, from, end, is_still ? 0 : run_,
                             lifted + (motion.y - along_ground), leans_left > 0);
      const std::optional<Refusal> refusal =
          start_.on_ground ? settle.on_foot() : settle.in_air(rises_);
      if (!refusal) return;
      if (refusal->cause == Refusal::Cause::lean) {
        --leans_left;
        planes.add_if_possible(refusal->obstruction.plane);
      } else if (is_still) {
        return stay(*refusal);
      } else {
        turn_aside(planes, *floor, *refusal);
      }
    }
  }

  FOOTING_NOINLINE void bump(const Obstruction& found) noexcept {
    if (!blocked_) unit_.bumps.wall = found;
    if (found.is_ceiling()) unit_.bumps.ceiling = found;
    lowest_summit_ = min_of(lowest_summit_, found.summit);
    blocked_ = true;
  }

  FOOTING_NOINLINE void turn_aside(Planes& planes, const HalfSpace& floor,
                                   const Refusal& refusal) noexcept {
    if (refusal.cause == Refusal::Cause::ledge) {
      unit_.bumps.at_ledge = true;
    } else if (refusal.obstruction.plane.normal != Point3(0)) {
      bump(refusal.obstruction);
    }
    // Only a unit that rounding has put over the line is pushed back.
    const HalfSpace plane = refusal.obstruction.plane.along(floor);
    const bool pushes = !planes.cuts(plane.at_most_a_stop()) && plane.offset <= 16 * shape_.give;
    planes.add(pushes ? plane : plane.at_most_a_stop());
  }

  /// The legs refuse the very place where the unit began, so that has changed or was a bad start.
  FOOTING_NOINLINE void stay(const Refusal& refusal) noexcept {
    unit_.stance = {start_.feet};
    const auto top =
        refusal.cause == Refusal::Cause::rise ? unit_.at_or_over(start_.feet) : std::nullopt;
    if (!top) return;
    const bool is_pinned = unit_.sweep(start_.feet, top->point - start_.feet, 2).has_value();
    const Point3 feet = is_pinned ? start_.feet : top->point;
    unit_.bumps.stuck = unit_.bumps.stuck || is_pinned;
    unit_.stance = top->walkable ? Stance::on(*top, feet) : Stance{feet};
  }

  /// Tries again with a leg on the highest step in reach, and keeps that if it gets further.
  FOOTING_NOINLINE void try_from_above() noexcept {
    const Point3& feet = start_.feet;
    const std::optional<Tread<T>> step =
        unit_.legs.beside(feet, shape_.reach + shape_.give, feet.y + shape_.give,
                          feet.y + shape_.step_up + shape_.give, Legs<T>::Prefer::highest);
    if (!step ||
        step->point.y <= feet.y + rise_along(start_.normal, step->point - feet) + shape_.give)
      return;
    Point3 up(0, step->point.y - feet.y, 0);
    if (const auto found = unit_.sweep(feet, up, 2)) {
      // What is just overhead is in the way from there too.
      if (found->free_share(up) < 0.25) return;
      up = times(up, found->free_share(up));
    }
    const double least = progress() + rounded(run_ * (rounded(run_ * 0x1p-8) + shape_.rounding));
    const auto before = std::tuple(unit_.stance, unit_.bumps, lost_);
    unit_.bumps.wall.reset();
    blocked_ = false;
    attempt(up.y);
    if (!unit_.stance.on_ground || progress() <= least)
      std::tie(unit_.stance, unit_.bumps, lost_) = before;
  }

  Unit<T>& unit_;
  const Shape<T>& shape_;
  Stance start_;
  Point3 wish_;
  double run_;
  bool rises_;
  bool blocked_ = false;
  double lowest_summit_ = unlimited_v<double>;  ///< Of what has blocked it.
  Point3 lost_{0};
};

}  // namespace footing::detail::inline FOOTING_ISA
