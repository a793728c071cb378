// The slowest of a unit's calls beside the median, since one slow call drops a frame.
#include <algorithm>

#include "single_calls.hpp"
#include "support/awkward.hpp"
#include "walkers.hpp"

namespace bench {
namespace {

/// The median and the slowest of some calls, in microseconds.
template <std::invocable<std::size_t> Call>
std::array<double, 2> median_and_slowest(std::size_t count, Call call) {
  const auto times = time_each(count, [&](std::size_t i) { return call(i).has_value(); });
  return {median_of(times), std::ranges::max(times)};
}

/// Adds both to a row of a table.
template <std::invocable<std::size_t> Call>
void add_times(std::vector<double>& row, std::size_t count, Call call) {
  for (const double time : median_and_slowest(count, call)) row.push_back(time);
}

/// The columns for a hit, a foot, and a short step without and with the foot, then some `more`.
std::vector<Table::Column> unit_columns(std::initializer_list<Table::Column> more = {}) {
  std::vector<Table::Column> columns;
  for (const char* call : {"Hit", "Foot", "Step of 0.1", "With foot"})
    columns.insert(columns.end(), {{call, 2}, {"slowest"}});
  columns.insert(columns.end(), more);
  return columns;
}

void slowest_calls(const std::vector<Scene>& scenes) {
  constexpr std::size_t count = 3000;
  Table table("Units: the median and the slowest of 3,000 calls, in µs", "Level",
              unit_columns({{"Over the median", 0}, {"Step of 5 with foot"}, {"slowest", 0}}));
  for (const Scene& scene : scenes) {
    const auto step = [&](const footing::Probe& probe, double length) {
      const Recording steps(scene.level, scene.ground, probe, count, 1, length);
      return median_and_slowest(count, [&](std::size_t i) {
        return step_along(scene.ground, steps.from[i], steps.to[i], probe, body);
      });
    };
    const auto hit = median_and_slowest(count, [&](std::size_t i) {
      return ground_hit(scene.ground, scene.bare_steps.to[i], bare);
    });
    const auto height = median_and_slowest(count, [&](std::size_t i) {
      return ground_height(scene.ground, scene.foot_steps.to[i], foot);
    });
    const auto plain = step(bare, 0.1);
    const auto wide = step(foot, 0.1);
    const auto far_step = step(foot, 5);
    table.row(scene.level.name, {hit[0], hit[1], height[0], height[1], plain[0], plain[1], wide[0],
                                 wide[1], wide[1] / wide[0], far_step[0], far_step[1]});
  }
}

void awkward_calls() {
  constexpr std::size_t count = 1000;
  Table table("Units: 20,000 awkward triangles, the median and the slowest of 1,000 calls, in µs",
              "Level", unit_columns());
  for (const support::AwkwardLevel& awkward : support::awkward_levels) {
    const bool of_floors = std::string_view(awkward.name).starts_with("floors");
    const NamedLevel level{awkward.name, awkward.make(of_floors ? 10'000 : 20'000), {}};
    const footing::Ground ground = footing::build_ground(level.triangles).value();
    support::Random random(20);
    const auto units =
        support::wanderers(support::points_on(level.triangles, count, 1.2, random), random);
    std::vector<glm::vec3> targets(count);
    for (std::size_t i = 0; i < count; ++i) targets[i] = units[i].ahead(0.1);
    std::vector<double> row;
    add_times(row, count,
              [&](std::size_t i) { return ground_hit(ground, units[i].position, bare); });
    add_times(row, count,
              [&](std::size_t i) { return ground_height(ground, units[i].position, foot); });
    for (const footing::Probe& probe : {bare, foot})
      add_times(row, count, [&](std::size_t i) {
        return step_along(ground, units[i].position, targets[i], probe, body);
      });
    table.row(level.name, row);
  }
}

void footprints(const Scene& scene) {
  Table table(
      "Units: a footprint on " + scene.level.name + ", the median and the slowest of 3,000, in µs",
      "Contacts", {{"Median", 2}, {"Slowest"}});
  for (const int count : {4, 8, 32}) {
    std::vector<glm::vec2> contacts;
    contacts.reserve(footing::max_contacts);
    for (int i = 0; i < count; ++i)
      contacts.push_back(
          support::furniture::on_circle(static_cast<float>(i) / static_cast<float>(count)));
    const auto times = median_and_slowest(3000, [&](std::size_t i) {
      return footprint(scene.ground, scene.bare_steps.to[i], {1, 0, 0}, contacts, {2, 2});
    });
    table.row(std::to_string(count), {times[0], times[1]});
  }
}

void slowest_batches(const std::vector<Scene>& scenes) {
  constexpr std::size_t size = 256;
  Table table("Units: the median and the slowest of 256 batches of 256, in µs", "Level",
              {{"Heights"},
               {"slowest"},
               {"Hits"},
               {"slowest"},
               {"Hits, slope and mask"},
               {"slowest"},
               {"Hits, own probes"},
               {"slowest"},
               {"Steps", 0},
               {"slowest", 0}});
  for (const Scene& scene : scenes) {
    const std::vector<footing::Probe> probes(size, bare);
    std::vector<std::optional<float>> heights(size);
    std::vector<std::optional<footing::GroundHit>> hits(size);
    std::vector<std::optional<footing::Step>> steps(size);
    std::vector<double> row;
    const auto add = [&](const auto& call) {
      const auto batch = [&](std::size_t i) {
        return std::optional(call(std::span(scene.bare_steps.from).subspan(i * size, size),
                                  std::span(scene.bare_steps.to).subspan(i * size, size)));
      };
      add_times(row, crowd * frame_count / size, batch);
    };
    const footing::Ground& ground = scene.ground;
    add([&](auto /*from*/, auto to) { return ground_heights(ground, to, heights, bare); });
    add([&](auto /*from*/, auto to) { return ground_hits(ground, to, hits, bare); });
    add([&](auto /*from*/, auto to) {
      return ground_hits(ground, to, hits, {0.5F, 0.5F, 1, 0, 1.2F});
    });
    add([&](auto /*from*/, auto to) { return ground_hits(ground, to, hits, probes); });
    add([&](auto from, auto to) { return steps_along(ground, from, to, steps, bare, body); });
    table.row(scene.level.name, row);
  }
}

template <class G>
void kind_row(Table& table, const std::string& name, const G& ground, support::Random& random) {
  std::vector<glm::vec3> points;
  while (points.size() < 3000) {
    if (const auto hit = ground_hit(ground, random.inside(ground.bounds())))
      points.push_back(hit->point);
  }
  std::vector<double> row;
  const auto add = [&](const auto& call) {
    add_times(row, points.size(), [&](std::size_t i) { return call(points[i]); });
  };
  add([&](const glm::vec3& p) { return ground_height(ground, p, bare); });
  add([&](const glm::vec3& p) { return ground_hit(ground, p, bare); });
  add([&](const glm::vec3& p) { return ground_height(ground, p, foot); });
  add([&](const glm::vec3& p) {
    return step_along(ground, p, p + glm::vec3(0.06F, 0, 0.08F), foot, body);
  });
  table.row(name, row);
}

void each_kind(const Scene& scene) {
  Table table("Units: each kind of ground, the median and the slowest of 3,000 calls, in µs",
              "Ground",
              {{"Height", 2},
               {"slowest", 2},
               {"Hit", 2},
               {"slowest", 2},
               {"Foot", 2},
               {"slowest"},
               {"Step of 0.1 with foot", 2},
               {"slowest"}});
  support::Random random(21);
  kind_row(table, scene.level.name, scene.ground, random);

  footing::World world;
  const footing::Surface surface = footing::build_surface(scene.level.triangles).value();
  const float pitch = glm::distance(scene.level.box.min, scene.level.box.max);
  for (int row = -50; row < 50; ++row) {
    for (int column = -50; column < 50; ++column) {
      const glm::mat4 moved = glm::translate(glm::mat4(1), glm::vec3(column, 0, row) * pitch);
      world.add(surface, scene.ground, glm::rotate(moved, random.between(0, 6.3), {0, 1, 0}))
          .value();
    }
  }
  kind_row(table, "a world of 10,000 of it", world, random);

  constexpr std::size_t side = 1025;
  std::vector<std::uint16_t> samples(side * side);
  for (std::uint16_t& sample : samples) sample = static_cast<std::uint16_t>(random.below(100));
  kind_row(
      table, "a rough heightfield, 1,025 a side",
      footing::make_heightfield(samples, {.columns = side, .rows = side, .scale = {1, 0.01F, 1}})
          .value(),
      random);
}

}  // namespace

void slowest() {
  slowest_calls(all_scenes());
  slowest_batches(all_scenes());
  each_kind(all_scenes().front());
  awkward_calls();
  footprints(all_scenes().front());
}

}  // namespace bench
