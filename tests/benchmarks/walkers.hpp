// The steps that wandering crowds ask for, recorded on each level.
#pragma once

#include "harness.hpp"
#include "support/furniture.hpp"
#include "support/wander.hpp"

namespace bench {

inline constexpr footing::Probe bare{0.5F, 0.5F};
inline constexpr footing::Probe foot{
    .step_up = 0.5F, .max_drop = 0.5F, .radius = 0.2F, .max_slope = 1.2F};
inline constexpr float body = 1.8F;
inline constexpr std::size_t crowd = 4096;
inline constexpr std::size_t frame_count = 16;

/// The steps that a crowd asked for, frame by frame.
struct Recording {
  std::vector<glm::vec3> from, to;

  /// It starts once the units have spread, and some have come up against obstacles.
  Recording(const NamedLevel& level, const footing::Ground& ground, const footing::Probe& probe,
            std::size_t unit_count, std::size_t frames, double length) {
    support::Random random(17);
    auto units =
        support::wanderers(support::points_on(level.triangles, unit_count, 1.2, random), random);
    for (std::size_t frame = 0; frame < 20 + frames; ++frame) {
      for (auto& unit : units) {
        if (frame >= 20) {
          from.push_back(unit.position);
          to.push_back(unit.ahead(length));
        }
        if (const auto step = step_along(ground, unit.position, unit.ahead(length), probe, body))
          unit.take(*step, random);
      }
    }
  }
};

struct Scene {
  const NamedLevel& level;
  footing::Ground ground = footing::build_ground(level.triangles).value();
  Recording bare_steps{level, ground, bare, crowd, frame_count, 0.05};
  Recording foot_steps{level, ground, foot, crowd, frame_count, 0.05};
};

/// One for each of `levels()`, and a furnished room.
inline const std::vector<Scene>& all_scenes() {
  static support::Random random(19);
  static const NamedLevel room{"furnished_room", support::furnished_room(12, random), {}};
  static const std::vector<Scene> scenes = [] {
    std::vector<Scene> all;
    for (const NamedLevel& level : levels()) all.push_back({level});
    all.push_back({room});
    return all;
  }();
  return scenes;
}

}  // namespace bench
