// Defines the entry points of `mover`: a move is a ride, a recovery, and then strides and falls.
#pragma once

#include "recover.hpp"
#include "ride.hpp"
#include "stride.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

/// Moves any number of units of one body, one after another.
template <Scalar T>
class Moves {
 public:
  FOOTING_INLINE Moves(const MoverLevel<T>& level, const BasicBody<T>& body) noexcept
      : level_(level), unit_(level, body), shape_(unit_.shape), up_(body.up) {}

  void set_obstacles(const Source<BasicCapsule<T>>& obstacles, const Vec3<T>& feet) noexcept {
    unit_.others.set_obstacles(obstacles, feet);
  }

  /// With a `grid`, `self` is the unit's place in that.
  FOOTING_NOINLINE void move(BasicMover<T>& mover, const Vec3<T>& its_motion,
                             const BasicCrowdGrid<T>* grid, std::uint32_t self) noexcept {
    if (!in_range(mover.feet) || !is_finite(its_motion)) [[unlikely]] {
      mover.carried = Vec3<T>(0);
      mover.turned = 0;
      return;
    }
    start(mover);
    Point3 motion = shortened(to_upright(its_motion, up_), grid != nullptr);
    Ride<T> ride(unit_, mover);
    if (level_.frame != nullptr && mover.on_ground) ride.follow(motion.y > 0);
    if (grid != nullptr) unit_.others.set_crowd(*grid, self, motion);
    if (!unit_.others.empty())
      motion = at_height(unit_.others.pushed(unit_.stance.feet, level_part(motion)), motion.y);
    travel(motion);
    report(mover, ride);
  }

 private:
  /// More make a long motion no more exact, since the time must be bounded.
  static constexpr double max_strides = 128;

  FOOTING_INLINE void start(const BasicMover<T>& mover) noexcept {
    const Point3 feet = to_upright(mover.feet, up_);
    unit_.shape.size_for(feet);
    unit_.reach = shape_.reach;
    // The normal only aims the first try, so any will do if a game has changed it.
    Point3 normal(0, 1, 0);
    if (is_within(mover.ground_normal, 2)) {
      const Point3 given = to_upright(mover.ground_normal, up_);
      if (given.y > 0x1p-8 && shape_.is_walkable(given)) normal = given;
    }
    unit_.stance = {feet, mover.on_ground, false, normal};
    unit_.bumps.wall.reset();
    unit_.bumps.ceiling.reset();
    unit_.bumps.at_ledge = unit_.bumps.stuck = false;
  }

  /// A motion whose end could round by more than the radius is cut short, as is one that would skip
  /// over ledges or neighbours.
  [[nodiscard]] FOOTING_INLINE Point3 shortened(Point3 motion, bool in_crowd) const noexcept {
    if (largest_magnitude(motion) <= shape_.radius) [[likely]]
      return motion;
    const auto at_most = [](const Point3& p, double longest) {
      return largest_magnitude(p) > longest / 2 &&
                     length_of(times(p, 1 / largest_magnitude(p))) * largest_magnitude(p) > longest
                 ? times(unit_or_zero(p), longest)
                 : p;
    };
    const double longest = min_of(shape_.radius / (16.0 * roundoff<T>), max_coordinate);
    const double longest_level = in_crowd                     ? unit_.others.longest_in_crowd()
                                 : shape_.body.stop_at_ledges ? max_strides * shape_.radius
                                                              : longest;
    return at_height(at_most(level_part(motion), longest_level),
                     clamp_to(motion.y, -longest, longest));
  }

  FOOTING_INLINE void travel(const Point3& motion) noexcept {
    double run = length_of(level_part(motion));
    Point3 each = motion;
    int strides = 1;
    if (run > shape_.radius) [[unlikely]] {
      strides = static_cast<int>(min_of(run / shape_.radius + 1, max_strides));
      each = {motion.x / strides, motion.y / strides, motion.z / strides};
      run /= strides;
    }
    Point3 lost(0);
    for (int i = 0; i < strides; ++i) {
      if (i > 0) resize();
      list(run, each.y);
      if (i == 0 && !Recovery<T>(unit_).run()) [[unlikely]]
        return hold_still();
      if (each.y > 0) {
        unit_.stance = {unit_.stance.feet};
        Fall<T>(unit_).jump(each.y);
      } else if (!unit_.stance.on_ground) {
        find_ground();
      }
      lost = Advance<T>(unit_, level_part(each) + lost, run, each.y > 0).take();
      if (each.y <= 0 && !unit_.stance.on_ground)
        unit_.stance = Fall<T>(unit_).drop(unit_.stance.feet, -each.y);
    }
  }

  /// A long motion may have taken the unit to where coordinates are coarser.
  FOOTING_NOINLINE void resize() noexcept {
    const bool has_whole_skin = unit_.reach == shape_.reach;
    unit_.shape.size_for(unit_.stance.feet);
    if (has_whole_skin) unit_.reach = shape_.reach;
  }

  /// Lists what a stride on a walkable slope can meet, or one through the air.
  FOOTING_INLINE void list(double run, double rise) noexcept {
    if (run > 2 * shape_.radius) [[unlikely]]
      return unit_.nearby.discard();
    const Point3& feet = unit_.stance.feet;
    const double side = run + 4 * shape_.give;
    const double slope = min_of(shape_.max_slope, 4.0) * side;
    const double up = slope + clamp_to(rise, 0.0, shape_.radius);
    const double down = slope + (unit_.stance.on_ground ? 0 : clamp_to(-rise, 0.0, shape_.radius));
    const Prism trunk = unit_.trunk.swept(feet, Point3(0));
    unit_.nearby.list(
        {feet, trunk.side + side, trunk.low - down, trunk.high + up},
        {feet, side, feet.y - shape_.snap_down - slope - down, feet.y + shape_.legs + up});
  }

  /// A unit that was put on the ground walks from its first frame.
  FOOTING_NOINLINE void find_ground() noexcept {
    const std::optional<Tread> tread = unit_.at_or_over(unit_.stance.feet);
    if (tread && tread->walkable) unit_.stance = Stance::on(*tread, unit_.stance.feet);
  }

  FOOTING_NOINLINE void hold_still() noexcept {
    unit_.stance = {unit_.stance.feet};
    find_ground();
  }

  [[nodiscard]] Blocker name(const Obstruction& found) const noexcept {
    if (found.unit != no_unit) return {.unit = found.unit};
    return {triangle_of(found.rank), found.tag, placement_of(found.rank)};
  }

  [[nodiscard]] FOOTING_INLINE PlacementId placement_of(Rank rank) const noexcept {
    return level_.frame != nullptr ? level_.piece(level_.level, slot_of(rank)).placement
                                   : PlacementId{};
  }

  FOOTING_INLINE void report(BasicMover<T>& mover, const Ride<T>& ride) const noexcept {
    const Stance& stance = unit_.stance;
    const Bumps& bumps = unit_.bumps;
    const Vec3<T> feet = from_upright<T>(stance.feet, up_);
    if (!in_range(feet)) [[unlikely]]
      return;
    mover = {.feet = feet,
             .on_ground = stance.on_ground,
             .stuck = bumps.stuck,
             .at_ledge = bumps.at_ledge};
    if (stance.on_ground) {
      mover.ground_normal = from_upright<T>(stance.normal, up_);
      mover.triangle = triangle_of(stance.rank);
      mover.tag = stance.tag;
    }
    if (level_.frame != nullptr) {
      mover.carried = from_upright<T>(ride.carried, up_);
      mover.turned = static_cast<T>(ride.turned);
      if (stance.on_ground) {
        mover.placement = placement_of(stance.rank);
        mover.anchor = ride.anchor_on(mover.placement, feet);
      }
    }
    if (bumps.wall) {
      mover.hit_wall = true;
      mover.wall_normal = from_upright<T>(bumps.wall->plane.normal, up_);
      mover.wall = name(*bumps.wall);
    }
    if (bumps.ceiling) {
      mover.hit_ceiling = true;
      mover.ceiling_normal = from_upright<T>(bumps.ceiling->plane.normal, up_);
      mover.ceiling = name(*bumps.ceiling);
    }
    clear_padding(mover);
  }

  /// Games hash a mover's bytes to check that two machines agree.
  static FOOTING_INLINE void clear_padding(BasicMover<T>& mover) noexcept {
    using Mover = BasicMover<T>;
    const auto clear = [&](std::size_t start, std::size_t end) FOOTING_LAMBDA {
      std::memset(reinterpret_cast<char*>(&mover) + start, 0, end - start);
    };
    clear(offsetof(Mover, on_ground) + 1, offsetof(Mover, ground_normal));
    clear(offsetof(Mover, at_ledge) + 1, offsetof(Mover, wall_normal));
    clear(offsetof(Mover, anchor) + offsetof(BasicAnchor<T>, axis) + 4, sizeof(Mover));
  }

  const MoverLevel<T>& level_;
  Unit<T> unit_;
  const Shape<T>& shape_;
  Up up_;
};

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
BasicMover<T> MoverQueries<T, Isa>::move(const MoverLevel<T>& level, const BasicBody<T>& body,
                                         const BasicMover<T>& mover, const Vec3<T>& motion,
                                         const Source<BasicCapsule<T>>* obstacles) noexcept {
  BasicMover<T> next = mover;
  if (!makes_sense(body)) return next;
  Moves<T> moves(level, body);
  if (obstacles != nullptr && in_range(mover.feet)) moves.set_obstacles(*obstacles, mover.feet);
  moves.move(next, motion, nullptr, 0);
  return next;
}

template <Scalar T, class Isa>
void MoverQueries<T, Isa>::move_all(const MoverLevel<T>& level, const BasicBody<T>& body,
                                    std::span<BasicMover<T>> movers, const Source<Vec3<T>>& motions,
                                    const BasicCrowdGrid<T>* grid, std::size_t first) noexcept {
  if (!makes_sense(body) ||
      !expect(motions.size() >= movers.size(), "move_and_slide: motions is shorter than movers"))
    return;
  if (grid != nullptr && !movers.empty() &&
      (!expect(first <= grid->units.size() && movers.size() <= grid->units.size() - first,
               "move_and_slide: the grid has fewer units than first and movers together") ||
       !expect(grid->up == body.up && in_range(grid->cell_size / 8) && grid->cell_size > 0,
               "move_and_slide: the grid is not one that make_crowd_grid gave for this body")))
    return;
  Moves<T> moves(level, body);
  for (std::size_t i = 0; i < movers.size(); ++i)
    moves.move(movers[i], motions[i], grid, static_cast<std::uint32_t>(first + i));
}

template <Scalar T, class Isa>
BasicCrowdGrid<T> MoverSetup<T, Isa>::grid(const BasicBody<T>& body,
                                           std::span<const BasicMover<T>> movers,
                                           std::span<BasicCrowdSlot<T>> scratch) noexcept {
  if (!makes_sense(body) ||
      !expect(scratch.size() >= movers.size(), "make_crowd_grid: scratch is shorter than movers") ||
      !expect(movers.size() < no_unit, "make_crowd_grid: too many movers for 32-bit numbers"))
    return {};
  return fill_grid(body, movers, scratch.first(movers.size()));
}

}  // namespace footing::detail
