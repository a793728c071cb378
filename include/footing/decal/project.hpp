// Lays a decal on a receiver.
#pragma once

#include "../detail/decal/layers.hpp"
#include "../detail/decal/occlusion.hpp"
#include "../detail/decal/writer.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Takes a receiver's triangles one by one, and writes the decal.
///
/// Faces are written as they come, in the hope of open ground. Once that hope is lost they are only
/// kept, and at the end written afresh with their hidden parts cut away.
template <Scalar T>
class Projector {
 public:
  Projector(const BasicDecal<T>& decal, const DecalSpace& space, bool two_sided,
            BasicDecalBuffer<T>& buffer, VertexHook<T> hook) noexcept
      : decal_(decal),
        space_(space),
        two_sided_(two_sided),
        writer_(buffer, decal, space, hook),
        storage_(writer_.storage),
        first_vertex_(storage_.vertices.size()) {
    storage_.faces.resize(0);
  }

  FOOTING_NOINLINE void add(const BasicTriangle<T>& triangle, std::uint32_t id,
                            std::uint32_t tag) noexcept {
    const bool wanted = mask_takes(decal_.mask, tag);
    if (!wanted && (!decal_.occlusion || (decal_.blocker_mask & tag) == 0)) return;
    const Point3 a(triangle.a);
    const Point3 normal = lockstep_cross(Point3(triangle.b) - a, Point3(triangle.c) - a);
    const double facing = -dot_of(normal, space_.way);
    const bool turned = facing < 0;
    const bool receives = wanted && (!turned || two_sided_);
    // Edge on, to within rounding, it neither receives nor hides anything.
    if (abs_of(facing) <= 0x1p-40 * largest_magnitude(normal) || (!receives && !decal_.occlusion))
      return;

    DecalFace spare;
    DecalFace& face = decal_.occlusion && storage_.faces.room() > 0
                          ? storage_.faces[storage_.faces.size()]
                          : spare;
    face.corners[0] = space_.from_world(triangle.a);
    face.corners[turned ? 2 : 1] = space_.from_world(triangle.b);
    face.corners[turned ? 1 : 2] = space_.from_world(triangle.c);
    std::array<DecalPolygon, 2> room;
    const DecalPolygon& polygon = space_.clip(face.corners, room);
    if (polygon.size < 3) return;
    face.normal = to_unit<T, double>(turned ? -normal : normal);
    face.id = id;
    face.turned = turned;
    face.receives = receives;
    if (decal_.occlusion) {
      face.share = share_of(polygon);
      if (face.share.twice_area <= 0) return;
      const CornerBox box = box_of(polygon);
      face.low = box.low;
      face.high = box.high;
      overflowed_ = &face == &spare;
      storage_.faces.grow(overflowed_ ? 0 : 1);
      hopeful_ = hopeful_ && receives;
      add_share(layers_, face.share);
      hopeful_ = hopeful_ && layers_.twice_area < 9;
    }
    if (hopeful_) writer_.write(face, polygon);
  }

  DecalRange finish() noexcept {
    if (!decal_.occlusion ||
        (hopeful_ && (is_one_layer(layers_) || (storage_.faces.size() <= 1 && !overflowed_))))
      return writer_.range();
    storage_.vertices.resize(first_vertex_);
    storage_.indices.resize(writer_.range().first_index);
    // Without every face that could hide another, anything written might leak.
    writer_.truncated = overflowed_;
    if (overflowed_ || storage_.faces.size() == 0) return writer_.range();
    const auto top = top_layer(storage_.faces, storage_.order);
    for (const std::uint32_t i : top) {
      std::array<DecalPolygon, 2> room;
      writer_.write(storage_.faces[i], space_.clip(storage_.faces[i].corners, room));
    }
    if (top.empty()) Occlusion<T>(writer_, space_).run();
    return writer_.range();
  }

 private:
  const BasicDecal<T>& decal_;
  const DecalSpace& space_;
  bool two_sided_;
  DecalWriter<T> writer_;
  DecalStorage<T>& storage_;
  std::size_t first_vertex_;
  LayerShare layers_;
  bool hopeful_ = true;
  bool overflowed_ = false;
};

template <Scalar T, class R>
DecalRange project_onto(const R& receiver, const BasicDecal<T>& decal, BasicDecalBuffer<T>& buffer,
                        VertexHook<T> hook) noexcept {
  if (!DecalSpace::exists(decal)) return {buffer.indices().size(), 0, false};
  const DecalSpace space(decal);
  Projector<T> projector(decal, space, decal.two_sided || is_two_sided(receiver), buffer, hook);
  for_each_near(
      receiver, space.world_box<T>(),
      [&projector](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
        if (in_range(triangle)) projector.add(triangle, id, tag);
      });
  return projector.finish();
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// Appends to `buffer` the receiver's triangles, clipped to the decal's box, that the light
/// reaches.
///
/// A zero direction, a size that is not positive or a NaN gives an empty range. If the buffer's
/// output fills, the range has the triangles that fitted; if its scratch does, it may have none.
template <Scalar T, Receiver<T> R>
DecalRange project_decal(const R& receiver, const BasicDecal<T>& decal,
                         BasicDecalBuffer<T>& buffer) noexcept {
  return detail::project_onto(receiver, decal, buffer, {});
}

/// The same with smooth normals, which the vertices get. The slope fade is the smaller of the
/// face's and theirs.
///
/// `normals` has three for each triangle: `normals[3 * id]` is at corner a. `view` over an index
/// buffer makes that. A triangle that it does not reach is misuse, and keeps its face's normal.
template <Scalar T, Receiver<T> R, PointBufferOf<T> Normals>
DecalRange project_decal(const R& receiver, const BasicDecal<T>& decal, BasicDecalBuffer<T>& buffer,
                         const Normals& normals) noexcept {
  using namespace detail;
  Source<Vec3<T>> source(normals);
  const auto blend = [](void* context, std::size_t /*vertex*/, std::uint32_t id,
                        const Point3& weights) {
    const auto& corners = *static_cast<const Source<Vec3<T>>*>(context);
    if (!expect(id < corners.size() / 3, "project_decal: normals needs three for each triangle"))
      return Point3(0);
    const BasicTriangle<T> at{corners[3 * std::size_t{id}], corners[3 * std::size_t{id} + 1],
                              corners[3 * std::size_t{id} + 2]};
    return in_range(at) ? interpolate(Point3(at.a), Point3(at.b), Point3(at.c), weights)
                        : Point3(0);
  };
  return project_onto(receiver, decal, buffer, {&source, blend});
}

}  // namespace footing::inline FOOTING_ISA
