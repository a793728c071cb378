// A corner of a decal's polygons, which moves and blends as one SIMD vector.
#pragma once

#include "../simd/lane_geometry.hpp"

namespace footing::detail {

///   0   8   16  24  32
///   | x | y | z | 0 |
struct alignas(32) DecalCorner {
  std::array<double, 4> values;

  [[nodiscard]] double x() const noexcept { return values[0]; }
  [[nodiscard]] double y() const noexcept { return values[1]; }
  [[nodiscard]] double z() const noexcept { return values[2]; }
  [[nodiscard]] Vec3<double> point() const noexcept { return {x(), y(), z()}; }
};

inline namespace FOOTING_ISA {

FOOTING_INLINE DecalCorner to_corner(const Vec3<double>& p) noexcept {
  return {{p.x, p.y, p.z, 0}};
}

/// `operation` on each register of the corners.
template <class Operation, std::same_as<DecalCorner>... Corners>
FOOTING_INLINE DecalCorner map_corners(Operation operation, const Corners&... corners) noexcept {
  DecalCorner out;
  FOOTING_UNROLL
  for (std::size_t i = 0; i < 4; i += Lanes<double>::width)
    operation(Lanes<double>::load(&corners.values[i])...).store(&out.values[i]);
  return out;
}

FOOTING_INLINE DecalCorner operator+(const DecalCorner& a, const DecalCorner& b) noexcept {
  return map_corners([](auto p, auto q) { return p + q; }, a, b);
}

FOOTING_INLINE DecalCorner operator-(const DecalCorner& a, const DecalCorner& b) noexcept {
  return map_corners([](auto p, auto q) { return p - q; }, a, b);
}

FOOTING_INLINE DecalCorner operator*(const DecalCorner& a, double scale) noexcept {
  return map_corners([scale](auto p) { return rounded(p * scale); }, a);
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
