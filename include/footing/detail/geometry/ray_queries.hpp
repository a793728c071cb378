// The three ray queries, written once for every kind of level.
//
// A level takes rays if it has an overload of `for_each_along(level, ray, mask, copies, visit)`.
// That calls `visit(triangle, rank, tag, shorten)` for each triangle in the mask that the ray may
// hit, until that returns false. `shorten(distance)` tells the level that nothing further along
// matters.
#pragma once

#include "entry.hpp"
#include "ray_triangle.hpp"

namespace footing::detail {

/// Whether a query needs triangles that repeat one with a lower id. They are never the nearest.
enum class Copies { may_skip, wanted };

inline namespace FOOTING_ISA {

/// A buffer has no structure, so every triangle is a candidate.
template <Scalar T, class Visit>
FOOTING_INLINE void for_each_along(const PlainLevel<T>& level, const BasicRay<T>& /*ray*/,
                                   std::uint32_t mask, Copies /*copies*/, Visit visit) noexcept {
  for_each_triangle(level, [&](const BasicTriangle<T>& triangle, std::uint32_t id,
                               std::uint32_t tag) FOOTING_LAMBDA {
    return !mask_takes(mask, tag) || visit(triangle, id, tag, [](T /*distance*/) {});
  });
}

/// The order of `raycast_all`: by distance, then by placement if there is one, then by id.
template <class Hit>
bool nearer(const Hit& a, const Hit& b) noexcept {
  if (a.distance != b.distance) return a.distance < b.distance;
  if constexpr (requires { a.placement; }) {
    if (a.placement.slot != b.placement.slot) return a.placement.slot < b.placement.slot;
  }
  return a.triangle < b.triangle;
}

}  // namespace FOOTING_ISA

template <class Level, class Isa>
auto RayQueries<Level, Isa>::nearest(const Level& level, const BasicRay<T>& ray,
                                     const BasicRayOptions<T>& options) noexcept
    -> std::optional<Hit> {
  if (!can_cast(ray, options)) return std::nullopt;
  RaySearch<T> search(ray, options);
  std::uint32_t best_tag = 0;
  for_each_along(level, ray, options.mask, Copies::may_skip,
                 [&](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t tag,
                     const auto& shorten) FOOTING_LAMBDA {
                   if (search.offer(triangle, rank)) {
                     shorten(search.max_distance);
                     best_tag = tag;
                   }
                   return true;
                 });
  return name_hit(level, search.hit(best_tag), search.rank);
}

template <class Level, class Isa>
bool RayQueries<Level, Isa>::any(const Level& level, const BasicRay<T>& ray,
                                 const BasicRayOptions<T>& options) noexcept {
  if (!can_cast(ray, options)) return false;
  RaySearch<T> search(ray, options);
  for_each_along(level, ray, options.mask, Copies::may_skip,
                 [&](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t /*tag*/,
                     const auto& /*shorten*/) { return !search.offer(triangle, rank); });
  return search.found();
}

template <class Level, class Isa>
Filled RayQueries<Level, Isa>::all(const Level& level, const BasicRay<T>& ray, std::span<Hit> out,
                                   const BasicRayOptions<T>& options) noexcept {
  Filled filled;
  if (!can_cast(ray, options)) return filled;
  // Until the end, `out` is a heap with the farthest hit on top.
  const auto end = [&] { return out.data() + filled.count; };
  const auto order = [](const Hit& a, const Hit& b) { return nearer(a, b); };
  for_each_along(
      level, ray, options.mask, Copies::wanted,
      [&](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t tag, const auto& shorten) {
        RaySearch<T> search(ray, options);
        if (!search.offer(triangle, rank)) return true;
        const Hit hit = *name_hit(level, search.hit(tag), rank);
        filled.truncated = filled.count == out.size();
        if (out.empty()) return false;
        if (filled.truncated) {
          shorten(out[0].distance);
          if (!nearer(hit, out[0])) return true;
          std::pop_heap(out.data(), end(), order);
          --filled.count;
        }
        out[filled.count++] = hit;
        std::push_heap(out.data(), end(), order);
        return true;
      });
  std::sort_heap(out.data(), end(), order);
  return filled;
}

}  // namespace footing::detail
