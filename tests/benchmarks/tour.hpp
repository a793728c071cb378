// The work that the mover's benchmarks share: units that walk straight on, and now and then turn.
#pragma once

#include "harness.hpp"
#include "jolt.hpp"
#include "support/wander.hpp"

namespace bench {

inline constexpr footing::Body person;
inline constexpr CharacterShape jolt_person{person.radius,    person.height,    person.step_up,
                                            person.snap_down, person.max_slope, person.skin};
/// Jolt's default predictive contact distance, and a shorter one that is quicker on some levels.
inline constexpr std::array look_aheads{0.1F, 0.03F};

struct Tour {
  static constexpr float pace = 0.07F;
  static constexpr std::size_t frames_between_turns = 80;

  std::vector<glm::vec3> starts;  ///< On walkable ground, where a body has room.
  std::size_t frames;

  Tour(const NamedLevel& level, const footing::Surface& surface, std::size_t units,
       std::size_t its_frames)
      : frames(its_frames) {
    support::Random random(41);
    for (const glm::vec3& feet :
         support::points_on(level.triangles, 20 * units, person.max_slope, random)) {
      const glm::vec3 clear = feet + glm::vec3(0, person.radius, 0);
      if (starts.size() < units && !overlaps(surface, capsule_of(person, footing::Mover{clear})))
        starts.push_back(feet);
    }
    for (std::size_t frame = 0; frame < frames; frame += frames_between_turns) {
      for (glm::vec3& motion : legs_.emplace_back(starts.size())) {
        const float heading = random.between(0, 6.2832);
        motion = glm::vec3(std::cos(heading), 0, std::sin(heading)) * pace;
      }
    }
  }

  /// Each unit's level motion.
  [[nodiscard]] std::span<const glm::vec3> motions(std::size_t frame) const {
    return legs_[frame / frames_between_turns];
  }

 private:
  std::vector<std::vector<glm::vec3>> legs_;
};

/// What a game keeps of its movers.
struct Party {
  std::vector<footing::Mover> movers;
  std::vector<glm::vec3> motions;

  explicit Party(std::span<const glm::vec3> starts) : motions(starts.size(), glm::vec3(0)) {
    for (const glm::vec3& feet : starts) movers.push_back({feet});
  }

  /// Sets this frame's motions from level ones, with gravity.
  void aim(std::span<const glm::vec3> level) {
    for (std::size_t i = 0; i < movers.size(); ++i) {
      const float fall = movers[i].on_ground ? 0 : motions[i].y;
      motions[i] = {level[i].x, fall - gravity * frame_seconds * frame_seconds, level[i].z};
    }
  }
};

}  // namespace bench
