// What the demo can be told.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>

#include <footing/skin.hpp>

namespace demo {

enum class Shadows { none, blob, silhouette, planar };

struct SceneOptions {
  std::filesystem::path level{};      ///< Empty for the one made in code.
  std::filesystem::path character{};  ///< Likewise.
  std::string map_size{};             ///< Of a raw height map, as COLUMNSxROWS.
  float cell_size = 1;                ///< Of a height map.
  float height_scale = 0;             ///< The height of a sample of 1; zero to suit the map.
  std::size_t units = 80;
  float height = 0;  ///< Of a unit; zero to suit the level.
  Shadows shadows = Shadows::blob;
  std::array<float, 3> sun{0.45F, -1, -0.3F};  ///< Where the light goes.
  footing::Blending blending = footing::Blending::linear;
};

}  // namespace demo
