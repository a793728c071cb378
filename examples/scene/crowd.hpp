// Units that walk over a level.
#pragma once

#include <cstddef>
#include <optional>
#include <random>
#include <vector>

#include <footing/footing.hpp>

#include "load/character.hpp"
#include "load/level.hpp"
#include "options.hpp"

namespace demo {

struct Unit {
  glm::vec3 position{0};
  float heading = 0;  ///< About y, from +z.
  float phase = 0;    ///< Its place in the clip, from 0 to 1.
  glm::mat4 to_world{1};
  footing::Aabb box{};
};

/// In seconds.
struct FrameTimes {
  double ground = 0;
  double bounds = 0;
};

class Crowd {
 public:
  /// Loads the files and scatters the units. Throws `FileError`.
  explicit Crowd(const SceneOptions& options);

  /// Moves every unit on by a sixtieth of a second, and finds its ground and its box.
  FrameTimes step();

  [[nodiscard]] footing::Pose pose_of(const Unit& unit) const;
  /// The unit, and the posed triangle, that a ray meets before it meets the front of the level.
  [[nodiscard]] std::optional<footing::InstanceHit> pick(footing::Ray ray) const;

  Level level;
  footing::Ground ground;
  footing::Surface surface;
  Character character;
  footing::Skin skin;
  float height = 0;  ///< Of a unit.
  std::vector<Unit> units;

 private:
  void scatter(const SceneOptions& options);
  void bake_clip(const SceneOptions& options);

  std::mt19937 random_{1};
  std::vector<Frame> frames_;  ///< The clip, sampled finely.
  float duration_ = 1;
  glm::mat4 to_unit_{1};  ///< Scales the character to `height` and stands it on the origin.
  std::vector<glm::vec3> targets_;
  std::vector<std::optional<float>> heights_;
};

}  // namespace demo
