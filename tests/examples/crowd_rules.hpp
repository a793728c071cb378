// What the demo's units and its following camera must keep to, on any level.
#pragma once

#include "support/test.hpp"

#include "scene/play.hpp"

namespace support {

/// The least gap between the capsules of two units. It is below zero if they overlap.
inline float least_gap_between_units(const demo::Crowd& crowd) {
  const float width = 2 * crowd.body.radius;
  float least = unlimited;
  for (std::size_t i = 0; i < crowd.units.size(); ++i) {
    const glm::vec3 one = crowd.units[i].mover.feet;
    for (std::size_t j = 0; j < i; ++j) {
      const glm::vec3& other = crowd.units[j].mover.feet;
      const float over = std::max(std::abs(one.y - other.y) - (crowd.body.height - width), 0.0F);
      least = std::min(least, std::hypot(one.x - other.x, over, one.z - other.z) - width);
    }
  }
  return least;
}

/// Runs the crowd. No two units may overlap, and none may cross a triangle, sink into one or fall.
/// Returns the mean length of a unit's path, as a share of what it would walk with nothing in the
/// way.
inline double walk_by_the_rules(demo::Crowd& crowd, int frames) {
  const Body& body = crowd.body;
  const glm::vec3 hips(0, body.step_up + body.radius, 0);
  const glm::vec3 head(0, body.height - body.radius, 0);
  double walked = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const std::vector<demo::Unit> before = crowd.units;
    crowd.step();
    INFO("frame " << frame);
    REQUIRE(least_gap_between_units(crowd) > -body.skin);
    for (std::size_t i = 0; i < before.size(); ++i) {
      const glm::vec3 from = before[i].mover.feet;
      const glm::vec3 to = crowd.units[i].mover.feet;
      const bool crossed = raycast_any(crowd.stage.world, {from + hips, to - from, 1});
      const bool sunk =
          overlaps(crowd.stage.world, Capsule{to + hips, to + head, body.radius - body.skin});
      const bool fell = crowd.units[i].rise < -demo::gravity / 4;
      if (crossed || sunk || fell) {
        CAPTURE(i, from.x, from.y, from.z, to.x, to.y, to.z, crossed, sunk, fell);
        FAIL();
      }
      walked += std::hypot(to.x - from.x, to.z - from.z);
    }
  }
  return walked / static_cast<double>(crowd.units.size()) / frames /
         (demo::strolling_pace * body.height * demo::frame_time);
}

/// Whether nothing of the level is between the player's neck and any corner of the near plane.
inline bool camera_is_clear(const demo::Play& play) {
  const Camera camera = play.camera();
  const glm::dmat4 to_world = glm::inverse(glm::dmat4(camera.projection) * glm::dmat4(camera.view));
  const glm::vec3 neck =
      play.player()->mover.feet + glm::vec3(0, 0.8F * play.crowd->body.height, 0);
  const auto sees = [&play](const glm::vec3& from, const glm::vec3& to) {
    return !raycast_any(play.crowd->stage.world, {from, to - from, 1});
  };
  for (const double x : {-1.0, 1.0}) {
    for (const double y : {-1.0, 1.0}) {
      const glm::dvec4 corner = to_world * glm::dvec4(x, y, -1, 1);
      if (!sees(play.eye(), glm::dvec3(corner) / corner.w)) return false;
    }
  }
  return sees(neck, play.orbit.target) && sees(play.orbit.target, play.eye());
}

}  // namespace support
