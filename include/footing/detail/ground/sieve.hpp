// Bounds on the triangles around a short piece of a step, a register at a time.
//
// The foot's whole way lies in one wider disc, so `DiscFilter` can bound each triangle's height for
// all of it at once. A walkable triangle that stays under the foot is a floor: the unit cannot get
// below it, so what lies lower need not be looked at.
#pragma once

#include "stride.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class Sieve {
 public:
  using Set = typename Nearby<T>::Set;

  /// For the way between two points, and the heights from `low` to `high`. Ground that reaches
  /// above `knee` is no floor.
  FOOTING_INLINE Sieve(const Stride<T>& stride, Vec2<T> first, Vec2<T> last, T low, T knee,
                       T high) noexcept
      : filter_(stride.filter), knee_(knee) {
    const Vec2<T> half = (last - first) * T{0.5};
    travel_ = sqrt_of(half.x * half.x + half.y * half.y) * T{1 + 0x1p-20F} +
              (4 * stride.resolution() + T{0x1p-60F});
    cylinder = {first.x + half.x, first.y + half.y, (filter_.radius + travel_) * T{1 + 0x1p-20F},
                low, high};
  }

  /// Bounds the nearby triangles, and raises the floor if it can. Returns those that the foot may
  /// pass over.
  FOOTING_INLINE Set sift(const Nearby<T>& nearby) noexcept {
    using V = Lanes<T>;
    Set touching = 0;
    walkable = filter_.limits_slope() ? 0 : ~Set{0};
    typename Nearby<T>::Values floors;
    nearby.for_each_register(nearby.present(), [&](std::size_t first,
                                                   const auto& triangles) FOOTING_LAMBDA {
      const DiscFilter<T> disc(triangles, cylinder.u, cylinder.v, cylinder.radius);
      const auto [touches, top] = disc.overlap();
      const V bottom = disc.bottom();
      top.store(&tops[first]);
      bottom.store(&bottoms[first]);
      select(top <= knee_, disc.floor(filter_.radius, travel_, no_floor), V(no_floor))
          .store(&floors[first]);
      touching |= both(touches, both(top >= cylinder.low, bottom <= cylinder.high)).bits() << first;
      if (filter_.limits_slope()) walkable |= disc.within_slope(filter_.max_slope).bits() << first;
    });
    touching &= nearby.present();
    for (Set left = touching & walkable; left != 0;) raise_floor(floors[take_lowest(left)]);
    return touching;
  }

  FOOTING_INLINE void raise_floor(T height) noexcept {
    floor = max_of(floor, height);
    cylinder.low = max_of(cylinder.low, floor);
  }

  static constexpr T no_floor = -unlimited_v<T>;

  Cylinder<T> cylinder;  ///< Holds all that the unit may meet.
  T floor = no_floor;    ///< Wherever the foot is, there is walkable ground at least this high.

  // Of the triangles that were sifted last.
  typename Nearby<T>::Values tops, bottoms;
  Set walkable;  ///< Those that are surely not too steep.

 private:
  ProbeFilter<T> filter_;
  T knee_;
  T travel_;  ///< How far the foot's centre may be from the cylinder's.
};

}  // namespace footing::detail::inline FOOTING_ISA
