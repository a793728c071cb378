// Motion up and down: a jump, a fall, and the slide down what is too steep to stand on.
#pragma once

#include "unit.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class Fall {
 public:
  explicit Fall(Unit<T>& unit) noexcept : unit_(unit), shape_(unit.shape) {}

  /// Goes up by `height`. A ceiling stops it, and an overhang turns it aside.
  FOOTING_NOINLINE void jump(double height) const noexcept {
    Point3& feet = unit_.stance.feet;
    const Point3 wish(0, height, 0);
    const std::optional<Obstruction> first = unit_.sweep(feet, wish);
    Point3 motion = wish;
    if (first && first->is_ceiling()) {
      motion = times(wish, first->free_share(wish));
    } else if (first) {
      Planes planes = unit_.planes_for(wish);
      motion = slide_freely(planes, [&](const Point3& m) { return unit_.sweep(feet, m); });
    }
    if (first && (first->is_ceiling() || motion.y < height / 4)) unit_.bumps.ceiling = first;
    feet += motion;
  }

  /// Where a unit is after it has tried to go down by `depth`, which may be zero.
  [[nodiscard]] FOOTING_NOINLINE Stance drop(Point3 feet, double depth) const noexcept {
    // A slide is short, so that it follows the slope. Then the fall goes on.
    constexpr int max_slides = 8;
    for (int slides = 0;; ++slides) {
      bool met = false;
      const Stance stance = straight_down(feet, depth, met);
      if (stance.on_ground || !met) return stance;
      const std::optional<Slide> trial = try_slide(stance.feet, {0, -least_trial(), 0});
      if (const auto held = hold(stance.feet, trial)) return seated(*held, trial);
      depth = max_of(depth - max_of(feet.y - stance.feet.y, 0.0), 0.0);
      const double part = min_of(depth, shape_.radius);
      feet = slide(stance.feet, part, trial);
      depth -= part;
      if (depth == 0 || slides == max_slides) return landed(feet);
    }
  }

  /// The stance of a unit that is in a crease between steep faces, or just over one. It does not
  /// slide, so that one which rests there stays.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Stance> in_crease(
      const Point3& feet) const noexcept {
    const double depth = least_trial();
    const std::optional<Tread<T>> top =
        unit_.legs.under(feet, feet.y - depth, feet.y + shape_.legs);
    const Point3 down(0, top ? min_of(top->point.y - feet.y, 0.0) : -depth, 0);
    const std::optional<Obstruction> found = unit_.sweep(feet, down, 2);
    if (!found && (!top || top->walkable)) return std::nullopt;
    const Point3 there = lockstep_step(feet, down, found ? found->free_share(down) : 1);
    return hold(there, try_slide(there, {0, -depth, 0}));
  }

 private:
  struct Slide {
    Point3 motion;
    Point3 crease;  ///< As `Planes::crease`.
    std::optional<Obstruction> last;
    bool on_units;
  };

  /// Whether a unit is held must not depend on how fast it falls, so it is tried with this depth.
  [[nodiscard]] double least_trial() const noexcept {
    return shape_.radius / 8 + rounded(8 * shape_.give);
  }

  /// Sets `met` if it ends on something that is not ground.
  Stance straight_down(const Point3& feet, double depth, bool& met) const noexcept {
    const double slope_room = shape_.landing_room();
    double end = feet.y - depth;
    std::optional<Tread<T>> tread = unit_.legs.under(feet, end - slope_room, feet.y + shape_.legs);
    const double lowest_edge = tread && tread->walkable ? tread->point.y + slope_room : end;
    if (tread && tread->point.y < end - shape_.give) tread.reset();
    if (tread) end = tread->point.y;
    if (auto edge = unit_.legs.beside(feet, shape_.perch(), max_of(lowest_edge, end),
                                      feet.y + shape_.give, Legs<T>::Prefer::highest)) {
      tread = edge;
      end = edge->point.y;
    }
    const Point3 motion(0, end - feet.y, 0);
    const std::optional<Obstruction> found = unit_.sweep(feet, motion, 2);
    met = found || tread;
    if (!found) {
      const Point3 there = at_height(feet, end);
      return tread && tread->walkable ? Stance::on(*tread, there) : Stance{there};
    }
    const Point3 there = lockstep_step(feet, motion, found->free_share(motion));
    if (found->is_floor) return Stance::on(*found, there);
    const std::optional<Tread<T>> rest = unit_.leg_rest(there, *found);
    return rest ? Stance::on(*rest, there) : Stance{there};
  }

  /// Slides the trunk and the feet along what they meet. Gives no value if the feet would end under
  /// a surface that they did not begin over.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Slide> try_slide(const Point3& feet,
                                                                const Point3& wish) const noexcept {
    Planes planes = unit_.planes_for(wish);
    Slide slide{};
    bool follows = true;
    slide.motion = slide_freely(planes, [&](const Point3& motion) -> std::optional<Obstruction> {
      std::optional<Obstruction> found = unit_.sweep(feet, motion);
      if (!found) {
        const Point3 end = feet + motion;
        const auto over = unit_.legs.under(end, end.y + shape_.give / 2, end.y + shape_.legs);
        if (!over) return std::nullopt;
        const HalfSpace plane{over->normal, lockstep_dot(over->normal, over->point - feet)};
        follows = plane.offset <= 2 * shape_.give;
        if (!follows || !planes.cuts(plane.at_most_a_stop())) return std::nullopt;
        found = Obstruction{plane,   0,    over->source.rank, over->source.tag,
                            no_unit, true, over->walkable};
      }
      slide.on_units = slide.on_units || found->unit != no_unit;
      return slide.last = found;
    });
    slide.crease = planes.crease();
    return follows ? std::optional(slide) : std::nullopt;
  }

  /// The stance of a unit whose trial slide is stopped by a floor, or by faces that act as one.
  [[nodiscard]] std::optional<Stance> hold(const Point3& feet,
                                           const std::optional<Slide>& trial) const noexcept {
    if (!trial || !trial->last || trial->on_units ||
        (trial->crease == Point3(0) && !trial->last->is_floor))
      return std::nullopt;
    const Point3 push = unit_or_zero(trial->motion + Point3(0, least_trial(), 0));
    if (!shape_.is_walkable(push)) return std::nullopt;
    return Stance{feet, true, true, push, trial->last->rank, trial->last->tag};
  }

  /// A unit that is held beside a crease goes into it, but not along it.
  [[nodiscard]] Stance seated(const Stance& held,
                              const std::optional<Slide>& trial) const noexcept {
    if (!trial) return held;
    const Point3 across =
        lockstep_step(trial->motion, trial->crease, -lockstep_dot(trial->motion, trial->crease));
    const std::optional<Slide> in = try_slide(held.feet, across);
    const Stance there = landed(in ? held.feet + in->motion : held.feet);
    return there.on_ground ? there : in_crease(there.feet).value_or(held);
  }

  /// Where a slide of `depth` ends. `trial` is that of the least depth.
  [[nodiscard]] Point3 slide(const Point3& feet, double depth,
                             std::optional<Slide> trial) const noexcept {
    double tried = least_trial();
    if (depth > tried) trial = try_slide(feet, {0, -(tried = depth), 0});
    for (int halvings = 0; !trial && halvings < 8; ++halvings)
      trial = try_slide(feet, {0, -(tried /= 2), 0});
    // From the very top of an edge, a point or a head it would hardly slide, so it is tipped off.
    if (trial && trial->last && trial->crease == Point3(0) && trial->last->plane.normal.y > 0.99 &&
        !trial->last->on_face) {
      const Point3 out = unit_or_zero(level_part(trial->last->plane.normal));
      const Point3 aside = out != Point3(0) ? out : Point3(0.8, 0, 0.6);
      trial = try_slide(feet, at_height(times(aside, tried), -tried));
    }
    return trial ? lockstep_step(feet, trial->motion, min_of(depth / tried, 1.0)) : feet;
  }

  /// A slide may end on the ground, or in a bump that its trial went past.
  [[nodiscard]] Stance landed(const Point3& end) const noexcept {
    const Point3 feet = Unit<T>::stored(end);
    const std::optional<Tread<T>> top = unit_.at_or_over(feet);
    if (!top || unit_.sweep(feet, top->point - feet, 2)) return {feet};
    return top->walkable ? Stance::on(*top, top->point) : Stance{top->point};
  }

  Unit<T>& unit_;
  const Shape<T>& shape_;
};

}  // namespace footing::detail::inline FOOTING_ISA
