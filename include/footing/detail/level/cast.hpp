// The first contact of a capsule that moves through a level.
//
// Each rule here picks the least of some contacts by a total order, and the level lists all that
// could win. So the answer does not depend on the order in which triangles come.
#pragma once

#include "../base/static_vector.hpp"
#include "../geometry/ray_triangle.hpp"
#include "contacts.hpp"
#include "slide.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

/// One cast. It searches the level once, unless the shape has sunk in or meets many faces at once.
template <Scalar T>
class Cast {
 public:
  /// For a capsule that `is_valid`, and a direction and a distance that `can_cast`.
  FOOTING_INLINE Cast(const LevelRef<T>& level, const BasicCapsule<T>& capsule,
                      const Vec3<T>& direction, T max_distance, const CastOptions& options) noexcept
      : level_(level),
        capsule_(capsule),
        direction_(direction),
        max_distance_(min_of(finite_limit(max_distance), T{unlimited})),
        options_(options),
        way_(to_unit<T, double>(Point3(direction))),
        speed_(lockstep_dot(way_, Point3(direction))),
        window_(rounded(64.0 * roundoff<T> *
                        (largest_magnitude(Point3(capsule.a)) + rounded(32.0 * capsule.radius)))) {}

  /// Writes the hit and returns its triangle's rank, or returns `no_rank`.
  FOOTING_INLINE Rank run(BasicCastHit<T>& hit) noexcept {
    // A shape that has sunk into a floor would hit its seams. So each plane that it slides along
    // hides what is behind it from another round.
    for (;;) {
      first_.reset();
      resting_.reset();
      tie_count_ = 0;
      search(max_distance_, [this](const Stop& stop) { take(stop); });
      if (!first_) return no_rank;
      if (!resting_ || planes_.full()) break;
      planes_.push_back({plane_of(*resting_), resting_->touch.depth});
    }
    const Stop stop = true_contact();
    hit = {first_->distance,
           point_at(stop.triangle, stop.touch.weights),
           Vec3<T>(stop.touch.normal),
           Vec3<T>(stop.touch.weights),
           triangle_of(stop.rank),
           stop.tag,
           static_cast<T>(min_of<double>(first_->touch.depth, capsule_.radius))};
    return stop.rank;
  }

 private:
  static constexpr std::size_t max_planes = 4;
  static constexpr std::size_t max_ties = 8;

  /// A contact that stops the capsule.
  struct Stop : Candidate<T> {
    Touch touch;
    T distance;

    /// The sooner comes first, then the deeper, then the lower rank.
    bool operator<(const Stop& other) const noexcept {
      return std::tuple(distance, -static_cast<T>(touch.depth), this->rank) <
             std::tuple(other.distance, -static_cast<T>(other.touch.depth), other.rank);
    }
  };

  /// A plane that the capsule slides along, and how deep it is in it.
  struct Support {
    ContactPlane plane;
    double depth;
  };

  /// Room for a stop, which costs nothing until it is used.
  union Room {
    Room() noexcept {}
    Stop stop;
  };

  [[nodiscard]] ContactPlane plane_of(const Stop& stop) const noexcept {
    return ContactPlane::of(CapsuleTriangle<T>(capsule_, stop.triangle), stop.triangle, stop.touch);
  }

  /// The length of the way to a distance, with room for the rounding of that.
  [[nodiscard]] double length_to(T distance) const noexcept {
    return rounded((distance + double{(std::numeric_limits<T>::min)()}) * speed_) *
           (1 + 4.0 * roundoff<T>);
  }

  /// Leaves out what comes more than `window_` after a distance.
  void shorten(T distance) noexcept {
    limit_ = min_of(rounded(length_to(distance)) + rounded(2 * window_), length_to(max_distance_));
    filter_limit_ = static_cast<T>(min_of(limit_ * (1 + 4.0 * roundoff<T>), 1e20) + 1e-37);
  }

  /// Calls `visit(stop)` for each contact up to `distance` and the window after it.
  FOOTING_NOINLINE void search(T distance, FunctionRef<void(const Stop&)> visit) noexcept {
    shorten(distance);
    const Vec3<T> way(way_);
    Region<T> region = region_of(capsule_);
    region.direction = direction_;
    region.max_distance = distance < max_distance_ ? distance_to(limit_) : whole_distance();
    search_level(level_, region, options_.mask, Copies::may_skip, [&](LevelSearch<T>& rows) {
      sift_by_travel(rows, capsule_, way, filter_limit_)
          .for_each(filter_limit_, [&](const Candidate<T>& candidate) { offer(candidate, visit); });
      rows.region.max_distance = distance_to(limit_);
    });
  }

  /// A length of the way, in lengths of the direction.
  [[nodiscard]] T distance_to(double length) const noexcept {
    return length >= speed_ * unlimited ? T{unlimited} : static_cast<T>(length / speed_);
  }

  /// No less than `distance_to` the whole way, without waiting for a root and two divisions.
  [[nodiscard]] T whole_distance() const noexcept {
    const double distance = max_distance_ + double{(std::numeric_limits<T>::min)()};
    return static_cast<T>(min_of(distance * (1 + 16.0 * roundoff<T>), double{unlimited}));
  }

  FOOTING_NOINLINE void offer(const Candidate<T>& candidate,
                              FunctionRef<void(const Stop&)> visit) noexcept {
    CapsuleTriangle<T> pair(capsule_, candidate.triangle);
    const Slide<T> slide{capsule_.radius, way_, length_to(max_distance_)};
    if (!pair.has_area() || (options_.skip_leaving && slide.skims(pair))) return;
    for (const auto& [plane, depth] : planes_.all()) {
      if (plane.hides(candidate.triangle) &&
          slide.runs_along(plane.normal, depth, plane.tilt, pair))
        return;
    }
    const std::optional<Touch> touch = pair.first_touch(way_, limit_);
    if (!touch) return;
    Stop stop{candidate, *touch, distance_to(touch->moved)};
    if (stop.distance > max_distance_) return;
    if (touch->pierced) shorten_way_out(level_, capsule_, options_.mask, pair, stop.touch);
    const Progress progress =
        options_.skip_leaving ? slide.at(pair, stop.touch) : Progress::stopped;
    if (progress == Progress::stopped) return visit(stop);
    if (progress == Progress::along && touch->moved == 0 && (!resting_ || stop < *resting_))
      resting_ = stop;
  }

  /// Whether a contact comes so soon after the first that rounding may have decided their order.
  [[nodiscard]] bool is_tie(const Stop& stop) const noexcept {
    const auto place = [this](const Stop& s) {
      return rounded(rounded(s.distance * speed_) - static_cast<T>(s.touch.depth));
    };
    return place(stop) <= place(*first_) + window_;
  }

  FOOTING_INLINE void take(const Stop& stop) noexcept {
    std::optional<Stop> other = stop;
    if (!first_ || stop < *first_) {
      std::swap(first_, other);
      shorten(stop.distance);
    }
    if (!other || !is_tie(*other)) return;
    if (tie_count_ < max_ties) ::new (&ties_[tie_count_].stop) Stop(*other);
    ++tie_count_;
  }

  /// The square of the sine between a contact's normal and that of its face.
  static double lean_of(const Stop& stop) noexcept {
    const Point3 across =
        lockstep_cross(to_unit<T, double>(normal_direction(stop.triangle)), stop.touch.normal);
    return lockstep_dot(across, across);
  }

  /// The first contact, unless that is on a seam. Beside one, rounding may put the edge of the next
  /// triangle first, with a normal that leans. The true contact is then the tie that leans least,
  /// of those that have another normal and whose plane hides that triangle.
  FOOTING_INLINE Stop true_contact() noexcept {
    if (tie_count_ == 0) return *first_;
    Stop best = *first_;
    double least = lean_of(best);
    const auto offer_tie = [&](const Stop& tie) {
      if (!is_tie(tie) ||
          largest_magnitude(tie.touch.normal - first_->touch.normal) < 64.0 * roundoff<T>)
        return;
      const double lean = lean_of(tie);
      if (lean > least || (lean == least && best < tie) || !plane_of(tie).hides(first_->triangle))
        return;
      best = tie;
      least = lean;
    };
    if (tie_count_ > max_ties) {
      search(first_->distance, offer_tie);
    } else {
      for (std::size_t i = 0; i < tie_count_; ++i) offer_tie(ties_[i].stop);
    }
    return best;
  }

  const LevelRef<T>& level_;
  const BasicCapsule<T>& capsule_;
  Vec3<T> direction_;
  T max_distance_;
  CastOptions options_;
  Point3 way_;    ///< The direction, of unit length.
  double speed_;  ///< The length that it had.
  /// How much sooner rounding can make a contact: eight times the slack of a kernel, for a shape
  /// that comes in at 7 degrees.
  double window_;
  double limit_ = 0;    ///< The length of the way that still matters.
  T filter_limit_ = 0;  ///< No less than that.

  std::optional<Stop> first_;
  std::optional<Stop> resting_;  ///< The deepest contact at the start that it slides along.
  StaticVector<Support, max_planes> planes_;
  std::array<Room, max_ties> ties_;
  std::size_t tie_count_ = 0;  ///< It may be more than fitted.
};

template <Scalar T>
FOOTING_NOINLINE Rank find_cast(const LevelRef<T>& level, const BasicCapsule<T>& capsule,
                                const Vec3<T>& direction, T max_distance,
                                const CastOptions& options, BasicCastHit<T>& hit) noexcept {
  if (!is_valid(capsule) || !can_cast(BasicRay<T>{capsule.a, direction, max_distance}, {}))
    return no_rank;
  return Cast<T>(level, capsule, direction, max_distance, options).run(hit);
}

}  // namespace FOOTING_ISA

template <class Names, class Isa>
auto ShapeQueries<Names, Isa>::cast(const LevelRef<T>& level, const BasicCapsule<T>& capsule,
                                    const Vec3<T>& direction, T max_distance,
                                    const CastOptions& options) noexcept -> std::optional<CastHit> {
  BasicCastHit<T> hit;
  const Rank rank = find_cast(level, capsule, direction, max_distance, options, hit);
  if (rank == no_rank) return std::nullopt;
  return name_as<Names>(level, hit, rank);
}

template <class Names, class Isa>
std::size_t ShapeQueries<Names, Isa>::casts(const LevelRef<T>& level,
                                            const Source<BasicCapsule<T>>& capsules,
                                            const Source<Vec3<T>>& directions,
                                            std::span<std::optional<CastHit>> out, T max_distance,
                                            const CastOptions& options) noexcept {
  if (!expect(directions.size() >= capsules.size(),
              "batch of casts: directions is shorter than the shapes") ||
      !expect(out.size() >= capsules.size(), "batch of casts: out is shorter than the shapes"))
    return 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < capsules.size(); ++i) {
    out[i] = cast(level, capsules[i], directions[i], max_distance, options);
    count += out[i] ? 1U : 0U;
  }
  return count;
}

}  // namespace footing::detail
