// A decal's own space, and clipping to its box.
//
// x and y run from -1 to 1 across the box, and z is the depth: the distance along the light. The
// work is done in double and from the decal's origin, so a long triangle or a far level costs no
// digits.
#pragma once

#include "../../core/boxes.hpp"
#include "../../decal/types.hpp"
#include "../exact/predicates.hpp"
#include "../geometry/polygon.hpp"
#include "corner.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A triangle that is clipped to the box has at most 9 corners. Occlusion needs the rest.
using DecalPolygon = Polygon<DecalCorner, 24>;

/// Two unit vectors that make a right-handed frame with the unit `direction`. The first is along
/// `tangent`, unless that is within about 1e-6 radians of `direction`.
FOOTING_INLINE std::array<Point3, 2> tangent_frame(const Point3& direction,
                                                   const Point3& tangent) noexcept {
  Point3 v = lockstep_cross(direction, tangent);
  if (largest_magnitude(v) <= 1e-6 * largest_magnitude(tangent))
    v = lockstep_cross(direction, abs_of(direction.x) < 0.9 ? Point3(1, 0, 0) : Point3(0, 0, 1));
  v = to_unit<double>(v);
  return {lockstep_cross(v, direction), v};
}

/// Whether a decal holds anything, and so has a space.
template <Scalar T>
FOOTING_INLINE bool has_volume(const BasicDecal<T>& decal) noexcept {
  const Vec3<T> sizes(decal.half_size, decal.lift);
  return in_range(decal.origin) && is_within(decal.direction, T{unlimited}) &&
         is_within(decal.tangent, T{unlimited}) && in_range(sizes) && !is_nan(decal.depth) &&
         is_finite(decal.slope_fade) && !is_nan(decal.fade_start) &&
         decal.direction != Vec3<T>(0) && min_of(sizes.x, sizes.y) >= static_cast<T>(1e-30) &&
         finite_limit(decal.depth) > 0 && decal.slope_fade >= 0;
}

struct DecalSpace {
  Point3 origin;
  Point3 direction;  ///< Of z, with unit length.
  double depth;
  /// The columns of the matrices between this space and the world, with `origin` taken off.
  Triple<DecalCorner> into, out_of;
  CornerBox box;

  template <Scalar T>
  explicit FOOTING_INLINE DecalSpace(const BasicDecal<T>& decal) noexcept
      : origin(decal.origin),
        direction(to_unit<double>(Point3(decal.direction))),
        depth(min_of<double>(finite_limit(decal.depth), 8 * max_coordinate)),
        box{{{-1, -1, 0, 0}}, {{1, 1, depth, 0}}} {
    const auto [u, v] = tangent_frame(direction, Point3(decal.tangent));
    const Point2 half(decal.half_size);
    const Point2 scale = 1.0 / half;
    for (int i = 0; i < 3; ++i)
      into[static_cast<std::size_t>(i)] = {{u[i] * scale.x, v[i] * scale.y, direction[i], 0}};
    out_of = {to_corner(u * half.x), to_corner(v * half.y), to_corner(direction)};
  }

  template <Scalar T>
  [[nodiscard]] FOOTING_INLINE DecalCorner from_world(const Vec3<T>& p) const noexcept {
    return multiply(into, p.x - origin.x, p.y - origin.y, p.z - origin.z);
  }

  /// A box in the world that holds the decal's, which reaches `extent` from its axis.
  ///
  /// Along one axis, no coordinate of it is larger than |origin| + extent + depth * |direction|, so
  /// rounding to T moves it by at most u times that. Each of the three terms is widened by 4 u. For
  /// float that is a strict bound. For double the axes have errors of the same order, so a triangle
  /// that reaches only a few roundings into the box may be left out.
  template <Scalar T>
  [[nodiscard]] FOOTING_INLINE BasicAabb<T> world_box() const noexcept {
    const Point3 extent = magnitudes(out_of[0].point()) + magnitudes(out_of[1].point());
    const Point3 widened = extent + (extent + magnitudes(origin)) * (4.0 * roundoff<T>);
    const auto axis = enclose(BasicAabb<double>{origin, origin},
                              origin + direction * (depth * (1 + 4.0 * roundoff<T>)));
    return {Vec3<T>(axis.min - widened), Vec3<T>(axis.max + widened)};
  }

  /// The Cohen-Sutherland outcode of `p`, which has a bit for each plane of the box that it is
  /// beyond: by axis, the low planes from bit 0 and the high ones from bit 4.
  [[nodiscard]] FOOTING_INLINE unsigned outcode(const DecalCorner& p) const noexcept {
    return bits_below(p, box.low) | bits_below(box.high, p) << 4;
  }

  /// The part of a triangle that is in the box, in one of `room`. It has no corners if nothing is.
  ///
  /// It is clipped only to the planes that its outcodes say it crosses, and always in the same
  /// order, so that neighbours get the same corners on the edge that they share.
  FOOTING_INLINE const DecalPolygon& clip(const Triple<DecalCorner>& corners,
                                          std::array<DecalPolygon, 2>& room) const noexcept {
    static constexpr Triple<DecalCorner> units{{{{1, 0, 0, 0}}, {{0, 1, 0, 0}}, {{0, 0, 1, 0}}}};
    DecalPolygon* from = room.data();
    DecalPolygon* to = from + 1;
    const std::array codes{outcode(corners[0]), outcode(corners[1]), outcode(corners[2])};
    from->size = (codes[0] & codes[1] & codes[2]) != 0 ? 0 : 3;
    // Copied by whole registers, as they will be read.
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i)
      from->corners[i] = map_corners([](auto p) { return p; }, corners[i]);
    for (unsigned crossed = codes[0] | codes[1] | codes[2]; crossed != 0 && from->size > 0;
         std::swap(from, to)) {
      const std::size_t plane = take_lowest(crossed);
      const std::size_t axis = plane % 4;
      const double sign = static_cast<double>(plane & 4) / 2 - 1;
      const double limit = (plane < 4 ? box.low : box.high).values[axis];
      // New corners are put exactly on the plane, so that layers.hpp can tell the edges along it.
      const auto snap = [limit](auto value, auto unit) {
        return select(unit > 0.0, Lanes<double>(limit), value);
      };
      from->clip([=](const DecalCorner& p) { return sign * (limit - p.values[axis]); }, *to,
                 [&](const DecalCorner& p) { return map_corners(snap, p, units[axis]); });
    }
    return *from;
  }
};

/// Twice the area of a polygon seen from the light; positive if its front is lit.
FOOTING_INLINE double twice_lit_area(const DecalPolygon& polygon) noexcept {
  double sum = 0;
  for (std::size_t i = 2; i < polygon.size; ++i) {
    const DecalCorner p = polygon.corners[i - 1] - polygon.corners[0];
    const DecalCorner q = polygon.corners[i] - polygon.corners[0];
    sum += rounded(p.y() * q.x()) - rounded(p.x() * q.y());
  }
  return sum;
}

/// For a polygon that has corners.
FOOTING_INLINE CornerBox box_of(const DecalPolygon& polygon) noexcept {
  CornerBox box{polygon.corners[0], polygon.corners[0]};
  for (std::size_t i = 1; i < polygon.size; ++i) {
    box.low = map_corners([](auto a, auto b) { return min_of(a, b); }, box.low, polygon.corners[i]);
    box.high =
        map_corners([](auto a, auto b) { return max_of(a, b); }, box.high, polygon.corners[i]);
  }
  return box;
}

}  // namespace footing::detail::inline FOOTING_ISA
