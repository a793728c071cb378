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
    if (first && unit_.is_ceiling(*first)) {
      motion = times(wish, first->free_share(wish));
    } else if (first) {
      Planes planes = unit_.planes_for(wish);
      motion = slide_freely(planes, [&](const Point3& m) { return unit_.sweep(feet, m); });
    }
    if (first && (unit_.is_ceiling(*first) || motion.y < height / 4)) unit_.bumps.ceiling = first;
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
      depth = max_of(depth - max_of(feet.y - stance.feet.y, 0.0), 0.0);
      const double part = min_of(depth, shape_.radius);
      const Stance slid = slide(stance.feet, part);
      depth -= part;
      if (slid.on_ground || depth == 0 || slides == max_slides) return slid;
      feet = slid.feet;
    }
  }

 private:
  /// Sets `met` if it ends on something that is not ground.
  Stance straight_down(const Point3& feet, double depth, bool& met) const noexcept {
    // Uphill of a slope's axis there is higher ground, which is no ledge to land on.
    const double slope_room = max_of(shape_.snap_down, shape_.usual_slope * shape_.reach);
    double end = feet.y - depth;
    std::optional<Tread> tread = unit_.legs.under(feet, end - slope_room, feet.y + shape_.legs);
    const bool has_floor = tread && tread->walkable;
    if (tread && tread->point.y < end - shape_.give) tread.reset();
    if (tread) end = tread->point.y;
    if (!has_floor || feet.y - end > slope_room) {
      const double low = has_floor && tread ? end + slope_room : end;
      if (auto edge = unit_.legs.beside(feet, shape_.perch(), low, feet.y + shape_.give,
                                        Legs<T>::Prefer::highest)) {
        tread = edge;
        end = edge->point.y;
      }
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
    const std::optional<Tread> rest = unit_.leg_rest(there);
    return rest ? Stance::on(*rest, there) : Stance{there};
  }

  /// What held a slide back.
  struct Slid {
    Point3 motion;
    bool in_crease;
    std::optional<Obstruction> last;
    bool on_units = false;
  };

  /// Slides the trunk and the feet along what they meet. Gives no value if the feet would end under
  /// a surface that they did not begin over.
  std::optional<Slid> try_slide(const Point3& feet, const Point3& wish) const noexcept {
    Planes planes = unit_.planes_for(wish);
    Slid slid{};
    bool follows = true;
    slid.motion = slide_freely(planes, [&](const Point3& motion) {
      std::optional<Obstruction> found = unit_.sweep(feet, motion);
      if (!found) {
        const Point3 end = feet + motion;
        const auto over = unit_.legs.under(end, end.y + shape_.give / 2, end.y + shape_.legs);
        if (!over) return found;
        const double offset = lockstep_dot(over->normal, over->point - feet);
        follows = offset <= 2 * shape_.give;
        if (!follows) return found;
        // The feet keep to the surface itself, however small the gap that rounding left.
        found = Obstruction{{over->normal, offset}, 0, over->rank, over->tag, no_unit, true};
        found->is_floor = over->walkable;
        if (!planes.cuts(found->plane.at_most_a_stop())) return std::optional<Obstruction>();
      }
      slid.on_units = slid.on_units || found->unit != no_unit;
      return slid.last = found;
    });
    slid.in_crease =
        planes.is_in_crease() || (slid.last && slid.motion == Point3(0) && !balances(slid));
    return follows ? std::optional(slid) : std::nullopt;
  }

  /// Whether it is on top of an edge, a point or a head, from which it would hardly slide.
  static bool balances(const Slid& slid) noexcept {
    return slid.last && !slid.in_crease && !slid.last->on_face && !slid.last->is_floor &&
           slid.last->plane.normal.y > 0.99;
  }

  /// For a unit that touches something.
  Stance slide(const Point3& feet, double depth) const noexcept {
    // Whether it is held must not depend on how fast it falls, so the trial has a least length.
    double trial = max_of(depth, shape_.radius / 8 + rounded(8 * shape_.give));
    std::optional<Slid> slid = try_slide(feet, {0, -trial, 0});
    for (int halvings = 0; !slid && halvings < 6; ++halvings)
      slid = try_slide(feet, {0, -(trial /= 2), 0});
    if (!slid) {
      const std::optional<Tread> tread = unit_.at_or_over(feet);
      return tread ? Stance{feet, true, true, {0, 1, 0}, tread->rank, tread->tag} : Stance{feet};
    }
    if (balances(*slid)) {
      const Point3 out = unit_or_zero(level_part(slid->last->plane.normal));
      const Point3 aside = out != Point3(0) ? out : Point3(0.8, 0, 0.6);
      const auto off = try_slide(feet, at_height(times(aside, trial), -trial));
      return {off ? lockstep_step(feet, off->motion, min_of(depth / trial, 1.0)) : feet};
    }
    const Point3 end = feet + slid->motion;
    if (slid->last && !slid->on_units) {
      if (const auto tread = unit_.at_or_over(end);
          tread && tread->walkable && tread->point.y <= end.y + shape_.give)
        return Stance::on(*tread, at_height(end, tread->point.y));
      // The planes push back along this, as one floor would.
      const Point3 normal = unit_or_zero(slid->motion + Point3(0, trial, 0));
      if ((slid->in_crease || slid->last->is_floor) && shape_.is_walkable(normal))
        return {end, true, true, normal, slid->last->rank, slid->last->tag};
    }
    return {lockstep_step(feet, slid->motion, min_of(depth / trial, 1.0))};
  }

  Unit<T>& unit_;
  const Shape<T>& shape_;
};

}  // namespace footing::detail::inline FOOTING_ISA
