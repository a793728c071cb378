#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>

#include "picture.hpp"

namespace demo {

footing::Camera look_at(const glm::vec3& eye, const glm::vec3& target, float aspect) {
  const float distance = glm::distance(eye, target);
  return {glm::lookAt(eye, target, {0, 1, 0}),
          glm::perspective(0.7F, aspect, distance / 20, distance * 1000)};
}

std::array<glm::vec3, 2> view_of_crowd(const Crowd& crowd) {
  const footing::Aabb level = crowd.stage.bounds;
  const glm::vec3 size = level.max - level.min;
  if (const float side = std::max(size.x, size.z);
      side < 30 * crowd.body.height || crowd.units.empty()) {
    const glm::vec3 middle =
        (level.min + level.max) / 2.0F + glm::vec3(0.02F, -0.06F, 0.07F) * side;
    return {middle + glm::vec3(-0.2F, 0.5F, 0.85F) * std::max(side, 3 * crowd.body.height), middle};
  }
  // Of some views of some units, the one that shows most of them, on ground that is not all flat.
  const float reach = 9 * crowd.body.height;
  std::array<glm::vec3, 2> best{};
  float best_score = -1;
  for (std::size_t i = 0; i < std::min<std::size_t>(crowd.units.size(), 200); ++i) {
    const glm::vec3 target = crowd.units[i].mover.feet;
    const float angle = crowd.units[i].heading;
    const glm::vec3 eye =
        target + glm::vec3(std::sin(angle), 0.6F, std::cos(angle)) * (1.7F * reach);
    float seen = 0;
    float relief = 0;
    for (const Unit& unit : crowd.units) {
      if (seen == 100) break;
      const glm::vec3 waist = unit.mover.feet + glm::vec3(0, crowd.body.height / 2, 0);
      if (glm::distance(waist, target) > reach ||
          footing::raycast_any(crowd.stage.world, {eye, waist - eye, 1}, {.front_only = true}))
        continue;
      ++seen;
      relief += std::min(std::abs(unit.mover.feet.y - target.y) / crowd.body.height, 1.0F);
    }
    if (seen + 2 * relief <= best_score) continue;
    best_score = seen + 2 * relief;
    best = {eye, target};
  }
  return best;
}

}  // namespace demo
