// Other units: capsules that stay where they are, or a crowd in which all move at once.
//
// Two units of a crowd do not know each other's motion. So each keeps to its own side of the plane
// half way between them, and they cannot meet (Zhou and others, "Fast, On-line Collision Avoidance
// for Dynamic Vehicles Using Buffered Voronoi Cells", 2017).
#pragma once

#include "../base/best_few.hpp"
#include "grid.hpp"
#include "trunk.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class Others {
 public:
  FOOTING_INLINE explicit Others(const Shape<T>& shape) noexcept : shape_(shape) {}

  [[nodiscard]] FOOTING_INLINE bool empty() const noexcept {
    return obstacles_ == nullptr && fence_count_ == 0;
  }

  void set_obstacles(const Source<BasicCapsule<T>>& obstacles, const Vec3<T>& feet) noexcept {
    obstacles_ = &obstacles;
    own_ = whole_capsule(shape_.body, feet);
  }

  /// How far a unit of a crowd may move in one call, which bounds the cells that it looks at.
  [[nodiscard]] double longest_in_crowd() const noexcept { return 32 * shape_.radius; }

  /// Takes the neighbours that a unit of the grid could reach by `motion`.
  FOOTING_NOINLINE void set_crowd(const BasicCrowdGrid<T>& grid, std::uint32_t self,
                                  const Point3& motion) noexcept {
    const Point3 feet = to_upright(grid.units[self].feet, grid.up);
    const double apart = shape_.radius + shape_.reach;
    const double axis = shape_.body.height - 2 * shape_.radius;
    // A slide down a slope, and the push out of an overlap, add to the level motion.
    const double way = level_length(motion) + min_of(abs_of(motion.y), shape_.radius) +
                       rounded(shape_.radius * 0.375);
    const double range = apart + rounded(2 * way);
    const double storeys = range + rounded(2 * shape_.legs) + axis + abs_of(motion.y);
    BestFew nearest(std::span<Fence>(fences_), [](const Fence& a, const Fence& b) {
      return std::pair(-a.plane.offset, a.unit) < std::pair(-b.plane.offset, b.unit);
    });
    for_each_unit(grid, feet, min_of(range, 64.0 * grid.cell_size), [&](std::uint32_t unit) {
      Point3 from = feet - to_upright(grid.units[unit].feet, grid.up);
      if (unit == self || abs_of(from.y) > storeys || level_dot(from, from) > range * range) return;
      from.y -= clamp_to(from.y, -axis, axis);
      const double distance = length_of(from);
      const Point3 normal = distance > shape_.give / 16
                                ? times(from, 1 / distance)
                                : unit_or_zero(place_on_circle(self) - place_on_circle(unit));
      nearest.offer({{normal, (apart - distance) / 2}, unit});
    });
    fence_count_ = nearest.finish().count;
  }

  /// The level motion that also takes a unit out of those that it overlaps, a little in each call.
  /// Since that is only a wish, the level always wins.
  [[nodiscard]] FOOTING_NOINLINE Point3 pushed(const Point3& feet, Point3 wish) noexcept {
    origin_ = feet;
    Point3 push(0);
    const auto leave = [&](const Point3& normal, double depth) {
      const Point3 out = unit_or_zero(level_part(normal));
      if (depth <= 2 * shape_.give || normal.y < -0.9) return;
      wish = lockstep_step(wish, out, max_of(-lockstep_dot(out, wish), 0.0));
      push = lockstep_step(push, out, depth);
    };
    for (const Fence& fence : fences()) leave(fence.plane.normal, fence.plane.offset);
    // To leave one it may press half as far into others, which passes the push on through a jam.
    if (const double deepest = fence_count_ > 0 ? fences_[0].plane.offset : 0;
        deepest > 2 * shape_.give) {
      for (std::size_t i = 0; i < fence_count_; ++i) fences_[i].plane.offset -= deepest / 2;
    }
    for_each_obstacle(feet, 0, [&](const Obstacle& obstacle, std::uint32_t /*unit*/) {
      const Gap gap = gap_to(obstacle, Point3(0));
      leave(gap.normal, -gap.length);
    });
    const double most = shape_.radius / 4;
    return lockstep_step(wish, push, most / max_of(length_of(push), most));
  }

  /// Whether it is known at once that no other unit is in the way, whatever height the ground has.
  [[nodiscard]] FOOTING_INLINE bool allow(const Point3& motion) const noexcept {
    const auto is_clear = [&](const Fence& fence) {
      return fence.plane.normal.y == 0 && fence.plane.excess(motion) < 0 && fence.plane.offset < 0;
    };
    return empty() ||
           (obstacles_ == nullptr && std::all_of(fences().begin(), fences().end(), is_clear));
  }

  /// Lets the other units compete to be the first in the way.
  FOOTING_NOINLINE void sweep(const Sweep& path, std::optional<Obstruction>& first) const noexcept {
    const auto offer = [&](std::optional<Obstruction> found, std::uint32_t unit) {
      if (!found) return;
      found->unit = unit;
      keep_first(first, *found);
    };
    for (const auto& [plane, unit] : fences()) {
      const double gap = path.give - plane.excess(path.from - origin_);
      const double closing = -lockstep_dot(plane.normal, path.way);
      if (closing * path.length <= max_of(gap, 0.0)) continue;
      offer(path.meets(plane.normal, max_of(gap, 0.0) / closing, max_of(-gap, 0.0)), unit);
    }
    for_each_obstacle(path.from, path.length, [&](const Obstacle& obstacle, std::uint32_t unit) {
      offer(advance(obstacle, path), unit);
    });
  }

 private:
  /// The motions from where the call began that keep to this unit's side of another.
  struct Fence {
    HalfSpace plane;
    std::uint32_t unit;
  };
  /// A capsule, from the feet.
  struct Obstacle {
    Point3 start, along;
    double radius;
  };
  struct Gap {
    double length;
    Point3 normal;
  };

  [[nodiscard]] std::span<const Fence> fences() const noexcept {
    return {fences_.data(), fence_count_};
  }

  /// Units on one spot part as if they stood on a circle, where each has a way out.
  static Point3 place_on_circle(std::uint32_t unit) noexcept {
    const double t = rounded((unit * 0x9E3779B9U) * 0x1p-31) - 1;
    const double square = rounded(t * t);
    return times({(unit % 2 == 0 ? 1 : -1) * (1 - square), 0, 2 * t}, 1 / (1 + square));
  }

  /// Visits each that may be within `range` of the body.
  template <std::invocable<Obstacle, std::uint32_t> Visit>
  FOOTING_INLINE void for_each_obstacle(const Point3& feet, double range,
                                        Visit visit) const noexcept {
    const std::size_t count = obstacles_ != nullptr ? obstacles_->size() : 0;
    for (std::uint32_t i = 0; i < min_of<std::size_t>(count, no_unit); ++i) {
      const BasicCapsule<T> capsule = (*obstacles_)[i];
      if (!is_valid(capsule)) continue;
      const Point3 a = to_upright(capsule.a, shape_.body.up) - feet;
      const Point3 b = to_upright(capsule.b, shape_.body.up) - feet;
      const double away = max_of(max_of(min_of(a.x, b.x), -max_of(a.x, b.x)),
                                 max_of(min_of(a.z, b.z), -max_of(a.z, b.z)));
      if (away > range + shape_.reach + capsule.radius ||
          (capsule.a == own_.a && capsule.b == own_.b))
        continue;
      visit(Obstacle{a, b - a, capsule.radius}, i);
    }
  }

  /// From an obstacle to the whole body with its skin, once that has moved by `shift`.
  [[nodiscard]] Gap gap_to(const Obstacle& obstacle, const Point3& shift) const noexcept {
    const Point3 start = obstacle.start - shift;
    const auto on_axis = [&](double share) {
      const double height = start.y + rounded(share * obstacle.along.y);
      return Point3(0, clamp_to(height, shape_.radius, shape_.body.height - shape_.radius), 0);
    };
    // As in `CapsuleTriangle::gap_to_edges`: to the axis's line, to the axis, and back.
    const Point3 own = on_axis(nearest_on_segment(level_part(start), level_part(obstacle.along)));
    const Point3 from =
        own - lockstep_step(start, obstacle.along, nearest_on_segment(start - own, obstacle.along));
    const double distance = length_of(from);
    const Point3 across = unit_or_zero(Point3(obstacle.along.z, 0, 0 - obstacle.along.x));
    return {distance - shape_.reach - obstacle.radius, distance > shape_.give / 16
                                                           ? times(from, 1 / distance)
                                                       : across != Point3(0) ? across
                                                                             : Point3(1, 0, 0)};
  }

  /// Conservative advancement, as in `CapsuleTriangle::first_touch`.
  [[nodiscard]] std::optional<Obstruction> advance(const Obstacle& obstacle,
                                                   const Sweep& path) const noexcept {
    constexpr int max_steps = 32;
    double moved = 0;
    for (int step = 0;; ++step) {
      const auto [length, normal] = gap_to(obstacle, times(path.way, moved));
      const double gap = length + path.give;
      if (gap <= path.give / 16 || step == max_steps) return path.meets(normal, moved, -gap);
      const double closing = -lockstep_dot(normal, path.way);
      if (closing * (path.length - moved) <= gap) return std::nullopt;
      moved += gap / closing;
    }
  }

  const Shape<T>& shape_;
  const Source<BasicCapsule<T>>* obstacles_ = nullptr;
  BasicCapsule<T> own_;
  Point3 origin_;
  std::array<Fence, 16> fences_;
  std::size_t fence_count_ = 0;
};

}  // namespace footing::detail::inline FOOTING_ISA
