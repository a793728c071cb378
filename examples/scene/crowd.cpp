#include "crowd.hpp"

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>

#include "load/file.hpp"
#include "made.hpp"
#include "stopwatch.hpp"

namespace demo {
namespace {

/// In heights of a unit.
constexpr float knee = 0.25F;
constexpr float steepest = 0.9F;

/// The area of a triangle that is level enough to stand on, else zero.
double walkable_area(const footing::Triangle& t) {
  const glm::dvec3 normal = glm::cross(glm::dvec3(t.b - t.a), glm::dvec3(t.c - t.a));
  return std::hypot(normal.x, normal.z) < steepest * normal.y ? normal.y / 2 : 0;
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

glm::vec3 direction_of(const Unit& unit) {
  return {std::sin(unit.heading), 0, std::cos(unit.heading)};
}

}  // namespace

Crowd::Crowd(const SceneOptions& options)
    : stage(options),
      character(options.character.empty() ? made_character() : load_character(options.character)),
      blending(options.blending),
      skin(value_or_throw(footing::build_skin(character.merged.mesh, {.blending = blending}),
                          options.character)) {
  scatter(options);
  bake_clip(options);
}

void Crowd::scatter(const SceneOptions& options) {
  const std::vector<footing::Triangle> triangles = triangles_of(stage);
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
  double room = 0;
  for (double& area : areas) room += area = std::min(area, largest);
  room *= static_cast<double>(stage.triangle_count()) / static_cast<double>(triangles.size());

  // Files come in any units, so a unit is sized to the level and to the room that it has.
  const auto side = static_cast<float>(std::sqrt(room));
  const float roomy = side / std::sqrt(static_cast<float>(options.units)) / 1.5F;
  height = options.height > 0 ? options.height
                              : std::min(std::clamp(1.8F, side / 300, side / 20), roomy);

  units.clear();
  for (std::size_t i = 0; stage.lift && i < std::min<std::size_t>(2, options.units / 4); ++i) {
    const glm::vec4 aboard(i == 0 ? -0.7F : 0.7F, 0, 0.3F, 1);
    units.push_back({.position = stage.lift->to_world * aboard, .waiting = true});
  }
  std::discrete_distribution<std::size_t> choose(areas.begin(), areas.end());
  std::uniform_real_distribution<float> share(0, 1);
  for (std::size_t tries = 0; units.size() < options.units; ++tries) {
    const auto& [a, b, c] = triangles[choose(random_)];
    const float along = std::sqrt(share(random_));
    const glm::vec3 place = a + (b - a) * along + (c - b) * (along * share(random_));
    if (!footing::ceiling_height(stage.world, place, {height / 50, 2 * height}) ||
        tries > 20 * options.units)
      units.push_back({place, 6.2832F * share(random_), share(random_)});
  }
}

void Crowd::bake_clip(const SceneOptions& options) {
  const Animation* walk = walk_of(character);
  const int count = walk != nullptr && walk->duration > 0 ? 256 : 1;
  if (count > 1) duration_ = walk->duration;
  footing::Aabb whole;
  for (int i = 0; i < count; ++i) {
    frames_.push_back(
        sample(character, walk, duration_ * static_cast<float>(i) / static_cast<float>(count)));
    const footing::Aabb box = footing::skinned_bounds(skin, frames_.back().pose());
    if (box.empty()) throw FileError(options.character, "one of its poses is not finite");
    whole = footing::enclose(whole, box);
  }
  const glm::vec3 size = whole.max - whole.min;
  const float tall = std::max({size.y, size.x * 0.6F, size.z * 0.6F});
  if (tall <= 0) throw FileError(options.character, "it has no size");
  const glm::vec3 middle = (whole.min + whole.max) / 2.0F;
  to_unit_ = glm::translate(glm::scale(glm::mat4(1), glm::vec3(1 / tall)),
                            -glm::vec3(middle.x, whole.min.y, middle.z));
}

std::size_t Crowd::frame_of(const Unit& unit) const {
  return static_cast<std::size_t>(unit.phase * static_cast<float>(frames_.size())) % frames_.size();
}

footing::Pose Crowd::pose_of(const Unit& unit) const {
  return frames_[frame_of(unit)].pose(unit.to_world);
}

void Crowd::move_stage() {
  std::vector<std::pair<Unit*, footing::Rider>> riders;
  for (Unit& unit : units) {
    if (!stage.lift) break;
    const auto under = footing::ground_hit(stage.world, unit.position, {height / 50, height / 50});
    if (under && under->placement == stage.lift->placement)
      riders.emplace_back(&unit,
                          footing::board(stage.world, under->placement, unit.position).value());
  }
  stage.advance(frame_time);
  for (const auto& [unit, rider] : riders)
    unit->position = footing::carry(stage.world, rider).value().position;
}

void Crowd::walk(Unit& unit) {
  if (unit.goal && --unit.detour <= 0) {
    const glm::vec3 left = *unit.goal - unit.position;
    unit.waiting = std::hypot(left.x, left.z) < height / 10;
    if (!unit.waiting) unit.heading = std::atan2(left.x, left.z);
    unit.detour = 0;
  }
  if (unit.waiting) return;
  unit.phase = glm::fract(unit.phase + frame_time / duration_);
  // Ground has no walls, so a short ray feels for what is taller than the unit.
  const glm::vec3 way = direction_of(unit);
  if (!footing::raycast_any(stage.world,
                            {unit.position + glm::vec3(0, height / 2, 0), way, height / 5})) {
    const auto arrived = stage.with_ground([&](const auto& ground) {
      const auto step = footing::step_along(
          ground, unit.position, unit.position + way * (0.8F * height * frame_time),
          {.step_up = knee * height, .max_drop = knee * height, .max_slope = steepest}, height);
      if (step) unit.position = step->position;
      return step && step->end == footing::StepEnd::arrived;
    });
    if (arrived) return;
  }
  unit.heading =
      std::fmod(unit.heading + std::uniform_real_distribution<float>(1, 5)(random_), 6.2832F);
  unit.detour = 40;
}

FrameTimes Crowd::step() {
  move_stage();
  heights_.resize(units.size());
  FrameTimes times;
  times.ground = seconds_of([this] {
    stage.with_ground([this](const auto& ground) {
      return footing::ground_heights(ground, footing::view(units, &Unit::position), heights_,
                                     {.step_up = knee * height});
    });
  });
  for (std::size_t i = 0; i < units.size(); ++i)
    units[i].position.y = heights_[i].value_or(units[i].position.y);
  times.steps = seconds_of([this] {
    for (Unit& unit : units) walk(unit);
  });
  for (Unit& unit : units) {
    const glm::mat4 standing = glm::translate(glm::mat4(1), unit.position);
    unit.to_world =
        glm::scale(glm::rotate(standing, unit.heading, {0, 1, 0}), glm::vec3(height)) * to_unit_;
  }
  times.bounds = seconds_of([this] {
    for (Unit& unit : units) unit.box = footing::skinned_bounds(skin, pose_of(unit), unit.hint);
  });
  return times;
}

std::string Crowd::describe(const footing::InstanceHit& hit) const {
  const std::uint32_t joint = footing::dominant_joint(skin, hit).value_or(0);
  return "unit " + std::to_string(hit.instance) + ", triangle " + std::to_string(hit.triangle) +
         ", joint " + std::to_string(joint) + " (" +
         character.node_names[character.merged.mesh.joints[joint].node] + ")";
}

std::optional<footing::InstanceHit> Crowd::pick(footing::Ray ray) const {
  if (const auto wall = footing::raycast(stage.world, ray, {.front_only = true}))
    ray.max_distance = wall->distance;
  return footing::raycast(instances(), ray);
}

}  // namespace demo
