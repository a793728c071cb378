// The shadows of a whole crowd, as one mesh with one texture.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "shadows.hpp"

namespace demo {

class ShadowAtlas {
 public:
  static constexpr std::size_t tile_side = 64;
  static constexpr std::size_t tiles_a_side = 16;
  static constexpr std::size_t side = tile_side * tiles_a_side;

  ShadowAtlas();

  /// The first of `units` get this kind of shadow. Once tiles or room run short, the rest get
  /// blobs.
  void lay(const Crowd& crowd, std::span<const std::size_t> units, Shadows kind,
           const glm::vec3& sun);

  [[nodiscard]] std::span<const std::uint32_t> indices() const { return buffer_.indices(); }

  std::vector<footing::DecalVertex> vertices;  ///< Their uv are in the atlas.
  std::vector<std::uint8_t> texels;
  bool truncated = false;

 private:
  footing::Pixels tile(std::size_t place);
  /// Takes over the buffer's new vertices.
  void adopt(std::size_t place);

  footing::DecalBuffer buffer_;
};

}  // namespace demo
