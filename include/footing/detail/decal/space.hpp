// A decal's own space.
//
// x and y run from -1 to 1 across the box, and z is the depth: the distance along the light. The
// work is done in double and from the decal's origin, so a long triangle or a far level costs no
// digits.
#pragma once

#include "../../core/boxes.hpp"
#include "../../decal/types.hpp"
#include "../exact/predicates.hpp"
#include "../geometry/box_search.hpp"
#include "../geometry/polygon.hpp"
#include "corner.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A triangle that is clipped to the box has at most 9 corners. The rest is room for more cuts.
using DecalPolygon = Polygon<DecalCorner, 18>;

/// `to_unit`, without its wait for a root and a division where the light is along an axis.
template <Scalar Out = double>
FOOTING_INLINE Vec3<Out> unit_along(const Point3& p) noexcept {
  return lockstep_dot(p, p) == 1 ? Vec3<Out>(p) : to_unit<Out>(p);
}

/// Two unit vectors that make a right-handed frame with the unit `direction`. The first is along
/// `tangent`, unless that is within about 1e-6 radians of `direction`.
FOOTING_INLINE std::array<Point3, 2> tangent_frame(const Point3& direction,
                                                   const Point3& tangent) noexcept {
  Point3 v = lockstep_cross(direction, tangent);
  if (largest_magnitude(v) <= 1e-6 * largest_magnitude(tangent))
    v = lockstep_cross(direction, abs_of(direction.x) < 0.9 ? Point3(1, 0, 0) : Point3(0, 0, 1));
  v = unit_along(v);
  return {lockstep_cross(v, direction), v};
}

/// Whether a decal holds anything, and so has a space.
template <Scalar T>
FOOTING_INLINE bool has_volume(const BasicDecal<T>& decal) noexcept {
  const Vec3<T> sizes(decal.half_size, decal.lift);
  return in_range(decal.origin) && is_within(decal.direction, T{unlimited}) &&
         is_within(decal.tangent, T{unlimited}) && in_range(sizes) && !is_nan(decal.depth) &&
         is_finite(decal.slope_fade) && !is_nan(decal.fade_start) &&
         largest_magnitude(decal.direction) > 0 &&
         min_of(sizes.x, sizes.y) >= static_cast<T>(1e-30) && finite_limit(decal.depth) > 0 &&
         decal.slope_fade >= 0;
}

struct DecalSpace {
  Point3 origin;
  Point3 direction;  ///< Of z, with unit length.
  double depth;
  std::array<double, 2> half_size;
  Triple<Point3> axes;  ///< Those of x, y and z, with unit length.
  Triple<Point3> into;  ///< The rows of the matrix from the world, once `origin` is taken off.
  Triple<DecalCorner> out_of;  ///< The columns of the matrix back.

  template <Scalar T>
  explicit FOOTING_INLINE DecalSpace(const BasicDecal<T>& decal) noexcept
      : origin(decal.origin),
        direction(unit_along(Point3(decal.direction))),
        depth(min_of<double>(finite_limit(decal.depth), 8 * max_coordinate)),
        half_size{decal.half_size.x, decal.half_size.y} {
    const auto [u, v] = tangent_frame(direction, Point3(decal.tangent));
    // The barriers keep GCC from making vectors of these through memory, which stalls.
    const auto times = [](const Point3& p, double scale) FOOTING_LAMBDA {
      return Point3(rounded(p.x * scale), rounded(p.y * scale), rounded(p.z * scale));
    };
    into[0] = times(u, 1.0 / decal.half_size.x);
    into[1] = times(v, 1.0 / decal.half_size.y);
    into[2] = axes[2] = direction;
    axes[0] = u;
    axes[1] = v;
    const auto set = [](DecalCorner& column, const Point3& p) FOOTING_LAMBDA {
      column.values[0] = p.x, column.values[1] = p.y, column.values[2] = p.z, column.values[3] = 0;
    };
    set(out_of[0], times(u, decal.half_size.x));
    set(out_of[1], times(v, decal.half_size.y));
    set(out_of[2], direction);
  }

  /// A box in the world that holds the decal's, which reaches `extent` from its axis.
  ///
  /// Along one axis, no coordinate of it is larger than |origin| + extent + depth * |direction|, so
  /// rounding to T moves it by at most u times that. Each of the three terms is widened by 4 u. For
  /// float that is a strict bound. For double the axes have errors of the same order, so a triangle
  /// that reaches only a few roundings into the box may be left out.
  template <Scalar T>
  [[nodiscard]] FOOTING_INLINE BasicAabb<T> world_box() const noexcept {
    const auto ends = each_axis([&](std::size_t a) FOOTING_LAMBDA {
      const double start = splat<double>(origin)[a];
      const double extent = abs_of(out_of[0].values[a]) + abs_of(out_of[1].values[a]);
      const double widened = extent + (extent + abs_of(start)) * (4.0 * roundoff<T>);
      const double end = start + out_of[2].values[a] * (depth * (1 + 4.0 * roundoff<T>));
      return std::array{static_cast<T>(min_of(start, end) - widened),
                        static_cast<T>(max_of(start, end) + widened)};
    });
    return {{ends[0][0], ends[1][0], ends[2][0]}, {ends[0][1], ends[1][1], ends[2][1]}};
  }

  /// Tells a search where the decal's box is.
  template <Scalar T>
  FOOTING_INLINE void aim(BoxSearch<T>& search) const noexcept {
    search.box.bounds = world_box<T>();
    // Within 8° of an axis, the bounds alone are quicker.
    search.box.slanted = largest_magnitude(direction) < 0.99;
    if (!search.box.slanted) {
      const std::array across{abs_of(direction.y) + abs_of(direction.z),
                              abs_of(direction.z) + abs_of(direction.x),
                              abs_of(direction.x) + abs_of(direction.y)};
      search.box.light_axis = across[1] == 0 ? 1 : across[2] == 0 ? 2 : across[0] == 0 ? 0 : -1;
      return;
    }

    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      const double half_width = i < 2 ? half_size[i] : depth / 2;
      search.box.slabs[i].normal = axes[i];
      search.box.slabs[i].middle = dot_of(axes[i], origin) + (i < 2 ? 0 : half_width);
      search.box.slabs[i].half_width =
          half_width + 0x1p-48 * (largest_magnitude(origin) + half_width);
    }
  }
};

/// How deep a face may seem, and yet lie in one plane with one that reaches `depth`.
template <class V>
FOOTING_INLINE V with_slack(const DecalSpace& space, V depth) noexcept {
  return mul_add(depth, V(1 + 0x1p-20), V(0x1p-40 * largest_magnitude(space.origin)));
}

/// Twice the area of a polygon seen from the light; positive if its front is lit. `corner(i)` has
/// an x and a y.
template <std::invocable<std::size_t> Corner>
FOOTING_INLINE double twice_lit_area(std::size_t size, Corner corner) noexcept {
  const auto first = corner(0);
  double sum = 0;
  for (std::size_t i = 2; i < size; ++i) {
    const auto p = corner(i - 1);
    const auto q = corner(i);
    sum += rounded((p.y - first.y) * (q.x - first.x)) - rounded((p.x - first.x) * (q.y - first.y));
  }
  return sum;
}

FOOTING_INLINE double twice_lit_area(const DecalPolygon& polygon) noexcept {
  return twice_lit_area(polygon.size, [&](std::size_t i) { return polygon.corners[i].point(); });
}

}  // namespace footing::detail::inline FOOTING_ISA
