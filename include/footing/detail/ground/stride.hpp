// What a step is asked to do, checked and made finite.
#pragma once

#include "general_query.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
struct Stride {
  const GroundRef<T>& ground;
  ProbeFilter<T> filter;
  HeightSearch<T> start;  ///< Where the unit is, and the heights that its probe reaches there.
  Vec2<T> target;
  T height;  ///< Of the unit, as it was given.
  /// None is below zero, and the body is no shorter than a step.
  T step_up, max_drop, body;

  /// False if a number is not finite, or if the probe can find nothing.
  static FOOTING_INLINE bool is_possible(const GroundPoint<T>& from, const GroundPoint<T>& to,
                                         const BasicProbe<T>& probe, T body) noexcept {
    return may_hit(from, probe) && in_range(to.u) && in_range(to.v) && is_finite(to.h) &&
           !is_nan(body);
  }

  static FOOTING_INLINE Stride of(const GroundRef<T>& ground, const GroundPoint<T>& from,
                                  const GroundPoint<T>& to, const BasicProbe<T>& probe,
                                  T body) noexcept {
    const auto bounded = [](T limit) FOOTING_LAMBDA {
      return clamp_to<T>(finite_limit(limit), 0, boundless);
    };
    return {ground,
            ProbeFilter<T>::of(probe),
            HeightSearch<T>::of(from, probe),
            {to.u, to.v},
            from.h,
            bounded(probe.step_up),
            bounded(probe.max_drop),
            max_of(bounded(body), bounded(probe.step_up))};
  }

  /// A limit this large reaches any ground from any other.
  static constexpr T boundless = static_cast<T>(4 * max_coordinate);

  [[nodiscard]] Vec2<T> origin() const noexcept { return {start.u, start.v}; }

  /// How far rounding may move a horizontal coordinate on the way.
  [[nodiscard]] FOOTING_INLINE T resolution() const noexcept {
    const T size = max_of(max_of(abs_of(start.u), abs_of(start.v)),
                          max_of(abs_of(target.x), abs_of(target.y)));
    return rounded(2 * roundoff<T> * size) + underflow_guard<T>;
  }

  /// How far ground must be over the unit for a fast path to leave it out. This is more than the
  /// walk allows for rounding, when it tests a height against the body.
  [[nodiscard]] FOOTING_INLINE T headroom() const noexcept {
    return body * T{1 + 0x1p-18F} + 128 * resolution() +
           T{0x1p-18F} * min_of(abs_of(height), boundless);
  }

  /// The highest ground between two heights under the foot, whatever its slope.
  [[nodiscard]] std::optional<GroundSample<T>> any_ground(Vec2<T> at, T low,
                                                          T high) const noexcept {
    return find_ground(ground, {at.x, at.y, low, high},
                       {.radius = filter.radius, .mask = filter.mask});
  }

  /// The same among triangles that are not too steep.
  [[nodiscard]] std::optional<GroundSample<T>> walkable_ground(Vec2<T> at, T low,
                                                               T high) const noexcept {
    return find_ground(ground, {at.x, at.y, low, high}, filter);
  }

  /// The same as `any_ground` under one point.
  [[nodiscard]] std::optional<GroundSample<T>> ground_at_point(Vec2<T> at, T low,
                                                               T high) const noexcept {
    return find_ground(ground, {at.x, at.y, low, high}, {.mask = filter.mask});
  }
};

/// Where a step ended, and on what.
template <Scalar T>
struct Landing {
  Vec2<T> at;
  StepEnd end;
  GroundSample<T> ground;
};

}  // namespace footing::detail::inline FOOTING_ISA
