// Tells open ground, where nothing can hide anything, at almost no cost.
#pragma once

#include "scratch.hpp"
#include "space.hpp"

namespace footing::detail::inline FOOTING_ISA {

// If each edge inside the box is run along equally often in both directions, the polygons cover
// every point of the box equally often, and their area says how often. Edges are counted by a
// 64-bit sum that changes sign with an edge's direction.

FOOTING_INLINE std::uint64_t place_key(const DecalCorner& p) noexcept {
  const auto stir = [](std::uint64_t bits) { return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15; };
  return stir(stir(bit_cast<std::uint64_t>(p.x() + 4)) + bit_cast<std::uint64_t>(p.y() + 4));
}

FOOTING_INLINE Coverage share_of(const DecalPolygon& polygon) noexcept {
  Coverage share{0, lit_area(polygon)};
  const DecalCorner* from = &polygon.corners[polygon.size - 1];
  std::uint64_t from_key = place_key(*from);
  for (std::size_t i = 0; i < polygon.size; ++i) {
    const DecalCorner* to = &polygon.corners[i];
    const std::uint64_t to_key = place_key(*to);
    const bool inner = max_of(abs_of(from->x() + to->x()), abs_of(from->y() + to->y())) < 2;
    share.edge_hash += (from_key * std::rotl(to_key, 31) - to_key * std::rotl(from_key, 31)) *
                       std::uint64_t{inner};
    from = to;
    from_key = to_key;
  }
  return share;
}

FOOTING_INLINE void add_share(Coverage& sum, const Coverage& share) noexcept {
  sum = {sum.edge_hash + share.edge_hash, sum.twice_area + share.twice_area};
}

/// Whether polygons cover the box, whose own area is 4, exactly once.
constexpr bool is_one_layer(const Coverage& sum) noexcept {
  return sum.edge_hash == 0 && sum.twice_area > 4 && sum.twice_area < 12;
}

/// The nearest faces, if they are one lit layer with all others behind it, as a floor over a
/// cellar. Otherwise none. Looks only among a few, since it must sort them.
inline std::span<const std::uint32_t> top_layer(std::span<const DecalFace> faces,
                                                FixedStack<std::uint32_t>& order) noexcept {
  if (faces.size() > 256) return {};
  order.resize(faces.size());
  for (std::uint32_t i = 0; i < faces.size(); ++i) order[i] = i;
  std::sort(order.span().begin(), order.span().end(), [&faces](std::uint32_t a, std::uint32_t b) {
    return faces[a].low.z() < faces[b].low.z();
  });
  Coverage sum;
  double farthest = 0;
  for (std::size_t i = 0; i + 1 < faces.size() && faces[order[i]].receives; ++i) {
    add_share(sum, faces[order[i]].coverage);
    farthest = max_of(farthest, faces[order[i]].high.z());
    if (is_one_layer(sum))
      return order.span().first(faces[order[i + 1]].low.z() > farthest ? i + 1 : 0);
  }
  return {};
}

}  // namespace footing::detail::inline FOOTING_ISA
