// Pushes a trunk that begins inside the level out of it, by the shortest way.
#pragma once

#include "unit.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class Recovery {
 public:
  explicit Recovery(Unit<T>& unit) noexcept
      : unit_(unit), shape_(unit.shape), feet_(unit.stance.feet) {}

  /// Returns whether the unit can move at all. One that stays inside gets a smaller reach, so that
  /// it can walk out but goes no further in.
  FOOTING_INLINE bool run() noexcept {
    if (unit_.trunk.has_room(feet_, Point3(0))) return true;
    const std::optional<Overlap<T>> first = overlap(feet_, shape_.reach);
    return !first || push_out(*first);
  }

 private:
  /// Slides leave a trunk up to two gives into its skin, and a rounding more.
  [[nodiscard]] double inner(double reach) const noexcept {
    return reach - rounded(2.75 * shape_.give);
  }
  [[nodiscard]] std::optional<Overlap<T>> overlap(const Point3& feet, double reach) const noexcept {
    return unit_.trunk.deepest(feet, inner(reach));
  }

  FOOTING_NOINLINE bool push_out(const Overlap<T>& first) noexcept {
    const double clearance = first.pierced ? 0 : inner(shape_.reach) - first.depth;
    const double bare = shape_.radius + rounded(3 * shape_.give);
    for (const double reach : {shape_.reach, bare}) {
      std::optional<Point3> way = way_out(reach);
      if (!way && first.pierced) way = way_round(reach);
      if (!way || (!first.pierced && crosses(*way, clearance))) continue;
      unit_.stance.feet = feet_ + *way;
      unit_.reach = reach;
      return true;
    }
    unit_.bumps.stuck = clearance < shape_.radius - shape_.give;
    unit_.reach = clearance + shape_.give;
    return clearance > shape_.radius / 8 + rounded(4 * shape_.give);
  }

  /// Each triangle in the way gives the plane that has the trunk on the side where it began.
  [[nodiscard]] std::optional<Point3> way_out(double reach) const noexcept {
    Planes planes = unit_.planes_for(Point3(0));
    const double longest = 4 * shape_.reach;
    // A ceiling does not press the feet into the ground.
    std::optional<Tread<T>> ground =
        unit_.legs.under(feet_, feet_.y - longest, feet_.y + shape_.legs);
    while (largest_magnitude(planes.best()) <= max_of<double>(longest, shape_.body.height)) {
      HalfSpace plane{Point3(0), 0};
      if (ground) plane = {ground->normal, lockstep_dot(ground->normal, ground->point - feet_)};
      if (!planes.cuts(plane)) {
        const std::optional<Overlap<T>> found = overlap(feet_ + planes.best(), reach);
        if (!found) return planes.best();
        plane = plane_of(found->candidate, reach);
      }
      if (!planes.add(plane)) break;
    }
    return std::nullopt;
  }

  [[nodiscard]] HalfSpace plane_of(const Candidate<T>& candidate, double reach) const noexcept {
    const BasicCapsule<T> own = unit_.trunk.capsule(feet_, reach);
    CapsuleTriangle<T> pair(own, candidate.triangle);
    const Point3 normal = pair.way_apart();
    return {to_upright(normal, shape_.body.up), pair.depth_along(normal)};
  }

  /// Whether a thinner trunk, which begins free, would meet something on the way.
  [[nodiscard]] bool crosses(const Point3& motion, double clearance) const noexcept {
    return largest_magnitude(motion) > clearance / 4 &&
           unit_.trunk.sweep(unit_.path(feet_, motion, clearance / 4), clearance * 0.75);
  }

  /// An axis that goes through a rail or a table top has no side to keep to. So this tries places
  /// round it, the nearest first, as far as it can go without meeting a wall.
  [[nodiscard]] std::optional<Point3> way_round(double reach) const noexcept {
    constexpr double diagonal = 0.75;
    constexpr std::array<std::array<double, 2>, 4> ways{
        {{1, 0}, {0, 1}, {diagonal, diagonal}, {diagonal, -diagonal}}};
    for (const double reaches : {1.25, 2.0}) {
      for (const auto& [x, z] : ways) {
        for (const double side : {reaches, -reaches}) {
          const Point3 motion = times({x, 0, z}, side * reach);
          if (!overlap(feet_ + motion, reach) && !head_crosses(motion)) return motion;
        }
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool head_crosses(const Point3& motion) const noexcept {
    const BasicCapsule<T> trunk = unit_.trunk.capsule(feet_, 0);
    const Vec3<T> way = from_upright<T>(motion, shape_.body.up);
    bool crosses = false;
    unit_.nearby.search({{trunk.b, trunk.b}, 0, way, 1}, [&](LevelSearch<T>& rows) {
      for (std::size_t lane = 0; lane < rows.size && !crosses; ++lane) {
        CapsuleTriangle<T> pair({trunk.b, trunk.b, 0}, candidate_at(rows, lane).triangle);
        crosses = pair.has_area() && pair.first_touch(unit_or_zero(Point3(way)), length_of(motion));
      }
      rows.done = crosses;
    });
    return crosses;
  }

  Unit<T>& unit_;
  const Shape<T>& shape_;
  Point3 feet_;
};

}  // namespace footing::detail::inline FOOTING_ISA
