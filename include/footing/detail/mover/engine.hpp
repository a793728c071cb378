// Defines the entry points of `mover`: a move is a ride, and then a stride in the open or a
// `Travel`.
#pragma once

#include "open_ground.hpp"
#include "ride.hpp"
#include "travel.hpp"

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

  /// Returns false, and leaves `next` alone, for what is not finite. `next` may be `mover`. With a
  /// `grid`, `self` is the unit's place in that.
  FOOTING_NOINLINE bool move(const BasicMover<T>& mover, const Vec3<T>& its_motion,
                             BasicMover<T>& next, const BasicCrowdGrid<T>* grid,
                             std::uint32_t self) noexcept {
    if (!in_range(mover.feet) || !is_finite(its_motion)) [[unlikely]]
      return false;
    Point3 feet = to_upright(mover.feet, up_);
    unit_.shape.size_for(feet);
    // Adding zero takes the sign off a zero, which the two ways below would not treat alike.
    Point3 motion = shortened(to_upright(its_motion, up_) + 0.0, grid != nullptr);
    if (level_.frame != nullptr) {
      ride_.start(mover);
      if (mover.on_ground) feet = ride_.follow(feet, motion.y > 0);
    }
    if (grid != nullptr) unit_.others.set_crowd(*grid, self, motion);
    if (!unit_.others.empty())
      motion = at_height(unit_.others.pushed(feet, level_part(motion)), motion.y);

    const double run = level_length(motion);
    // One that met a wall in the last call most likely does so again.
    if (run <= shape_.radius && !mover.hit_wall && unit_.others.allow(motion)) {
      const Point3 end = Unit<T>::stored(feet + motion);
      if (mover.on_ground && motion.y <= 0) {
        if (BestTread<T> best; OpenGround<T>(shape_, feet, end, run).cross(unit_.nearby, best)) {
          const Tread<T>& ground = best.unscaled();
          return report({at_height(end, ground.point.y), true, false, best.normal(),
                         ground.source.rank, ground.source.tag},
                        next);
        }
      } else if (is_open_air(shape_, unit_.nearby, feet, motion)) {
        return report(Stance{end}, next);
      }
    }
    return travel(mover, feet, motion, next);
  }

 private:
  FOOTING_NOINLINE bool travel(const BasicMover<T>& mover, const Point3& feet, const Point3& motion,
                               BasicMover<T>& next) noexcept {
    // The normal only aims the first try, so any will do if a game has changed it.
    Point3 normal(0, 1, 0);
    if (is_within(mover.ground_normal, 2)) {
      const Point3 given = to_upright(mover.ground_normal, up_);
      if (given.y > 0x1p-8 && shape_.is_walkable(given)) normal = given;
    }
    unit_.reach = shape_.reach;
    unit_.stance = {feet, mover.on_ground, false, normal};
    Bumps& bumps = unit_.bumps;
    bumps.wall.reset();
    bumps.ceiling.reset();
    bumps.at_ledge = bumps.stuck = false;
    Travel<T>(unit_).go(motion);
    if (!report(unit_.stance, next)) return false;
    next.stuck = bumps.stuck;
    next.at_ledge = bumps.at_ledge;
    if (bumps.wall) {
      next.hit_wall = true;
      next.wall_normal = from_upright<T>(bumps.wall->plane.normal, up_);
      next.wall = name(*bumps.wall);
    }
    if (bumps.ceiling) {
      next.hit_ceiling = true;
      next.ceiling_normal = from_upright<T>(bumps.ceiling->plane.normal, up_);
      next.ceiling = name(*bumps.ceiling);
    }
    return true;
  }

  /// A motion whose end could round by more than the radius is cut short, as is one that would skip
  /// over ledges or neighbours.
  [[nodiscard]] FOOTING_INLINE Point3 shortened(Point3 motion, bool in_crowd) const noexcept {
    if (largest_magnitude(motion) <= shape_.radius) [[likely]]
      return motion;
    const auto at_most = [](const Point3& p, double longest) {
      return largest_magnitude(p) > longest || length_of(p) > longest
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

  [[nodiscard]] Blocker name(const Obstruction& found) const noexcept {
    if (found.unit != no_unit) return {.unit = found.unit};
    return {triangle_of(found.rank), found.tag, placement_of(found.rank)};
  }

  [[nodiscard]] FOOTING_INLINE PlacementId placement_of(Rank rank) const noexcept {
    return level_.frame != nullptr ? level_.piece(level_.level, slot_of(rank)).placement
                                   : PlacementId{};
  }

  /// Writes a mover that has run into nothing. Returns false if it has gone beyond the limit.
  FOOTING_NOINLINE bool report(const Stance& stance, BasicMover<T>& next) const noexcept {
    const Vec3<T> feet = from_upright<T>(stance.feet, up_);
    if (!in_range(feet)) [[unlikely]]
      return false;
    // Games hash a mover's bytes to check that two machines agree, so its padding is cleared too.
    clear_bytes(next);
    next.feet = feet;
    next.tag = next.wall.tag = next.ceiling.tag = all_tags;
    next.wall.unit = next.ceiling.unit = no_unit;
    if (stance.on_ground) {
      next.on_ground = true;
      next.ground_normal = from_upright<T>(stance.normal, up_);
      next.triangle = triangle_of(stance.rank);
      next.tag = stance.tag;
    }
    if (level_.frame != nullptr) {
      if (stance.on_ground) next.placement = placement_of(stance.rank);
      ride_.report(next);
    }
    return true;
  }

  /// In pieces that a compiler turns into plain stores.
  static FOOTING_INLINE void clear_bytes(BasicMover<T>& mover) noexcept {
    constexpr std::size_t piece = 32;
    FOOTING_UNROLL
    for (std::size_t at = 0; at < sizeof(mover); at += piece)
      std::memset(reinterpret_cast<char*>(&mover) + at, 0, min_of(piece, sizeof(mover) - at));
  }

  const MoverLevel<T>& level_;
  Unit<T> unit_;
  const Shape<T>& shape_;
  Ride<T> ride_{unit_};
  Up up_;
};

/// A unit that has not moved.
template <Scalar T>
FOOTING_NOINLINE void leave_as_it_was(const BasicMover<T>& mover, BasicMover<T>& next) noexcept {
  next = mover;
  next.carried = Vec3<T>(0);
  next.turned = 0;
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
BasicMover<T> MoverQueries<T, Isa>::move(const MoverLevel<T>& level, const BasicBody<T>& body,
                                         const BasicMover<T>& mover, const Vec3<T>& motion,
                                         const Source<BasicCapsule<T>>* obstacles) noexcept {
  BasicMover<T> next;
  bool moved = false;
  if (makes_sense(body)) [[likely]] {
    Moves<T> moves(level, body);
    if (obstacles != nullptr && in_range(mover.feet)) moves.set_obstacles(*obstacles, mover.feet);
    moved = moves.move(mover, motion, next, nullptr, 0);
  }
  if (!moved) [[unlikely]]
    leave_as_it_was(mover, next);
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
  for (std::size_t i = 0; i < movers.size(); ++i) {
    if (!moves.move(movers[i], motions[i], movers[i], grid, static_cast<std::uint32_t>(first + i)))
      leave_as_it_was(movers[i], movers[i]);
  }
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
