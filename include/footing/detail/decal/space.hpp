// A decal's own space, and clipping to its box.
//
// x and y run from -1 to 1 across the box, and z is the distance along the light. The work is done
// in double and from the decal's origin, so a long triangle or a far level costs no digits.
#pragma once

#include "../../core/boxes.hpp"
#include "../../decal/types.hpp"
#include "../exact/predicates.hpp"
#include "../geometry/polygon.hpp"
#include "../simd/lane_geometry.hpp"
#include "corner.hpp"

namespace footing::detail::inline FOOTING_ISA {

using DecalPolygon = Polygon<DecalCorner, 24>;

/// Two unit vectors that make a right-handed frame with the unit `way`; the first along `tangent`
/// if it can be.
FOOTING_INLINE std::array<Point3, 2> axes_across(const Point3& way,
                                                 const Point3& tangent) noexcept {
  Point3 second = lockstep_cross(way, tangent);
  if (largest_magnitude(second) <= 1e-6 * largest_magnitude(tangent)) {
    second = lockstep_cross(way, abs_of(way.x) < 0.9 ? Point3(1, 0, 0) : Point3(0, 0, 1));
  }
  second = to_unit<double>(second);
  return {lockstep_cross(second, way), second};
}

struct DecalSpace {
  Point3 origin;
  Point3 way;  ///< Along z.
  double depth;
  Point3 across;  ///< How far the box reaches from its axis, along each of the world's.
  std::array<DecalCorner, 3> into,
      back;               ///< The columns of the matrices into this space and out of it.
  DecalCorner low, high;  ///< The box.

  /// Whether a decal holds anything, and so has a space.
  template <Scalar T>
  static FOOTING_INLINE bool exists(const BasicDecal<T>& decal) noexcept {
    const Vec3<T> sizes(decal.half_size, decal.lift);
    return in_range(decal.origin) && is_within(decal.direction, T{unlimited}) &&
           is_within(decal.tangent, T{unlimited}) && in_range(sizes) && !is_nan(decal.depth) &&
           is_finite(decal.slope_fade) && !is_nan(decal.fade_start) &&
           decal.direction != Vec3<T>(0) && min_of(sizes.x, sizes.y) >= static_cast<T>(1e-30) &&
           finite_limit(decal.depth) > 0 && decal.slope_fade >= 0;
  }

  template <Scalar T>
  explicit FOOTING_INLINE DecalSpace(const BasicDecal<T>& decal) noexcept
      : origin(decal.origin),
        way(to_unit<double>(Point3(decal.direction))),
        depth(min_of<double>(finite_limit(decal.depth), 8 * max_coordinate)),
        low{{-1, -1, 0, 0}},
        high{{1, 1, depth, 0}} {
    const auto [u, v] = axes_across(way, Point3(decal.tangent));
    const Point2 half(decal.half_size);
    const Point2 scale = 1.0 / half;
    across = magnitudes(u) * half.x + magnitudes(v) * half.y;
    into = {to_corner({u.x * scale.x, v.x * scale.y, way.x}),
            to_corner({u.y * scale.x, v.y * scale.y, way.y}),
            to_corner({u.z * scale.x, v.z * scale.y, way.z})};
    back = {to_corner(u * half.x), to_corner(v * half.y), to_corner(way)};
  }

  template <Scalar T>
  [[nodiscard]] FOOTING_INLINE DecalCorner from_world(const Vec3<T>& p) const noexcept {
    return combine(into, p.x - origin.x, p.y - origin.y, p.z - origin.z);
  }

  /// From the origin.
  [[nodiscard]] FOOTING_INLINE DecalCorner offset_of(const DecalCorner& p) const noexcept {
    return combine(back, p.x(), p.y(), p.z());
  }

  /// A box in the world that holds the decal's.
  template <Scalar T>
  [[nodiscard]] FOOTING_INLINE BasicAabb<T> world_box() const noexcept {
    const Point3 extent = across + (across + magnitudes(origin)) * (4.0 * roundoff<T>);
    const auto box = enclose(BasicAabb<double>{origin, origin},
                             origin + way * (depth * (1 + 4.0 * roundoff<T>)));
    return {Vec3<T>(box.min - extent), Vec3<T>(box.max + extent)};
  }

  /// A bit for each face of the box that `p` is beyond: by axis, the low ones from 0 and the high
  /// from 4.
  [[nodiscard]] FOOTING_INLINE unsigned outside(const DecalCorner& p) const noexcept {
    return bits_below(p, low) | bits_below(high, p) << 4;
  }

  /// The part of a triangle that is in the box, in one of `room`. It has no corners if nothing is.
  FOOTING_INLINE const DecalPolygon& clip(const std::array<DecalCorner, 3>& corners,
                                          std::array<DecalPolygon, 2>& room) const noexcept {
    static constexpr std::array<DecalCorner, 3> units{
        {{{1, 0, 0, 0}}, {{0, 1, 0, 0}}, {{0, 0, 1, 0}}}};
    DecalPolygon* from = room.data();
    DecalPolygon* to = from + 1;
    const std::array codes{outside(corners[0]), outside(corners[1]), outside(corners[2])};
    from->size = (codes[0] & codes[1] & codes[2]) != 0 ? 0 : 3;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i)
      from->corners[i] = map_corners([](auto p) { return p; }, corners[i]);
    for (unsigned crossed = codes[0] | codes[1] | codes[2]; crossed != 0 && from->size > 0;
         std::swap(from, to)) {
      const std::size_t face = take_lowest(crossed);
      const std::size_t axis = face % 4;
      const double side = static_cast<double>(face & 4) / 2 - 1;
      const double limit = (face < 4 ? low : high).values[axis];
      // New corners are put exactly on the face, so that edges along it can be told.
      from->clip([=](const DecalCorner& p) { return side * (limit - p.values[axis]); }, *to,
                 [&](const DecalCorner& p) {
                   return map_corners(
                       [limit](auto value, auto unit) {
                         return select(unit > 0.0, Lanes<double>(limit), value);
                       },
                       p, units[axis]);
                 });
    }
    return *from;
  }
};

/// Twice the area of a polygon seen from the light; positive if its front is lit.
FOOTING_INLINE double lit_area(const DecalPolygon& polygon) noexcept {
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
  for (std::size_t i = 1; i < polygon.size; ++i) box.grow(polygon.corners[i]);
  return box;
}

}  // namespace footing::detail::inline FOOTING_ISA
