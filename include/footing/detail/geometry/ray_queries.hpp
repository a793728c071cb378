// The three ray queries, written once for every kind of level.
//
// A level takes rays if it has an overload of `for_each_along(level, ray, mask, copies, visit)`.
// That calls `visit(triangle, rank, tag, shorten)` for each triangle in the mask that the ray may
// hit, until that returns false. `shorten(distance)` tells the level that nothing further along
// matters.
//
// A level may add two fast paths, each of which gives no value to decline. `any_hit(level, ray)`
// says whether a ray with default options hits. `cast_together(level, rays, out, options)` answers
// a batch, and says how many hit.
#pragma once

#include "../base/best_few.hpp"
#include "entry.hpp"
#include "ray_triangle.hpp"

namespace footing::detail {

/// The `visit` of `for_each_along`, for levels that keep one copy of it for all ray queries.
template <Scalar T>
using RayVisitor =
    FunctionRef<bool(const BasicTriangle<T>&, Rank, std::uint32_t, FunctionRef<void(T)>)>;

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

/// `cast(level, ray, options)` answers one ray.
template <class Level, Scalar T, class Out, class Cast>
std::size_t cast_batch(const Level& level, const Source<BasicRay<T>>& rays, std::span<Out> out,
                       const BasicRayOptions<T>& options, Cast cast) noexcept {
  if (!expect(out.size() >= rays.size(), "batch of rays: out is shorter than rays")) return 0;
  if constexpr (requires { cast_together(level, rays, out, options); }) {
    if (const auto count = cast_together(level, rays, out, options)) return *count;
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    out[i] = cast(level, rays[i], options);
    count += out[i] ? 1U : 0U;
  }
  return count;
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
  if constexpr (names_hits<Level>) {
    return name_hit(level, search.hit(best_tag), search.rank);
  } else {
    return search.hit(best_tag);
  }
}

template <class Level, class Isa>
bool RayQueries<Level, Isa>::any(const Level& level, const BasicRay<T>& ray,
                                 const BasicRayOptions<T>& options) noexcept {
  if (!can_cast(ray, options)) return false;
  if constexpr (requires { any_hit(level, ray); }) {
    if (const auto hit = takes_any_hit(options) ? any_hit(level, ray) : std::nullopt) return *hit;
  }
  RaySearch<T> search(ray, options);
  for_each_along(level, ray, options.mask, Copies::may_skip,
                 [&](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t /*tag*/,
                     const auto& /*shorten*/) { return !search.offer(triangle, rank); });
  return search.found();
}

template <class Level, class Isa>
std::size_t RayQueries<Level, Isa>::batch_nearest(const Level& level,
                                                  const Source<BasicRay<T>>& rays,
                                                  std::span<std::optional<Hit>> out,
                                                  const BasicRayOptions<T>& options) noexcept {
  return cast_batch(level, rays, out, options, nearest);
}

template <class Level, class Isa>
std::size_t RayQueries<Level, Isa>::batch_any(const Level& level, const Source<BasicRay<T>>& rays,
                                              std::span<std::uint8_t> out,
                                              const BasicRayOptions<T>& options) noexcept {
  return cast_batch(level, rays, out, options, any);
}

template <class Level, class Isa>
Filled RayQueries<Level, Isa>::all(const Level& level, const BasicRay<T>& ray, std::span<Hit> out,
                                   const BasicRayOptions<T>& options) noexcept {
  if (!can_cast(ray, options)) return {};
  BestFew best(out, [](const Hit& a, const Hit& b) { return nearer(a, b); });
  for_each_along(
      level, ray, options.mask, Copies::wanted,
      [&](const BasicTriangle<T>& triangle, Rank rank, std::uint32_t tag, const auto& shorten) {
        RaySearch<T> search(ray, options);
        if (!search.offer(triangle, rank)) return true;
        best.offer(*name_hit(level, search.hit(tag), rank));
        if (out.empty()) return false;
        if (best.truncated()) shorten(best.worst().distance);
        return true;
      });
  return best.finish();
}

}  // namespace footing::detail
