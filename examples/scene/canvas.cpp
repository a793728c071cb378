#include "canvas.hpp"

#include <algorithm>
#include <cmath>

#include <stb_image_write.h>

#include "load/file.hpp"

namespace demo {
namespace {

/// Positive beyond the near plane.
double beyond_near(const glm::dvec4& clip) { return clip.z + clip.w; }

}  // namespace

Canvas::Canvas(int width, int height, const footing::Camera& camera)
    : width_(width),
      height_(height),
      to_clip_(glm::dmat4(camera.projection) * glm::dmat4(camera.view)) {
  for (int y = 0; y < height; ++y) {
    const glm::vec3 sky = glm::mix(glm::vec3(0.42F, 0.58F, 0.82F), glm::vec3(0.78F, 0.84F, 0.9F),
                                   static_cast<float>(y) / static_cast<float>(height));
    pixels_.insert(pixels_.end(), static_cast<std::size_t>(width), Pixel{sky});
  }
}

glm::dvec3 Canvas::to_screen(const glm::dvec4& clip) const {
  return {(1 + clip.x / clip.w) * width_ / 2, (1 - clip.y / clip.w) * height_ / 2, 1 / clip.w};
}

void Canvas::draw_triangle(const footing::Triangle& triangle, Mode mode, const Shader& shader,
                           PixelOwner owner) {
  const auto corner = [this](const glm::vec3& p, glm::dvec3 weights) {
    return Corner{to_clip_ * glm::dvec4(p, 1), weights};
  };
  const std::array whole{corner(triangle.a, {1, 0, 0}), corner(triangle.b, {0, 1, 0}),
                         corner(triangle.c, {0, 0, 1})};
  std::array<Corner, 4> kept{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const Corner& from = whole[i];
    const Corner& to = whole[(i + 1) % 3];
    const double here = beyond_near(from.clip);
    const double there = beyond_near(to.clip);
    if (here >= 0) kept[count++] = from;
    if (here * there < 0)
      kept[count++] = {glm::mix(from.clip, to.clip, here / (here - there)),
                       glm::mix(from.weights, to.weights, here / (here - there))};
  }
  for (std::size_t i = 2; i < count; ++i)
    fill({kept[0], kept[i - 1], kept[i]}, mode, shader, owner);
}

void Canvas::fill(const std::array<Corner, 3>& corners, Mode mode, const Shader& shader,
                  PixelOwner owner) {
  const glm::dvec3 a = to_screen(corners[0].clip);
  const glm::dvec3 b = to_screen(corners[1].clip);
  const glm::dvec3 c = to_screen(corners[2].clip);
  const auto area = [](glm::dvec2 p, glm::dvec2 q, glm::dvec2 r) {
    return (q.y - p.y) * (r.x - p.x) - (q.x - p.x) * (r.y - p.y);
  };
  const double whole = area(a, b, c);
  if (whole == 0 || (whole < 0 && mode == Mode::solid_front)) return;
  const glm::dvec2 size(width_, height_);
  const glm::ivec2 low(
      glm::clamp(glm::dvec2(glm::min(glm::min(a, b), c)) + 0.5, glm::dvec2(0), size));
  const glm::ivec2 end(
      glm::clamp(glm::dvec2(glm::max(glm::max(a, b), c)) + 0.5, glm::dvec2(0), size));
  const bool solid = mode == Mode::solid || mode == Mode::solid_front;
  for (int y = low.y; y < end.y; ++y) {
    for (int x = low.x; x < end.x; ++x) {
      const glm::dvec2 p(x + 0.5, y + 0.5);
      const glm::dvec3 shares =
          glm::dvec3(area(p, b, c) * a.z, area(p, c, a) * b.z, area(p, a, b) * c.z) / whole;
      const double nearness = shares.x + shares.y + shares.z;
      Pixel& pixel = pixels_[index(x, y)];
      if (std::min({shares.x, shares.y, shares.z}) < 0 ||
          nearness * (solid ? 1 : 1.0002) <= pixel.nearness)
        continue;
      if (mode == Mode::overlay_once && std::exchange(pixel.covered, true)) continue;
      const glm::vec4 color =
          shader((corners[0].weights * shares.x + corners[1].weights * shares.y +
                  corners[2].weights * shares.z) /
                 nearness);
      if (solid) pixel = {color, nearness, owner};
      pixel.color = glm::mix(pixel.color, glm::vec3(color), color.a);
    }
  }
}

void Canvas::draw_line(const glm::vec3& from, const glm::vec3& to, const glm::vec3& color) {
  const glm::dvec4 start = to_clip_ * glm::dvec4(from, 1);
  const glm::dvec4 stop = to_clip_ * glm::dvec4(to, 1);
  if (beyond_near(start) < 0 || beyond_near(stop) < 0) return;
  const glm::dvec3 a = to_screen(start);
  const glm::dvec3 b = to_screen(stop);
  const int steps =
      static_cast<int>(std::min(glm::distance(glm::dvec2(a), glm::dvec2(b)), 1e4)) + 1;
  for (int step = 0; step <= steps; ++step) {
    const glm::dvec3 p = glm::mix(a, b, static_cast<double>(step) / steps);
    if (p.x < 0 || p.y < 0 || p.x >= width_ || p.y >= height_) continue;
    Pixel& pixel = pixels_[index(static_cast<int>(p.x), static_cast<int>(p.y))];
    if (p.z * 1.002 > pixel.nearness) pixel.color = color;
  }
}

void Canvas::draw_box(const footing::Aabb& box, const glm::vec3& color) {
  const auto corner = [&box](int bits) {
    return glm::mix(box.min, box.max, glm::bvec3(bits & 1, bits & 2, bits & 4));
  };
  for (int bits = 0; bits < 8; ++bits) {
    for (const int axis : {1, 2, 4}) {
      if ((bits & axis) == 0) draw_line(corner(bits), corner(bits | axis), color);
    }
  }
}

void Canvas::draw_ring(glm::vec2 center, float radius, const glm::vec3& color) {
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      if (std::abs(glm::distance(glm::vec2(x, y) + 0.5F, center) - radius) < radius / 8)
        pixels_[index(x, y)].color = color;
    }
  }
}

void Canvas::inset(const Canvas& picture) {
  constexpr int frame = 4;
  const int left = width_ - picture.width_;
  for (int y = 0; y < picture.height_ + frame; ++y) {
    for (int x = -frame; x < picture.width_; ++x) {
      pixels_[index(left + x, y)].color =
          x >= 0 && y < picture.height_ ? picture.color_at(x, y) : glm::vec3(1);
    }
  }
}

void Canvas::save_halved(const std::filesystem::path& path) const {
  std::vector<std::uint8_t> bytes;
  for (int y = 0; y + 1 < height_; y += 2) {
    for (int x = 0; x + 1 < width_; x += 2) {
      const glm::vec3 mean =
          (color_at(x, y) + color_at(x + 1, y) + color_at(x, y + 1) + color_at(x + 1, y + 1)) /
          4.0F;
      for (int c = 0; c < 3; ++c)
        bytes.push_back(
            static_cast<std::uint8_t>(std::lround(255 * std::clamp(mean[c], 0.0F, 1.0F))));
    }
  }
  if (stbi_write_png(path.string().c_str(), width_ / 2, height_ / 2, 3, bytes.data(), 0) == 0) {
    throw FileError(path, "the picture cannot be written (does the folder exist?)");
  }
}

}  // namespace demo
