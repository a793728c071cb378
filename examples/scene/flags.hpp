// The command-line flags of a scene.
#pragma once

#include <cmath>
#include <map>
#include <string>

#include <CLI/CLI.hpp>

#include "options.hpp"

namespace demo {

inline void add_scene_flags(CLI::App& app, SceneOptions& options) {
  const std::map<std::string, Shadows> shadows{{"none", Shadows::none},
                                               {"blob", Shadows::blob},
                                               {"silhouette", Shadows::silhouette},
                                               {"planar", Shadows::planar}};
  app.add_option("--level", options.level,
                 "OBJ, glTF or GLB with y up, or a height map: grey PNG, or 16-bit .r16 or .raw; "
                 "otherwise one made in code");
  app.add_option("--map-size", options.map_size,
                 "COLUMNSxROWS of a raw height map; otherwise from its name, or square");
  app.add_option("--cell-size", options.cell_size, "The distance between a height map's samples")
      ->check(CLI::Range(1e-6, 1e6))
      ->capture_default_str();
  app.add_option("--height-scale", options.height_scale,
                 "The height of a sample of 1; otherwise one that suits the map")
      ->check(CLI::Range(1e-9, 1e6));
  app.add_option("--character", options.character,
                 "A glTF or GLB file; otherwise one made in code");
  app.add_flag_callback(
      "--dual-quaternions",
      [&options] { options.blending = footing::Blending::scaled_dual_quaternion; },
      "Skin with dual quaternions, which keep the volume of a twisted joint");
  app.add_option("--units", options.units, "How many walk about")
      ->check(CLI::Range(1, 1'000'000))
      ->capture_default_str();
  app.add_option("--height", options.height, "A unit's height; otherwise one that suits the level")
      ->check(CLI::Range(1e-6, 1e6));
  app.add_option_function<std::string>(
         "--shadows",
         [&options, shadows](const std::string& name) { options.shadows = shadows.at(name); },
         "The kind of shadow; blob by default")
      ->check(CLI::IsMember(shadows));
  app.add_option("--sun", options.sun, "X,Y,Z: where the light goes, so Y is negative")
      ->delimiter(',');
  app.parse_complete_callback([&options] {
    if (std::isnan(options.height + options.cell_size + options.height_scale))
      throw CLI::ValidationError("--height, --cell-size and --height-scale must be numbers");
    const auto [x, y, z] = options.sun;
    if (!(y < 0) || !std::isnormal(x * x + y * y + z * z)) {
      throw CLI::ValidationError(
          "--sun",
          "it is where the light goes, so give finite numbers with Y below zero, as in 1,-2,0");
    }
  });
}

}  // namespace demo
