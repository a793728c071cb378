// What a Debug build costs a game in each form of the library, over header-only at -O2.
#include <array>
#include <cstdio>
#include <memory>

#include "../harness.hpp"
#include "game.hpp"

namespace bench {
namespace {

constexpr std::size_t unit_count = 10'000;

Scene make_scene(const NamedLevel& level, const NamedCharacter& named) {
  Scene scene;
  scene.level = level.triangles;
  scene.character = named.character.merged.mesh;
  scene.positions = standing_points(level, unit_count);
  scene.blob_radius = std::min(0.75F, (level.box.max.x - level.box.min.x) / 200);
  for (std::size_t i = 0; i < unit_count; ++i) {
    scene.rays.push_back({level.box.max, scene.positions[i] - level.box.max});
    scene.poses.push_back(named.pose(i % named.frames.size()));
  }
  return scene;
}

/// Heights and rays are in lockstep. Bounds and blobs may differ by fused multiply-adds.
bool same_answers(const Game& a, const Game& b) {
  bool same = a.heights == b.heights && a.shadow_triangles > b.shadow_triangles * 99 / 100 &&
              b.shadow_triangles > a.shadow_triangles * 99 / 100;
  for (std::size_t i = 0; i < unit_count; ++i) {
    same = same &&
           a.hits[i].value_or(footing::RayHit{}).distance ==
               b.hits[i].value_or(footing::RayHit{}).distance &&
           glm::distance(a.boxes[i].max, b.boxes[i].max) < 1e-3F;
  }
  return same;
}

void compare(const std::string& title, Game* (*make)(const Scene&), int rounds) {
  constexpr std::array queries{&Game::stand_each, &Game::stand_all, &Game::cast_rays,
                               &Game::find_bounds, &Game::lay_blobs};
  Table table(title, "Level and character",
              {{"Height", 2, true},
               {"Heights", 2, true},
               {"Ray", 2, true},
               {"Bounds", 2, true},
               {"Blob", 2, true},
               {"All", 2, true}});
  std::size_t turn = 0;
  for (const NamedLevel& level : levels()) {
    const NamedCharacter& named = characters()[turn++ % characters().size()];
    const Scene scene = make_scene(level, named);
    const std::unique_ptr<Game> debug(make(scene));
    const std::unique_ptr<Game> optimised(optimised_header_only(scene));
    std::vector<double> ratios;
    std::array<double, 2> sums{};
    for (const auto query : queries) {
      const std::vector<double> times =
          race({[&] { (*debug.*query)(); }, [&] { (*optimised.*query)(); }}, rounds);
      ratios.push_back(times[0] / times[1]);
      sums = {sums[0] + times[0], sums[1] + times[1]};
    }
    ratios.push_back(sums[0] / sums[1]);
    require(same_answers(*debug, *optimised), title + " on " + level.name);
    table.row(level.name + ", " + named.name, ratios);
  }
}

}  // namespace
}  // namespace bench

int main() {
  if (bench::characters().empty()) {
    std::printf("Skipped: set FOOTING_DATA to the folder of real levels and characters.\n");
    return 0;
  }
  bench::compare("Debug with footing::compiled", bench::debug_compiled, 15);
  bench::compare("Debug with implementation.hpp", bench::debug_implementation, 15);
  bench::compare("Debug, header-only", bench::debug_header_only, 1);
  return bench::all_agreed() ? 0 : 1;
}
