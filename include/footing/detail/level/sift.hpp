// Takes a search's row through `CapsuleFilter`, so that the exact kernel sees few triangles.
#pragma once

#include "../geometry/capsule_filter.hpp"
#include "search.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
FOOTING_INLINE Region<T> region_of(const BasicCapsule<T>& capsule) noexcept {
  return {enclose(BasicAabb<T>{capsule.a, capsule.a}, capsule.b), capsule.radius};
}

/// Calls `visit(candidate)` for the listed triangles by rising bound, while that is within `limit`,
/// which a visit may lower. `bound(filter, wanted)` gives the bounds for a register.
template <Scalar T, class Bound, std::invocable<const Candidate<T>&> Visit>
FOOTING_INLINE void sift_by(LevelSearch<T>& search, const BasicCapsule<T>& capsule, const T& limit,
                            Bound bound, Visit visit) noexcept {
  Row<T> bounds;
  unsigned left = 0;
  for (std::size_t lane = 0; lane < search.size; lane += Lanes<T>::width) {
    const Lanes<T> own =
        bound(CapsuleFilter<T>(capsule, search.row, lane), listed_lanes(search) >> lane);
    own.store(&bounds[lane]);
    left |= (own <= limit).bits() << lane;
  }
  for (left &= listed_lanes(search); left != 0 && !search.done;) {
    unsigned others = left;
    std::size_t best = take_lowest(others);
    while (others != 0) {
      const std::size_t lane = take_lowest(others);
      best = bounds[lane] < bounds[best] ? lane : best;
    }
    if (bounds[best] > limit) return;
    left &= ~(1U << best);
    visit(candidate_at(search, best));
  }
}

/// `sift_by` the gap to a capsule that stays where it is.
template <Scalar T>
FOOTING_NOINLINE void sift_by_gap(
    LevelSearch<T>& search, const BasicCapsule<T>& capsule, const T& limit,
    std::type_identity_t<FunctionRef<void(const Candidate<T>&)>> visit) noexcept {
  sift_by(
      search, capsule, limit,
      [&](const CapsuleFilter<T>& filter, unsigned wanted)
          FOOTING_LAMBDA { return filter.gap(limit, wanted); },
      visit);
}

}  // namespace footing::detail::inline FOOTING_ISA
