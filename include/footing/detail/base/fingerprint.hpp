// Tells whether two objects were built from the same triangles.
#pragma once

#include "../../core/shapes.hpp"
#include "floats.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The fingerprint of the triangles `before`, and then this one. It is a multiplicative hash, good
/// against mistakes but not against an adversary.
template <Scalar T>
FOOTING_INLINE std::uint64_t fingerprint(std::uint64_t before, const BasicTriangle<T>& triangle,
                                         std::uint32_t tag) noexcept {
  constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
  std::uint64_t own = tag;
  for (const Vec3<T>* p : {&triangle.a, &triangle.b, &triangle.c}) {
    for (const T x : {p->x, p->y, p->z}) own = std::rotl(own, 23) + bit_cast<Bits<T>>(x);
  }
  return (std::rotl(before, 29) ^ own) * odd;
}

}  // namespace footing::detail::inline FOOTING_ISA
