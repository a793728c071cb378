// Bounds on where faces lie in a decal's box, found without clipping them.
#pragma once

#include "faces.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Where in the decal's box a register of faces lie.
struct FaceExtents {
  using V = Doubles;
  std::array<V, 2> middle, half;  ///< Of the part of each face's box that is in the square.
  V nearest, farthest;            ///< Bounds on the depth of each face there.
  unsigned present;               ///< A bit for each face that may be in the decal's box.

  FOOTING_INLINE FaceExtents(const DecalSpace& space, const Faces<V>& faces) noexcept {
    // The depth of a face's plane, over the part of its box that is in the square.
    const V inverse = V(1) / select(abs_of(faces.facing) > 1e-140, faces.facing, V(1));
    const Triple<V>& a = faces.corners[0];
    V center = a[2];
    V spread = 0;
    V slopes = space.half_size[0] + space.half_size[1];
    FOOTING_UNROLL
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const V low = max_of(faces.low(axis), V(-1));
      const V high = min_of(faces.high(axis), V(1));
      const V slope = dot_of(faces.normal, splat<V>(space.out_of[axis].point())) * inverse;
      middle[axis] = (low + high) * 0.5;
      half[axis] = (high - low) * 0.5;
      center = mul_add(slope, middle[axis] - a[axis], center);
      spread = mul_add(abs_of(slope), half[axis], spread);
      slopes = slopes + abs_of(slope);
    }
    // A slope is off by a few roundings of `slopes`, and more as the face nears edge on. That error
    // grows with the way from corner a. The margin allows 8,192 roundings.
    const V steepness =
        min_of(max_component(magnitudes_of(faces.normal)) * abs_of(inverse), V(0x1p40));
    spread = spread +
             mul_add(steepness * slopes, abs_of(a[0]) + abs_of(a[1]) + 1.0, abs_of(a[2])) * 0x1p-40;
    nearest = clamp_to<V>(max_of(faces.low(2), center - spread), 0.0, 2 * space.depth);
    farthest = clamp_to<V>(min_of(faces.high(2), center + spread), -1.0, space.depth);
    present =
        both(both(faces.is_near(space), nearest <= farthest), EdgeFunctions(faces).meet(1)).bits();
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
