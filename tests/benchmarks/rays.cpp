// Slanted rays on a Surface beside Embree.
#include "embree.hpp"
#include "harness.hpp"
#include "seams.hpp"

namespace bench {
namespace {

/// The rays of a million, aimed at shared edges, that footing and Embree let through.
std::array<double, 2> leaks(const NamedLevel& level, const footing::Surface& surface,
                            const EmbreeScene& scene) {
  const std::vector<Seam> seams = seams_of(level.triangles);
  support::Random random(8);
  std::array<double, 2> leaked{};
  for (int cast = 0; cast < 1'000'000;) {
    const Seam& seam = seams[random.below(seams.size())];
    const glm::vec3 way = random.direction();
    if (!is_wide(seam, way, rounding_of(seam) + 0x1p-22F)) continue;
    const glm::vec3 target = seam.from + (seam.to - seam.from) * random.between(0.1, 0.9);
    const glm::vec3 origin = target - way;
    const footing::Ray ray{origin, target - origin, 2};
    leaked[0] += footing::raycast(surface, ray) ? 0 : 1;
    leaked[1] += scene.cast(ray) == missed ? 1 : 0;
    ++cast;
  }
  return leaked;
}

}  // namespace

void rays() {
  constexpr std::size_t count = 1 << 16;
  Table table("Slanted rays", "Level",
              {{"Ray, ns", 0},
               {"Embree, ns", 0},
               {"×", 2, true},
               {"Answers that differ", 0},
               {"Bytes a triangle", 0},
               {"Embree's", 0},
               {"Leaks in a million", 0},
               {"Embree's", 0}});
  for (const NamedLevel& level : levels()) {
    const footing::Surface surface = footing::build_surface(level.triangles).value();
    const std::size_t before = EmbreeScene::memory_bytes();
    const EmbreeScene scene(level.triangles);
    // Less the vertex and index buffers, which Embree could share with the game.
    const auto tree_bytes =
        static_cast<double>(EmbreeScene::memory_bytes() - before - 48 * level.triangles.size());
    support::Random random(9);
    std::vector<footing::Ray> casts;
    for (std::size_t i = 0; i < count; ++i) {
      const glm::vec3 origin = random.inside(level.box);
      casts.push_back(
          {origin,
           glm::normalize(random.inside(level.triangles[random.below(level.triangles.size())]) -
                          origin)});
    }
    std::vector<footing::RayHit> ours(count);
    std::vector<float> theirs(count);
    const auto times =
        race({[&] {
                for (std::size_t i = 0; i < count; ++i)
                  ours[i] = footing::raycast(surface, casts[i]).value_or(footing::RayHit{missed});
              },
              scene.batch_jobs(casts, theirs)[0]});
    double differ = 0;
    for (std::size_t i = 0; i < count; ++i)
      differ += std::abs(ours[i].distance - theirs[i]) > 1e-3F * (1 + ours[i].distance) ? 1 : 0;
    require(differ < count / 100.0, "rays on " + level.name);
    const auto leaked = leaks(level, surface, scene);
    require(leaked[0] == 0, "a ray leaked through " + level.name);
    const auto triangles = static_cast<double>(level.triangles.size());
    table.row(level.name, {times[0] * 1e9 / count, times[1] * 1e9 / count, times[1] / times[0],
                           differ, static_cast<double>(surface.memory_bytes()) / triangles,
                           tree_bytes / triangles, leaked[0], leaked[1]});
  }
}

}  // namespace bench
