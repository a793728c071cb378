// The work that the benchmarks of casts and contacts share: bodies that stand on a level.
#pragma once

#include "harness.hpp"

namespace bench {

inline constexpr float body_radius = 0.3F;
inline constexpr float body_half_axis = 0.6F;

inline footing::Capsule body_at(const glm::vec3& center, float half_axis = body_half_axis) {
  return {center - glm::vec3(0, half_axis, 0), center + glm::vec3(0, half_axis, 0), body_radius};
}

/// Upright bodies, 1.8 high, at standing places where they have room. Each has a motion of one
/// unit that is within 6 degrees of level.
struct Bodies {
  std::vector<glm::vec3> centers, motions;

  template <class Level>
  Bodies(const Level& level, std::span<const glm::vec3> places, std::size_t count) {
    constexpr float clearance = 0.05F;
    support::Random random(31);
    for (const glm::vec3& feet : places) {
      const glm::vec3 center = feet + glm::vec3(0, body_half_axis + body_radius + clearance, 0);
      if (centers.size() == count || overlaps(level, body_at(center))) continue;
      const float heading = random.between(0, 6.2832);
      centers.push_back(center);
      motions.push_back(glm::normalize(
          glm::vec3(std::cos(heading), random.between(-0.1, 0.1), std::sin(heading))));
    }
  }

  /// Where each would be after its whole motion.
  [[nodiscard]] std::vector<glm::vec3> ends() const {
    std::vector<glm::vec3> all = centers;
    for (std::size_t i = 0; i < all.size(); ++i) all[i] += motions[i];
    return all;
  }
};

}  // namespace bench
