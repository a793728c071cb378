// Slanted rays and lines of sight on a Surface beside Embree.
#include <algorithm>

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

constexpr std::size_t ray_count = 1 << 16;

std::vector<Table::Column> timing_columns(std::initializer_list<Table::Column> more) {
  std::vector<Table::Column> columns{
      {"Singly, ns", 0},         {"Embree", 0},           {"×", 2, true},
      {"Batch, ns", 0},          {"Embree's fastest", 0}, {"×", 2, true},
      {"Answers that differ", 0}};
  columns.insert(columns.end(), more);
  return columns;
}

/// The first six of those columns. The first of Embree's jobs is its single rays.
std::vector<double> timings(const std::function<void()>& singly, const std::function<void()>& batch,
                            std::vector<std::function<void()>> jobs) {
  jobs.insert(jobs.begin(), {singly, batch});
  std::vector<double> times = race(jobs);
  for (double& time : times) time *= 1e9 / ray_count;
  const double fastest = *std::min_element(times.begin() + 2, times.end());
  return {times[0], times[2], times[2] / times[0], times[1], fastest, fastest / times[1]};
}

void slanted_rays() {
  Table table(
      "Slanted rays", "Level",
      timing_columns(
          {{"Bytes a triangle", 0}, {"Embree's", 0}, {"Leaks in a million", 0}, {"Embree's", 0}}));
  for (const NamedLevel& level : levels()) {
    const footing::Surface surface = footing::build_surface(level.triangles).value();
    const std::size_t before = EmbreeScene::memory_bytes();
    const EmbreeScene scene(level.triangles);
    // Less the vertex and index buffers, which Embree could share with the game.
    const auto tree_bytes =
        static_cast<double>(EmbreeScene::memory_bytes() - before - 48 * level.triangles.size());
    support::Random random(9);
    std::vector<footing::Ray> casts;
    for (std::size_t i = 0; i < ray_count; ++i) {
      const glm::vec3 origin = random.inside(level.box);
      casts.push_back(
          {origin,
           glm::normalize(random.inside(level.triangles[random.below(level.triangles.size())]) -
                          origin)});
    }
    std::vector<float> ours(ray_count);
    std::vector<std::optional<footing::RayHit>> batch(ray_count);
    std::vector<float> theirs(ray_count);
    std::vector<double> row = timings(
        [&] {
          for (std::size_t i = 0; i < ray_count; ++i) {
            const auto hit = footing::raycast(surface, casts[i]);
            ours[i] = hit ? hit->distance : missed;
          }
        },
        [&] { footing::raycasts(surface, casts, batch); }, scene.batch_jobs(casts, theirs));
    double differ = 0;
    for (std::size_t i = 0; i < ray_count; ++i) {
      require(batch[i].value_or(footing::RayHit{missed}).distance == ours[i], "a batch of rays");
      differ += std::abs(ours[i] - theirs[i]) > 1e-3F * (1 + ours[i]) ? 1 : 0;
    }
    require(differ < ray_count / 100.0, "rays on " + level.name);
    const auto leaked = leaks(level, surface, scene);
    require(leaked[0] == 0, "a ray leaked through " + level.name);
    const auto triangles = static_cast<double>(level.triangles.size());
    row.insert(row.end(), {differ, static_cast<double>(surface.memory_bytes()) / triangles,
                           tree_bytes / triangles, leaked[0], leaked[1]});
    table.row(level.name, row);
  }
}

/// Between eyes over two standing places anywhere on the level.
void lines_of_sight() {
  Table table("Lines of sight", "Level", timing_columns({{"Blocked, %", 0}}));
  for (const NamedLevel& level : levels()) {
    const footing::Surface surface = footing::build_surface(level.triangles).value();
    const EmbreeScene scene(level.triangles);
    const glm::vec3 eye(0, std::min(1.6F, glm::distance(level.box.min, level.box.max) / 50), 0);
    const std::vector<glm::vec3> places = standing_points(level, 2 * ray_count);
    std::vector<footing::Ray> lines;
    for (std::size_t i = 0; i < places.size(); i += 2)
      lines.push_back({places[i] + eye, places[i + 1] - places[i], 1});
    std::vector<std::uint8_t> ours(ray_count);
    std::vector<std::uint8_t> batch(ray_count);
    std::vector<std::uint8_t> theirs(ray_count);
    std::vector<double> row = timings(
        [&] {
          for (std::size_t i = 0; i < ray_count; ++i)
            ours[i] = footing::raycast_any(surface, lines[i]) ? 1 : 0;
        },
        [&] { footing::raycasts_any(surface, lines, batch); }, scene.occlusion_jobs(lines, theirs));
    double differ = 0;
    for (std::size_t i = 0; i < ray_count; ++i) differ += ours[i] != theirs[i] ? 1 : 0;
    require(batch == ours && differ < ray_count / 100.0, "lines of sight on " + level.name);
    row.insert(row.end(),
               {differ, 100 * static_cast<double>(std::ranges::count(ours, 1)) / ray_count});
    table.row(level.name, row);
  }
}

}  // namespace

void rays() {
  slanted_rays();
  lines_of_sight();
}

}  // namespace bench
