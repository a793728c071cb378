// Puts the feet on the ground at the end of a stride, or says why they cannot go there.
#pragma once

#include "fall.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Why the legs refuse a stride. Its plane has the motions that they would rather take.
struct Refusal {
  enum class Cause {
    rise,   ///< The ground is too high or too steep, or there is no room over it.
    ledge,  ///< There is no ground, and the body stops at ledges.
    lean,   ///< The trunk needs to be a little further from a wall, to go up or down beside it.
  };
  Cause cause;
  Obstruction obstruction;
};

template <Scalar T>
class Settle {
 public:
  /// The trunk has come from `from` to `end`, by at most `run` as seen from above. `lifted` is how
  /// far above the ground it was taken. `may_lean` allows a refusal for that cause.
  FOOTING_INLINE Settle(Unit<T>& unit, const Point3& from, const Point3& end, double run,
                        double lifted, bool may_lean) noexcept
      : unit_(unit),
        shape_(unit.shape),
        from_(from),
        end_(end),
        slope_room_(shape_.slope_room(run)),
        snap_(shape_.snap_down + lifted + shape_.give),
        may_lean_(may_lean) {}

  /// For a unit that was on the ground. Sets its stance, unless it refuses.
  [[nodiscard]] FOOTING_INLINE std::optional<Refusal> on_foot() const noexcept {
    const std::optional<Tread<T>> top =
        unit_.legs.under(end_, min_of(from_.y, end_.y) - snap_ - slope_room_, end_.y + shape_.legs);
    if (top && top->walkable && abs_of(top->point.y - end_.y) <= shape_.give) {
      unit_.stance = Stance::on(*top, top->point);
      return std::nullopt;
    }
    return top && top->point.y >= end_.y - shape_.give ? step_up(*top) : step_down(top);
  }

  /// For one in the air, whose feet may have gone into something.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Refusal> in_air(bool rises) const noexcept {
    const auto top = unit_.legs.under(end_, end_.y + shape_.give, end_.y + shape_.legs);
    if (top && (!can_climb(*top) || (rises && !is_step_from_ground(*top)) ||
                unit_.sweep(end_, top->point - end_, 2)))
      return keep_off(*top);
    unit_.stance = {top ? top->point : end_};
    return std::nullopt;
  }

 private:
  /// Whether a surface over the feet is no more than a step.
  [[nodiscard]] bool can_climb(const Tread<T>& top) const noexcept {
    const double most = shape_.step_up + shape_.give;
    // A slope that began on the way has its plane under the place where the stride did.
    if (top.walkable) return min_of(top.point.y - end_.y, top.height_at(from_) - from_.y) <= most;
    const double limit = from_.y + most;
    return top.point.y <= limit && !unit_.legs.under(place_at(top, limit + shape_.give), limit,
                                                     from_.y + shape_.body.height);
  }

  /// A unit that is still rising would be thrown higher by a ledge, so it takes only the steps that
  /// it could have walked up.
  [[nodiscard]] bool is_step_from_ground(const Tread<T>& top) const noexcept {
    const double low = min_of(top.point.y, top.height_at(from_)) - shape_.step_up - shape_.give;
    return unit_.legs.under(from_, low, from_.y + shape_.give).has_value();
  }

  /// Whether a surface under the feet is no more than a step.
  [[nodiscard]] bool can_descend(const Tread<T>& top) const noexcept {
    if (top.walkable) return min_of(end_.y - top.point.y, from_.y - top.height_at(from_)) <= snap_;
    const double limit = from_.y - min_of<double>(snap_, shape_.body.height);
    return top.point.y >= limit &&
           (!shape_.body.stop_at_ledges ||
            unit_.legs.under(place_at(top, limit - shape_.give), limit, from_.y + shape_.legs));
  }

  /// Where a steep plane has a height, straight up or down the slope. If the surface is not as high
  /// or as low there, it is only the side of a step, as a bevel is.
  static Point3 place_at(const Tread<T>& steep, double height) noexcept {
    const Point3 downhill = level_part(steep.normal);
    return lockstep_step(steep.point, downhill,
                         (steep.point.y - height) * steep.normal.y /
                             max_of(lockstep_dot(downhill, downhill), 0x1p-100));
  }

  /// The stance with the feet at a surface. If that is steep, it needs ground beside it.
  [[nodiscard]] std::optional<Stance> stance_at(const Tread<T>& top) const noexcept {
    if (top.walkable) return Stance::on(top, top.point);
    const double most = shape_.step_up + shape_.give;
    const auto ground =
        unit_.legs.beside(top.point, shape_.reach, top.point.y - most, top.point.y + most);
    return ground ? std::optional(Stance::on(*ground, top.point)) : std::nullopt;
  }

  /// Where the legs would put the unit, if the highest surface under it is lower than it is.
  [[nodiscard]] std::optional<Stance> stance_below(
      const std::optional<Tread<T>>& top) const noexcept {
    const double level = max_of(from_.y, end_.y);
    if (const auto below = top && can_descend(*top) ? stance_at(*top) : std::nullopt) {
      if (top->walkable && from_.y - top->point.y <= slope_room_) return below;
      // A foot bridges a narrow gap, but does not take the slope beside it for a step.
      const double low =
          top->point.y + rounded(top->walkable ? shape_.usual_slope * shape_.foot() : 0);
      const auto edge = unit_.legs.beside(end_, shape_.foot(), low, level + shape_.give);
      return edge ? Stance::on(*edge, at_height(end_, edge->point.y)) : below;
    }
    const auto edge = unit_.legs.beside(end_, shape_.perch(), end_.y - snap_, level + slope_room_);
    if (!edge) return std::nullopt;
    const double height = top ? max_of(top->point.y, edge->point.y) : edge->point.y;
    return Stance::on(*edge, at_height(end_, height));
  }

  [[nodiscard]] FOOTING_NOINLINE std::optional<Refusal> step_up(
      const Tread<T>& top) const noexcept {
    const bool rises = top.point.y > end_.y + shape_.give;
    if (rises && !can_climb(top)) return keep_off(top);
    const std::optional<Stance> above = stance_at(top);
    if (!above) return rises ? keep_off(top) : leave_ground(end_);
    if (const auto found = rises ? unit_.sweep(end_, top.point - end_, 2) : std::nullopt) {
      if (found->is_ceiling()) unit_.bumps.ceiling = found;
      return lean_away(*found, *above).value_or(keep_off(top));
    }
    unit_.stance = *above;
    return std::nullopt;
  }

  [[nodiscard]] FOOTING_NOINLINE std::optional<Refusal> step_down(
      const std::optional<Tread<T>>& top) const noexcept {
    std::optional<Stance> below = stance_below(top);
    if (!below) return leave_ground(end_);
    const Point3 motion = below->feet - end_;
    if (const std::optional<Obstruction> found = unit_.sweep(end_, motion, 2)) {
      const Point3 feet = lockstep_step(end_, motion, found->free_share(motion));
      if (found->is_floor) {
        below = Stance::on(*found, feet);
      } else if (motion.y > 0) {
        below->feet = feet;
      } else if (const auto step = unit_.leg_rest(feet, *found)) {
        below = Stance::on(*step, feet);
      } else if (const auto refusal = lean_away(*found, *below)) {
        return refusal;
      } else if (const auto edge = unit_.leg_rest(end_)) {
        // It stays up on the edge of a deep step until the trunk is clear of that.
        below = Stance::on(*edge, end_);
      } else {
        return leave_ground(feet);
      }
    }
    unit_.stance = *below;
    return std::nullopt;
  }

  /// The legs have no ground, but there may be a crease to stand in.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Refusal> leave_ground(
      const Point3& feet) const noexcept {
    const std::optional<Stance> held = Fall<T>(unit_).in_crease(feet);
    if (!held && shape_.body.stop_at_ledges) return keep_on();
    unit_.stance = held.value_or(Stance{feet});
    return std::nullopt;
  }

  /// Keeps the trunk clear of what it met on its way up or down to a stance, if that is no jerk.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Refusal> lean_away(
      Obstruction found, const Stance& wanted) const noexcept {
    const HalfSpace floor{wanted.normal, lockstep_dot(wanted.normal, wanted.feet - from_)};
    found.plane.offset += lockstep_dot(found.plane.normal, end_ - from_);
    found.plane = found.plane.along(floor);
    if (!may_lean_ || found.plane.normal == Point3(0) || found.plane.offset > shape_.radius / 4)
      return std::nullopt;
    return Refusal{Refusal::Cause::lean, found};
  }

  /// Keeps the foot on the nearest ground.
  [[nodiscard]] Refusal keep_on() const noexcept {
    const double range = shape_.reach + level_length(end_ - from_);
    const auto towards_ground = [&](const Point3& place) -> HalfSpace {
      const std::optional<Tread<T>> edge =
          unit_.legs.beside(place, range, end_.y - snap_, max_of(from_.y, end_.y) + slope_room_);
      if (!edge) return {Point3(0), 0};
      const Point3 in = unit_or_zero(level_part(edge->point - place));
      return {in, lockstep_dot(in, edge->point - from_) - shape_.radius / 4};
    };
    // In a corner, the ground that is nearest the end may be other than what it walks along.
    const HalfSpace plane = towards_ground(end_);
    const bool holds_start = plane.offset <= 8 * shape_.give;
    return {Refusal::Cause::ledge, {holds_start ? plane : towards_ground(from_), 0}};
  }

  /// Keeps the feet over a surface's plane if they began there, and else outside its outline.
  [[nodiscard]] FOOTING_NOINLINE Refusal keep_off(const Tread<T>& top) const noexcept {
    const double margin = shape_.give + shape_.crack();
    const double depth = lockstep_dot(top.normal, top.point - from_);
    const HalfSpace plane = depth <= shape_.give
                                ? HalfSpace{top.normal, depth + (unit_.stance.wedged ? 0 : margin)}
                                : last_edge_crossed(top, margin);
    return {Refusal::Cause::rise, {plane, 0, top.source.rank, top.source.tag}};
  }

  /// Its normal is zero if the stride began under the triangle.
  [[nodiscard]] HalfSpace last_edge_crossed(const Tread<T>& top, double margin) const noexcept {
    const Triple<Point3> corners = Plan(top.source.triangle, end_, shape_.body.up).corners;
    HalfSpace plane{Point3(0), 0};
    double least = unlimited_v<double>;
    for (std::size_t i = 0; i < 3; ++i) {
      const Point3 along = corners[(i + 1) % 3] - corners[i];
      const Point3 out = unit_or_zero(Point3(0 - along.z, 0, along.x));
      const double inside = lockstep_dot(out, corners[i]) + margin;
      const double back = lockstep_dot(out, from_ - end_);
      const double share = inside / max_of(back, shape_.give / 64);
      if (inside - back > 2 * margin || share >= least) continue;
      least = share;
      plane = {out, inside - back};
    }
    return plane;
  }

  Unit<T>& unit_;
  const Shape<T>& shape_;
  Point3 from_, end_;
  double slope_room_;
  double snap_;
  bool may_lean_;
};

}  // namespace footing::detail::inline FOOTING_ISA
