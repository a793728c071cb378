// Lays a decal on a receiver, by clipping its triangles to the decal's box (Lengyel, "Applying
// Decals to Arbitrary Surfaces", 2001) and then taking away what the light does not reach.
#pragma once

#include "../base/validate.hpp"
#include "layers.hpp"
#include "occlusion.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Takes a receiver's triangles one by one, and writes the decal.
///
/// Most decals lie on one layer, so faces are written speculatively, as they come, and also kept in
/// the scratch. If they turn out not to be one layer, the output is taken back, and they are
/// written afresh without their hidden parts.
template <Scalar T>
class Projector {
 public:
  Projector(const BasicDecal<T>& decal, bool two_sided, DecalStorage<T>& storage,
            const VertexHook* hook) noexcept
      : space(decal),
        decal_(decal),
        two_sided_(two_sided || decal.two_sided),
        writer_(storage, decal, space, hook),
        scratch_(decal.occlusion ? Access::changing(storage.scratch) : nullptr) {
    if (scratch_ != nullptr) scratch_->faces.resize(0);
  }

  const DecalSpace space;

  /// This is the receiver's `TriangleCallback`. It is inlined into the function that the callback
  /// points to, so that a triangle costs one call.
  FOOTING_INLINE void operator()(const BasicTriangle<T>& triangle, std::uint32_t id,
                                 std::uint32_t tag) noexcept {
    if (!in_range(triangle)) return;
    const bool wanted = mask_takes(decal_.mask, tag);
    if (!wanted && (!decal_.occlusion || (decal_.blocker_mask & tag) == 0)) return;
    const Point3 a(triangle.a);
    const Point3 normal = lockstep_cross(Point3(triangle.b) - a, Point3(triangle.c) - a);
    const double facing = -dot_of(normal, space.direction);
    const bool back_lit = facing < 0;
    const bool receives = wanted && (!back_lit || two_sided_);
    // Within about 2^-40 radians of edge on, it neither receives nor hides anything.
    if (abs_of(facing) <= 0x1p-40 * largest_magnitude(normal) || (!receives && !decal_.occlusion))
      return;

    // The face is made in the scratch, just past the end, if there is room to keep it.
    const bool fits = scratch_ != nullptr && scratch_->faces.room() > 0;
    DecalFace spare;
    DecalFace& face = fits ? scratch_->faces[scratch_->faces.size()] : spare;
    face.corners[0] = space.from_world(triangle.a);
    face.corners[back_lit ? 2 : 1] = space.from_world(triangle.b);
    face.corners[back_lit ? 1 : 2] = space.from_world(triangle.c);
    std::array<DecalPolygon, 2> room;
    const DecalPolygon& polygon = space.clip(face.corners, room);
    if (polygon.size < 3) return;
    face.normal = to_unit<T, double>(back_lit ? -normal : normal);
    face.id = id;
    face.back_lit = back_lit;
    face.receives = receives;
    if (decal_.occlusion) {
      face.coverage = coverage_of(polygon);
      if (face.coverage.twice_area <= 0) return;
      face.box = box_of(polygon);
      if (fits) scratch_->faces.grow(1);
      overflowed_ = !fits;
      coverage_ += face.coverage;
      // One layer adds up to 8.
      speculating_ = speculating_ && receives && coverage_.twice_area < 9;
    }
    if (speculating_) writer_.write(face, polygon);
  }

  DecalRange finish() noexcept {
    // With no area at all, there was no face or there is no occlusion.
    if (coverage_.twice_area == 0 ||
        (speculating_ &&
         (is_one_layer(coverage_) || (!overflowed_ && scratch_->faces.size() == 1))))
      return writer_.range();
    writer_.rewind();
    // Without every face that could hide another, anything written might leak.
    writer_.truncated = overflowed_;
    if (overflowed_) return writer_.range();
    const auto top = top_layer(*scratch_);
    for (const std::uint32_t i : top) {
      std::array<DecalPolygon, 2> room;
      writer_.write(scratch_->faces[i], space.clip(scratch_->faces[i].corners, room));
    }
    if (top.empty()) Occlusion<T>(writer_, space, *scratch_).run();
    return writer_.range();
  }

 private:
  const BasicDecal<T>& decal_;
  bool two_sided_;
  DecalWriter<T> writer_;
  DecalScratch* scratch_;  ///< Null without occlusion, and in a buffer that has no room.
  Coverage coverage_;
  bool speculating_ = true, overflowed_ = false;
};

/// Appends a decal to `storage`. `hook` may be null.
template <Scalar T>
DecalRange project_onto(TriangleSource<T> receiver, bool two_sided, const BasicDecal<T>& decal,
                        DecalStorage<T>& storage, const VertexHook* hook) noexcept {
  if (!has_volume(decal)) return {.first_index = storage.indices.size()};
  Projector<T> projector(decal, two_sided, storage, hook);
  receiver(projector.space.template world_box<T>(), projector);
  return projector.finish();
}

}  // namespace footing::detail::inline FOOTING_ISA
