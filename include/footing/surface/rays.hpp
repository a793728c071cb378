// Rays on a level.
#pragma once

#include "../detail/base/function_ref.hpp"
#include "../detail/geometry/ray_queries.hpp"
#include "../detail/surface/slabs.hpp"
#include "../detail/surface/traverse.hpp"

namespace footing {

namespace detail::inline FOOTING_ISA {

/// A triangle that repeats one with a lower id is never the nearest.
enum class Copies { may_skip, wanted };

template <Scalar T, class MakeNodeTest, class Visit>
FOOTING_INLINE void follow_ray(const SurfaceData<T>& data, const BasicRay<T>& ray,
                               std::uint32_t mask, MakeNodeTest make_node_test,
                               Visit visit) noexcept {
  RayFilter<T> filter(ray.origin, ray.direction, data.reach);
  const auto reach = [&filter](T distance) FOOTING_LAMBDA { filter.shorten(distance); };
  reach(finite_limit(ray.max_distance));
  traverse_ray(
      data, filter, make_node_test(filter),
      [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag)
          FOOTING_LAMBDA { return !mask_takes(mask, tag) || visit(triangle, id, tag, reach); });
}

template <Scalar T>
FOOTING_NOINLINE void follow_through_slabs(
    const SurfaceData<T>& data, const BasicRay<T>& ray, std::uint32_t mask, Copies copies,
    std::type_identity_t<
        FunctionRef<bool(const BasicTriangle<T>&, Rank, std::uint32_t, FunctionRef<void(T)>)>>
        visit) noexcept {
  follow_ray(
      data, ray, mask,
      [&](const RayFilter<T>& filter) {
        return SlabNodeTest<T>(data, filter, ray, copies == Copies::wanted);
      },
      visit);
}

/// The walk that ray_target.hpp asks for.
template <Scalar T>
FOOTING_INLINE auto along(const SurfaceData<T>& data, const BasicRay<T>& ray, std::uint32_t mask,
                          Copies copies = Copies::may_skip) noexcept {
  return [&data, &ray, mask, copies](auto visit) FOOTING_LAMBDA {
    if (!data.slabs.empty()) [[unlikely]]
      return follow_through_slabs(data, ray, mask, copies, visit);
    follow_ray(
        data, ray, mask,
        [](const RayFilter<T>& filter) FOOTING_LAMBDA { return RayNodeTest<T>{filter}; }, visit);
  };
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
  return search.found() ? search.hit(tag_of(surface_options.tags, triangle_of(search.rank)))
                        : std::nullopt;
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
  detail::RaySearch<T> search(ray, options);
  return search.hit(detail::find_nearest(search, detail::along(*data, ray, options.mask)));
}

/// Whether `ray` hits anything; sooner than `raycast`. For a line of sight, pass `{eye, target -
/// eye, 1}`.
template <Scalar T>
[[nodiscard]] bool raycast_any(const BasicSurface<T>& surface, const BasicRay<T>& ray,
                               const BasicRayOptions<T>& options = {}) noexcept {
  const auto* data = detail::Access::data(surface);
  return data != nullptr && detail::can_cast(ray, options) &&
         detail::find_any(detail::RaySearch<T>(ray, options),
                          detail::along(*data, ray, options.mask));
}

/// Writes every hit of `ray` by rising distance, then id; or the nearest that fit in `out`.
///
/// A ray through a shared edge or corner hits each triangle there.
template <Scalar T>
Filled raycast_all(const BasicSurface<T>& surface, const BasicRay<T>& ray,
                   std::span<BasicRayHit<std::type_identity_t<T>>> out,
                   const BasicRayOptions<T>& options = {}) noexcept {
  const auto* data = detail::Access::data(surface);
  if (data == nullptr || !detail::can_cast(ray, options)) return {};
  return detail::find_all(ray, options, out,
                          detail::along(*data, ray, options.mask, detail::Copies::wanted));
}

}  // namespace FOOTING_ISA
}  // namespace footing
