// A small game, which is built in several ways and timed in each.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <footing/footing.hpp>

namespace bench {

/// What the game is given. Each unit has a position, a ray and a pose.
struct Scene {
  std::vector<footing::Triangle> level;
  footing::SkinnedMesh character;
  std::vector<glm::vec3> positions;
  std::vector<footing::Ray> rays;
  std::vector<footing::Pose> poses;
  float blob_radius = 0;
};

/// Each function asks one question for every unit, and keeps the answers.
class Game {
 public:
  virtual ~Game() = default;
  virtual void stand_each() = 0;
  virtual void stand_all() = 0;
  virtual void cast_rays() = 0;
  virtual void find_bounds() = 0;
  virtual void lay_blobs() = 0;

  std::vector<std::optional<float>> heights;
  std::vector<std::optional<footing::RayHit>> hits;
  std::vector<footing::Aabb> boxes;
  std::size_t shadow_triangles = 0;
};

// Each build of game.cpp defines one of these. The caller owns the game.
#pragma GCC visibility push(default)
Game* optimised_header_only(const Scene& scene);
Game* debug_header_only(const Scene& scene);
Game* debug_compiled(const Scene& scene);
Game* debug_implementation(const Scene& scene);
#pragma GCC visibility pop

}  // namespace bench
