// Ground queries beside a downward ray in Embree.
#include <algorithm>
#include <optional>

#include "embree.hpp"
#include "harness.hpp"
#include "seams.hpp"

namespace bench {
namespace {

constexpr std::size_t query_count = 1 << 17;

std::vector<glm::vec3> points_from_above(const NamedLevel& level) {
  support::Random random(4);
  std::vector<glm::vec3> points(query_count);
  for (glm::vec3& point : points) {
    point = random.inside(level.box);
    point.y = level.box.max.y + 1;
  }
  return points;
}

/// Units that each take small steps from a random start, and are asked in the same order each
/// frame.
std::vector<glm::vec3> walking_points(const NamedLevel& level) {
  constexpr std::size_t units = 8192;
  const footing::Ground ground = footing::build_ground(level.triangles).value();
  std::vector<glm::vec3> points = standing_points(level, units);
  for (std::size_t i = 0; points.size() < query_count; ++i) {
    const auto heading = static_cast<float>(i % units);
    glm::vec3 next = points[i] + glm::vec3(std::cos(heading), 0, std::sin(heading)) * 0.025F;
    const auto height = footing::ground_height(ground, next, {0.5F, 2});
    next.y = height.value_or(0);
    points.push_back(height ? next : points[i]);
  }
  return points;
}

void queries(const std::string& title, const footing::Probe& probe,
             const std::function<std::vector<glm::vec3>(const NamedLevel&)>& make_points) {
  Table table(title, "Level",
              {{"Hits, %", 0},
               {"Single, ns"},
               {"Batch, ns"},
               {"Embree single, ns", 0},
               {"Embree best, ns", 0},
               {"Single, ×", 1, true},
               {"Batch, ×", 1, true},
               {"Answers that differ", 0}});
  for (const NamedLevel& level : levels()) {
    const footing::Ground ground = footing::build_ground(level.triangles).value();
    const EmbreeScene scene(facing_up(level));
    const std::vector<glm::vec3> points = make_points(level);
    std::vector<footing::Ray> rays;
    rays.reserve(query_count);
    for (const glm::vec3& p : points)
      rays.push_back(
          {p + glm::vec3(0, probe.step_up, 0), {0, -1, 0}, probe.step_up + probe.max_drop});
    std::vector<float> single(query_count);
    std::vector<std::optional<float>> batch(query_count);
    std::vector<float> distances(query_count);
    std::size_t hits = 0;

    auto jobs = scene.batch_jobs(rays, distances);
    jobs.insert(jobs.begin(),
                [&] { hits = footing::ground_heights(ground, points, batch, probe); });
    jobs.insert(jobs.begin(), [&] {
      const footing::Probe each = {probe.step_up, probe.max_drop};
      for (std::size_t i = 0; i < query_count; ++i)
        single[i] = footing::ground_height(ground, points[i], each).value_or(-1e9F);
    });
    const std::vector<double> times = race(jobs);
    const double best = *std::min_element(times.begin() + 2, times.end());

    double differ = 0;
    for (std::size_t i = 0; i < query_count; ++i) {
      require(single[i] == batch[i].value_or(-1e9F), "single and batch heights on " + level.name);
      const float theirs = distances[i] == missed ? -1e9F : rays[i].origin.y - distances[i];
      differ += std::abs(single[i] - theirs) > 1e-3F ? 1 : 0;
    }
    require(differ < query_count / 1000.0, "heights and Embree's on " + level.name);
    const double each = 1e9 / query_count;
    table.row(level.name,
              {100.0 * static_cast<double>(hits) / query_count, times[0] * each, times[1] * each,
               times[2] * each, best * each, times[2] / times[0], best / times[1], differ});
  }
}

/// The probes of a million that each side misses: footing, Embree, and Embree's robust mode.
std::array<double, 3> misses_on_seams(const footing::Ground& ground,
                                      const std::vector<footing::Triangle>& up) {
  const EmbreeScene fast(up);
  const EmbreeScene robust(up, RTC_BUILD_QUALITY_HIGH, RTC_SCENE_FLAG_ROBUST);
  std::vector<Seam> seams = seams_of(up);
  std::erase_if(seams, [](const Seam& seam) {
    return !is_wide(seam, {0, 1, 0}, rounding_of(seam));
  });
  support::Random random(5);
  std::array<double, 3> misses{};
  for (int i = 0; i < 1'000'000; ++i) {
    const glm::vec3 point = point_on(seams[random.below(seams.size())], random);
    const footing::Ray ray{point + glm::vec3(0, 0.5F, 0), {0, -1, 0}, 1};
    misses[0] += footing::ground_height(ground, point, {0.5F, 0.5F}) ? 0 : 1;
    misses[1] += fast.cast(ray) == missed ? 1 : 0;
    misses[2] += robust.cast(ray) == missed ? 1 : 0;
  }
  return misses;
}

void building() {
  Table table("Ground: building, memory and seams", "Level",
              {{"Triangles", 0},
               {"Bytes each", 0},
               {"Build, ms", 2},
               {"Embree high, ms", 2},
               {"Embree medium, ms", 2},
               {"× high", 1, true},
               {"× medium", 1, true},
               {"Misses in a million", 0},
               {"Embree's", 0},
               {"Embree's, robust", 0}});
  for (const NamedLevel& level : levels()) {
    const std::vector<footing::Triangle> up = facing_up(level);
    footing::Ground ground;
    const auto times = race(
        {[&] { ground = footing::build_ground(level.triangles).value(); }, [&] { EmbreeScene{up}; },
         [&] {
           EmbreeScene{up, RTC_BUILD_QUALITY_MEDIUM};
         }},
        3);
    const auto misses = misses_on_seams(ground, up);
    require(misses[0] == 0, "a probe fell through a seam of " + level.name);
    const auto count = static_cast<double>(level.triangles.size());
    table.row(level.name, {count, static_cast<double>(ground.memory_bytes()) / count,
                           times[0] * 1e3, times[1] * 1e3, times[2] * 1e3, times[1] / times[0],
                           times[2] / times[0], misses[0], misses[1], misses[2]});
  }
}

}  // namespace

void ground() {
  queries("Ground: random standing points", {0.5F, 2},
          [](const NamedLevel& level) { return standing_points(level, query_count); });
  queries("Ground: random points, from above the level", {0, footing::unlimited},
          points_from_above);
  queries("Ground: a walking crowd", {0.5F, 2}, walking_points);
  building();
}

}  // namespace bench
