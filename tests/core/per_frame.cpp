#include "support/test.hpp"

#include <thread>

#include "skin/rigs.hpp"

namespace {

struct Game {
  Random setup{26};
  Triangles<float> level = terrain(12, setup);
  Ground ground = *build_ground(level);
  Surface surface = *build_surface(level);
  SkinnedMesh mesh = random_rig<float>(setup, 800, 6, 3);
  Skin skin = *build_skin(mesh);
  HeldPose<float> held{setup, 6, Blending::linear};
  std::vector<std::uint8_t> samples = std::vector<std::uint8_t>(196, 3);
  Heightfield field = *make_heightfield(samples, {14, 14});
  World world;
  PlacementId lift = *world.add(surface, ground);
  PlacementId hills = *world.add(field, turned<float>(5, {1, 0, 0}));

  template <class G>
  static double walk(const G& on, const glm::vec3& p) {
    std::array<GroundHitOf<G>, 2> floors;
    std::array<std::optional<float>, 1> heights;
    const std::array<glm::vec2, 3> feet{{{0, 1}, {-1, -1}, {1, -1}}};
    return ground_height(on, p, {.radius = 1}).value_or(0) + ceiling_height(on, p).value_or(0) +
           footprint(on, p, {1, 0, 0}, feet).value_or(Footprint{}).pitch +
           (step_along(on, p, p + 1.0F, {1, 1}, 2) ? 1.0F : 0.0F) +
           static_cast<float>(ground_floors(on, p, floors).count +
                              ground_heights(on, std::array{p}, heights));
  }

  /// Makes every kind of per-frame call, and adds up some of what they give.
  double frame(DecalBuffer& decals) const {
    Random random(27);
    double sum = 0;
    for (int i = 0; i < 20; ++i) {
      const glm::vec3 p = random.inside(level[random.below(level.size())]);
      const Ray ray{p + glm::vec3(1, 9, 2), {-1, -9, -2}};
      std::array<std::optional<float>, 1> heights;
      std::array<RayHit, 4> hits;
      std::array<std::uint8_t, 64> pixels{};
      decals.clear();
      sum += walk(ground, p) + walk(field, p) + walk(world, p) +
             raycast(field, ray).value_or(RayHit{}).distance +
             raycast(world, ray).value_or(WorldRayHit{}).distance +
             sphere_cast(world, {ray.origin, 1}, ray.direction).value_or(WorldCastHit{}).distance +
             carry(world, board(world, lift, p).value_or(Rider{})).value_or(Rider{}).position.y +
             static_cast<double>(project_decal(world, blob_shadow(p, 1, 9), decals).index_count);
      sum +=
          ground_height(ground, p).value_or(0) + ground_hit(level, p).value_or(GroundHit{}).height;
      sum += raycast(surface, ray).value_or(RayHit{}).distance +
             closest_point(surface, ray.origin).value_or(SurfacePoint{}).distance;
      sum += sphere_cast(surface, {ray.origin, 1}, ray.direction).value_or(CastHit{}).distance;
      sum += skinned_bounds(skin, held.pose()).max.x +
             conservative_bounds(skin, held.pose()).max.x +
             skinned_bounds(mesh, held.pose())->max.x;
      sum += bounding_sphere(skin, held.pose()).radius +
             raycast(skin, held.pose(), {p, -p}).value_or(RayHit{}).distance;
      draw_silhouette(posed(skin, held.pose()),
                      fit_shadow(skinned_bounds(skin, held.pose()), ray.direction), {pixels, 8, 8},
                      1);
      sum += static_cast<double>(
          ground_heights(ground, std::array{p}, heights) + raycast_all(surface, ray, hits).count +
          pixels[36] +
          project_decal(surface, blob_shadow(p, 2, 9, {1, -0.3F, 0}), decals).index_count);
    }
    return sum;
  }
};

}  // namespace

TEST_CASE("per-frame calls allocate nothing, and many threads can make them on the same objects") {
  Game game;
  DecalBuffer decals(9999);
  const std::size_t before = allocations();
  game.field.refresh({2, 2, 5, 5});
  game.world.move(game.lift, moved<float>(0, 1)).value();
  const double alone = game.frame(decals);
  const std::size_t after = allocations();
  CHECK((alone > 0 && after == before && (before > 0 || !counts_allocations())));

#if !defined(__EMSCRIPTEN__)  // Which has threads only on request.
  std::array<double, 4> sums{};
  std::vector<std::thread> threads;
  threads.reserve(sums.size());
  for (double& sum : sums) {
    threads.emplace_back([&game, &sum] {
      DecalBuffer own(9999);
      sum = game.frame(own);
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(sums == std::array{alone, alone, alone, alone});
#endif
}
