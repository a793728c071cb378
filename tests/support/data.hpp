// The real levels and characters, which live outside the repository.
#pragma once

#include <array>
#include <cstdlib>
#include <filesystem>

namespace support {

/// `FOOTING_DATA`, or ../shared/data from the repository.
inline std::filesystem::path data_folder() {
  const char* given = std::getenv("FOOTING_DATA");
  return given != nullptr ? given
                          : std::filesystem::path(FOOTING_SOURCE_DIR) / ".." / "shared" / "data";
}

inline bool has_data() { return std::filesystem::exists(data_folder() / "levels"); }

inline constexpr std::array level_files{
    "levels/recast_nav_test.obj",  "levels/recast_undulating.obj",
    "levels/recast_dungeon.obj",   "levels/truck_town/town_model.gltf",
    "levels/sauerbraten_zdm2.glb", "levels/bevy_terrain.glb"};

inline constexpr std::array character_files{
    "characters/fox.glb",           "characters/kaykit_knight.glb",    "characters/mannequiny.glb",
    "characters/pigman/scene.gltf", "characters/robot_expressive.glb", "characters/sintel.glb"};

inline constexpr const char* height_map_file = "levels/st_helens_317x460.r16";

}  // namespace support
