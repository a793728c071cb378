// Recognises a decal on one unbroken layer, such as open ground, where nothing can hide anything.
//
// Seen from the light, the faces are polygons that are clipped to the square [-1, 1] x [-1, 1] and
// all wound the same way. The question is whether exactly one of them lies over each point.
//
//  1. The number of polygons over a point changes only where the point crosses an edge. It goes up
//     or down by one, according to the edge's direction.
//  2. So if every edge that is not on the square's border has a twin, with the same two ends in the
//     other order, the changes cancel. The number is then the same, k, all over the square.
//  3. The square's area is 4, so twice the area of all the polygons is 8 k. There is one layer if
//     that sum is nearer to 8 than to 0 or 16.
//
// Rounding cannot spoil step 3. With u = 2^-53, twice the area of a triangle in the square is a
// difference of two products of at most 4. Each product has three roundings, so it errs by 12 u,
// and the subtraction and the adding up cost 8 u each: 40 u in all. A polygon has at most 9
// corners, so 7 triangles, and adding it to a total below 16 costs 16 u more, which makes less than
// 300 u. For the most faces that a buffer can hold, 2^27, that is 5e-6, where an error of 4 is
// allowed.
//
// Step 2 is tested by a hash, so that edges need not be stored. Each edge gives 64 bits that change
// sign with its direction, so twins add up to exactly zero. If the hashes of corners behave as
// random numbers, edges that have no twins add up to zero with a chance of the order of 2^-64.
// Twins do have the same ends, because neighbours cut their shared edge at the same point (see
// `Polygon::clip`). A T-junction has no twin; such a decal just takes the way of occlusion.hpp.
#pragma once

#include "scratch.hpp"
#include "space.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A multiplicative hash of x and y. Adding 4 makes -0 and 0 alike. It also rounds, so corners that
/// are less than 2^-50 apart may count as one.
FOOTING_INLINE std::uint64_t corner_hash(const DecalCorner& p) noexcept {
  const auto mix = [](std::uint64_t bits) { return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15; };
  return mix(mix(bit_cast<std::uint64_t>(p.x() + 4)) + bit_cast<std::uint64_t>(p.y() + 4));
}

FOOTING_INLINE Coverage coverage_of(const DecalPolygon& polygon) noexcept {
  Coverage coverage{0, twice_lit_area(polygon)};
  const DecalCorner* from = &polygon.corners[polygon.size - 1];
  std::uint64_t from_hash = corner_hash(*from);
  for (std::size_t i = 0; i < polygon.size; ++i) {
    const DecalCorner* to = &polygon.corners[i];
    const std::uint64_t to_hash = corner_hash(*to);
    // An edge is on the border if both ends have x = 1, or x = -1, or the like in y.
    const bool inner = max_of(abs_of(from->x() + to->x()), abs_of(from->y() + to->y())) < 2;
    coverage.edge_hash +=
        (from_hash * std::rotl(to_hash, 31) - to_hash * std::rotl(from_hash, 31)) *
        std::uint64_t{inner};
    from = to;
    from_hash = to_hash;
  }
  return coverage;
}

FOOTING_INLINE void operator+=(Coverage& sum, const Coverage& more) noexcept {
  sum = {sum.edge_hash + more.edge_hash, sum.twice_area + more.twice_area};
}

constexpr bool is_one_layer(const Coverage& sum) noexcept {
  return sum.edge_hash == 0 && sum.twice_area > 4 && sum.twice_area < 12;
}

/// The indices of the nearest faces, if they are one lit layer with all others wholly behind it, as
/// a floor over a cellar. Otherwise none. It does not try many faces, since it must sort them.
inline std::span<const std::uint32_t> top_layer(DecalScratch& scratch) noexcept {
  const std::span<const DecalFace> faces = scratch.faces.span();
  if (faces.size() > 256) return {};
  const std::span order(&scratch.order[0], faces.size());
  for (std::uint32_t i = 0; i < faces.size(); ++i) order[i] = i;
  const auto nearest = [&faces](std::uint32_t i) { return faces[i].box.low.z(); };
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return nearest(a) < nearest(b); });
  Coverage sum;
  double farthest = 0;
  for (std::size_t i = 0; i + 1 < faces.size() && faces[order[i]].receives; ++i) {
    sum += faces[order[i]].coverage;
    farthest = max_of(farthest, faces[order[i]].box.high.z());
    if (is_one_layer(sum)) return order.first(nearest(order[i + 1]) > farthest ? i + 1 : 0);
  }
  return {};
}

}  // namespace footing::detail::inline FOOTING_ISA
