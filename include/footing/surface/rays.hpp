// Rays on a level.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>

#include "walk.hpp"

namespace footing {

namespace detail::inline FOOTING_ISA {

/// Calls `visit(filter, triangle, id, tag)` for each triangle in the mask that the ray may hit,
/// until it returns false.
template <Scalar T, class Visit>
FOOTING_INLINE void search_surface(const SurfaceData<T>& data, const BasicRay<T>& ray,
                                   std::uint32_t mask, Visit visit) noexcept {
  RayFilter<T> filter(ray.origin, ray.direction, data.reach);
  filter.shorten(finite_limit(ray.max_distance));
  walk_ray(
      data, filter,
      [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag)
          FOOTING_LAMBDA { return !mask_takes(mask, tag) || visit(filter, triangle, id, tag); });
}

}  // namespace detail::inline FOOTING_ISA

inline namespace FOOTING_ISA {

/// The nearest triangle that `ray` hits, on either side, with no set-up. It looks at every one.
///
/// A triangle with a coordinate that is not finite or over the limit is skipped.
template <TriangleBuffer Triangles, Scalar T = detail::TrianglesScalar<Triangles>>
[[nodiscard]] std::optional<BasicRayHit<T>> raycast(
    const Triangles& triangles, const BasicRay<T>& ray, const BasicRayOptions<T>& options = {},
    const SurfaceOptions& surface_options = {}) noexcept {
  using namespace detail;
  const std::size_t count = size_of(triangles);
  if (!expect(!tags_fault(surface_options.tags, count),
              "raycast: give a tag for each triangle, or none") ||
      !expect(count < no_triangle, "raycast: too many triangles for 32-bit ids") ||
      !can_cast(ray, options)) {
    return std::nullopt;
  }
  RaySearch<T> search(ray, options);
  for (std::uint32_t id = 0; id < count; ++id) {
    const BasicTriangle<T>& triangle = element(triangles, id);
    if (in_range(triangle) && mask_takes(options.mask, tag_of(surface_options.tags, id)))
      search.offer(triangle, id);
  }
  return search.found() ? search.hit(tag_of(surface_options.tags, search.id)) : std::nullopt;
}

/// The nearest triangle that `ray` hits, on either side. Of two at one distance, the lower id wins.
///
/// Exact, so no ray slips between triangles that share an edge or a corner. Gives no value if the
/// direction is zero or a number is not finite.
template <Scalar T>
[[nodiscard]] std::optional<BasicRayHit<T>> raycast(
    const BasicSurface<T>& surface, const BasicRay<T>& ray,
    const BasicRayOptions<T>& options = {}) noexcept {
  const auto* data = detail::Access::data(surface);
  if (data == nullptr || !detail::can_cast(ray, options)) return std::nullopt;
  std::uint32_t best_tag = 0;
  detail::RaySearch<T> search(ray, options);
  detail::search_surface(
      *data, ray, options.mask,
      [&](auto& filter, const auto& triangle, std::uint32_t id, std::uint32_t tag) FOOTING_LAMBDA {
        if (search.offer(triangle, id)) {
          filter.shorten(search.most);
          best_tag = tag;
        }
        return true;
      });
  return search.hit(best_tag);
}

/// Whether `ray` hits anything; sooner than `raycast`. For a line of sight, pass `{eye, target -
/// eye, 1}`.
template <Scalar T>
[[nodiscard]] bool raycast_any(const BasicSurface<T>& surface, const BasicRay<T>& ray,
                               const BasicRayOptions<T>& options = {}) noexcept {
  const auto* data = detail::Access::data(surface);
  if (data == nullptr || !detail::can_cast(ray, options)) return false;
  detail::RaySearch<T> search(ray, options);
  detail::search_surface(*data, ray, options.mask,
                         [&](auto& /*filter*/, const auto& triangle, std::uint32_t id,
                             std::uint32_t /*tag*/) { return !search.offer(triangle, id); });
  return search.found();
}

/// Writes every hit of `ray` by rising distance, then id; or the nearest that fit in `out`.
///
/// A ray through a shared edge or corner hits each triangle there.
template <Scalar T>
Filled raycast_all(const BasicSurface<T>& surface, const BasicRay<T>& ray,
                   std::span<BasicRayHit<std::type_identity_t<T>>> out,
                   const BasicRayOptions<T>& options = {}) noexcept {
  const auto* data = detail::Access::data(surface);
  Filled filled;
  if (data == nullptr || !detail::can_cast(ray, options)) return filled;
  const auto nearer = [](const BasicRayHit<T>& a, const BasicRayHit<T>& b) {
    return std::tie(a.distance, a.triangle) < std::tie(b.distance, b.triangle);
  };
  detail::search_surface(
      *data, ray, options.mask,
      [&](auto& filter, const auto& triangle, std::uint32_t id, std::uint32_t tag) {
        detail::RaySearch<T> search(ray, options);
        search.offer(triangle, id);
        const auto hit = search.hit(tag);
        if (!hit) return true;
        filled.truncated = filled.count == out.size();
        if (out.empty()) return false;
        // Until the end, `out` is a heap with the farthest hit on top.
        if (filled.truncated) {
          filter.shorten(out[0].distance);
          if (!nearer(*hit, out[0])) return true;
          std::ranges::pop_heap(out.first(filled.count--), nearer);
        }
        out[filled.count++] = *hit;
        std::ranges::push_heap(out.first(filled.count), nearer);
        return true;
      });
  std::ranges::sort_heap(out.first(filled.count), nearer);
  return filled;
}

}  // namespace FOOTING_ISA
}  // namespace footing
