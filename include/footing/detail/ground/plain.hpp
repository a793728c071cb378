// A buffer of triangles as ground, with no set-up. Each query looks at every triangle.
#pragma once

#include "../../ground/heights.hpp"

namespace footing {
namespace detail {

template <class Triangles>
struct PlainGround {
  const Triangles* triangles;
  GroundOptions options;
};

inline namespace FOOTING_ISA {

template <TriangleBuffer Triangles, Scalar T, class Visit>
void for_each_plain_triangle(const Triangles& triangles, const GroundOptions& options,
                             const BasicAabb<T>& box, Sides sides, const Visit& visit) noexcept {
  const std::size_t count = size_of(triangles);
  if (!expect(!tags_fault(options.tags, count),
              "ground query: give a tag for each triangle, or none") ||
      !expect(count < no_triangle, "ground query: too many triangles for 32-bit ids"))
    return;
  for (std::uint32_t id = 0; id < count; ++id) {
    const BasicTriangle<T>& triangle = element(triangles, id);
    if (!in_range(triangle)) continue;
    const ProjectedTriangle<T> facet = project_triangle(triangle, options.up);
    if (!overlaps(bounds(as_triangle(facet)), box)) continue;
    if (const auto upward = face_up(facet, options.two_sided || sides == Sides::with_undersides, id,
                                    tag_of(options.tags, id)))
      visit(*upward);
  }
}

template <TriangleBuffer Triangles>
struct GroundKind<Triangles> : OnePiece<TrianglesScalar<Triangles>> {
  static Up up(const Triangles& /*triangles*/) noexcept { return Up::y; }
  static void for_each(const Triangles& triangles, const auto& box, Sides sides,
                       const auto& visit) noexcept {
    for_each_plain_triangle(triangles, {}, box, sides, visit);
  }
};

template <TriangleBuffer Triangles>
struct GroundKind<PlainGround<Triangles>> : OnePiece<TrianglesScalar<Triangles>> {
  static Up up(const PlainGround<Triangles>& plain) noexcept { return plain.options.up; }
  static void for_each(const PlainGround<Triangles>& plain, const auto& box, Sides sides,
                       const auto& visit) noexcept {
    for_each_plain_triangle(*plain.triangles, plain.options, box, sides, visit);
  }
};

}  // namespace FOOTING_ISA
}  // namespace detail

inline namespace FOOTING_ISA {

/// A buffer of triangles with its options, for any ground query. It borrows them and their tags.
///
/// A triangle with a coordinate that is not finite or over the limit is skipped. Tags that are
/// neither none nor one for each triangle are misuse.
template <TriangleBuffer Triangles>
[[nodiscard]] auto as_ground(const Triangles& triangles, const GroundOptions& options) noexcept {
  return detail::PlainGround<Triangles>{&triangles, options};
}

/// Refused: the result would outlive the triangles.
template <TriangleBuffer Triangles>
void as_ground(const Triangles&&, const GroundOptions&) = delete;

/// `ground_hit` on `as_ground(triangles, options)`.
template <TriangleBuffer Triangles, Scalar T = detail::TrianglesScalar<Triangles>>
[[nodiscard]] std::optional<BasicGroundHit<T>> ground_hit(const Triangles& triangles,
                                                          const Vec3<T>& point,
                                                          const BasicProbe<T>& probe,
                                                          const GroundOptions& options) noexcept {
  return ground_hit(as_ground(triangles, options), point, probe);
}

/// `ground_height` on `as_ground(triangles, options)`.
template <TriangleBuffer Triangles, Scalar T = detail::TrianglesScalar<Triangles>>
[[nodiscard]] std::optional<T> ground_height(const Triangles& triangles, const Vec3<T>& point,
                                             const BasicProbe<T>& probe,
                                             const GroundOptions& options) noexcept {
  return ground_height(as_ground(triangles, options), point, probe);
}

/// `ground_heights` on `as_ground(triangles, options)`.
template <TriangleBuffer Triangles, Scalar T = detail::TrianglesScalar<Triangles>,
          PointBufferOf<T> Points>
std::size_t ground_heights(const Triangles& triangles, const Points& points,
                           std::span<std::optional<std::type_identity_t<T>>> out,
                           const BasicProbe<T>& probe, const GroundOptions& options) noexcept {
  return ground_heights(as_ground(triangles, options), points, out, probe);
}

}  // namespace FOOTING_ISA
}  // namespace footing
