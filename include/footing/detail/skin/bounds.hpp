// The boxes and the sphere of a posed Skin, in relative coordinates.
#pragma once

#include "extremes.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Maximises x, y, z, -x, -y and -z.
template <Scalar T>
struct BoxObjective {
  using V = Lanes<T>;
  static constexpr std::size_t functions = 6;

  LaneBox<V> taken = LaneBox<V>::of(BasicAabb<T>{});
  LaneBox<V> known = taken;  ///< Equal in every lane.

  static FOOTING_INLINE V score(const LaneBox<V>& box, std::size_t face) noexcept {
    return face < 3 ? box.high[face] : -box.low[face - 3];
  }
  [[nodiscard]] FOOTING_INLINE LaneMask<T> could_grow(const LaneBox<V>& box) const noexcept {
    const auto out = [&](std::size_t a) {
      return either(box.low[a] < known.low[a], known.high[a] < box.high[a]);
    };
    return either(either(out(0), out(1)), out(2));
  }
  FOOTING_INLINE void take(const Triple<V>& points) noexcept { taken.grow({points, points}); }
  FOOTING_INLINE void update() noexcept { known = LaneBox<V>::of(union_of_lanes(taken)); }
};

/// Maximises the square of the distance from a centre. Boxes and vertices go through the same
/// steps, which all keep order, so no vertex scores more than its box.
template <Scalar T>
struct SphereObjective {
  using V = Lanes<T>;
  static constexpr std::size_t functions = 1;

  Triple<V> center;
  V taken = T{0};
  T known = 0;

  [[nodiscard]] FOOTING_INLINE V score(const LaneBox<V>& box, std::size_t /*f*/) const noexcept {
    const auto farthest = each_axis([&](std::size_t a) {
      return clamp_to<V>(max_of(box.high[a] - center[a], center[a] - box.low[a]), T{0},
                         static_cast<T>(4 * max_posed));
    });
    return dot_of(farthest, farthest);
  }
  [[nodiscard]] FOOTING_INLINE LaneMask<T> could_grow(const LaneBox<V>& box) const noexcept {
    return score(box, 0) > known;
  }
  FOOTING_INLINE void take(const Triple<V>& p) noexcept { taken = max_of(taken, score({p, p}, 0)); }
  FOOTING_INLINE void update() noexcept { known = highest(taken); }
};

/// The box of the vertices that are shown.
template <Scalar T, Blending B>
BasicAabb<T> tight_bounds(const Skinner<T, B>& skinner) noexcept {
  BoxObjective<T> objective;
  ExtremeSearch(skinner, objective).run();
  return union_of_lanes(objective.taken);
}

/// The box of the root boxes that are shown.
template <Scalar T, Blending B>
BasicAabb<T> root_bounds(const Skinner<T, B>& skinner) noexcept {
  auto whole = LaneBox<Lanes<T>>::of(BasicAabb<T>{});
  for (const JointBoxRow<T>& row : skinner.data.root_boxes) {
    PosedRow<T> boxes;
    pose_roots(skinner, row, boxes);
    for (const auto& box : boxes) whole.grow(box);
  }
  return union_of_lanes(whole);
}

}  // namespace footing::detail::inline FOOTING_ISA
