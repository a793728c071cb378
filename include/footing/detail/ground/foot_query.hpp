// The highest ground under a foot. `DiscFilter` bounds the height of each nearby triangle, and the
// exact kernel takes them from the highest bound down, until none that is left can win.
#pragma once

#include "../geometry/disc.hpp"
#include "best_hit.hpp"
#include "kind.hpp"
#include "sample.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Whether a search must find which of several triangles at one height has the lowest rank.
enum class Ties { by_rank, any };

template <Scalar T>
class FootSearch {
 public:
  FOOTING_INLINE FootSearch(const HeightSearch<T>& search, const ProbeFilter<T>& filter,
                            Ties ties) noexcept
      : search_(search),
        filter_(filter),
        ties_(ties),
        cylinder_{search.u, search.v, filter.radius, search.low, search.high} {}

  FOOTING_INLINE void run(const GroundRef<T>& ground) noexcept {
    if (filter_.radius == 0 && !ground.lists_itself && !cylinder_.empty()) {
      return ground.for_each(search_.box(), Sides::ground,
                             [this](const GroundTriangle<T>& triangle) {
                               if (mask_takes(filter_.mask, triangle.tag)) offer_to_point(triangle);
                             });
    }
    ground.for_each_nearby(cylinder_, filter_.mask,
                           [this](const Nearby<T>& nearby) { offer(nearby, nearby.present()); });
  }

  /// Offers the search some of the nearby triangles.
  FOOTING_INLINE void offer(const Nearby<T>& nearby, typename Nearby<T>::Set wanted) noexcept {
    filter_.radius > 0 ? offer_to_disc(nearby, wanted) : offer_to_point(nearby, wanted);
  }

  /// The answer if only one triangle is under the foot, from its sample at the centre.
  FOOTING_INLINE const GroundSample<T>& raise(const GroundSample<T>& center) noexcept {
    search_.offer(center.point.h, center.triangle.rank);
    best_ = center;
    offer_highest(center.triangle, true);
    return best_;
  }

  [[nodiscard]] std::optional<GroundSample<T>> sample() const noexcept {
    return search_.found() ? std::optional(best_) : std::nullopt;
  }

  [[nodiscard]] bool found() const noexcept { return search_.found(); }
  [[nodiscard]] const GroundSample<T>& best() const noexcept { return best_; }

 private:
  using V = Lanes<T>;
  using Set = typename Nearby<T>::Set;

  FOOTING_NOINLINE void offer_to_point(const Nearby<T>& nearby, Set wanted) noexcept {
    while (wanted != 0) offer_to_point(nearby[take_lowest(wanted)]);
  }

  FOOTING_INLINE void offer_to_point(const GroundTriangle<T>& triangle) noexcept {
    const auto sample = sample_at(triangle, search_.u, search_.v);
    if (!sample || sample->height < search_.low || sample->height > search_.high ||
        filter_.is_too_steep(triangle) || !search_.offer(sample->height, triangle.rank))
      return;
    best_ = {triangle, {search_.u, search_.v, sample->height}, sample->weights};
    cylinder_.low = search_.low;
  }

  FOOTING_NOINLINE void offer_to_disc(const Nearby<T>& nearby, Set wanted) noexcept {
    typename Nearby<T>::Values tops;
    Set left = 0;
    Set walkable = filter_.limits_slope() ? 0 : wanted;
    Set flat_under_center = 0;
    nearby.for_each_register(wanted, [&](std::size_t first, const auto& triangles) FOOTING_LAMBDA {
      const DiscFilter<T> disc(triangles, search_.u, search_.v, filter_.radius);
      const auto [touches, top] = disc.overlap();
      min_of(top, V(search_.high)).store(&tops[first]);
      Set in_reach =
          both(touches, both(top >= cylinder_.low, disc.bottom() <= search_.high)).bits();
      if (filter_.limits_slope()) {
        walkable |= disc.within_slope(filter_.max_slope).bits() << first;
        in_reach &= ~disc.beyond_slope(filter_.max_slope).bits();
      }
      left |= in_reach << first;
      flat_under_center |=
          both(disc.covers(0), highest_height(triangles) <= lowest_height(triangles)).bits()
          << first;
    });
    for (left &= wanted; left != 0;) {
      const std::size_t i = take_best(nearby, tops, flat_under_center, left);
      if (tops[i] < cylinder_.low || (tops[i] == search_.low && nearby.rank(i) >= search_.rank))
        return;
      const GroundTriangle<T> triangle = nearby[i];
      if ((walkable >> i & 1) != 0 || !filter_.is_too_steep(triangle)) offer(triangle);
      if (search_.found())
        cylinder_.low = ties_ == Ties::any ? -next_below(-search_.low) : search_.low;
    }
  }

  /// Takes out the triangle with the highest top. Of equals it takes the one with the lowest rank,
  /// or, if any will do, one that is `cheap`.
  FOOTING_INLINE std::size_t take_best(const Nearby<T>& nearby,
                                       const typename Nearby<T>::Values& tops, Set cheap,
                                       Set& left) const noexcept {
    Set others = left;
    std::size_t best = take_lowest(others);
    while (others != 0) {
      const std::size_t i = take_lowest(others);
      if (tops[i] != tops[best]) {
        best = tops[i] > tops[best] ? i : best;
      } else if (ties_ == Ties::any ? (cheap >> i & 1) != 0 : nearby.rank(i) < nearby.rank(best)) {
        best = i;
      }
    }
    left &= ~(Set{1} << best);
    return best;
  }

  FOOTING_INLINE void offer(const GroundTriangle<T>& triangle) noexcept {
    // The centre is tried as a point is, so a disc never finds less than a point does.
    const bool covers_center = offer_point(search_, triangle, best_);
    const bool at_top = covers_center && search_.found() &&
                        search_.low >= highest_height(triangle) && search_.rank <= triangle.rank;
    if (!covers_center || (!at_top && lowest_height(triangle) < highest_height(triangle)))
      offer_highest(triangle, covers_center);
  }

  /// Offers the highest point of a triangle under the disc that is not out of reach.
  FOOTING_NOINLINE void offer_highest(const GroundTriangle<T>& triangle,
                                      bool covers_center) noexcept {
    const auto extreme = [&](Extreme wanted) {
      return extreme_in_disc(triangle, {search_.u, search_.v}, filter_.radius, covers_center,
                             wanted);
    };
    const auto highest = extreme(Extreme::highest);
    if (!highest) return;
    Point3 weights = highest->weights;
    if (static_cast<T>(highest->height) > search_.high) {
      // The triangle may rise through `high` under the disc. If so, take the point where it does.
      const auto lowest = extreme(Extreme::lowest);
      if (!lowest || static_cast<T>(lowest->height) > search_.high) return;
      const double share =
          max_of(search_.high - lowest->height, 0.0) / (highest->height - lowest->height);
      weights = lockstep_step(lowest->weights, weights - lowest->weights, share);
    }
    const T height = min_of(static_cast<T>(highest->height), search_.high);
    if (!search_.offer(height, triangle.rank)) return;
    const Vec3<T> point = point_at(as_triangle(triangle), weights);
    best_ = {triangle, {point.x, point.y, height}, Vec3<T>(weights)};
  }

  HeightSearch<T> search_;
  ProbeFilter<T> filter_;
  Ties ties_;
  Cylinder<T> cylinder_;  ///< Where a better triangle may still be.
  GroundSample<T> best_;
};

}  // namespace footing::detail::inline FOOTING_ISA
