// Takes a search's row through `CapsuleFilter`, so that the exact kernel sees few triangles.
#pragma once

#include "../geometry/capsule_filter.hpp"
#include "search.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
FOOTING_INLINE Region<T> region_of(const BasicCapsule<T>& capsule) noexcept {
  return {enclose(BasicAabb<T>{capsule.a, capsule.a}, capsule.b), capsule.radius};
}

/// Lower bounds for the listed triangles, such as `CapsuleFilter` gives.
template <Scalar T>
class Sifted {
 public:
  /// `bound(lane)` gives those of the register that starts there. Only those within `limit` are
  /// kept.
  template <std::invocable<std::size_t> Bound>
  FOOTING_INLINE Sifted(ListedRow<T>& search, T limit, Bound bound) noexcept : search_(search) {
    for (std::size_t lane = 0; lane < search.size; lane += Lanes<T>::width) {
      const Lanes<T> own = bound(lane);
      own.store(&bounds_[lane]);
      kept_ |= (own <= limit).bits() << lane;
    }
    kept_ &= listed_lanes(search);
  }

  /// A bit for each that was kept.
  [[nodiscard]] unsigned kept() const noexcept { return kept_; }

  /// Calls `visit(candidate)` for each whose bound is within `limit`, which a visit may lower.
  template <std::invocable<Candidate<T>> Visit>
  FOOTING_INLINE void for_each(const T& limit, Visit visit) const noexcept {
    if (kept_ == 0) return;
    // The least bound goes first, as it is the likeliest to rule the others out.
    unsigned left = kept_;
    std::size_t lane = take_lowest(left);
    while (left != 0) {
      const std::size_t other = take_lowest(left);
      lane = bounds_[other] < bounds_[lane] ? other : lane;
    }
    for (left = kept_ & ~(1U << lane);; lane = take_lowest(left)) {
      if (bounds_[lane] <= limit) visit(candidate_at(search_, lane));
      if (left == 0 || search_.done) return;
    }
  }

 private:
  ListedRow<T>& search_;
  Row<T> bounds_;
  unsigned kept_ = 0;
};

/// Sifts by how far a capsule moves along the unit vector `way`.
template <Scalar T>
FOOTING_INLINE Sifted<T> sift_by_travel(ListedRow<T>& search, const BasicCapsule<T>& capsule,
                                        const Vec3<T>& way, T limit) noexcept {
  return {search, limit, [&](std::size_t lane) FOOTING_LAMBDA {
            return CapsuleFilter<T>(capsule, search.row, lane)
                .travel(way, limit, listed_lanes(search) >> lane);
          }};
}

/// Sifts by the gap to a capsule that stays where it is.
template <Scalar T>
FOOTING_NOINLINE Sifted<T> sift_by_gap(ListedRow<T>& search, const BasicCapsule<T>& capsule,
                                       T limit) noexcept {
  return {
      search, limit, [&](std::size_t lane) FOOTING_LAMBDA {
        return CapsuleFilter<T>(capsule, search.row, lane).gap(limit, listed_lanes(search) >> lane);
      }};
}

}  // namespace footing::detail::inline FOOTING_ISA
