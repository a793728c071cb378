// What the legs find: the surface under the body's axis, and walkable ground beside it.
//
// The upper side of any triangle counts, however it is wound. Each answer is the best by a total
// order, so it does not depend on the order in which triangles come.
#pragma once

#include "nearby.hpp"
#include "plan.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A place on a triangle where a foot could be.
template <Scalar T>
struct Tread {
  Point3 point;
  Point3 normal;  ///< Of unit length, on the upper side.
  bool walkable;
  Candidate<T> source;

  /// The height of its plane over or under `p`.
  [[nodiscard]] double height_at(const Point3& p) const noexcept {
    return point.y + rise_along(normal, p - point);
  }
};

/// Keeps the tread with the least keys, and then the lowest rank.
template <Scalar T>
class BestTread {
 public:
  /// The normal may have any length.
  FOOTING_INLINE void offer(const Tread<T>& tread, double first, double second) noexcept {
    if (found_ &&
        std::tie(first_, second_, tread_.source.rank) <= std::tie(first, second, tread.source.rank))
      return;
    found_ = true;
    first_ = first;
    second_ = second;
    // Part by part, as it was written, or the processor would stall.
    tread_.point = part_by_part(tread.point);
    tread_.normal = part_by_part(tread.normal);
    tread_.walkable = tread.walkable;
    const auto& [triangle, rank, tag] = tread.source;
    tread_.source.triangle.a = part_by_part(triangle.a);
    tread_.source.triangle.b = part_by_part(triangle.b);
    tread_.source.triangle.c = part_by_part(triangle.c);
    tread_.source.rank = rank;
    tread_.source.tag = tag;
  }

  /// Offers what some lanes of a packet have in the middle of a thin prism. The highest wins; but
  /// of two that are level with each other, a walkable one.
  template <class Packet>
  FOOTING_INLINE void offer_under(const Packet& packet, unsigned lanes, const Prism& prism,
                                  const Shape<T>& shape) noexcept {
    const Point3 at(prism.x, 0, prism.z);
    for (lanes = may_cover<T>(packet, lanes, prism, shape.body.up); lanes != 0;) {
      const Candidate<T> candidate = packet[take_lowest(lanes)];
      const Plan plan(candidate.triangle, at, shape.body.up);
      if (plan.is_upright()) continue;
      const bool walkable = shape.is_walkable(plan.normal);
      std::optional<double> height = plan.height();
      if (!height && walkable) height = plan.height_within(shape.crack() / 2);
      if (!height || *height < prism.low || *height > prism.high) continue;
      offer({at_height(at, *height), plan.normal, walkable, candidate},
            -(*height + (walkable ? shape.give : 0)), 0);
    }
  }

  [[nodiscard]] bool found() const noexcept { return found_; }

  /// For one that is `found`: the tread as it was offered, and its unit normal.
  [[nodiscard]] const Tread<T>& unscaled() const noexcept { return tread_; }
  [[nodiscard]] FOOTING_INLINE Point3 normal() const noexcept {
    return times(tread_.normal, 1 / length_of(tread_.normal));
  }

  [[nodiscard]] FOOTING_INLINE std::optional<Tread<T>> finish() const noexcept {
    if (!found_) return std::nullopt;
    return Tread<T>{part_by_part(tread_.point), normal(), tread_.walkable, tread_.source};
  }

 private:
  template <Scalar S>
  static FOOTING_INLINE Vec3<S> part_by_part(const Vec3<S>& p) noexcept {
    return {p.x, p.y, p.z};
  }

  bool found_ = false;
  double first_ = 0, second_ = 0;
  Tread<T> tread_;
};

template <Scalar T>
class Legs {
 public:
  /// Which of the places beside the axis is wanted.
  enum class Prefer { nearest, highest };

  FOOTING_INLINE Legs(const Shape<T>& shape, Surroundings<T>& nearby) noexcept
      : shape_(shape), nearby_(nearby) {}

  /// The highest surface over or under `at`, between two heights.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Tread<T>> under(const Point3& at, double low,
                                                               double high) const noexcept {
    BestTread<T> best;
    const Prism prism{at.x, at.z, shape_.crack(), low, high};
    if (nearby_.legs.covers(prism)) [[likely]] {
      nearby_.legs.for_each_row([&](ListedRow<T>& rows, std::size_t) FOOTING_LAMBDA {
        best.offer_under(RowPacket<T>{rows}, listed_lanes(rows), prism, shape_);
      });
    } else {
      nearby_.search({prism.box<T>(shape_.body.up)}, [&](LevelSearch<T>& rows) {
        best.offer_under(RowPacket<T>{rows}, listed_lanes(rows), prism, shape_);
      });
    }
    return best.finish();
  }

  /// Walkable ground within `radius` of `at`, between two heights. Each triangle offers its point
  /// that is nearest as seen from above.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Tread<T>> beside(
      const Point3& at, double radius, double low, double high,
      Prefer prefer = Prefer::nearest) const noexcept {
    BestTread<T> best;
    if (low > high) return std::nullopt;
    // A filter is told of the axis as it is stored, which may be a rounding away.
    const auto prism = [&] {
      return Prism{at.x, at.z, radius * (1 + 0x1p-20) + shape_.crack(), low, high};
    };
    const auto sift = [&](ListedRow<T>& rows) {
      for (unsigned lanes = may_be_walkable(rows, prism(), shape_); lanes != 0;) {
        const Candidate<T> candidate = candidate_at(rows, take_lowest(lanes));
        const Plan plan(candidate.triangle, at, shape_.body.up);
        if (plan.is_upright() || !shape_.is_walkable(plan.normal)) continue;
        const Point3 nearest = plan.nearest();
        const double distance = level_length(nearest);
        if (distance > radius || nearest.y < low || nearest.y > high) continue;
        const Tread<T> tread{nearest + level_part(at), plan.normal, true, candidate};
        if (prefer == Prefer::nearest) {
          best.offer(tread, radius = distance, abs_of(nearest.y - at.y));
        } else {
          best.offer(tread, -(low = nearest.y), distance);
        }
      }
    };

    // The level lists the best first: round the axis, or as a flat box comes down on them.
    const Up up = shape_.body.up;
    const auto side = [&] { return static_cast<T>(prism().side); };
    const auto depth = [&] {
      return static_cast<T>((high - low) * (1 + 0x1p-20) + shape_.crack());
    };
    const bool by_height = prefer == Prefer::highest;
    const Region<T> region = by_height
                                 ? Region<T>{Prism{at.x, at.z, prism().side, high, high}.box<T>(up),
                                             0, from_upright<T>({0, -1, 0}, up), depth()}
                                 : Region<T>{Prism{at.x, at.z, 0, low, high}.box<T>(up), side()};
    nearby_.search(region, [&](LevelSearch<T>& rows) {
      sift(rows);
      (by_height ? rows.region.max_distance : rows.region.radius) = by_height ? depth() : side();
    });
    return best.finish();
  }

 private:
  const Shape<T>& shape_;
  Surroundings<T>& nearby_;
};

}  // namespace footing::detail::inline FOOTING_ISA
