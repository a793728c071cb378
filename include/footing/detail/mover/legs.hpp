// What the legs find: the surface under the body's axis, and walkable ground beside it.
//
// The upper side of any triangle counts, however it is wound. Each answer is the best by a total
// order, so it does not depend on the order in which triangles come.
#pragma once

#include "nearby.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A place on a triangle where a foot could be.
struct Tread {
  Point3 point;
  Point3 normal;  ///< Of unit length, on the upper side.
  bool walkable;
  Rank rank;
  std::uint32_t tag;
  /// As seen from above, from the place that was asked about; anticlockwise in the (z, x) plane.
  Triple<Point3> corners;

  /// The height of its plane over or under `p`.
  [[nodiscard]] double height_at(const Point3& p) const noexcept {
    return point.y + rise_along(normal, p - point);
  }
};

/// Twice the area of the triangle of the origin, `p` and `q`, as seen from above. The two triangles
/// of an edge get the same number with opposite signs, so nothing slips between them.
FOOTING_INLINE double level_cross(const Point3& p, const Point3& q) noexcept {
  return rounded(p.z * q.x) - rounded(p.x * q.z);
}

template <Scalar T>
class Legs {
 public:
  using V = Lanes<T>;
  /// Which of the places beside the axis is wanted.
  enum class Prefer { nearest, highest };

  FOOTING_INLINE Legs(const Shape<T>& shape, Surroundings<T>& nearby) noexcept
      : shape_(shape), nearby_(nearby) {}

  /// How far beyond its edges a walkable triangle holds a foot. That closes the cracks which
  /// rounding opens at T-junctions and between placements.
  [[nodiscard]] FOOTING_INLINE double crack() const noexcept { return 4 * shape_.rounding; }

  /// The highest surface over or under `at`, between two heights. Of two that are level with each
  /// other, a walkable one wins.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Tread> under(const Point3& at, double low,
                                                            double high) const noexcept {
    Best best;
    const Prism prism{at, crack(), low, high};
    const auto sift = [&](ListedRow<T>& rows) FOOTING_LAMBDA {
      for (unsigned lanes = may_cover(rows, prism); lanes != 0;) {
        std::optional<Tread> tread = tread_of(candidate_at(rows, take_lowest(lanes)), at);
        if (!tread || !put_under(*tread, at) || tread->point.y < low || tread->point.y > high)
          continue;
        best.offer(*tread, -(tread->point.y + (tread->walkable ? shape_.give : 0)), 0);
      }
    };
    if (nearby_.legs.covers(prism)) {
      nearby_.legs.for_each_row(sift);
    } else {
      nearby_.search({prism.box<T>(shape_.body.up)}, sift);
    }
    return best.finish();
  }

  /// Walkable ground within `radius` of `at`, between two heights. Each triangle offers its point
  /// that is nearest as seen from above.
  [[nodiscard]] FOOTING_NOINLINE std::optional<Tread> beside(
      const Point3& at, double radius, double low, double high,
      Prefer prefer = Prefer::nearest) const noexcept {
    Best best;
    if (low > high) return std::nullopt;
    // The search is told of the axis as it is stored, which may be a rounding away.
    const auto stored = [&] { return static_cast<T>(radius * (1 + 0x1p-20) + crack()); };
    const Region<T> region{Prism{at, 0, low, high}.box<T>(shape_.body.up), stored()};
    nearby_.search(region, [&](LevelSearch<T>& rows) {
      for (unsigned lanes = may_be_beside(rows, {at, stored(), low, high}); lanes != 0;) {
        std::optional<Tread> tread = tread_of(candidate_at(rows, take_lowest(lanes)), at);
        if (!tread || !tread->walkable) continue;
        const double distance = put_beside(*tread, at);
        const double height = tread->point.y;
        if (distance > radius || height < low || height > high) continue;
        if (prefer == Prefer::nearest) {
          best.offer(*tread, radius = distance, abs_of(height - at.y));
        } else {
          best.offer(*tread, -(low = height), distance);
        }
      }
      rows.region.radius = stored();
    });
    return best.finish();
  }

 private:
  /// Keeps the tread with the least keys, and then the lowest rank.
  struct Best {
    std::optional<Tread> tread;
    std::tuple<double, double, Rank> key;

    FOOTING_INLINE void offer(const Tread& other, double first, double second) noexcept {
      const std::tuple other_key(first, second, other.rank);
      if (tread && key <= other_key) return;
      tread = other;
      key = other_key;
    }

    FOOTING_INLINE std::optional<Tread> finish() noexcept {
      if (tread) tread->normal = to_unit<double>(tread->normal);
      return tread;
    }
  };

  /// A triangle that is not upright, with no point yet and a normal of any length.
  [[nodiscard]] FOOTING_INLINE std::optional<Tread> tread_of(const Candidate<T>& candidate,
                                                             const Point3& at) const noexcept {
    const auto corner = [&](const Vec3<T>& p) FOOTING_LAMBDA {
      return to_upright(p, shape_.body.up) - level_part(at);
    };
    Triple<Point3> corners{corner(candidate.triangle.a), corner(candidate.triangle.b),
                           corner(candidate.triangle.c)};
    Point3 normal = lockstep_cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (abs_of(normal.y) <= 0x1p-20 * largest_magnitude(normal) + 0x1p-400) return std::nullopt;
    if (normal.y < 0) {
      normal = Point3(0) - normal;
      std::swap(corners[1], corners[2]);
    }
    return Tread{at, normal, shape_.is_walkable(normal), candidate.rank, candidate.tag, corners};
  }

  /// Sets the height, if the place is on the triangle, or within `margin` of each edge.
  static FOOTING_INLINE bool put_within(Tread& tread, double margin) noexcept {
    const Triple<Point3>& c = tread.corners;
    bool inside = true;
    const auto weights = each_axis([&](std::size_t i) FOOTING_LAMBDA {
      const Point3& from = c[(i + 1) % 3];
      const Point3& to = c[(i + 2) % 3];
      const double area = level_cross(from, to);
      inside &= area >= -margin * max_of(abs_of(to.x - from.x), abs_of(to.z - from.z));
      return max_of(area, 0.0);
    });
    const double whole = weights[0] + weights[1] + weights[2];
    if (!inside || whole == 0) return false;
    const double rise =
        rounded(weights[1] * (c[1].y - c[0].y)) + rounded(weights[2] * (c[2].y - c[0].y));
    tread.point.y = c[0].y + rise / whole;
    return true;
  }

  FOOTING_INLINE bool put_under(Tread& tread, const Point3& at) const noexcept {
    if (put_within(tread, 0)) return true;
    // The widened edges of a sliver meet far beyond its tip, so the distance decides.
    return tread.walkable && put_within(tread, crack()) && put_beside(tread, at) <= crack() / 2;
  }

  /// Sets the point that is nearest `at` as seen from above, and returns how far away that is.
  static FOOTING_NOINLINE double put_beside(Tread& tread, const Point3& at) noexcept {
    if (put_within(tread, 0)) return 0;
    double least = unlimited_v<double>;
    for (std::size_t i = 0; i < 3; ++i) {
      const Point3& from = tread.corners[i];
      const Point3 along = tread.corners[(i + 1) % 3] - from;
      const Point3 nearest =
          lockstep_step(from, along, nearest_on_segment(level_part(from), level_part(along)));
      const double square = lockstep_dot(level_part(nearest), level_part(nearest));
      if (square >= least) continue;
      least = square;
      tread.point = nearest + level_part(at);
    }
    return sqrt_of(least);
  }

  /// The axes of the world that are x, y and z once it is upright.
  [[nodiscard]] FOOTING_INLINE Triple<std::size_t> axes() const noexcept {
    return shape_.body.up == Up::y ? Triple<std::size_t>{0, 1, 2} : Triple<std::size_t>{1, 2, 0};
  }

  /// A register of triangles as `Tread::corners` has them, and whether each one's box meets a
  /// prism.
  FOOTING_INLINE LaneMask<T> load(const ListedRow<T>& rows, std::size_t lane, const Prism& prism,
                                  Triple<V>& x, Triple<V>& y, Triple<V>& z) const noexcept {
    const auto coordinates = [&](std::size_t axis, T origin) FOOTING_LAMBDA {
      return each_axis([&](std::size_t c) FOOTING_LAMBDA {
        return V::load(&rows.row.coordinates[3 * c + axis][lane]) - origin;
      });
    };
    const Triple<std::size_t> axis = axes();
    x = coordinates(axis[0], static_cast<T>(prism.at.x));
    y = coordinates(axis[1], 0);
    z = coordinates(axis[2], static_cast<T>(prism.at.z));
    const V away = max_of(max_of(min_component(x), -max_component(x)),
                          max_of(min_component(z), -max_component(z)));
    return both(away <= static_cast<T>(prism.side),
                both(min_component(y) <= static_cast<T>(prism.high),
                     max_component(y) >= static_cast<T>(prism.low)));
  }

  /// A bit for each triangle that `put_under` may take, and that is not upright for certain.
  [[nodiscard]] FOOTING_INLINE unsigned may_cover(const ListedRow<T>& rows,
                                                  const Prism& prism) const noexcept {
    return listed_lanes(rows) & row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
             Triple<V> x, y, z;
             const LaneMask<T> in_box = load(rows, lane, prism, x, y, z);
             const auto areas = each_axis([&](std::size_t i) FOOTING_LAMBDA {
               return mul_add(z[i], x[(i + 1) % 3], -(x[i] * z[(i + 1) % 3]));
             });
             // With coordinates within s, an area is off by 8u s^2. No edge is longer than 3s, and
             // the place may be `side` from the triangle.
             const V size =
                 max_of(max_component(magnitudes_of(x)), max_component(magnitudes_of(z)));
             const V error_bound = mul_add(
                 size, mul_add(size, V(16 * roundoff<T>), V(static_cast<T>(4 * prism.side))),
                 V(underflow_guard<T>));
             return both(in_box, either(min_component(areas) >= -error_bound,
                                        max_component(areas) <= error_bound));
           });
  }

  /// A bit for each triangle that may be walkable and have a point in a prism.
  [[nodiscard]] FOOTING_INLINE unsigned may_be_beside(const ListedRow<T>& rows,
                                                      const Prism& prism) const noexcept {
    return listed_lanes(rows) & row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
             Triple<V> x, y, z;
             const LaneMask<T> in_box = load(rows, lane, prism, x, y, z);
             const Triple<V> first{x[1] - x[0], y[1] - y[0], z[1] - z[0]};
             const Triple<V> second{x[2] - x[0], y[2] - y[0], z[2] - z[0]};
             const Triple<V> normal = magnitudes_of(cross_of(first, second));
             // With differences within 2s, each is off by 4u s, and a component by 48u s^2.
             const V size =
                 max_of(max_of(max_component(magnitudes_of(x)), max_component(magnitudes_of(z))),
                        max_of(abs_of(first[1]), abs_of(second[1])));
             const V error_bound = mul_add(size * size, V(64 * roundoff<T>), V(underflow_guard<T>));
             const V most = (normal[1] + error_bound) * static_cast<T>(shape_.max_slope * 1.01);
             return both(in_box, max_of(normal[0], normal[2]) - error_bound <= most);
           });
  }

  const Shape<T>& shape_;
  Surroundings<T>& nearby_;
};

}  // namespace footing::detail::inline FOOTING_ISA
