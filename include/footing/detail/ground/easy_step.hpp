// The fast path of a step: a proof that nothing can stop it.
//
// Most steps are short, and over open ground. If there is a floor under the whole way, all that is
// above the floor is walkable and within one step of it, and the rest is over the unit's head, then
// the unit arrives whatever the details. Only the ground at the target is left to find. The answer
// has the same bits as that of the full walk, which takes every step that this cannot prove.
#pragma once

#include "sieve.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class EasyStep {
 public:
  FOOTING_INLINE explicit EasyStep(const Stride<T>& stride) noexcept
      : stride_(stride),
        headroom_(stride.headroom()),
        sieve_(stride, stride.origin(), stride.target, stride.start.low, stride.start.high,
               saturating_add(stride.start.high, headroom_)) {}

  /// The ground at the target, or no value if the step is not an easy one.
  FOOTING_INLINE std::optional<GroundSample<T>> run() noexcept {
    std::optional<GroundSample<T>> found;
    bool whole = false;
    stride_.ground.for_each_nearby(
        sieve_.cylinder, stride_.filter.mask, [&](const Nearby<T>& nearby) {
          const Set underfoot = sort_out(nearby);
          whole = nearby.is_whole();
          if (whole && sieve_.floor == Sieve<T>::no_floor) follow_shared_edges(nearby, underfoot);
          if (!whole || !is_proven()) return;
          FootSearch<T> foot({stride_.target.x, stride_.target.y, sieve_.floor, highest_},
                             stride_.filter, Ties::by_rank);
          foot.offer(nearby, underfoot);
          found = foot.sample();
        });
    if (whole || !is_proven()) return found;
    return stride_.walkable_ground(stride_.target, sieve_.floor, highest_);
  }

  /// After `run`: whether the probe can reach no ground at all, at the start or on the way.
  [[nodiscard]] bool found_nothing() const noexcept {
    return highest_ == -unlimited_v<T> && ceiling_ > stride_.start.high;
  }

 private:
  using Set = typename Nearby<T>::Set;

  /// Takes in the bounds of some triangles. Returns those that the unit may come to stand on.
  FOOTING_INLINE Set sort_out(const Nearby<T>& nearby) noexcept {
    Set underfoot = 0;
    for (Set left = sieve_.sift(nearby); left != 0;) {
      const std::size_t i = take_lowest(left);
      const T top = sieve_.tops[i];
      if (top > stride_.start.high) {
        ceiling_ = min_of(ceiling_, sieve_.bottoms[i]);
        continue;
      }
      underfoot |= Set{top >= sieve_.floor} << i;
      highest_ = max_of(highest_, top);
      if ((sieve_.walkable >> i & 1) == 0) highest_steep_ = max_of(highest_steep_, top);
    }
    return underfoot;
  }

  /// Walkable triangles are a floor together, if the path goes from each to the next over an edge
  /// that they share.
  FOOTING_NOINLINE void follow_shared_edges(const Nearby<T>& nearby, Set wanted) noexcept {
    std::array<Triple<Vec2<T>>, Nearby<T>::capacity> corners;
    std::size_t on = corners.size();
    wanted &= sieve_.walkable;
    for (Set left = wanted; left != 0;) {
      const std::size_t i = take_lowest(left);
      const GroundTriangle<T> t = nearby[i];
      corners[i] = {{{t.a.u, t.a.v}, {t.b.u, t.b.v}, {t.c.u, t.c.v}}};
      if (on == corners.size() && sample_at(t, stride_.start.u, stride_.start.v)) on = i;
    }
    const auto is_left = [](const auto& from, const auto& to, const auto& p) {
      return signed_area<T>(Point2(from), Point2(to), Point2(p)).fraction >= 0;
    };
    for (T floor = unlimited_v<T>; on < corners.size();) {
      wanted &= ~(Set{1} << on);
      floor = min_of(floor, sieve_.bottoms[on]);
      // The path leaves by the edge that crosses it from right to left.
      const auto left_of_path = each_axis(
          [&](std::size_t c) { return is_left(stride_.origin(), stride_.target, corners[on][c]); });
      std::size_t exit = 0;
      while (exit < 3 && (left_of_path[exit] || !left_of_path[(exit + 1) % 3])) ++exit;
      if (exit == 3) return;
      const Vec2<T> right = corners[on][exit];
      const Vec2<T> left = corners[on][(exit + 1) % 3];
      if (is_left(right, left, stride_.target)) return sieve_.raise_floor(floor);
      on = corners.size();
      for (Set others = wanted; others != 0;) {
        const std::size_t i = take_lowest(others);
        for (std::size_t c = 0; c < 3; ++c)
          on = corners[i][c] == left && corners[i][(c + 1) % 3] == right ? i : on;
      }
    }
  }

  [[nodiscard]] FOOTING_INLINE bool is_proven() const noexcept {
    const T floor = sieve_.floor;
    return floor > Sieve<T>::no_floor && floor >= stride_.start.low && highest_steep_ <= floor &&
           highest_ - floor <= min_of(stride_.step_up, stride_.max_drop) * T{1 - 0x1p-20F} &&
           ceiling_ > highest_ + headroom_;
  }

  const Stride<T>& stride_;
  T headroom_;
  Sieve<T> sieve_;
  T highest_ = -unlimited_v<T>;        ///< Of the ground that the probe reaches.
  T highest_steep_ = -unlimited_v<T>;  ///< Of the part of that which may be too steep.
  T ceiling_ = unlimited_v<T>;         ///< The lowest of the ground that is out of its reach.
};

}  // namespace footing::detail::inline FOOTING_ISA
