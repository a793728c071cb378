// The slowest cast, contact, nearest point and ray beside the median: on real levels, on awkward
// ones, and on each kind of level.
#include <algorithm>

#include "bodies.hpp"
#include "single_calls.hpp"
#include "support/awkward.hpp"
#include "support/wander.hpp"

namespace bench {
namespace {

constexpr std::size_t call_count = 3000;

Table slowest_table(const std::string& title) {
  std::vector<Table::Column> columns;
  for (const char* call :
       {"Capsule cast", "Sphere cast", "Contacts", "Nearest point", "Ray", "Foot"})
    columns.insert(columns.end(), {{call, 2}, {"slowest"}});
  return {title + ": the median and the slowest of 3,000 calls, in µs", "Level", columns};
}

/// Casts and rays go a unit down as well as ahead, so that nearly all of them hit.
template <class Level>
void add_level(Table& table, const std::string& name, const Level& level,
               std::span<const glm::vec3> places) {
  const Bodies bodies(level, places, call_count);
  const std::vector<glm::vec3>& centers = bodies.centers;
  const glm::vec3 down(0, -1, 0);
  std::array<footing::Contact, 8> found;
  std::vector<double> row;
  const auto add = [&](const auto& call) {
    const auto times = time_each(
        centers.size(), [&](std::size_t i) { return call(centers[i], bodies.motions[i]); });
    row.insert(row.end(), {median_of(times), std::ranges::max(times)});
  };
  add([&](auto at, auto way) {
    return capsule_cast(level, body_at(at), way + down, 1).has_value();
  });
  add([&](auto at, auto way) {
    return capsule_cast(level, body_at(at, 0), way + down, 1).has_value();
  });
  add([&](auto at, auto /*way*/) {
    return contacts(level, body_at(at + down * 0.1F), found).count;
  });
  add([&](auto at, auto /*way*/) { return closest_point(level, at).has_value(); });
  add([&](auto at, auto way) { return raycast(level, {at, way + down}).has_value(); });
  add([&](auto at, auto /*way*/) {
    return ground_height(level, at, {0, 2, footing::all_tags, body_radius}).has_value();
  });
  table.row(name, row);
}

std::vector<glm::vec3> places_on(const std::vector<footing::Triangle>& triangles) {
  support::Random random(32);
  return support::points_on(triangles, 8 * call_count, 1.2, random);
}

void each_kind_of_level() {
  Table table = slowest_table("Shapes on each kind of level");
  constexpr std::size_t side = 257;
  support::Random random(33);
  std::vector<std::uint8_t> samples(side * side);
  for (std::uint8_t& sample : samples) sample = static_cast<std::uint8_t>(random.below(30));
  const footing::Heightfield field =
      footing::make_heightfield(samples, {.columns = side, .rows = side, .scale = {1, 0.01F, 1}})
          .value();
  const std::vector<footing::Triangle> triangles = extract_triangles(field).value();
  const footing::Surface surface = footing::build_surface(triangles).value();
  std::vector<glm::vec3> places = places_on(triangles);
  add_level(table, "a rough heightfield", field, places);
  add_level(table, "a Surface of it", surface, places);

  const glm::mat4 turn = glm::rotate(glm::mat4(1), 0.6F, {0, 1, 0});
  for (glm::vec3& place : places) place = turn * glm::vec4(place, 1);
  add_level(table, "that, turned by `place`", footing::place(surface, turn).value(), places);
  footing::World world;
  for (int i = 0; i < 10'000; ++i)
    world.add(surface, glm::translate(turn, glm::vec3(i % 100, 0, i / 100) * 256.0F)).value();
  add_level(table, "a world of 10,000 of those", world, places);
}

}  // namespace

void slowest_shapes() {
  {
    Table table = slowest_table("Shapes on real levels");
    for (const NamedLevel& level : levels())
      add_level(table, level.name, footing::build_surface(level.triangles).value(),
                places_on(level.triangles));
  }
  {
    Table table = slowest_table("Shapes among 20,000 awkward triangles");
    for (const support::AwkwardLevel& awkward : support::awkward_levels) {
      const auto triangles =
          awkward.make(std::string_view(awkward.name).starts_with("floors") ? 10'000 : 20'000);
      add_level(table, awkward.name, footing::build_surface(triangles).value(),
                places_on(triangles));
    }
  }
  each_kind_of_level();
}

}  // namespace bench
