#include "crowd.hpp"

#include <algorithm>
#include <chrono>

#include <glm/gtc/matrix_transform.hpp>

#include "load/file.hpp"
#include "made.hpp"

namespace demo {
namespace {

constexpr float frame_time = 1.0F / 60;

template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The area of a triangle that is level enough to stand on, else zero.
double walkable_area(const footing::Triangle& t) {
  const glm::dvec3 normal = glm::cross(glm::dvec3(t.b - t.a), glm::dvec3(t.c - t.a));
  return normal.y > 0.75 * glm::length(normal) ? normal.y / 2 : 0;
}

}  // namespace

Crowd::Crowd(const SceneOptions& options)
    : level(options.level.empty() ? made_level() : load_level(options.level)),
      ground(value_or_throw(footing::build_ground(level.triangles), options.level)),
      surface(value_or_throw(footing::build_surface(level.triangles), options.level)),
      character(options.character.empty() ? made_character() : load_character(options.character)),
      skin(value_or_throw(footing::build_skin(character.merged.mesh), options.character)) {
  scatter(options);
  bake_clip(options);
}

void Crowd::scatter(const SceneOptions& options) {
  std::vector<double> areas;
  for (const footing::Triangle& triangle : level.triangles)
    areas.push_back(walkable_area(triangle));
  std::vector<double> sorted = areas;
  std::erase(sorted, 0);
  if (sorted.empty())
    throw FileError(
        options.level,
        "nothing in it faces up to stand on (is y up, and do fronts wind anticlockwise?)");
  // A few huge triangles, such as a plain round a town, must not take the whole crowd.
  std::ranges::sort(sorted);
  const double largest = 20 * sorted[sorted.size() * 99 / 100];
  double room = 0;
  for (double& area : areas) room += area = std::min(area, largest);

  // Files come in any units, so a unit is sized to the level and to the room that it has.
  const auto side = static_cast<float>(std::sqrt(room));
  const float roomy = side / std::sqrt(static_cast<float>(options.units)) / 1.5F;
  height = options.height > 0 ? options.height
                              : std::min(std::clamp(1.8F, side / 300, side / 20), roomy);

  std::discrete_distribution<std::size_t> choose(areas.begin(), areas.end());
  std::uniform_real_distribution<float> share(0, 1);
  for (std::size_t tries = 0; units.size() < options.units; ++tries) {
    const auto& [a, b, c] = level.triangles[choose(random_)];
    const float along = std::sqrt(share(random_));
    const glm::vec3 place = a + (b - a) * along + (c - b) * (along * share(random_));
    const bool headroom = !footing::raycast_any(surface, {place, {0, 1, 0}, 2 * height},
                                                {.min_distance = height / 50});
    if (headroom || tries > 20 * options.units)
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
  to_unit_ = glm::translate(glm::scale(glm::mat4(1), glm::vec3(height / tall)),
                            -glm::vec3(middle.x, whole.min.y, middle.z));
}

footing::Pose Crowd::pose_of(const Unit& unit) const {
  return frames_[static_cast<std::size_t>(unit.phase * static_cast<float>(frames_.size())) %
                 frames_.size()]
      .pose(unit.to_world);
}

FrameTimes Crowd::step() {
  targets_.resize(units.size());
  heights_.resize(units.size());
  const float stride = 0.8F * height * frame_time;
  for (std::size_t i = 0; i < units.size(); ++i) {
    targets_[i] = units[i].position +
                  glm::vec3(std::sin(units[i].heading), 0, std::cos(units[i].heading)) * stride;
  }
  FrameTimes times;
  times.ground = seconds_of([this] {
    footing::ground_heights(ground, targets_, heights_,
                            {.step_up = height, .max_drop = 0.25F * height});
  });
  std::uniform_real_distribution<float> turn(1, 5);
  for (std::size_t i = 0; i < units.size(); ++i) {
    Unit& unit = units[i];
    // Ground between the knee and the head is in the way.
    const float found = heights_[i].value_or(footing::unlimited);
    if (found <= unit.position.y + 0.25F * height) {
      unit.position = {targets_[i].x, found, targets_[i].z};
    } else {
      unit.heading += turn(random_);
    }
    unit.phase = glm::fract(unit.phase + frame_time / duration_);
    unit.to_world =
        glm::rotate(glm::translate(glm::mat4(1), unit.position), unit.heading, {0, 1, 0}) *
        to_unit_;
  }
  times.bounds = seconds_of([this] {
    for (Unit& unit : units) unit.box = footing::skinned_bounds(skin, pose_of(unit));
  });
  return times;
}

std::optional<footing::InstanceHit> Crowd::pick(footing::Ray ray) const {
  if (const auto wall = footing::raycast(surface, ray, {.front_only = true}))
    ray.max_distance = wall->distance;
  return footing::raycast(footing::view(units,
                                        [this](const Unit& unit) {
                                          return footing::Instance{&skin, pose_of(unit), unit.box};
                                        }),
                          ray);
}

}  // namespace demo
