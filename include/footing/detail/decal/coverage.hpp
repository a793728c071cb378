// Recognises a decal on one unbroken layer, such as open ground, where nothing can hide anything.
//
// Seen from the light, the faces are polygons that are clipped to the square [-1, 1] x [-1, 1] and
// all wound the same way. The question is whether exactly one of them lies over each point.
//
//  1. The number of polygons over a point changes only where the point crosses an edge. It goes up
//     or down by one, according to the edge's direction.
//  2. So if every edge that runs inside the square has a twin, with the same two ends in the other
//     order, the changes cancel. The number is then the same, k, all over the square.
//  3. The square's area is 4, so twice the area of all the polygons is 8 k. There is one layer if
//     that sum is 8.
//
// Rounding cannot bring one multiple of 8 near to another. The areas come from the polygons' own
// corners, which are in the square, so with u = 2^-53 each adds less than 200 u of error. For the
// most faces that a buffer can hold, 2^27, that is 3e-6, where 0.001 is allowed.
//
// Step 2 is tested by a hash, so that edges need not be stored. Each edge gives 64 bits that change
// sign with its direction, so twins add up to exactly zero. If the hashes of corners behave as
// random numbers, edges that have no twins add up to zero with a chance of the order of 2^-64.
// A T-junction has no twin; such a decal goes on to the next step of project.hpp.
#pragma once

#include "clip.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A multiplicative hash of a point. Adding 4 makes -0 and 0 alike. It also rounds, so corners that
/// are less than 2^-50 apart may count as one.
FOOTING_INLINE std::uint64_t corner_hash(double x, double y) noexcept {
  const std::uint64_t bits =
      bit_cast<std::uint64_t>(x + 4) + std::rotl(bit_cast<std::uint64_t>(y + 4), 29);
  return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
}

/// Two sums over polygons, which together tell how often they cover the square.
struct Coverage {
  std::uint64_t edge_hash = 0;
  double twice_area = 0;
  double twice_largest = 0;  ///< Of the one polygon with the most.
  bool broken = false;  ///< Whether an end of the box has cut a polygon, which the hash misses.

  /// Adds the edges of the faces in `lanes`.
  FOOTING_INLINE void add_edges(const Faces<Doubles>& faces, const ClippedFaces& clipped,
                                unsigned lanes) noexcept {
    FOOTING_UNROLL
    for (std::size_t lane = 0; lane < Doubles::width; ++lane) {
      const auto hashes = each_axis([&](std::size_t c) FOOTING_LAMBDA {
        return corner_hash(lane_of(faces.corners[c][0], lane), lane_of(faces.corners[c][1], lane));
      });
      FOOTING_UNROLL
      for (std::size_t i = 0; i < 3; ++i) {
        const std::uint64_t from = hashes[i];
        const std::uint64_t to = hashes[(i + 1) % 3];
        const std::uint64_t counts = (clipped.inner_edges[i] & lanes) >> lane & 1;
        edge_hash += ((from - to) * (std::rotl(from ^ to, 31) | 1)) & (0 - counts);
      }
    }
  }

  /// Whether the area alone leaves hope of one layer, once all the polygons are in.
  [[nodiscard]] bool has_area_of_one_layer() const noexcept {
    return !broken && abs_of(twice_area - 8) < 0.001;
  }
  [[nodiscard]] bool is_one_layer() const noexcept {
    return has_area_of_one_layer() && edge_hash == 0;
  }

  /// Whether the polygons have more area than the square, so that some must overlap.
  [[nodiscard]] bool overflows() const noexcept { return twice_area > 8.001; }
};

/// Whether polygons that do not overlap, and have twice this area, leave nothing of the square.
/// What they may leave is a spot 2^-16 of its side wide, or a strip 2^-32 wide.
FOOTING_INLINE bool fills_square(double twice_area) noexcept {
  return abs_of(twice_area - 8) < 0x1p-29;
}

}  // namespace footing::detail::inline FOOTING_ISA
