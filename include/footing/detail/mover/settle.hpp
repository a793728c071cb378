// Puts the feet on the ground at the end of a stride, or says why they cannot go there.
#pragma once

#include "fall.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Why the legs refuse a stride, as the motions that they would rather take.
struct Refusal {
  Obstruction obstruction;
  bool is_ledge = false;
};

template <Scalar T>
class Settle {
 public:
  /// The trunk has come from `from` to `end`. `lifted` is how far above its stance it was taken.
  FOOTING_INLINE Settle(Unit<T>& unit, const Point3& from, const Point3& end, double run,
                        double lifted) noexcept
      : unit_(unit),
        shape_(unit.shape),
        from_(from),
        end_(end),
        slope_room_(rounded(min_of(shape_.max_slope, 4.0) * run) + shape_.give),
        snap_(shape_.snap_down + lifted + shape_.give) {}

  /// For a unit that was on the ground. Sets its stance, unless it refuses.
  [[nodiscard]] FOOTING_INLINE std::optional<Refusal> on_foot() const noexcept {
    const std::optional<Tread> top =
        unit_.legs.under(end_, min_of(from_.y, end_.y) - snap_ - slope_room_, end_.y + shape_.legs);
    if (top && top->walkable && abs_of(top->point.y - end_.y) <= shape_.give) [[likely]] {
      unit_.stance = Stance::on(*top, top->point);
      return std::nullopt;
    }
    return top && top->point.y >= end_.y - shape_.give ? step_up(*top) : step_down(top);
  }

  /// For one in the air, whose feet may have gone into something.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Refusal> in_air(bool rises) const noexcept {
    Point3 feet = end_;
    const std::optional<Tread> top =
        unit_.legs.under(end_, end_.y + shape_.give, end_.y + shape_.legs);
    if (top &&
        !(can_climb(*top) && (!rises || is_step_from_ground(*top)) && lift(feet, top->point.y)))
      return keep_off(*top);
    unit_.stance = {feet};
    return std::nullopt;
  }

 private:
  /// Whether a surface over the feet is no more than a step.
  [[nodiscard]] bool can_climb(const Tread& top) const noexcept {
    const double most = shape_.step_up + shape_.give;
    // A slope that began on the way has its plane under the place where the stride did.
    if (top.walkable) return min_of(top.point.y - end_.y, top.height_at(from_) - from_.y) <= most;
    const double limit = from_.y + most;
    return top.point.y <= limit && !unit_.legs.under(place_at(top, limit + shape_.give), limit,
                                                     from_.y + shape_.body.height);
  }

  /// A unit that is still rising would be thrown higher by a ledge, so it takes only the steps that
  /// it could have walked up.
  [[nodiscard]] bool is_step_from_ground(const Tread& top) const noexcept {
    const double low = min_of(top.point.y, top.height_at(from_)) - shape_.step_up - shape_.give;
    return unit_.legs.under(from_, low, from_.y + shape_.give).has_value();
  }

  /// Whether a surface under the feet is no more than a step.
  [[nodiscard]] bool can_descend(const Tread& top) const noexcept {
    if (top.walkable) return min_of(end_.y - top.point.y, from_.y - top.height_at(from_)) <= snap_;
    const double limit = from_.y - min_of<double>(snap_, shape_.body.height);
    return top.point.y >= limit &&
           (!shape_.body.stop_at_ledges ||
            unit_.legs.under(place_at(top, limit - shape_.give), limit, from_.y + shape_.legs));
  }

  /// Where a steep plane has a height, straight up or down the slope. If the surface is not as high
  /// or as low there, it is only the side of a step, as a bevel is.
  static Point3 place_at(const Tread& steep, double height) noexcept {
    const Point3 downhill = level_part(steep.normal);
    return lockstep_step(
        steep.point, downhill,
        (steep.point.y - height) * steep.normal.y / lockstep_dot(downhill, downhill));
  }

  /// What a unit stands on with its feet at a surface: that, or ground beside it if it is steep.
  [[nodiscard]] std::optional<Tread> ground_for(const Tread& top) const noexcept {
    if (top.walkable) return top;
    const double most = shape_.step_up + shape_.give;
    return unit_.legs.beside(top.point, shape_.reach, top.point.y - most, top.point.y + most);
  }

  /// Raises the feet to a height, if the trunk has room. A wall that leans in moves it aside.
  FOOTING_INLINE bool lift(Point3& feet, double height) const noexcept {
    const std::optional<Obstruction> found = unit_.sweep(feet, {0, height - feet.y, 0}, 2);
    if (found) return lift_aside(feet, height, *found);
    feet.y = height;
    return true;
  }

  FOOTING_NOINLINE bool lift_aside(Point3& feet, double height,
                                   const Obstruction& found) const noexcept {
    if (unit_.is_ceiling(found)) unit_.bumps.ceiling = found;
    if (found.plane.normal.y < -0.5) return false;
    const Point3 up(0, height - feet.y, 0);
    const Point3 out = level_part(found.plane.normal);
    const Point3 motion = lockstep_step(up, out, found.plane.excess(up) / lockstep_dot(out, out));
    const Point3 there = Unit<T>::stored(feet + motion);
    const std::optional<Tread> top =
        unit_.legs.under(there, height - slope_room_, height + shape_.give);
    if (!top || unit_.sweep(feet, motion, 2)) return false;
    feet = there;
    return true;
  }

  [[nodiscard]] FOOTING_NOINLINE std::optional<Refusal> step_up(const Tread& top) const noexcept {
    const bool rises = top.point.y > end_.y + shape_.give;
    if (rises && !can_climb(top)) return keep_off(top);
    const std::optional<Tread> ground = ground_for(top);
    if (!ground) return rises ? keep_off(top) : leave_ground(end_, 0);
    Point3 feet = end_;
    if (!lift(feet, top.point.y)) return keep_off(top);
    unit_.stance = Stance::on(*ground, feet);
    return std::nullopt;
  }

  /// Where the legs would put the unit, if the highest surface under it is lower than it is.
  [[nodiscard]] std::optional<Stance> stance_below(const std::optional<Tread>& top) const noexcept {
    const double level = max_of(from_.y, end_.y);
    if (const auto ground = top && can_descend(*top) ? ground_for(*top) : std::nullopt) {
      // A foot bridges a narrow gap.
      const double low = top->point.y + rounded(shape_.usual_slope * shape_.foot());
      const auto edge = top->walkable && from_.y - top->point.y > slope_room_
                            ? unit_.legs.beside(end_, shape_.foot(), low, level + shape_.give)
                            : std::nullopt;
      return edge ? Stance::on(*edge, at_height(end_, edge->point.y))
                  : Stance::on(*ground, top->point);
    }
    const auto edge = unit_.legs.beside(end_, shape_.perch(), end_.y - snap_, level + slope_room_);
    if (!edge) return std::nullopt;
    return Stance::on(*edge,
                      at_height(end_, top ? max_of(top->point.y, edge->point.y) : edge->point.y));
  }

  [[nodiscard]] FOOTING_NOINLINE std::optional<Refusal> step_down(
      const std::optional<Tread>& top) const noexcept {
    const std::optional<Stance> below = stance_below(top);
    if (!below) return leave_ground(end_, 0);
    const double height = below->feet.y;
    const Point3 motion(0, height - end_.y, 0);
    const std::optional<Obstruction> found = unit_.sweep(end_, motion, 2);
    if (!found) {
      unit_.stance = *below;
      return std::nullopt;
    }
    const Point3 feet = lockstep_step(end_, motion, found->free_share(motion));
    if (found->is_floor) {
      unit_.stance = Stance::on(*found, feet);
    } else if (motion.y > 0) {
      unit_.stance = *below;
      unit_.stance.feet = feet;
    } else if (const auto rest = unit_.leg_rest(feet, *found)) {
      unit_.stance = Stance::on(*rest, feet);
    } else {
      return leave_ground(feet, feet.y - height);
    }
    return std::nullopt;
  }

  /// The legs have no ground, or have some `above_ground` lower that the trunk cannot go straight
  /// down to. A short slide may find it, or a crease to stand in.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Refusal> leave_ground(
      const Point3& feet, double above_ground) const noexcept {
    const Fall<T> fall(unit_);
    std::optional<Stance> found = fall.in_crease(feet);
    if (!found && above_ground > 0) {
      found = fall.drop(feet, rounded(2 * above_ground) + shape_.radius / 8);
      // A longer slide would be a jerk, so it is left to gravity.
      if (length_of(level_part(found->feet - feet)) > shape_.radius / 4) found.reset();
    }
    if (found && found->on_ground) {
      unit_.stance = *found;
    } else if (shape_.body.stop_at_ledges) {
      return keep_on();
    } else {
      unit_.stance = {feet};
    }
    return std::nullopt;
  }

  /// Keeps the foot on the nearest ground.
  [[nodiscard]] Refusal keep_on() const noexcept {
    const double range = shape_.reach + length_of(level_part(end_ - from_));
    const auto towards_ground = [&](const Point3& place) -> HalfSpace {
      const std::optional<Tread> edge =
          unit_.legs.beside(place, range, end_.y - snap_, max_of(from_.y, end_.y) + slope_room_);
      if (!edge) return {Point3(0), 0};
      const Point3 in = unit_or_zero(level_part(edge->point - place));
      return {in, lockstep_dot(in, edge->point - from_) - shape_.radius / 4};
    };
    // In a corner, the ground that is nearest the end may be other than what it walks along.
    const HalfSpace plane = towards_ground(end_);
    const bool holds_start = plane.offset <= 8 * shape_.give;
    return {{holds_start ? plane : towards_ground(from_), 0}, true};
  }

  /// Keeps the feet over a surface's plane if they began there, and else outside its outline.
  [[nodiscard]] FOOTING_NOINLINE Refusal keep_off(const Tread& top) const noexcept {
    const double margin = shape_.give + unit_.legs.crack();
    const double below = lockstep_dot(top.normal, top.point - from_);
    HalfSpace plane{top.normal, below + (unit_.stance.wedged ? 0 : margin)};
    if (below > shape_.give) {
      // The edge that the stride crossed last.
      const Point3 back = level_part(from_ - end_);
      double least = unlimited_v<double>;
      plane = {Point3(0), 0};
      for (std::size_t i = 0; i < 3; ++i) {
        const Point3 along = top.corners[(i + 1) % 3] - top.corners[i];
        const Point3 out = unit_or_zero(Point3(0 - along.z, 0, along.x));
        const double inside = lockstep_dot(out, top.corners[i]);
        const double rate = lockstep_dot(out, back);
        if (rate - inside < -margin || (inside + margin) / max_of(rate, shape_.give / 64) >= least)
          continue;
        least = (inside + margin) / max_of(rate, shape_.give / 64);
        plane = {out, inside - rate + margin};
      }
    }
    return {{plane, 0, top.rank, top.tag}};
  }

  Unit<T>& unit_;
  const Shape<T>& shape_;
  Point3 from_, end_;
  double slope_room_;  ///< How far a walkable slope may have risen or fallen on the way.
  double snap_;
};

}  // namespace footing::detail::inline FOOTING_ISA
