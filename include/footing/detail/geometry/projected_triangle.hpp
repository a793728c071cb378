// A triangle seen from above: whether it covers a point, and its height there.
//
// Every form of ground query ends here, which is why they agree to the bit.
#pragma once

#include "../base/validate.hpp"
#include "../simd/lane_geometry.hpp"
#include "nearest.hpp"

namespace footing::detail {

/// Two level coordinates and a height. A front that faces up turns anticlockwise in (u, v).
template <class V>
struct GroundPoint {
  V u, v, h;
};

template <class V>
struct ProjectedTriangle {
  GroundPoint<V> a, b, c;
};

/// A triangle that is not a wall, with its corners in the order that faces up.
template <Scalar T>
struct GroundTriangle : ProjectedTriangle<T> {
  T scale;       ///< Its `filter_scale`.
  bool flipped;  ///< Whether b and c changed places, because it was given facing down.
  Rank rank;
  std::uint32_t tag;
};

/// A place on a triangle: its height, and the weights of the corners a, b and c.
template <Scalar T>
struct TriangleSample {
  T height;
  Vec3<T> weights;
};

inline namespace FOOTING_ISA {

template <Scalar T>
constexpr GroundPoint<T> to_ground_space(const Vec3<T>& p, Up up) noexcept {
  return up == Up::y ? GroundPoint<T>{p.z, p.x, p.y} : GroundPoint<T>{p.x, p.y, p.z};
}

template <Scalar T>
constexpr Vec3<T> to_world_space(const GroundPoint<T>& p, Up up) noexcept {
  return up == Up::y ? Vec3<T>(p.v, p.h, p.u) : Vec3<T>(p.u, p.v, p.h);
}

/// Takes (u, v, h) as the x, y and z of a vector.
template <Scalar T>
constexpr Vec3<T> ground_to_world(const Vec3<T>& p, Up up) noexcept {
  return to_world_space(GroundPoint<T>{p.x, p.y, p.z}, up);
}

template <Scalar T>
constexpr Vec3<T> as_vector(const GroundPoint<T>& p) noexcept {
  return {p.u, p.v, p.h};
}

/// The facet as a triangle in (u, v, h).
template <Scalar T>
constexpr BasicTriangle<T> as_triangle(const ProjectedTriangle<T>& t) noexcept {
  return {as_vector(t.a), as_vector(t.b), as_vector(t.c)};
}

/// A box in (u, v, h), and back.
template <Scalar T>
constexpr BasicAabb<T> box_to_ground_space(const BasicAabb<T>& box, Up up) noexcept {
  return {as_vector(to_ground_space(box.min, up)), as_vector(to_ground_space(box.max, up))};
}

template <Scalar T>
constexpr BasicAabb<T> box_to_world_space(const BasicAabb<T>& box, Up up) noexcept {
  return {ground_to_world(box.min, up), ground_to_world(box.max, up)};
}

template <Scalar T>
constexpr ProjectedTriangle<T> project_triangle(const BasicTriangle<T>& t, Up up) noexcept {
  return {to_ground_space(t.a, up), to_ground_space(t.b, up), to_ground_space(t.c, up)};
}

template <Scalar T>
constexpr Point2 level_part(const GroundPoint<T>& p) noexcept {
  return {p.u, p.v};
}

template <Scalar T>
constexpr Triple<Point2> corners_2d(const ProjectedTriangle<T>& t) noexcept {
  return {level_part(t.a), level_part(t.b), level_part(t.c)};
}

/// Positive if the front faces up, zero for a wall or a triangle with no area.
template <Scalar T>
FOOTING_INLINE Scaled projected_area(const ProjectedTriangle<T>& t) noexcept {
  return signed_area<T>(level_part(t.a), level_part(t.b), level_part(t.c));
}

template <class V>
FOOTING_INLINE V lowest_height(const ProjectedTriangle<V>& t) noexcept {
  return min_of(min_of(t.a.h, t.b.h), t.c.h);
}

template <class V>
FOOTING_INLINE V highest_height(const ProjectedTriangle<V>& t) noexcept {
  return max_of(max_of(t.a.h, t.b.h), t.c.h);
}

/// The rise over the run of a facet that faces up, along its steepest line.
template <Scalar T>
double slope_of(const ProjectedTriangle<T>& t) noexcept {
  Point3 normal = normal_direction(as_triangle(t));
  if (largest_magnitude(normal) < 0x1p-400) normal = unit_or_zero(normal);
  const double rise = sqrt_of(lockstep_dot(Point2(normal), Point2(normal)));
  return rise * 1e-100 < normal.z ? rise / normal.z : 1e100;
}

/// The quick test's weights are off by less than this, in all, for a point inside.
template <Scalar T>
inline constexpr T weight_error_bound = 160 * roundoff<T>;

/// Two facets that share an edge give heights on it that are nearer than this.
template <Scalar T>
T height_error_bound(const ProjectedTriangle<T>& t) noexcept {
  const T rise = highest_height(t) - lowest_height(t);
  const T size = max_of(abs_of(lowest_height(t)), abs_of(highest_height(t)));
  return rise == 0 ? 0
                   : rounded(16 * roundoff<T> * size) + rounded(2 * weight_error_bound<T> * rise);
}

template <class V>
FOOTING_INLINE std::array<V, 2> offset_from(const GroundPoint<V>& corner, V u, V v) noexcept {
  return {rounded(u - corner.u), rounded(v - corner.v)};
}

/// Twice the area that two corners span with a point, from their offsets to it along u and v.
template <class V>
FOOTING_INLINE V spanned_area(const std::array<V, 2>& p, const std::array<V, 2>& q) noexcept {
  return rounded(rounded(p[0] * q[1]) - rounded(p[1] * q[0]));
}

/// The weights of a plate's corners at a point, or at a register of them, without a branch.
///
/// No bit depends on which corner is first, nor on turning the plate over and negating its scale.
/// That lets two triangles share their stored corners.
template <Scalar T, class V>
struct FilteredWeights {
  V a, b, c;

  /// From each corner's offset to the point.
  static FOOTING_INLINE FilteredWeights of(const std::array<std::array<V, 2>, 3>& to,
                                           V scale) noexcept {
    return {rounded(spanned_area(to[1], to[2]) * scale),
            rounded(spanned_area(to[2], to[0]) * scale),
            rounded(spanned_area(to[0], to[1]) * scale)};
  }

  static FOOTING_INLINE FilteredWeights of(const ProjectedTriangle<V>& t, V scale, V u,
                                           V v) noexcept {
    return of({offset_from(t.a, u, v), offset_from(t.b, u, v), offset_from(t.c, u, v)}, scale);
  }

  /// If the point is neither surely inside nor surely outside, ask `exact_sample`.
  [[nodiscard]] FOOTING_INLINE auto inside() const noexcept {
    return min_of(min_of(a, b), c) > V(weight_error_bound<T>);
  }
  [[nodiscard]] FOOTING_INLINE auto outside() const noexcept {
    return min_of(min_of(a, b), c) < V(-weight_error_bound<T>);
  }

  /// Zero where the point is not `inside`. Far outside, a height could overflow.
  [[nodiscard]] FOOTING_INLINE FilteredWeights clamped_to_inside() const noexcept {
    return {select(inside(), a, V(0)), select(inside(), b, V(0)), select(inside(), c, V(0))};
  }

  /// For a point that is `inside`, and then between the corners' heights. One of the three rises is
  /// zero, so their order does not matter.
  [[nodiscard]] FOOTING_INLINE V height(V at_a, V at_b, V at_c) const noexcept {
    const V base = min_of(min_of(at_a, at_b), at_c);
    const auto rise = [&](V weight, V top)
                          FOOTING_LAMBDA { return rounded(weight * rounded(top - base)); };
    return base + rounded(rise(a, at_a) + rise(b, at_b) + rise(c, at_c));
  }
  [[nodiscard]] FOOTING_INLINE V height(const ProjectedTriangle<V>& t) const noexcept {
    return height(t.a.h, t.b.h, t.c.h);
  }
};

/// What `FilteredWeights` multiplies by for a triangle with this positive `projected_area`: one
/// over that, or zero if the triangle is too thin for the filter.
///
/// Weights that are all positive put the point in the facet's rectangle. There their products add
/// up to at most three rectangles, and each takes three roundings. With a rectangle of at most 16
/// times `projected_area`, the weights are off by under 155u between them.
template <Scalar T>
FOOTING_INLINE T filter_scale(const ProjectedTriangle<T>& t, Scaled area) noexcept {
  const Point2 ab = level_part(t.b) - level_part(t.a);
  const Point2 ac = level_part(t.c) - level_part(t.a);
  const auto width = [](double p, double q) {
    return max_of(max_of(abs_of(p), abs_of(q)), abs_of(p - q));
  };
  const double doubled_area = value_of(area);
  // The least area keeps weights finite for the farthest point. In double, the area has errors too.
  if (doubled_area <= 0x1p-36 ||
      width(ab.x, ac.x) * width(ab.y, ac.y) > (std::same_as<T, float> ? 16 : 8) * doubled_area)
    return 0;
  // Half a grid cell takes a form that a heightfield can work out as it goes.
  if (ab.y == 0 && ac.x == 0) return 1 / rounded((t.b.u - t.a.u) * (t.c.v - t.a.v));
  if (ab.x == 0 && ac.y == 0) return 1 / rounded((t.a.v - t.b.v) * (t.c.u - t.a.u));
  return static_cast<T>(1 / doubled_area);
}

/// The height that `weights` give. It starts from the heaviest corner, so a corner gives its own.
template <Scalar T>
double weighted_height(const ProjectedTriangle<T>& t, const Point3& weights) noexcept {
  const Point3 heights(t.a.h, t.b.h, t.c.h);
  const int heavier = weights.y > weights.x ? 1 : 0;
  const double base = heights[weights.z > weights[heavier] ? 2 : heavier];
  return base + lockstep_dot(weights, heights - base);
}

/// The weights of a triangle's corners at a point, if it covers that. Whether it does is exact.
template <Scalar T>
FOOTING_INLINE std::optional<Point3> exact_weights(const Triple<Point2>& corners,
                                                   Point2 p) noexcept {
  const auto areas = corner_areas<T>(corners[0], corners[1], corners[2], p);
  if (!signs_agree(areas)) return std::nullopt;
  const Point3 parts = common_scale(areas);
  const double whole = parts.x + parts.y + parts.z;
  return whole > 0 ? std::optional(parts / whole) : std::nullopt;
}

/// The exact stage of the predicate, for points near an edge and for slivers. `t` faces up.
template <Scalar T>
FOOTING_NOINLINE std::optional<TriangleSample<T>> exact_sample(const ProjectedTriangle<T>& t, T u,
                                                               T v) noexcept {
  const auto weights = exact_weights<T>(corners_2d(t), {u, v});
  if (!weights) return std::nullopt;
  const auto height = static_cast<T>(weighted_height(t, *weights));
  return TriangleSample<T>{clamp_to(height, lowest_height(t), highest_height(t)),
                           Vec3<T>(*weights)};
}

/// Where a triangle is under or over (u, v), which must be within `max_coordinate`.
template <Scalar T>
FOOTING_INLINE std::optional<TriangleSample<T>> sample_at(const GroundTriangle<T>& t, T u,
                                                          T v) noexcept {
  const auto weights = FilteredWeights<T, T>::of(t, t.scale, u, v);
  if (weights.inside())
    return TriangleSample<T>{weights.height(t), {1 - weights.b - weights.c, weights.b, weights.c}};
  if (weights.outside()) return std::nullopt;
  return exact_sample(t, u, v);
}

/// The triangle as ground, if it faces up, or down and `two_sided` allows that.
template <Scalar T>
FOOTING_INLINE std::optional<GroundTriangle<T>> face_up(const ProjectedTriangle<T>& t,
                                                        bool two_sided, Rank rank = 0,
                                                        std::uint32_t tag = all_tags) noexcept {
  const Scaled area = projected_area(t);
  if (area.fraction > 0) return GroundTriangle<T>{t, filter_scale(t, area), false, rank, tag};
  if (area.fraction == 0 || !two_sided) return std::nullopt;
  const ProjectedTriangle<T> flipped{t.a, t.c, t.b};
  return GroundTriangle<T>{flipped, filter_scale(flipped, {-area.fraction, area.exponent}), true,
                           rank, tag};
}

/// Whether (u, v) is in the rectangle round a facet.
template <Scalar T>
FOOTING_INLINE bool in_bounding_rectangle(const ProjectedTriangle<T>& t, T u, T v) noexcept {
  return u >= min_of(min_of(t.a.u, t.b.u), t.c.u) && u <= max_of(max_of(t.a.u, t.b.u), t.c.u) &&
         v >= min_of(min_of(t.a.v, t.b.v), t.c.v) && v <= max_of(max_of(t.a.v, t.b.v), t.c.v);
}

/// The triangle as it was given.
template <Scalar T>
FOOTING_INLINE BasicTriangle<T> to_triangle(const GroundTriangle<T>& t, Up up) noexcept {
  return {to_world_space(t.a, up), to_world_space(t.flipped ? t.c : t.b, up),
          to_world_space(t.flipped ? t.b : t.c, up)};
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
