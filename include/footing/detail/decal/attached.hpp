// Decals that are stored as barycentric points, and so follow their triangles.
#pragma once

#include "../geometry/nearest.hpp"
#include "project.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
BasicAttachedDecal<T> DecalQueries<T, Isa>::attach(TriangleSource<T> receiver, bool two_sided,
                                                   const BasicDecal<T>& decal,
                                                   DecalStorage<T>& storage) {
  const RangeWriter<T> start(storage);
  const std::size_t first = storage.vertices.size();
  const FixedStack<BasicDecalAnchor<T>> noted(storage.vertices.room(), nullptr);
  const auto note = [&noted, first](std::size_t vertex, std::uint32_t id, const Point3& weights) {
    noted[vertex - first] = {id, Vec3<T>(weights)};
    return Point3(0);
  };
  const VertexHook hook(note);
  const DecalRange range = project_onto(receiver, two_sided, decal, storage, &hook);
  const auto vertices = storage.vertices.span().subspan(first);
  const auto indices = storage.indices.span().subspan(range.first_index);
  // This leaves the data in place, and the buffer is as it was even if an allocation below throws.
  start.rewind();

  BasicAttachedDecal<T> attached{.truncated = range.truncated};
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    attached.anchors.push_back(
        {noted[i].triangle, noted[i].barycentric, vertices[i].uv, vertices[i].opacity});
  }
  // Each polygon is a fan, so a new one starts where the first index of a triangle changes.
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    if (i == 0 || indices[i] != indices[i - 3]) attached.polygon_sizes.push_back(2);
    ++attached.polygon_sizes.back();
  }
  return attached;
}

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY DecalRange DecalQueries<T, Isa>::pose(TriangleById<T> triangle_at,
                                                        const BasicAttachedDecal<T>& decal,
                                                        DecalStorage<T>& storage) noexcept {
  RangeWriter<T> writer(storage);
  std::span<const BasicDecalAnchor<T>> rest = decal.anchors;
  for (const std::size_t size : decal.polygon_sizes) {
    if (!expect(size >= 3 && size <= rest.size(),
                "pose_decal: polygon_sizes does not fit the anchors"))
      break;
    const auto anchors = rest.first(size);
    rest = rest.subspan(size);
    const std::optional<BasicTriangle<T>> triangle = triangle_at(anchors[0].triangle);
    BasicDecalVertex<T>* out = triangle ? writer.add_polygon(size) : nullptr;
    if (!triangle || out == nullptr) continue;
    // Anchors that wind against the triangle's corners were put on its back. This is the shoelace
    // formula on two of their weights.
    double winding = 0;
    for (std::size_t i = 0, before = size - 1; i < size; before = i++) {
      const Point3 step = Point3(anchors[i].barycentric) - Point3(anchors[before].barycentric);
      winding += step.z * (double{anchors[i].barycentric.y} + anchors[before].barycentric.y -
                           2.0 * anchors[0].barycentric.y);
    }
    const Vec3<T> normal = unit_normal(*triangle) * (winding < 0 ? T{-1} : T{1});
    for (const BasicDecalAnchor<T>& anchor : anchors)
      *out++ = {point_at(*triangle, Point3(anchor.barycentric)), normal, anchor.uv, anchor.opacity};
  }
  return writer.range();
}

}  // namespace footing::detail
