#include "scatter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "load/file.hpp"

namespace demo {
namespace {

/// The area of a triangle that is level enough to start on, else zero.
double walkable_area(const footing::Triangle& t) {
  const glm::dvec3 normal = glm::cross(glm::dvec3(t.b - t.a), glm::dvec3(t.c - t.a));
  return std::hypot(normal.x, normal.z) < 0.9 * normal.y ? normal.y / 2 : 0;
}

/// The level's triangles, or evenly chosen ones of a map.
std::vector<footing::Triangle> triangles_of(const Stage& stage) {
  if (stage.map.samples.empty()) return stage.level.triangles;
  std::vector<footing::Triangle> some;
  const std::size_t every = stage.triangle_count() / 300'000 | 1;
  footing::for_each_near(
      stage.field, stage.bounds,
      [&](const footing::Triangle& triangle, std::uint32_t id, std::uint32_t /*tag*/) {
        if (id % every == 0) some.push_back(triangle);
      });
  return some;
}

/// Each triangle's share of the crowd, as an area.
std::vector<double> shares_of(const std::vector<footing::Triangle>& triangles, const Stage& stage,
                              const SceneOptions& options) {
  std::vector<double> areas(triangles.size());
  std::ranges::transform(triangles, areas.begin(), walkable_area);
  std::vector<double> sorted = areas;
  std::erase(sorted, 0);
  if (sorted.empty()) {
    throw FileError(
        options.level,
        stage.map.samples.empty()
            ? "nothing in it faces up to stand on (is y up, and do fronts wind anticlockwise?)"
            : "it is too steep to stand on (raise --cell-size, or lower --height-scale)");
  }
  // A few huge triangles, such as a plain round a town, must not take the whole crowd.
  std::ranges::sort(sorted);
  const double largest = 20 * sorted[sorted.size() * 99 / 100];
  for (double& area : areas) area = std::min(area, largest);
  return areas;
}

/// Files come in any units, so a unit is sized to the level and to the room that it has.
float height_to_suit(double area, std::size_t units) {
  const auto side = static_cast<float>(std::sqrt(area));
  const float roomy = side / std::sqrt(static_cast<float>(units)) / 1.5F;
  return std::min(std::clamp(1.8F, side / 300, side / 20), roomy);
}

/// Whether the part of a body above its legs is clear of the level.
bool trunk_fits(const footing::World& world, const footing::Body& body, const glm::vec3& feet) {
  return !footing::overlaps(
      world,
      footing::Capsule{feet + glm::vec3(0, body.step_up + body.radius, 0),
                       feet + glm::vec3(0, body.height - body.radius, 0), body.radius + body.skin});
}

/// Whether a place is out in the open. A floor often runs on under a block, and from inside that
/// one sees the backs of triangles in most directions.
bool is_open(const footing::World& world, float height, const glm::vec3& feet) {
  if (footing::ceiling_height(world, feet, {height / 50, 2 * height})) return false;
  const std::array<glm::vec3, 5> ways{{{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, 1, 0}}};
  const auto meets_a_back = [&](const glm::vec3& way) {
    const auto hit = footing::raycast(world, {feet + glm::vec3(0, height / 2, 0), way});
    return hit && !hit->front_face;
  };
  return std::ranges::count_if(ways, meets_a_back) < 3;
}

/// The places that units have taken, in square cells as wide as the distance that they keep.
class TakenPlaces {
 public:
  explicit TakenPlaces(const footing::Body& body)
      : apart_(2 * (body.radius + body.skin)), height_(body.height) {}

  void add(const glm::vec3& feet) { cells_.emplace(cell_of(feet), feet); }

  [[nodiscard]] bool has_one_near(const glm::vec3& feet) const {
    const auto [x, z] = cell_of(feet);
    for (const double column : {x - 1, x, x + 1}) {
      const auto end = cells_.upper_bound({column, z + 1});
      for (auto other = cells_.lower_bound({column, z - 1}); other != end; ++other) {
        const glm::vec3 gap = other->second - feet;
        if (std::hypot(gap.x, gap.z) < apart_ && std::abs(gap.y) < height_) return true;
      }
    }
    return false;
  }

 private:
  using Cell = std::pair<double, double>;

  [[nodiscard]] Cell cell_of(const glm::dvec3& feet) const {
    return {std::floor(feet.x / apart_), std::floor(feet.z / apart_)};
  }

  float apart_, height_;
  std::multimap<Cell, glm::vec3> cells_;
};

}  // namespace

Scattered scatter_units(const Stage& stage, const SceneOptions& options, std::mt19937& random) {
  const std::vector<footing::Triangle> triangles = triangles_of(stage);
  const std::vector<double> shares = shares_of(triangles, stage, options);
  const double area = std::accumulate(shares.begin(), shares.end(), 0.0) *
                      static_cast<double>(stage.triangle_count()) /
                      static_cast<double>(triangles.size());
  const footing::Body body =
      body_of_height(options.height > 0 ? options.height : height_to_suit(area, options.units));

  std::vector<Unit> units;
  TakenPlaces taken(body);
  for (std::size_t i = 0; stage.lift && i < std::min<std::size_t>(2, options.units / 4); ++i) {
    units.push_back(unit_at(stage.lift->to_world * glm::vec4(i == 0 ? -0.7F : 0.7F, 0, 0.3F, 1)));
    units.back().waiting = true;
    taken.add(units.back().mover.feet);
  }
  std::discrete_distribution<std::size_t> choose(shares.begin(), shares.end());
  std::uniform_real_distribution<float> share(0, 1);
  const std::size_t patience = 10 * options.units + 1000;
  for (std::size_t tries = 0; units.size() < options.units; ++tries) {
    const auto& [a, b, c] = triangles[choose(random)];
    const float along = std::sqrt(share(random));
    const glm::vec3 place = a + (b - a) * along + (c - b) * (along * share(random));
    // Where room is short, the demands are dropped one by one. The mover then makes what it can.
    if (tries < 2 * patience && taken.has_one_near(place)) continue;
    if (tries < 3 * patience && !trunk_fits(stage.world, body, place)) continue;
    if (tries < patience && !is_open(stage.world, body.height, place)) continue;
    const float heading = 6.2832F * share(random);
    units.push_back(unit_at(place, heading, share(random)));
    taken.add(place);
  }
  return {body, std::move(units)};
}

}  // namespace demo
