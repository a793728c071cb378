// Shadow textures, drawn into the user's pixels.
#pragma once

#include "../base/validate.hpp"
#include "clip.hpp"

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

inline std::uint8_t& pixel_at(const Pixels& image, std::size_t x, std::size_t y) noexcept {
  return image.bytes[y * image.row_stride + x * image.pixel_stride];
}

/// False for the faces that lie between the middles of two pixels along an axis, as most of a
/// character's do.
FOOTING_INLINE Doubles::Mask spans_a_middle(const Faces<Doubles>& faces, std::size_t axis,
                                            std::size_t pixels) noexcept {
  // This puts the middles on whole numbers.
  const auto place = [half = static_cast<double>(min_of<std::size_t>(pixels, 1U << 30)) /
                             2](Doubles x) {
    return (clamp_to<Doubles>(x, -1.0, 1.0) + 1.0) * half + 0.5;
  };
  return truncated_of(place(faces.high(axis)) + 0.001) >= place(faces.low(axis)) - 0.001;
}

/// Sets each pixel whose middle is in a convex polygon, one scanline at a time.
inline void fill_polygon(const Pixels& image, const DecalPolygon& polygon) noexcept {
  // The pixels whose middles lie from `low` to `high`, where the image runs from -1 to 1.
  const auto between = [](double low, double high, std::size_t size) {
    const auto in_pixels = [half = static_cast<double>(size) / 2](double x) {
      return (clamp_to(x, -1.0, 1.0) + 1) * half;
    };
    return std::array{static_cast<std::size_t>(std::ceil(in_pixels(low) - 0.5)),
                      min_of(static_cast<std::size_t>(std::floor(in_pixels(high) + 0.5)), size)};
  };
  const auto rows =
      between(-polygon.highest([](const DecalCorner& p) { return -p.y(); }),
              polygon.highest([](const DecalCorner& p) { return p.y(); }), image.height);
  for (std::size_t y = rows[0]; y < rows[1]; ++y) {
    const double scanline = static_cast<double>(2 * y + 1) / static_cast<double>(image.height) - 1;
    double left = 1;
    double right = -1;
    for (std::size_t i = 0, before = polygon.size - 1; i < polygon.size; before = i++) {
      const bool rising = polygon.corners[before].y() < polygon.corners[i].y();
      const Point3 low = polygon.corners[rising ? before : i].point();
      const Point3 high = polygon.corners[rising ? i : before].point();
      if (scanline < low.y || scanline > high.y || low.y == high.y) continue;
      const double x = low.x + (high.x - low.x) * ((scanline - low.y) / (high.y - low.y));
      left = min_of(left, x);
      right = max_of(right, x);
    }
    const auto columns = between(left, right, image.width);
    for (std::size_t x = columns[0]; x < columns[1]; ++x) pixel_at(image, x, y) = 255;
  }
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
  std::array<TriangleRow<T>, 2> rows;
  TriangleList<T> list{rows.data()};
  const auto fill_row = [&] {
    list.pad();
    for (std::size_t first = 0; first < list.size; first += Doubles::width) {
      const auto faces = faces_at<Doubles>(space, list, first);
      unsigned lanes = both(faces.is_near(space), both(spans_a_middle(faces, 0, image.width),
                                                       spans_a_middle(faces, 1, image.height)))
                           .bits();
      if (lanes == 0) continue;
      ClippedFaces clipped;
      clipped.clip(space, faces, lanes, false);
      while (lanes != 0) {
        DecalPolygon polygon;
        clipped.polygon(take_lowest(lanes), space.depth, polygon);
        if (polygon.size >= 3) fill_polygon(image, polygon);
      }
    }
    list.size = 0;
  };
  caster(space.world_box<T>(),
         [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t /*tag*/) {
           if (in_range(triangle)) list.add({triangle, id, 0});
           if (list.size == row_size) fill_row();
         });
  fill_row();
  blur = min_of(blur, max_blur);
  for (const std::size_t radius : {blur / 2, blur - blur / 2}) {
    for (std::size_t y = 0; radius > 0 && y < image.height; ++y)
      box_blur(&pixel_at(image, 0, y), image.width, image.pixel_stride, radius);
    for (std::size_t x = 0; radius > 0 && x < image.width; ++x)
      box_blur(&pixel_at(image, x, 0), image.height, image.row_stride, radius);
  }
}

}  // namespace footing::detail
