// Units that walk over a level.
#pragma once

#include <cstddef>
#include <optional>
#include <random>
#include <vector>

#include <footing/footing.hpp>

#include "load/character.hpp"
#include "options.hpp"
#include "stage.hpp"

namespace demo {

inline constexpr float frame_time = 1.0F / 60;

struct Unit {
  glm::vec3 position{0};
  float heading = 0;  ///< About y, from +z.
  float phase = 0;    ///< Its place in the clip, from 0 to 1.
  glm::mat4 to_world{1};
  footing::Aabb box{};
  std::optional<glm::vec3> goal{};  ///< Without one it wanders.
  bool waiting = false;             ///< It stands still.
  int detour = 0;                   ///< The frames until it turns to its goal again.
  footing::BoundsHint hint{};       ///< Where `box` was decided.
};

/// In seconds.
struct FrameTimes {
  double steps = 0;
  double ground = 0;
  double bounds = 0;
};

class Crowd {
 public:
  /// Loads the files and scatters the units. Throws `FileError`.
  explicit Crowd(const SceneOptions& options);

  /// Replaces the units with `options.units` new ones.
  void scatter(const SceneOptions& options);
  /// Moves everything on by a sixtieth of a second, and finds each unit's ground and box.
  FrameTimes step();

  /// The clip, sampled finely, and the place in that of a unit's pose.
  [[nodiscard]] const std::vector<Frame>& frames() const { return frames_; }
  [[nodiscard]] std::size_t frame_of(const Unit& unit) const;
  [[nodiscard]] footing::Pose pose_of(const Unit& unit) const;
  /// The units as the library's crowd queries take them.
  [[nodiscard]] auto instances() const {
    return footing::view(units, [this](const Unit& unit) {
      return footing::Instance{&skin, pose_of(unit), unit.box};
    });
  }
  /// The unit, and the posed triangle, that a ray meets before it meets the front of the level.
  [[nodiscard]] std::optional<footing::InstanceHit> pick(footing::Ray ray) const;
  [[nodiscard]] std::string describe(const footing::InstanceHit& hit) const;

  Stage stage;
  Character character;
  footing::Blending blending;
  footing::Skin skin;
  float height = 0;  ///< Of a unit.
  std::vector<Unit> units;

 private:
  void bake_clip(const SceneOptions& options);
  void move_stage();
  void walk(Unit& unit);

  std::mt19937 random_{1};
  std::vector<Frame> frames_;
  float duration_ = 1;
  glm::mat4 to_unit_{1};  ///< Scales the character to a height of 1 and stands it on the origin.
  std::vector<std::optional<float>> heights_;
};

}  // namespace demo
