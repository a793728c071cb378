// What the trunk meets in the level: on its way, or where it is.
#pragma once

#include "../level/sift.hpp"
#include "nearby.hpp"
#include "planes.hpp"
#include "upright.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// What is in the way of a motion: a triangle, or another unit.
struct Obstruction {
  /// The motions that keep the whole skin clear of it. It touches the tangent plane of the contact,
  /// which has all of a convex shape behind it.
  HalfSpace plane;
  double moved;  ///< The length of the way to the contact.
  Rank rank = no_rank;
  std::uint32_t tag = all_tags;
  std::uint32_t unit = no_unit;
  bool on_face = false;   ///< Whether the contact is within the triangle, and not on its border.
  bool is_floor = false;  ///< Whether the trunk can rest on it.
  double summit = unlimited_v<double>;  ///< The height of its highest point.

  /// The sooner comes first, then the deeper, then the lower rank.
  bool operator<(const Obstruction& other) const noexcept {
    return std::tuple(moved, -plane.offset, rank, unit) <
           std::tuple(other.moved, -other.plane.offset, other.rank, other.unit);
  }

  /// Whether it is overhead, and flatter than 45 degrees.
  [[nodiscard]] bool is_ceiling() const noexcept { return plane.normal.y < -0.7; }

  /// How much of `motion` is free, from 0 to 1.
  [[nodiscard]] double free_share(const Point3& motion) const noexcept {
    return clamp_to(plane.offset / lockstep_dot(plane.normal, motion), 0.0, 1.0);
  }
};

/// A straight motion that is not zero.
struct Sweep {
  Point3 from;
  Point3 way;  ///< Of unit length.
  double length;
  double give;  ///< How far it may press into the skin.

  /// What a contact after `moved` does to it. It began `depth` beyond its give.
  ///
  /// The gap to a convex shape falls no faster than at the contact. So this passes over one that
  /// the rest of the way hardly closes in on, such as the next triangle of a flat wall.
  [[nodiscard]] std::optional<Obstruction> meets(const Point3& normal, double moved,
                                                 double depth) const noexcept {
    const double closing = -lockstep_dot(normal, way);
    if (closing * (length - moved) <= give / 16) return std::nullopt;
    return Obstruction{{normal, give + depth - rounded(closing * moved)}, moved};
  }
};

inline void keep_first(std::optional<Obstruction>& first, const Obstruction& other) noexcept {
  if (!first || other < *first) first = other;
}

/// A triangle that the trunk is inside.
template <Scalar T>
struct Overlap {
  Candidate<T> candidate;
  double depth;
  bool pierced;  ///< Whether the axis meets it.
};

template <Scalar T>
class Trunk {
 public:
  FOOTING_INLINE Trunk(const Shape<T>& shape, Surroundings<T>& nearby) noexcept
      : shape_(shape), nearby_(nearby) {}

  /// Whether it is known at once that a motion meets nothing.
  [[nodiscard]] FOOTING_INLINE bool has_room(const Point3& feet,
                                             const Point3& motion) const noexcept {
    return nearby_.trunk.has_nothing_for(Prism::along(feet, motion));
  }

  /// Must follow each listing. `range` is about how far the feet may go.
  FOOTING_INLINE void measure(const Point3& feet, double range) noexcept {
    if (!nearby_.trunk.is_empty()) find_gaps(feet, static_cast<T>(range));
  }

  [[nodiscard]] FOOTING_INLINE BasicCapsule<T> capsule(const Point3& feet,
                                                       double radius) const noexcept {
    return {from_upright<T>(at_height(feet, feet.y + shape_.bottom), shape_.body.up),
            from_upright<T>(at_height(feet, feet.y + shape_.top), shape_.body.up),
            static_cast<T>(radius)};
  }

  /// The first triangle in the way, but for those of the placement in the slot `passed`.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Obstruction> sweep(
      const Sweep& path, double reach, std::optional<std::uint32_t> passed = {}) const noexcept {
    // The filters must pass all that the kernel may take for a contact.
    const double radius = reach - path.give;
    const double margin = close_enough(path) + 4.0 * roundoff<T> * radius;
    const BasicCapsule<T> own = capsule(path.from, radius + margin);
    const Point3 way = from_upright<double>(path.way, shape_.body.up);
    std::optional<Obstruction> first;
    const auto stored = [](double length) {
      return static_cast<T>(length * (1 + 0x1p-20) + 1e-37);
    };
    T limit = stored(path.length);
    const auto offer = [&](const Candidate<T>& candidate) FOOTING_LAMBDA {
      if (passed == slot_of(candidate.rank)) return;
      offer_triangle(candidate, own, radius, path, first);
      if (first) limit = stored(first->moved);
    };
    const auto sift = [&](ListedRow<T>& rows) {
      sift_closely(rows, own, Vec3<T>(way), limit).for_each(limit, offer);
    };
    const Point3 motion = path.way * path.length;
    if (nearby_.trunk.covers(Prism::along(path.from, motion))) {
      nearby_.trunk.for_each_row([&](ListedRow<T>& rows, std::size_t number) FOOTING_LAMBDA {
        const Sifted<T> sifted(rows, limit, [&](std::size_t lane) FOOTING_LAMBDA {
          return least_travel(gaps_[number], lane, own, Vec3<T>(way));
        });
        std::popcount(sifted.kept()) <= 2 ? sifted.for_each(limit, offer) : sift(rows);
      });
      return first;
    }
    Region<T> region = region_of(own);
    // Rounding the motion moves its end by this much.
    region.radius +=
        static_cast<T>(4 * roundoff<T> * (limit + region.radius) + 2 * shape_.rounding);
    const bool is_short = path.length < shape_.radius / 2;
    if (is_short) {
      // A region that stays where it is has round corners, and so takes in less.
      const Vec3<T> shift = Vec3<T>(way) * limit;
      region.box = enclose(region.box, {region.box.min + shift, region.box.max + shift});
    } else {
      region.direction = Vec3<T>(way);
      region.max_distance = limit;
    }
    nearby_.search(region, [&](LevelSearch<T>& rows) {
      sift(rows);
      if (!is_short) rows.region.max_distance = limit;
    });
    return first;
  }

  /// The deepest triangle within `radius` of the axis.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Overlap<T>> deepest(const Point3& feet,
                                                                   double radius) const noexcept {
    const BasicCapsule<T> own = capsule(feet, radius);
    std::optional<Overlap<T>> best;
    T limit = 0;
    const auto offer = [&](const Candidate<T>& candidate) {
      CapsuleTriangle<T> pair(own, candidate.triangle);
      Touch touch;
      if (!pair.has_area() || !pair.touches(touch)) return;
      if (best &&
          std::pair(-touch.depth, candidate.rank) >= std::pair(-best->depth, best->candidate.rank))
        return;
      best = {candidate, touch.depth, touch.pierced};
      // A triangle near the axis may count as pierced, and is then deeper than its gap says.
      limit = -static_cast<T>(min_of(touch.depth, radius) * 0.875);
    };
    if (nearby_.trunk.covers(Prism::along(feet, Point3(0)))) {
      nearby_.trunk.for_each_row([&](ListedRow<T>& rows, std::size_t number) FOOTING_LAMBDA {
        Sifted<T>(rows, limit, [&](std::size_t lane) FOOTING_LAMBDA {
          return least_gap(gaps_[number], lane, own);
        }).for_each(limit, offer);
      });
    } else {
      nearby_.search(region_of(own), [&](LevelSearch<T>& rows) {
        sift_by_gap(rows, own, limit).for_each(limit, offer);
      });
    }
    return best;
  }

 private:
  using V = Lanes<T>;

  /// For a row of the list, a plane between the trunk and each triangle: as in
  /// `CapsuleFilter::gap`. A motion that stays before the plane cannot touch the triangle, so most
  /// questions after the first cost one dot product.
  struct Gaps {
    Triple<Row<T>> towards;
    Row<T> lengths;
  };

  static double close_enough(const Sweep& path) noexcept { return path.give / 8; }

  FOOTING_NOINLINE void find_gaps(const Point3& feet, T range) noexcept {
    measured_ = capsule(feet, shape_.reach);
    nearby_.trunk.for_each_row([&](ListedRow<T>& rows, std::size_t number) FOOTING_LAMBDA {
      for (std::size_t lane = 0; lane < rows.size; lane += V::width) {
        Triple<V> towards;
        CapsuleFilter<T>(measured_, rows.row, lane)
            .gap(range, listed_lanes(rows) >> lane, towards)
            .store(&gaps_[number].lengths[lane]);
        for (std::size_t a = 0; a < 3; ++a) towards[a].store(&gaps_[number].towards[a][lane]);
      }
    });
  }

  /// No more than the gap to each of a register of triangles, for a trunk that is somewhere else.
  FOOTING_INLINE V least_gap(const Gaps& gaps, std::size_t lane,
                             const BasicCapsule<T>& own) const noexcept {
    // Each end is rounded by itself. The dot products are off by 8u of the shift, and the sums by
    // 4u of their terms.
    const Vec3<T> shift = own.a - measured_.a;
    const Triple<V> towards = load_triple(gaps.towards, lane);
    const V closer =
        max_of(dot_of(towards, splat<V>(shift)), dot_of(towards, splat<V>(own.b - measured_.b)));
    const T error_bound = 32 * roundoff<T> * (largest_magnitude(shift) + measured_.radius);
    return V::load(&gaps.lengths[lane]) - closer + (measured_.radius - own.radius - error_bound);
  }

  /// No more than how far it moves along the unit vector `way` before it touches each.
  FOOTING_INLINE V least_travel(const Gaps& gaps, std::size_t lane, const BasicCapsule<T>& own,
                                const Vec3<T>& way) const noexcept {
    const V closing = dot_of(load_triple(gaps.towards, lane), splat<V>(way)) + 32 * roundoff<T>;
    return max_of(least_gap(gaps, lane, own), V(0)) / max_of(closing, V(0x1p-30F));
  }

  static FOOTING_NOINLINE Sifted<T> sift_closely(ListedRow<T>& rows, const BasicCapsule<T>& own,
                                                 const Vec3<T>& way, T limit) noexcept {
    return sift_by_travel(rows, own, way, limit);
  }

  FOOTING_NOINLINE void offer_triangle(const Candidate<T>& candidate, const BasicCapsule<T>& own,
                                       double radius, const Sweep& path,
                                       std::optional<Obstruction>& first) const noexcept {
    const Up up = shape_.body.up;
    const Point3 origin = to_upright(own.a, up);
    const auto& [a, b, c] = candidate.triangle;
    const Triple<Point3> corners{to_upright(a, up) - origin, to_upright(b, up) - origin,
                                 to_upright(c, up) - origin};
    // The limit has room for a tie, whose steps must not depend on which was found first.
    const auto touch =
        UprightSweep(corners, to_upright(normal_direction(candidate.triangle), up),
                     to_upright(own.b, up).y - origin.y, radius)
            .first_touch(path.way,
                         first ? min_of(first->moved + path.give, path.length) : path.length,
                         close_enough(path));
    auto found = touch ? path.meets(touch->normal, touch->moved, touch->depth) : std::nullopt;
    if (!found) return;
    found->rank = candidate.rank;
    found->tag = candidate.tag;
    found->on_face = lockstep_dot(touch->normal, touch->face) > 1 - 0x1p-24;
    found->is_floor = (found->on_face || shape_.is_squat) && shape_.is_walkable(touch->face) &&
                      shape_.is_walkable(touch->normal);
    found->summit = origin.y + max_of(max_of(corners[0].y, corners[1].y), corners[2].y);
    keep_first(first, *found);
  }

  const Shape<T>& shape_;
  Surroundings<T>& nearby_;
  BasicCapsule<T> measured_;  ///< The trunk that `gaps_` are from.
  std::array<Gaps, Surroundings<T>::TrunkList::max_rows> gaps_;
};

}  // namespace footing::detail::inline FOOTING_ISA
