// What a walking unit asks each frame, beside a downward ray in Embree.
#include <algorithm>

#include "embree.hpp"
#include "walkers.hpp"

namespace bench {
namespace {

std::vector<footing::Ray> rays_under(const std::vector<glm::vec3>& points) {
  std::vector<footing::Ray> rays;
  rays.reserve(points.size());
  for (const glm::vec3& p : points)
    rays.push_back({p + glm::vec3(0, bare.step_up, 0), {0, -1, 0}, bare.step_up + bare.max_drop});
  return rays;
}

/// A job that calls `call(first)` with the first step of each frame.
template <std::invocable<std::size_t> Call>
std::function<void()> each_frame(Call call) {
  return [call] {
    for (std::size_t frame = 0; frame < frame_count; ++frame) call(frame * crowd);
  };
}

/// A job that fills `out` with `call(i)`, frame after frame.
template <class Out, std::invocable<std::size_t> Call>
std::function<void()> each(std::vector<Out>& out, Call call) {
  return each_frame([&out, call](std::size_t first) {
    for (std::size_t i = 0; i < crowd; ++i) out[i] = call(first + i);
  });
}

std::span<const glm::vec3> frame_of(const std::vector<glm::vec3>& points, std::size_t first) {
  return std::span(points).subspan(first, crowd);
}

/// Each call's time in nanoseconds, then Embree's singly and at its best.
std::vector<double> time_calls(const Scene& scene) {
  const footing::Ground& ground = scene.ground;
  const Recording& plain = scene.bare_steps;
  const Recording& wide = scene.foot_steps;
  const std::size_t count = plain.to.size();
  const EmbreeScene embree(facing_up(scene.level));
  const std::vector<footing::Ray> rays = rays_under(plain.to);
  std::vector<float> distances(count);
  std::vector<std::optional<float>> heights(crowd);
  std::vector<std::optional<footing::GroundHit>> hits(crowd);
  std::vector<std::optional<footing::GroundHit>> batch(crowd);
  std::array<std::vector<std::optional<footing::Step>>, 3> steps;
  for (auto& out : steps) out.resize(crowd);

  auto jobs = embree.batch_jobs(rays, distances);
  jobs.insert(
      jobs.begin(),
      {each(hits, [&](std::size_t i) { return ground_hit(ground, plain.to[i], bare); }),
       each_frame([&](std::size_t i) { ground_hits(ground, frame_of(plain.to, i), batch, bare); }),
       each(heights, [&](std::size_t i) { return ground_height(ground, wide.to[i], foot); }),
       each(steps[0],
            [&](std::size_t i) {
              return step_along(ground, plain.from[i], plain.to[i], bare, body);
            }),
       each(
           steps[1],
           [&](std::size_t i) { return step_along(ground, wide.from[i], wide.to[i], foot, body); }),
       each_frame([&](std::size_t i) {
         steps_along(ground, frame_of(plain.from, i), frame_of(plain.to, i), steps[2], bare, body);
       })});
  std::vector<double> times = race(jobs, 5);
  times[7] = *std::min_element(times.begin() + 6, times.end());
  times.resize(8);
  for (double& time : times) time *= 1e9 / static_cast<double>(count);

  std::size_t differ = 0;
  for (std::size_t i = 0; i < crowd; ++i) {
    const std::size_t ray = count - crowd + i;
    const footing::GroundHit ours = hits[i].value_or(footing::GroundHit{-1e9F});
    const float theirs = distances[ray] == missed ? -1e9F : rays[ray].origin.y - distances[ray];
    differ += std::abs(ours.height - theirs) > 1e-3F ? 1U : 0U;
    require(ours.normal == batch[i].value_or(footing::GroundHit{}).normal &&
                steps[0][i].value_or(footing::Step{}).position ==
                    steps[2][i].value_or(footing::Step{}).position,
            "single and batch answers on " + scene.level.name);
  }
  require(differ < crowd / 200, "hits and Embree's on " + scene.level.name);
  return times;
}

void beside_embree(const std::vector<Scene>& scenes) {
  std::vector<std::vector<double>> times;
  {
    Table table("Units: the mean call of a wandering crowd, in ns", "Level",
                {{"Hit", 0},
                 {"Hit in a batch", 0},
                 {"Foot", 0},
                 {"Step", 0},
                 {"Step with foot", 0},
                 {"Step in a batch", 0},
                 {"Embree single", 0},
                 {"Embree best", 0}});
    for (const Scene& scene : scenes)
      table.row(scene.level.name, times.emplace_back(time_calls(scene)));
  }
  Table table("Units: times Embree's speed, on the shared levels", "Level",
              {{"Hit", 1, true},
               {"Hit in a batch", 1, true},
               {"Foot", 2, true},
               {"Step", 2, true},
               {"Time of a step with foot over one without", 1, true}});
  for (std::size_t i = 0; i + 2 < scenes.size(); ++i) {
    const std::vector<double>& t = times[i];
    table.row(scenes[i].level.name,
              {t[6] / t[0], t[7] / t[1], t[6] / t[2], t[6] / t[3], t[4] / t[3]});
  }
}

/// Nine triangles in ten have the tag that the mask takes.
void filtered_batches(const std::vector<Scene>& scenes) {
  Table table("Units: the time of a batch over that of a plain one", "Level",
              {{"Heights, slope", 2, true},
               {"Heights, mask", 2, true},
               {"Heights, own probes", 2, true},
               {"Hits, slope", 2, true},
               {"Hits, mask", 2, true},
               {"Hits, own probes", 2, true}});
  for (const Scene& scene : scenes) {
    support::Random random(18);
    std::vector<std::uint32_t> tags(scene.level.triangles.size());
    for (std::size_t i = 0; i < tags.size(); ++i)
      tags[i] = i % 16 != 0 ? tags[i - 1] : random.one_in(10) ? 2 : 1;
    const footing::Ground ground =
        footing::build_ground(scene.level.triangles, {.tags = tags}).value();
    const std::vector<glm::vec3>& points = scene.foot_steps.to;
    std::vector<footing::Probe> probes(points.size());
    for (footing::Probe& probe : probes)
      probe = {random.between(0.4, 0.6), random.between(0.4, 0.6)};
    std::vector<std::optional<float>> heights(points.size());
    std::vector<std::optional<footing::GroundHit>> hits(points.size());
    std::vector<std::function<void()>> jobs;
    const auto add = [&](const auto& probe) {
      jobs.emplace_back([&, probe] { ground_heights(ground, points, heights, probe); });
      jobs.emplace_back([&, probe] { ground_hits(ground, points, hits, probe); });
    };
    add(bare);
    add(footing::Probe{.step_up = 0.5F, .max_drop = 0.5F, .max_slope = 1.2F});
    add(footing::Probe{.step_up = 0.5F, .max_drop = 0.5F, .mask = 1});
    add(std::span<const footing::Probe>(probes));
    const auto t = race(jobs);
    table.row(scene.level.name,
              {t[2] / t[0], t[4] / t[0], t[6] / t[0], t[3] / t[1], t[5] / t[1], t[7] / t[1]});
  }
}

}  // namespace

void units() {
  beside_embree(all_scenes());
  filtered_batches(all_scenes());
}

}  // namespace bench
