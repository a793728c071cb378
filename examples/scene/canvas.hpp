// A small software renderer, so that pictures need no display.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include <footing/surface.hpp>

namespace demo {

/// What was drawn at a pixel.
struct PixelOwner {
  int unit = -1;  ///< -1 for the level and the sky.
  std::uint32_t triangle = 0;
};

class Canvas {
 public:
  /// Gives the colour, and the opacity, at these weights of a triangle's corners.
  using Shader = std::function<glm::vec4(const glm::vec3&)>;
  enum class Mode {
    solid,
    solid_front,  ///< Backs are not drawn, so that a room can be seen into.
    overlay,      ///< Blended over what is there, where it is not hidden; depth is not written.
    overlay_once  ///< The same, but each pixel at most once, as with a stencil test.
  };

  /// `camera` is a perspective with OpenGL's depth range.
  Canvas(int width, int height, const footing::Camera& camera);

  void draw_triangle(const footing::Triangle& triangle, Mode mode, const Shader& shader,
                     PixelOwner owner = {});
  void draw_line(const glm::vec3& from, const glm::vec3& to, const glm::vec3& color);
  void draw_box(const footing::Aabb& box, const glm::vec3& color);
  /// Over everything, in pixels.
  void draw_ring(glm::vec2 center, float radius, const glm::vec3& color);
  /// Puts another picture, framed, in the top right corner.
  void inset(const Canvas& picture);

  [[nodiscard]] PixelOwner owner_at(int x, int y) const { return pixels_[index(x, y)].owner; }
  [[nodiscard]] glm::vec3 color_at(int x, int y) const { return pixels_[index(x, y)].color; }
  /// Averages each 2 × 2 pixels into one. Throws `FileError`.
  void save_halved(const std::filesystem::path& path) const;

 private:
  struct Pixel {
    glm::vec3 color;
    double nearness = 0;  ///< One over the distance.
    PixelOwner owner{};
    bool covered = false;
  };
  struct Corner {
    glm::dvec4 clip;
    glm::dvec3 weights;
  };

  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) +
           static_cast<std::size_t>(x);
  }
  /// In pixels, and its nearness.
  [[nodiscard]] glm::dvec3 to_screen(const glm::dvec4& clip) const;
  void fill(const std::array<Corner, 3>& corners, Mode mode, const Shader& shader,
            PixelOwner owner);

  int width_, height_;
  glm::dmat4 to_clip_;
  std::vector<Pixel> pixels_;
};

}  // namespace demo
