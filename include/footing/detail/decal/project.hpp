// Lays a decal on a receiver, by clipping its triangles to the decal's box (Lengyel, "Applying
// Decals to Arbitrary Surfaces", 2001) and taking away what the light does not reach.
//
// The receiver lists its triangles, and a triangle in the decal's space is a face. With occlusion,
// each of these steps is taken only if the one before has left a doubt:
//
//  1. See if the faces are one unbroken layer. If so, lay them all.         coverage.hpp
//  2. Mark as contested those that another may hide, and lay the others.    face_tree.hpp
//  3. Unless those fill the square, lay what is lit of the contested ones.  beam_tracer.hpp
#pragma once

#include "../base/validate.hpp"
#include "beam_tracer.hpp"
#include "face_tree.hpp"
#include "morton.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The scratch has room for this many triangles more than the faces that it promises to hold.
inline constexpr std::size_t unsifted_faces = 64;

template <Scalar T>
class Projector {
 public:
  FOOTING_INLINE Projector(const BasicDecal<T>& decal, bool two_sided, DecalStorage<T>& storage,
                           const DecalExtras& extras) noexcept
      : scratch_(decal.occlusion ? Access::changing(storage.scratch) : nullptr),
        layer_(decal, two_sided, search_.list, storage, extras),
        search_(scratch_ ? &scratch_->triangles[0] : own_rows_.data(),
                scratch_ ? scratch_->max_faces + unsifted_faces : batch_size, *this) {
    search_.mask = decal.mask;
    search_.blocker_mask = decal.occlusion ? decal.blocker_mask : 0;
    search_.with_copies = !decal.occlusion;
    layer_.space.aim(search_);
  }

  FOOTING_INLINE DecalRange run(BoxSource<T> receiver) noexcept {
    receiver(search_);
    layer_.list.pad();
    if (scratch_ == nullptr) {
      layer_.clip(0);
      layer_.lay();
    } else if (overflowed_) {
      finish_overflowed();
    } else if (layer_.list.size <= batch_size) {
      finish_one_batch();
    } else {
      finish_many_batches();
    }
    return layer_.writer.range();
  }

  /// The search calls this when its list is full. Without occlusion, the list is laid and emptied.
  /// With it, the list is sifted; and if it is still too long, all that is left is to speculate.
  FOOTING_NOINLINE void operator()() noexcept {
    layer_.list.pad();
    if (scratch_ != nullptr && !overflowed_) {
      sift(layer_.space, layer_.list, sifted_, Screens(), &scratch_->keys[0]);
      sifted_ = layer_.list.size;
      overflowed_ = sifted_ > scratch_->max_faces;
      if (!overflowed_) return;
    }
    if (overflowed_) {
      speculate();
    } else {
      layer_.clip(0);
      layer_.lay();
    }
    layer_.list.size = 0;
  }

 private:
  using Set = typename FaceLayer<T>::Set;
  static constexpr std::size_t batch_size = FaceLayer<T>::batch_size;
  /// Up to here, the order in which faces come is good enough.
  static constexpr std::size_t few_faces = 96;

  /// Lays the whole list in the hope that it is one layer, or a part of one. Once it surely is not,
  /// this gives up and returns false.
  bool speculate() noexcept {
    for (std::size_t first = 0; first < layer_.list.size; first += batch_size) {
      layer_.clip(first);
      layer_.add_area(coverage_);
      if (coverage_.overflows()) return false;
      if (!coverage_.broken) layer_.add_edges(coverage_);
      layer_.lay();
    }
    return true;
  }

  /// Without every face that could hide another, anything but one layer might leak.
  void finish_overflowed() noexcept {
    if (speculate() && coverage_.is_one_layer()) return;
    layer_.start_again();
    layer_.writer.truncated = true;
  }

  /// The batch stays in hand, so no face is clipped or written twice.
  FOOTING_NOINLINE void finish_one_batch() noexcept {
    layer_.clip(0);
    if (layer_.has_no_rivals()) return layer_.lay();
    layer_.add_area(coverage_);
    Set top = FaceLayer<T>::all;
    if (coverage_.overflows()) {
      // A floor may hide all that is under it.
      top = layer_.before_first_gap();
      coverage_ = {};
      layer_.add_area(coverage_, top);
    }
    if (coverage_.has_area_of_one_layer()) layer_.add_edges(coverage_, top);
    if (coverage_.is_one_layer()) return layer_.lay(top);
    const PreparedFaces<T> faces(layer_, *scratch_);
    const bool contested = mark(
        faces, [this](std::size_t first) -> const auto& { return layer_.faces_at(first); });
    layer_.lay(uncontested(0));
    if (contested) trace(faces);
  }

  FOOTING_NOINLINE void finish_many_batches() noexcept {
    TriangleList<T>& list = layer_.list;
    bool laid = speculate();
    if (laid && coverage_.is_one_layer()) return;
    if (list.size > few_faces) {
      // Without large faces there is nothing to screen, and what was laid may yet stand.
      laid = laid && coverage_.twice_largest < 0.25;
      const Screens screens =
          laid ? Screens() : Screens(layer_.space, list, PreparedFaces<T>(layer_, *scratch_));
      sift(layer_.space, list, 0, screens, &scratch_->keys[0]);
      if (list.size > few_faces) MortonSort<T>(layer_.space, list, *scratch_).run();
    }
    const PreparedFaces<T> faces(layer_, *scratch_);
    const bool contested = mark(faces, [&](std::size_t first) FOOTING_LAMBDA {
      return faces_at<Doubles>(layer_.space, list, first);
    });
    if (laid && !contested) return;
    layer_.start_again();
    for (std::size_t first = 0; first < list.size; first += batch_size) {
      const Set wanted = uncontested(first);
      if (wanted == 0) continue;
      layer_.clip(first, wanted);
      layer_.lay();
    }
    if (contested) trace(faces);
  }

  /// Marks the contested faces, and returns whether any of them receives.
  template <std::invocable<std::size_t> FacesAt>
  FOOTING_INLINE bool mark(const PreparedFaces<T>& faces, FacesAt faces_from) noexcept {
    const std::span rows(&scratch_->outlines[0], layer_.list.row_count());
    for (std::size_t row = 0; row < rows.size(); ++row)
      draw_outlines(layer_, row, faces_from, rows[row]);
    return FaceTree(rows, &scratch_->nodes[0]).mark(faces);
  }

  /// The faces of the batch at `first` that are in the box, and that nothing hides.
  [[nodiscard]] FOOTING_INLINE Set uncontested(std::size_t first) const noexcept {
    Set faces = 0;
    for (std::size_t i = 0; i < min_of(layer_.list.size - first, batch_size); i += row_size) {
      const OutlineRow& row = scratch_->outlines[(first + i) / row_size];
      faces |= (Set{row.present} ^ row.contested) << i;
    }
    return faces;
  }

  void trace(const PreparedFaces<T>& faces) noexcept {
    if (!fills_square(layer_.twice_area)) BeamTracer<T>::trace(layer_, faces, *scratch_);
  }

  DecalScratch<T>* scratch_;  ///< Null without occlusion, and in a buffer that has no room.
  std::array<TriangleRow<T>, batch_size / row_size + 1> own_rows_;
  FaceLayer<T> layer_;
  BoxSearch<T> search_;
  std::size_t sifted_ = 0;
  Coverage coverage_;
  bool overflowed_ = false;
};

/// Appends a decal to `storage`.
template <Scalar T>
DecalRange project_onto(BoxSource<T> receiver, bool two_sided, const BasicDecal<T>& decal,
                        DecalStorage<T>& storage, const DecalExtras& extras) noexcept {
  if (!has_volume(decal)) return {.first_index = storage.indices.size()};
  return Projector<T>(decal, two_sided, storage, extras).run(receiver);
}

}  // namespace footing::detail::inline FOOTING_ISA
