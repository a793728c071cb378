// Lays a decal on a receiver.
#pragma once

#include "../base/validate.hpp"
#include "layers.hpp"
#include "occlusion.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

/// Takes a receiver's triangles one by one, and writes the decal.
///
/// Faces are written as they come, in the hope of open ground. Once that hope is lost they are only
/// kept, and at the end written afresh with their hidden parts cut away.
template <Scalar T>
class Projector {
 public:
  Projector(const BasicDecal<T>& decal, const DecalSpace& space, bool two_sided,
            DecalStorage<T>& storage, const VertexHook* hook) noexcept
      : decal_(decal),
        space_(space),
        two_sided_(two_sided),
        writer_(storage, decal, space, hook),
        faces_(scratch_as<DecalFace>(storage.faces)) {}

  /// This is the receiver's `TriangleCallback`. It is inlined into the function that the callback
  /// points to, so that a triangle costs one call.
  FOOTING_INLINE void operator()(const BasicTriangle<T>& triangle, std::uint32_t id,
                                 std::uint32_t tag) noexcept {
    if (!in_range(triangle)) return;
    const bool wanted = mask_takes(decal_.mask, tag);
    if (!wanted && (!decal_.occlusion || (decal_.blocker_mask & tag) == 0)) return;
    const Point3 a(triangle.a);
    const Point3 normal = lockstep_cross(Point3(triangle.b) - a, Point3(triangle.c) - a);
    const double facing = -dot_of(normal, space_.way);
    const bool back_lit = facing < 0;
    const bool receives = wanted && (!back_lit || two_sided_);
    // Edge on, to within rounding, it neither receives nor hides anything.
    if (abs_of(facing) <= 0x1p-40 * largest_magnitude(normal) || (!receives && !decal_.occlusion))
      return;

    DecalFace spare;
    DecalFace& face = decal_.occlusion && face_count_ < faces_.size() ? faces_[face_count_] : spare;
    face.corners[0] = space_.from_world(triangle.a);
    face.corners[back_lit ? 2 : 1] = space_.from_world(triangle.b);
    face.corners[back_lit ? 1 : 2] = space_.from_world(triangle.c);
    std::array<DecalPolygon, 2> room;
    const DecalPolygon& polygon = space_.clip(face.corners, room);
    if (polygon.size < 3) return;
    face.normal = to_unit<T, double>(back_lit ? -normal : normal);
    face.id = id;
    face.back_lit = back_lit;
    face.receives = receives;
    if (decal_.occlusion) {
      face.coverage = share_of(polygon);
      if (face.coverage.twice_area <= 0) return;
      const CornerBox box = box_of(polygon);
      face.low = box.low;
      face.high = box.high;
      overflowed_ = &face == &spare;
      face_count_ += overflowed_ ? 0 : 1;
      hopeful_ = hopeful_ && receives;
      add_share(layers_, face.coverage);
      hopeful_ = hopeful_ && layers_.twice_area < 9;
    }
    if (hopeful_) writer_.write(face, polygon);
  }

  DecalRange finish() noexcept {
    if (!decal_.occlusion ||
        (hopeful_ && (is_one_layer(layers_) || (face_count_ <= 1 && !overflowed_))))
      return writer_.range();
    writer_.rewind();
    // Without every face that could hide another, anything written might leak.
    writer_.truncated = overflowed_;
    if (overflowed_ || face_count_ == 0) return writer_.range();
    const std::span<const DecalFace> faces = faces_.first(face_count_);
    const auto top = top_layer(faces, writer_.storage.order);
    for (const std::uint32_t i : top) {
      std::array<DecalPolygon, 2> room;
      writer_.write(faces[i], space_.clip(faces[i].corners, room));
    }
    if (top.empty()) Occlusion<T>(writer_, space_, faces).run();
    return writer_.range();
  }

 private:
  const BasicDecal<T>& decal_;
  const DecalSpace& space_;
  bool two_sided_;
  DecalWriter<T> writer_;
  std::span<DecalFace> faces_;  ///< All the room for faces.
  std::size_t face_count_ = 0;
  Coverage layers_;
  bool hopeful_ = true;
  bool overflowed_ = false;
};

/// Appends a decal to `storage`. `hook` may be null.
template <Scalar T>
DecalRange project_onto(TriangleSource<T> receiver, bool two_sided, const BasicDecal<T>& decal,
                        DecalStorage<T>& storage, const VertexHook* hook) noexcept {
  if (!DecalSpace::exists(decal)) return RangeWriter<T>(storage).range();
  const DecalSpace space(decal);
  Projector<T> projector(decal, space, decal.two_sided || two_sided, storage, hook);
  receiver(space.world_box<T>(), projector);
  return projector.finish();
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY DecalRange DecalQueries<T, Isa>::project(
    TriangleSource<T> receiver, bool two_sided, const BasicDecal<T>& decal,
    DecalStorage<T>& storage, const Source<Vec3<T>>* normals) noexcept {
  if (normals == nullptr) return project_onto(receiver, two_sided, decal, storage, nullptr);
  const auto blend = [normals](std::size_t /*vertex*/, std::uint32_t id, const Point3& weights) {
    if (!expect(id < normals->size() / 3, "project_decal: normals needs three for each triangle"))
      return Point3(0);
    const std::size_t first = 3 * std::size_t{id};
    const BasicTriangle<T> at{(*normals)[first], (*normals)[first + 1], (*normals)[first + 2]};
    if (!in_range(at)) return Point3(0);
    return Point3(at.a) * weights.x + Point3(at.b) * weights.y + Point3(at.c) * weights.z;
  };
  const VertexHook hook(blend);
  return project_onto(receiver, two_sided, decal, storage, &hook);
}

}  // namespace footing::detail
