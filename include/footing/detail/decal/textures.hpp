// Shadow textures, drawn into the user's pixels.
#pragma once

#include "../base/validate.hpp"
#include "scanlines.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

/// Fills in the row stride. False for an image with no pixels, and for misuse.
inline bool check_pixels(Pixels& image) noexcept {
  if (image.width == 0 || image.height == 0) return false;
  const std::size_t size = image.bytes.size();
  const bool row_fits =
      size > 0 && image.pixel_stride > 0 && image.width - 1 <= (size - 1) / image.pixel_stride;
  const std::size_t last = row_fits ? (image.width - 1) * image.pixel_stride : 0;
  if (image.row_stride == 0) image.row_stride = last + image.pixel_stride;
  return expect(row_fits && image.row_stride > last &&
                    image.height - 1 <= (size - 1 - last) / image.row_stride,
                "Pixels: bytes is too short for the width, height and strides");
}

/// Replaces each of a line of bytes by the mean of those within `radius`, with zeros beyond the
/// ends. Two such passes make a tent filter.
///
/// The division is a multiplication by 2^20 / span, which is rounded by at most a half. The span is
/// at most 127, so that moves a mean by less than 255 * 127 / 2^21 = 0.016 of a grey level.
inline void box_blur(std::uint8_t* line, std::size_t count, std::size_t stride,
                     std::size_t radius) noexcept {
  // Its size is a power of two, so `i - span` may wrap round below zero.
  std::array<std::uint8_t, max_blur + 2> window{};
  const std::size_t span = 2 * radius + 1;
  const std::size_t reciprocal = ((1U << 20) + radius) / span;
  std::size_t sum = 0;
  for (std::size_t i = 0; i < count + radius; ++i) {
    window[i % window.size()] = i < count ? line[i * stride] : 0;
    sum = sum + window[i % window.size()] - window[(i - span) % window.size()];
    if (i >= radius)
      line[(i - radius) * stride] =
          static_cast<std::uint8_t>((sum * reciprocal + (1U << 19)) >> 20);
  }
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
void DecalSetup<T, Isa>::draw_blob(Pixels image, float softness) noexcept {
  if (!check_pixels(image)) return;
  const double fade = is_finite(softness) ? clamp_to<double>(softness, 1e-6, 1) : 1;
  const auto offset = [](std::size_t i, std::size_t size) {
    return size > 1 ? static_cast<double>(2 * i) / static_cast<double>(size - 1) - 1 : 0;
  };
  for (std::size_t y = 0; y < image.height; ++y) {
    for (std::size_t x = 0; x < image.width; ++x) {
      const double t = clamp_to(
          (1 - std::hypot(offset(x, image.width), offset(y, image.height))) / fade, 0.0, 1.0);
      // Smoothstep.
      pixel_at(image, x, y) = static_cast<std::uint8_t>(std::lround(255 * t * t * (3 - 2 * t)));
    }
  }
}

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY void DecalQueries<T, Isa>::draw_silhouette(TriangleSource<T> caster,
                                                             const BasicDecal<T>& decal,
                                                             Pixels image,
                                                             std::size_t blur) noexcept {
  if (!check_pixels(image)) return;
  for (std::size_t y = 0; y < image.height; ++y) {
    for (std::size_t x = 0; x < image.width; ++x) pixel_at(image, x, y) = 0;
  }
  if (!has_volume(decal)) return;
  const DecalSpace space(decal);
  std::array<TriangleRow<T>, silhouette_batch / row_size + 1> rows;
  TriangleList<T> list{rows.data()};
  caster(space.world_box<T>(),
         [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t /*tag*/) {
           if (in_range(triangle)) list.add({triangle, id, 0});
           if (list.size == silhouette_batch) fill_listed(image, space, list);
         });
  fill_listed(image, space, list);
  blur = min_of(blur, max_blur);
  for (const std::size_t radius : {blur / 2, blur - blur / 2}) {
    for (std::size_t y = 0; radius > 0 && y < image.height; ++y)
      box_blur(&pixel_at(image, 0, y), image.width, image.pixel_stride, radius);
    for (std::size_t x = 0; radius > 0 && x < image.width; ++x)
      box_blur(&pixel_at(image, x, 0), image.height, image.row_stride, radius);
  }
}

}  // namespace footing::detail
