// Decals that stay on a surface while it bends.
#pragma once

#include "project.hpp"

namespace footing {

/// One vertex of an attached decal.
template <Scalar T>
struct BasicDecalAnchor {
  std::uint32_t triangle = 0;  ///< The triangle that it lies on.
  Vec3<T> barycentric{0};      ///< The weights of that triangle's corners.
  Vec2<T> uv{0};               ///< As it was projected.
  T opacity = 0;               ///< As it was projected.
};

/// A decal as places on triangles, which hold in any pose. Made by `attach_decal`.
template <Scalar T>
struct BasicAttachedDecal {
  std::vector<BasicDecalAnchor<T>> anchors{};  ///< Those of one polygon after another.
  std::vector<std::uint8_t> polygon_sizes{};   ///< Each is convex and lies on one triangle.
  bool truncated = false;                      ///< Whether the buffer was too small for all of it.
};

using DecalAnchor = BasicDecalAnchor<float>;      ///< In `float`.
using AttachedDecal = BasicAttachedDecal<float>;  ///< In `float`.

/// Has `triangle_at(shape, id)`, which gives the triangle with that id if there is one: a buffer of
/// triangles, or `posed(skin, pose)`.
template <class S, class T>
concept TriangleLookup = requires(const S& shape, std::uint32_t id) {
  { triangle_at(shape, id) } -> std::same_as<std::optional<BasicTriangle<T>>>;
};

inline namespace FOOTING_ISA {

/// Projects a decal once, as on `posed(skin, pose)`, for `pose_decal` to follow from then on.
///
/// It allocates its result. `buffer` lends its free room, and is left as it was. `lift` has no
/// effect, because no one direction suits every pose; use polygon offset.
template <Scalar T, Receiver<T> R>
[[nodiscard]] BasicAttachedDecal<T> attach_decal(const R& receiver, const BasicDecal<T>& decal,
                                                 BasicDecalBuffer<T>& buffer) {
  using namespace detail;
  DecalStorage<T>& storage = DecalAccess::storage(buffer);
  const std::size_t first = storage.vertices.size();
  const FixedStack<BasicDecalAnchor<T>> room(storage.vertices.room(), nullptr);
  std::pair<const decltype(room)*, std::size_t> notes(&room, first);
  const auto note = [](void* context, std::size_t vertex, std::uint32_t id, const Point3& weights) {
    const auto [anchors, start] = *static_cast<decltype(notes)*>(context);
    (*anchors)[vertex - start] = {id, Vec3<T>(weights)};
    return Point3(0);
  };
  const DecalRange range = project_onto(receiver, decal, buffer, {&notes, note});
  const auto vertices = buffer.vertices().subspan(first);
  const auto indices = buffer.indices().subspan(range.first_index);
  storage.vertices.resize(first);
  storage.indices.resize(range.first_index);

  BasicAttachedDecal<T> attached{.truncated = range.truncated};
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    attached.anchors.push_back(
        {room[i].triangle, room[i].barycentric, vertices[i].uv, vertices[i].opacity});
  }
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    if (i == 0 || indices[i] != indices[i - 3]) attached.polygon_sizes.push_back(2);
    ++attached.polygon_sizes.back();
  }
  return attached;
}

/// Appends an attached decal where its triangles are now, exactly on them.
///
/// What lies on a triangle that is hidden, or in a pose that is not finite, is left out.
template <Scalar T, TriangleLookup<T> Shape>
DecalRange pose_decal(const Shape& shape, const BasicAttachedDecal<T>& decal,
                      BasicDecalBuffer<T>& buffer) noexcept {
  using namespace detail;
  RangeWriter<T> writer(buffer);
  std::span<const BasicDecalAnchor<T>> left = decal.anchors;
  for (const std::size_t size : decal.polygon_sizes) {
    if (!expect(size >= 3 && size <= left.size(),
                "pose_decal: polygon_sizes does not fit the anchors"))
      break;
    const auto anchors = left.first(size);
    left = left.subspan(size);
    const std::optional<BasicTriangle<T>> triangle = triangle_at(shape, anchors[0].triangle);
    BasicDecalVertex<T>* out = triangle ? writer.add_polygon(size) : nullptr;
    if (!triangle || out == nullptr) continue;
    // Anchors that turn against the triangle's corners were put on its back.
    double turn = 0;
    for (std::size_t i = 0, before = size - 1; i < size; before = i++) {
      const Point3 step = Point3(anchors[i].barycentric) - Point3(anchors[before].barycentric);
      turn += step.z * (double{anchors[i].barycentric.y} + anchors[before].barycentric.y -
                        2.0 * anchors[0].barycentric.y);
    }
    const Vec3<T> normal = unit_normal(*triangle) * (turn < 0 ? T{-1} : T{1});
    for (const BasicDecalAnchor<T>& anchor : anchors)
      *out++ = {point_at(*triangle, Point3(anchor.barycentric)), normal, anchor.uv, anchor.opacity};
  }
  return writer.range();
}

}  // namespace FOOTING_ISA
}  // namespace footing
