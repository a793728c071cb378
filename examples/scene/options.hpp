// What the demo can be told.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>

namespace demo {

enum class Shadows { none, blob, silhouette, planar };

struct SceneOptions {
  std::filesystem::path level;      ///< Empty for the one made in code.
  std::filesystem::path character;  ///< Likewise.
  std::size_t units = 80;
  float height = 0;  ///< Of a unit; zero to suit the level.
  Shadows shadows = Shadows::blob;
  std::array<float, 3> sun{0.45F, -1, -0.3F};  ///< Where the light goes.
};

}  // namespace demo
