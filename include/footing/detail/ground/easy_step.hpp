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
        // This is more than the walk allows for rounding, when it tests a height against the body.
        headroom_(stride.body * T{1 + 0x1p-18F} + 128 * stride.resolution() +
                  T{0x1p-18F} * min_of(abs_of(stride.height), Stride<T>::boundless)),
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
          if (!whole || !is_proven()) return;
          FootSearch<T> foot({stride_.target.x, stride_.target.y, sieve_.floor, highest_},
                             stride_.filter, Ties::by_rank);
          foot.offer(nearby, underfoot);
          found = foot.sample();
        });
    if (whole || !is_proven()) return found;
    return stride_.walkable_ground(stride_.target, sieve_.floor, highest_);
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
