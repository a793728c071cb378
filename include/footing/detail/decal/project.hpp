// Lays a decal on a receiver, by clipping its triangles to the decal's box (Lengyel, "Applying
// Decals to Arbitrary Surfaces", 2001) and taking away what the light does not reach.
//
// With occlusion, each step is taken only if the one before has left a doubt:
//
//  1. Lay all faces, and see if they are one unbroken layer.     coverage.hpp
//  2. Find the faces that another may hide, and lay the others.  face_tree.hpp
//  3. Cut from those what is hidden, until the square is full.   occlusion.hpp
#pragma once

#include "../base/validate.hpp"
#include "beam_tracer.hpp"
#include "face_tree.hpp"
#include "morton.hpp"

#ifndef SPEC
#define SPEC 0
#endif
#ifndef SORT
#define SORT 128
#endif
namespace footing::detail::inline FOOTING_ISA {

/// The scratch has room for this many triangles more than the faces that it promises to hold.
inline constexpr std::size_t unsifted_faces = 64;

template <Scalar T>
class Projector {
 public:
  FOOTING_INLINE Projector(const BasicDecal<T>& decal, bool two_sided, DecalStorage<T>& storage,
                           DecalExtras extras) noexcept
      : scratch_(decal.occlusion ? Access::changing(storage.scratch) : nullptr),
        layer_(decal, two_sided, search_.list, storage, extras),
        search_{.list{scratch_ ? &scratch_->triangles[0] : own_rows_.data()},
                .capacity =
                    scratch_ ? scratch_->max_faces + unsifted_faces : own_rows_.size() * row_size,
                .make_room = *this,
                .mask = decal.mask,
                .blocker_mask = decal.occlusion ? decal.blocker_mask : 0,
                .with_copies = !decal.occlusion} {
    layer_.space.aim(search_);
  }

  /// The search calls this when its list is full.
  void operator()() noexcept { make_room(); }

  FOOTING_INLINE DecalRange run(BoxSource<T> receiver) noexcept {
    receiver(search_);
    if (scratch_ == nullptr) {
      lay_all(false);
    } else if (overflowed_) {
      finish_overflowed();
    } else {
      finish_with_occlusion();
    }
    return layer_.writer.range();
  }

 private:
  static constexpr unsigned all_lanes = ~0U;

  /// With `hash`, it gives up once the faces are surely not one layer. Returns whether it laid all.
  FOOTING_INLINE bool lay_all(bool hash) noexcept {
    for (std::size_t first = 0; first < layer_.list.size; first += Doubles::width) {
      layer_.lay(first, all_lanes, hash);
      if (hash && layer_.coverage.overflows()) return false;
    }
    return true;
  }

  FOOTING_NOINLINE void make_room() noexcept {
    if (scratch_ != nullptr && !overflowed_) {
      sift(layer_.space, layer_.list, sifted_, &scratch_->keys[0]);
      sifted_ = layer_.list.size;
      overflowed_ = sifted_ > scratch_->max_faces;
      if (!overflowed_) return;
    }
    lay_all(overflowed_);
    layer_.list.size = 0;
  }

  /// Without every face that could hide another, anything but one layer might leak.
  void finish_overflowed() noexcept {
    if (lay_all(true) && layer_.coverage.is_one_layer()) return;
    layer_.start_again();
    layer_.writer.truncated = true;
  }

  FOOTING_INLINE void finish_with_occlusion() noexcept {
    TriangleList<T>& list = layer_.list;
    const bool laid = list.size > SPEC && lay_all(true);
    if (laid && layer_.coverage.is_one_layer()) return;

    if (list.size > SORT) {
      sift(layer_.space, list, sifted_, &scratch_->keys[0]);
      MortonSort<T>(layer_.space, list, *scratch_).run();
    }
    const std::span rows(&scratch_->outlines[0], list.row_count());
    for (std::size_t row = 0; row < rows.size(); ++row)
      draw_outlines(layer_.space, list, row * row_size, rows[row]);
    const FaceTree tree(rows, &scratch_->nodes[0]);
    PreparedFaces<T> faces(layer_, *scratch_);
    const bool contested =
        tree.mark([&](std::size_t front, std::size_t back) { return faces.may_hide(front, back); });
    if (laid && !contested) return;

    layer_.start_again();
    for (std::size_t first = 0; first < list.size; first += Doubles::width) {
      const OutlineRow& row = rows[first / row_size];
      const unsigned lanes = unsigned{row.present} ^ row.contested;
      const unsigned wanted = lanes >> first % row_size & ((1U << Doubles::width) - 1);
      if (wanted != 0) layer_.lay(first, wanted, false);
    }
    if (contested) BeamTracer<T>(layer_, faces, *scratch_).run();
  }

  DecalScratch<T>* scratch_;  ///< Null without occlusion, and in a buffer that has no room.
  std::array<TriangleRow<T>, 4> own_rows_;
  FaceLayer<T> layer_;
  BoxSearch<T> search_;
  std::size_t sifted_ = 0;
  bool overflowed_ = false;
};

/// Appends a decal to `storage`.
template <Scalar T>
DecalRange project_onto(BoxSource<T> receiver, bool two_sided, const BasicDecal<T>& decal,
                        DecalStorage<T>& storage, DecalExtras extras) noexcept {
  if (!has_volume(decal)) return {.first_index = storage.indices.size()};
  return Projector<T>(decal, two_sided, storage, extras).run(receiver);
}

}  // namespace footing::detail::inline FOOTING_ISA
