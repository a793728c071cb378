// The three ray queries, over anything that can list the triangles along a ray.
//
// `walk(visit)` calls `visit(triangle, rank, tag, reach)` for each triangle in the mask that the
// ray may hit, until that returns false. `reach(distance)` tells the walk that nothing further
// matters.
#pragma once

#include "../../core/result.hpp"
#include "ray_triangle.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Runs `search` to its end, and returns the tag of what it found.
template <Scalar T, class Walk>
FOOTING_INLINE std::uint32_t find_nearest(RaySearch<T>& search, Walk walk) noexcept {
  std::uint32_t best_tag = 0;
  walk([&](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t tag, const auto& reach)
           FOOTING_LAMBDA {
             if (search.offer(triangle, rank)) {
               reach(search.most);
               best_tag = tag;
             }
             return true;
           });
  return best_tag;
}

template <Scalar T, class Walk>
bool find_any(RaySearch<T> search, Walk walk) noexcept {
  walk([&](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t /*tag*/,
           const auto& /*reach*/) { return !search.offer(triangle, rank); });
  return search.found();
}

/// Writes the first hits by `nearer`. `describe(search, tag)` makes one.
template <Scalar T, class Hit, class Describe, class Nearer, class Walk>
Filled find_all(const BasicRay<T>& ray, const BasicRayOptions<T>& options, std::span<Hit> out,
                Describe describe, Nearer nearer, Walk walk) noexcept {
  Filled filled;
  // Until the end, `out` is a heap with the farthest hit on top.
  const auto end = [&] { return out.data() + filled.count; };
  walk([&](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t tag, const auto& reach) {
    RaySearch<T> search(ray, options);
    search.offer(triangle, rank);
    const std::optional<Hit> hit = describe(search, tag);
    if (!hit) return true;
    filled.truncated = filled.count == out.size();
    if (out.empty()) return false;
    if (filled.truncated) {
      reach(out[0].distance);
      if (!nearer(*hit, out[0])) return true;
      std::pop_heap(out.data(), end(), nearer);
      --filled.count;
    }
    out[filled.count++] = *hit;
    std::push_heap(out.data(), end(), nearer);
    return true;
  });
  std::sort_heap(out.data(), end(), nearer);
  return filled;
}

/// The same for the hits of one object, by distance and then id.
template <Scalar T, class Walk>
Filled find_all(const BasicRay<T>& ray, const BasicRayOptions<T>& options,
                std::span<BasicRayHit<T>> out, Walk walk) noexcept {
  return find_all(
      ray, options, out,
      [](const RaySearch<T>& search, std::uint32_t tag) { return search.hit(tag); },
      [](const BasicRayHit<T>& a, const BasicRayHit<T>& b) {
        return a.distance != b.distance ? a.distance < b.distance : a.triangle < b.triangle;
      },
      walk);
}

}  // namespace footing::detail::inline FOOTING_ISA
