// Three builders and four queries, as a game's file would call them.
#include "game.hpp"

#if !defined(MAKE_GAME)
#define MAKE_GAME debug_compiled
#endif

namespace bench {
namespace {

class SmallGame : public Game {
 public:
  explicit SmallGame(const Scene& scene)
      : scene_(scene),
        units_(scene.positions.size()),
        ground_(footing::build_ground(scene.level).value()),
        surface_(footing::build_surface(scene.level).value()),
        skin_(footing::build_skin(scene.character).value()),
        shadows_(4'000'000) {
    heights.resize(units_);
    hits.resize(units_);
    boxes.resize(units_);
  }

  void stand_each() override {
    for (std::size_t i = 0; i < units_; ++i)
      heights[i] = footing::ground_height(ground_, scene_.positions[i], {0.5F, 2});
  }

  void stand_all() override {
    footing::ground_heights(ground_, scene_.positions, heights, {0.5F, 2});
  }

  void cast_rays() override {
    for (std::size_t i = 0; i < units_; ++i) hits[i] = footing::raycast(surface_, scene_.rays[i]);
  }

  void find_bounds() override {
    for (std::size_t i = 0; i < units_; ++i)
      boxes[i] = footing::skinned_bounds(skin_, scene_.poses[i]);
  }

  void lay_blobs() override {
    shadows_.clear();
    const float radius = scene_.blob_radius;
    for (const glm::vec3& position : scene_.positions)
      footing::project_decal(ground_, footing::blob_shadow(position, radius, 4 * radius), shadows_);
    shadow_triangles = shadows_.indices().size() / 3;
  }

 private:
  const Scene& scene_;
  std::size_t units_;
  footing::Ground ground_;
  footing::Surface surface_;
  footing::Skin skin_;
  footing::DecalBuffer shadows_;
};

}  // namespace

Game* MAKE_GAME(const Scene& scene) { return new SmallGame(scene); }

}  // namespace bench
