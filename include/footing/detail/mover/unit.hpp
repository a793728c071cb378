// One unit in the middle of its move: where it is, what it has met, and the ways to feel round it.
#pragma once

#include "legs.hpp"
#include "others.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Where a unit is, and what holds it up.
struct Stance {
  Point3 feet;
  bool on_ground = false;
  bool wedged = false;  ///< Whether that is a crease between faces that are too steep to stand on.
  Point3 normal{0};
  Rank rank = no_rank;
  std::uint32_t tag = all_tags;

  template <Scalar T>
  static FOOTING_INLINE Stance on(const Tread<T>& tread, const Point3& feet) noexcept {
    return {feet, true, false, tread.normal, tread.source.rank, tread.source.tag};
  }
  static Stance on(const Obstruction& floor, const Point3& feet) noexcept {
    return {feet, true, false, floor.plane.normal, floor.rank, floor.tag};
  }
};

/// What a unit has run into.
struct Bumps {
  std::optional<Obstruction> wall, ceiling;
  bool at_ledge = false;
  bool stuck = false;
};

template <Scalar T>
struct Unit {
  FOOTING_INLINE Unit(const MoverLevel<T>& level, const BasicBody<T>& body) noexcept
      : shape(body), nearby(level, shape) {}
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;

  [[nodiscard]] FOOTING_INLINE Planes planes_for(const Point3& wish) const noexcept {
    return {wish, shape.give / 64};
  }

  [[nodiscard]] FOOTING_INLINE Sweep path(const Point3& from, const Point3& motion,
                                          double give) const noexcept {
    const double length = length_of(motion);
    return {from, times(motion, 1 / length), length, give};
  }

  /// The first thing that the trunk would press into by more than `gives` times its give.
  ///
  /// A slide takes one. A step up or down takes two, so that the wall which it has just slid along
  /// does not stop it.
  [[nodiscard]] FOOTING_INLINE std::optional<Obstruction> sweep(const Point3& from,
                                                                const Point3& motion,
                                                                double gives = 1) const noexcept {
    if (others.empty() && trunk.has_room(from, motion)) return std::nullopt;
    return sweep_all(from, motion, gives);
  }

  [[nodiscard]] FOOTING_NOINLINE std::optional<Obstruction> sweep_all(const Point3& from,
                                                                      const Point3& motion,
                                                                      double gives) const noexcept {
    if (largest_magnitude(motion) <= shape.give / 32) return std::nullopt;
    const Sweep way = path(from, motion, rounded(gives * shape.give));
    std::optional<Obstruction> first;
    if (!trunk.has_room(from, motion)) first = trunk.sweep(way, reach);
    if (!others.empty()) others.sweep(way, first);
    return first;
  }

  /// The surface that the feet are on, or are under within the legs' length.
  [[nodiscard]] FOOTING_INLINE std::optional<Tread<T>> at_or_over(
      const Point3& feet) const noexcept {
    return legs.under(feet, feet.y - shape.give, feet.y + shape.legs);
  }

  /// Whether something in the trunk's way could be the second step of a flight.
  [[nodiscard]] bool is_low(double summit, const Point3& feet) const noexcept {
    return summit < feet.y + shape.bottom + shape.step_up;
  }

  /// Ground beside the feet that a leg can stand on, to hold them where they are.
  [[nodiscard]] std::optional<Tread<T>> leg_rest(const Point3& feet) const noexcept {
    return legs.beside(feet, shape.reach, feet.y - shape.give, feet.y + shape.step_up + shape.give);
  }

  /// That, while the trunk rests on something, as on steep stairs. Down a tall face it would rather
  /// slide.
  [[nodiscard]] std::optional<Tread<T>> leg_rest(const Point3& feet,
                                                 const Obstruction& under_trunk) const noexcept {
    return under_trunk.on_face && !is_low(under_trunk.summit, feet) ? std::nullopt : leg_rest(feet);
  }

  /// The feet with the level coordinates that a `Mover` can hold.
  [[nodiscard]] static FOOTING_INLINE Point3 stored(const Point3& feet) noexcept {
    return {representable<T>(feet.x), feet.y, representable<T>(feet.z)};
  }

  Shape<T> shape;
  Surroundings<T> nearby;
  Legs<T> legs{shape, nearby};
  Trunk<T> trunk{shape, nearby};
  Others<T> others{shape};

  double reach = 0;  ///< The shape's, or less where the level leaves no room for the skin.
  Stance stance{Point3(0)};
  Bumps bumps;
};

/// Adds planes until the motion that they leave is free, and returns that. `sweep(motion)` gives an
/// optional `Obstruction`.
template <std::invocable<Point3> FirstInWay>
Point3 slide_freely(Planes& planes, FirstInWay sweep) noexcept {
  while (const std::optional<Obstruction> found = sweep(planes.best())) {
    if (!planes.add(found->plane.at_most_a_stop())) break;
  }
  return planes.best();
}

}  // namespace footing::detail::inline FOOTING_ISA
