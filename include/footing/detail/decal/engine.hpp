// Defines the entry points of `decal`. Those with helpers of their own have their own files.
#pragma once

#include "../geometry/nearest.hpp"
#include "planar.hpp"
#include "project.hpp"
#include "textures.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
DecalStorage<T> DecalSetup<T, Isa>::allocate(std::size_t max_vertices, std::size_t max_triangles,
                                             MemoryResource* memory) {
  if (!expect(max_vertices <= max_elements && max_triangles <= max_elements,
              "DecalBuffer: the size is over max_elements"))
    return {};
  const std::size_t faces =
      max_triangles != 0 ? max_triangles : max_of<std::size_t>(max_vertices / 2, 1024);
  const std::size_t rows = (faces + unsifted_faces) / row_size + 2;
  DecalStorage<T> storage{{max_vertices, memory}, {3 * max_vertices + spare_indices, memory}, {}};
  Access::create(storage.scratch, memory) = {
      .memory = memory,
      .max_faces = faces,
      .triangles{rows, memory},
      .outlines{rows, memory},
      .nodes{rows / 7 + 16, memory},
      .keys{rows * row_size, memory},
      .order{rows * row_size, memory},
      .bins{rows * row_size / 2 + 1, memory},
      .prepared{std::bit_floor(clamp_to<std::size_t>(faces / 2, 64, 2048)), memory},
      .beams{max_beams, memory}};
  return storage;
}

template <Scalar T, class Isa>
std::size_t DecalSetup<T, Isa>::memory_bytes(const DecalStorage<T>& storage) noexcept {
  return storage.vertices.bytes() + storage.indices.bytes() + Access::memory_bytes(storage.scratch);
}

template <Scalar T, class Isa>
CornerNormals DecalSetup<T, Isa>::normals_of(const Source<Vec3<T>>& normals,
                                             std::uint32_t id) noexcept {
  if (!expect(id < normals.size() / 3, "project_decal: normals needs three for each triangle"))
    return no_normals();
  const std::size_t first = 3 * std::size_t{id};
  const BasicTriangle<T> at{normals[first], normals[first + 1], normals[first + 2]};
  return in_range(at) ? CornerNormals{Point3(at.a), Point3(at.b), Point3(at.c)} : no_normals();
}

template <Scalar T, class Isa>
DecalRange DecalQueries<T, Isa>::project(BoxSource<T> receiver, bool two_sided,
                                         const BasicDecal<T>& decal, DecalStorage<T>& storage,
                                         const NormalsById* normals) noexcept {
  return project_onto(receiver, two_sided, decal, storage, {.normals = normals});
}

template <Scalar T, class Isa>
BasicAttachedDecal<T> DecalQueries<T, Isa>::attach(BoxSource<T> receiver, bool two_sided,
                                                   const BasicDecal<T>& decal,
                                                   DecalStorage<T>& storage) {
  RangeWriter<T> start{storage};
  const FixedStack<BasicDecalAnchor<T>> noted(storage.vertices.room(), nullptr);
  const auto note = [&](std::size_t vertex, std::uint32_t id, const Point3& weights) {
    noted[vertex - start.first_vertex] = {id, Vec3<T>(weights)};
  };
  const VertexNote hook(note);
  const DecalRange range = project_onto(receiver, two_sided, decal, storage, {.note = &hook});
  const auto vertices = storage.vertices.span().subspan(start.first_vertex);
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
  RangeWriter<T> writer{storage};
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

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY BasicDecal<T> DecalQueries<T, Isa>::blob_shadow(
    const Vec3<T>& caster, T radius, T depth, const Vec3<T>& light_direction) noexcept {
  if (!in_range(caster) || !in_range(radius) || is_nan(depth) || finite_limit(depth) < 0 ||
      !is_within(light_direction, T{unlimited}))
    return {.depth = 0};
  const Vec3<T> direction = unit_along<T>(Point3(light_direction));
  return {.origin = caster - direction * radius,
          .direction = direction,
          .half_size = Vec2<T>(radius),
          .depth = finite_limit(depth) + radius};
}

template <Scalar T, class Isa>
BasicDecal<T> DecalQueries<T, Isa>::fit_shadow(const BasicAabb<T>& caster,
                                               const Vec3<T>& light_direction,
                                               const BasicShadowFit<T>& fit) noexcept {
  if (!in_range(caster.min) || !in_range(caster.max) || caster.empty() ||
      !is_within(light_direction, T{unlimited}) || light_direction == Vec3<T>(0) ||
      is_nan(fit.drop) || is_nan(fit.max_length) || !in_range(fit.border))
    return {.depth = 0};
  const Point3 above = fit.up == Up::y ? Point3(0, 1, 0) : Point3(0, 0, 1);
  const Point3 direction = to_unit<double>(Point3(light_direction));
  const auto [u, v] = tangent_frame(direction, lockstep_cross(direction, above));
  const Point3 half = (Point3(caster.max) - Point3(caster.min)) * 0.5;
  const auto extent = [&half](const Point3& axis) { return dot_of(magnitudes(axis), half); };
  // The box starts a little before the caster, so as to cut neither it nor a floor that it lies
  // flat on. Rounding the origin to T moves it along the light by at most sqrt(3) u times its
  // largest coordinate, which the last term covers.
  const double lead = extent(direction) + largest_magnitude(half) / 64 +
                      4 * roundoff<T> * largest_magnitude(caster);
  const double descent = -dot_of(direction, above);
  const double fall = 2 * extent(above) + max_of<double>(finite_limit(fit.drop), 0);
  const double longest = clamp_to<double>(finite_limit(fit.max_length), 0, max_coordinate);
  const double beyond = fall < longest * descent ? fall / descent : longest;
  return {.origin = Vec3<T>(Point3(caster.min) + half - direction * lead),
          .direction = Vec3<T>(direction),
          .tangent = Vec3<T>(u),
          .half_size = Vec2<T>(Point2(extent(u), extent(v)) * (1.0 + fit.border)),
          .depth = static_cast<T>(2 * lead + beyond)};
}

}  // namespace footing::detail
