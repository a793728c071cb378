// Shadow textures, drawn into the user's pixels.
#pragma once

#include "../core/receiver.hpp"
#include "../detail/decal/entry.hpp"

namespace footing::inline FOOTING_ISA {

/// Draws a round blob that touches the image's edges, where it is clear.
///
/// `softness`, from 0 to 1, is the fraction of the radius over which it fades. An image whose
/// `bytes` are too few for its size is misuse.
inline void draw_blob(Pixels image, float softness = 0.6F) noexcept {
  detail::DecalSetup<float>::draw_blob(image, softness);
}

/// Draws what is in the decal's box as the light sees it, and clears the rest of the image.
///
/// The caster is any `Receiver`: triangles, or `posed(skin, pose)`. The edge is softened over
/// `blur` pixels to each side, up to `max_blur`. A decal that holds nothing gives a clear image. An
/// image whose `bytes` are too few for its size is misuse.
template <Scalar T, Receiver<T> Caster>
void draw_silhouette(const Caster& caster, const BasicDecal<T>& decal, Pixels image,
                     std::size_t blur = 0) noexcept {
  FOOTING_DISPATCH(DecalQueries, draw_silhouette, T)
  (detail::triangles_of<T>(caster), decal, image, blur);
}

}  // namespace footing::inline FOOTING_ISA
