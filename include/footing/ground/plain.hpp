// Ground queries on a buffer of triangles, with no set-up. Each looks at every triangle.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "search.hpp"
#include "types.hpp"

namespace footing::inline FOOTING_ISA {

/// The highest ground under or over `point` that `probe` can reach, with its triangle and normal.
///
/// A triangle with a coordinate that is not finite or over the limit is skipped. Tags that are
/// neither none nor one for each triangle are misuse.
template <TriangleBuffer Triangles, Scalar T = detail::TrianglesScalar<Triangles>>
[[nodiscard]] std::optional<BasicGroundHit<T>> ground_hit(
    const Triangles& triangles, const Vec3<T>& point, const BasicProbe<T>& probe = {},
    const GroundOptions& options = {}) noexcept {
  using namespace detail;
  const std::size_t count = size_of(triangles);
  const auto reach = Reach<T>::of(probe);
  if (!expect(!tags_fault(options.tags, count),
              "ground query: give a tag for each triangle, or none") ||
      !expect(count < no_triangle, "ground query: too many triangles for 32-bit ids") || !reach ||
      !is_finite(point)) {
    return std::nullopt;
  }
  auto search = Search<T>::from(to_spot(point, options.up), *reach);
  UpwardFacet<T> winner{};
  for (std::uint32_t id = 0; id < count; ++id) {
    const BasicTriangle<T>& triangle = element(triangles, id);
    if (!in_range(triangle) || !mask_takes(probe.mask, tag_of(options.tags, id))) continue;
    const Facet<T> facet = to_facet(triangle, options.up);
    if (!spans(facet, search.u, search.v)) continue;
    const auto ground = upward(facet, options.two_sided);
    if (!ground) continue;
    const auto footing = footing_on(ground->plate, search.u, search.v);
    if (footing && search.offer(footing->height, id)) winner = *ground;
  }
  if (!search.found()) return std::nullopt;
  return describe_hit(search, winner, tag_of(options.tags, search.id), options.up);
}

/// The height alone. The same bits as a `Ground` built from these triangles gives.
template <TriangleBuffer Triangles, Scalar T = detail::TrianglesScalar<Triangles>>
[[nodiscard]] std::optional<T> ground_height(const Triangles& triangles, const Vec3<T>& point,
                                             const BasicProbe<T>& probe = {},
                                             const GroundOptions& options = {}) noexcept {
  const auto hit = ground_hit(triangles, point, probe, options);
  return hit ? std::optional(hit->height) : std::nullopt;
}

/// `ground_height` for each of `points`, into `out`, which must be as long. Returns the hits.
template <TriangleBuffer Triangles, Scalar T = detail::TrianglesScalar<Triangles>,
          PointBufferOf<T> Points>
std::size_t ground_heights(const Triangles& triangles, const Points& points,
                           std::span<std::optional<std::type_identity_t<T>>> out,
                           const BasicProbe<T>& probe = {},
                           const GroundOptions& options = {}) noexcept {
  if (!detail::expect(out.size() >= detail::size_of(points), detail::short_heights)) return 0;
  return detail::answer_each(points, out, [&](const Vec3<T>& point) {
    return ground_height(triangles, point, probe, options);
  });
}

}  // namespace footing::inline FOOTING_ISA
