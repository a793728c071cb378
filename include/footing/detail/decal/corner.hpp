// A point of a decal's polygons, which moves and blends as one vector.
#pragma once

#include "../simd/lanes.hpp"

namespace footing::detail {

struct alignas(32) DecalCorner {
  std::array<double, 4> values;  ///< x, y, z, and a zero.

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
template <class Operation, class... Corners>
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

/// The sum of the columns, each times its number.
FOOTING_INLINE DecalCorner combine(const std::array<DecalCorner, 3>& columns, double x, double y,
                                   double z) noexcept {
  using V = Lanes<double>;
  return map_corners([=](V a, V b, V c) { return mul_add(c, V(z), mul_add(b, V(y), a * x)); },
                     columns[0], columns[1], columns[2]);
}

/// A bit for each coordinate of `a` that is below that of `b`.
FOOTING_INLINE unsigned bits_below(const DecalCorner& a, const DecalCorner& b) noexcept {
  using V = Lanes<double>;
  unsigned bits = 0;
  FOOTING_UNROLL
  for (std::size_t i = 0; i < 4; i += V::width)
    bits |= (V::load(&a.values[i]) < V::load(&b.values[i])).bits() << i;
  return bits;
}

struct CornerBox {
  DecalCorner low, high;

  FOOTING_INLINE void grow(const DecalCorner& p) noexcept {
    low = map_corners([](auto a, auto b) { return min_of(a, b); }, low, p);
    high = map_corners([](auto a, auto b) { return max_of(a, b); }, high, p);
  }
};

}  // namespace FOOTING_ISA
}  // namespace footing::detail
