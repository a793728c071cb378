// The box and the sphere of a posed Skin.
#pragma once

#include "extremes.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Pushes the six faces of a box.
template <Scalar T>
struct BoxObjective {
  using V = Lanes<T>;
  static constexpr std::size_t measures = 6;

  LaneBox<V> taken = LaneBox<V>::of(BasicAabb<T>{});
  LaneBox<V> known = taken;  ///< The same in every lane.

  static FOOTING_INLINE V score(const LaneBox<V>& box, std::size_t face) noexcept {
    return face < 3 ? box.high[face] : -box.low[face - 3];
  }
  [[nodiscard]] FOOTING_INLINE LaneMask<T> could_grow(const LaneBox<V>& box) const noexcept {
    const auto out = [&](std::size_t a) {
      return either(box.low[a]<known.low[a], box.high[a]> known.high[a]);
    };
    return either(either(out(0), out(1)), out(2));
  }
  FOOTING_INLINE void take(const Triple<V>& points) noexcept { taken.grow({points, points}); }
  FOOTING_INLINE void update() noexcept { known = LaneBox<V>::of(whole_box(taken)); }
};

/// Pushes the square of the distance from a centre.
template <Scalar T>
struct SphereObjective {
  using V = Lanes<T>;
  static constexpr std::size_t measures = 1;

  Triple<V> center;
  V taken = T{0};
  T known = 0;

  [[nodiscard]] FOOTING_INLINE V score(const LaneBox<V>& box,
                                       std::size_t /*measure*/ = 0) const noexcept {
    const auto way = each_axis([&](std::size_t a) {
      return clamp_to<V>(max_of(box.high[a] - center[a], center[a] - box.low[a]), T{0},
                         static_cast<T>(4 * max_posed));
    });
    return dot_of(way, way);
  }
  [[nodiscard]] FOOTING_INLINE LaneMask<T> could_grow(const LaneBox<V>& box) const noexcept {
    return score(box) > known;
  }
  FOOTING_INLINE void take(const Triple<V>& points) noexcept {
    taken = max_of(taken, score({points, points}));
  }
  FOOTING_INLINE void update() noexcept { known = highest(taken); }
};

template <class Bounds, Scalar T>
BasicAabb<T> tight_bounds(const Skinner<T>& posed) noexcept {
  BoxObjective<T> objective;
  search_extremes<Bounds>(posed, objective);
  return whole_box(objective.taken);
}

template <class Bounds, Scalar T>
BasicAabb<T> root_bounds(const Skinner<T>& posed) noexcept {
  auto whole = LaneBox<Lanes<T>>::of(BasicAabb<T>{});
  for (const JointBoxRow<T>& row : posed.data.roots) {
    BoxLanes<T> boxes;
    posed_roots<Bounds>(posed, row, boxes);
    for (const auto& box : boxes.registers) whole.grow(box);
  }
  return whole_box(whole);
}

template <class Bounds, Scalar T>
BasicSphere<T> sphere_of(const Skinner<T>& posed) noexcept {
  const BasicAabb<T> box = tight_bounds<Bounds>(posed);
  if (box.empty()) return BasicSphere<T>{};
  const Vec3<T> middle = (box.min + box.max) / T{2};
  SphereObjective<T> objective{splat<Lanes<T>>(middle)};
  search_extremes<Bounds>(posed, objective);
  const Vec3<T> center = middle + Vec3<T>(posed.pose.to_world[3]);
  // The move rounds the centre and each vertex once more.
  const T radius = sqrt_of(objective.known + underflow_guard<T>);
  return BasicSphere<T>{center,
                        radius + roundoff<T> * (12 * radius + 4 * largest_magnitude(center))};
}

}  // namespace footing::detail::inline FOOTING_ISA
