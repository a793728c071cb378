// A world of 10,000 placements beside Embree's instances.
#include <algorithm>
#include <memory>

#include "embree.hpp"
#include "harness.hpp"

namespace bench {
namespace {

constexpr std::size_t tiles_a_side = 100;
constexpr std::size_t placement_count = tiles_a_side * tiles_a_side;
constexpr std::size_t mover_count = 1000;

/// Every scene of instances that Embree is given has the same ones, under its own settings.
class EmbreeWorld {
 public:
  EmbreeWorld(const EmbreeScene& piece, std::span<const glm::mat4> places, RTCBuildQuality quality,
              RTCSceneFlags flags)
      : scene(quality, flags) {
    for (const glm::mat4& place : places) {
      instances_.push_back(rtcNewGeometry(EmbreeScene::device(), RTC_GEOMETRY_TYPE_INSTANCE));
      rtcSetGeometryInstancedScene(instances_.back(), piece.handle());
      move(instances_.size() - 1, place);
      rtcAttachGeometry(scene.handle(), instances_.back());
      rtcReleaseGeometry(instances_.back());
    }
    rtcCommitScene(scene.handle());
  }

  void move(std::size_t i, const glm::mat4& place) {
    rtcSetGeometryTransform(instances_[i], 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, &place[0].x);
    rtcCommitGeometry(instances_[i]);
  }

  EmbreeScene scene;

 private:
  std::vector<RTCGeometry> instances_;
};

/// Copies of a level on a grid, each turned about y and raised.
std::vector<glm::mat4> tile_places(const NamedLevel& level) {
  const glm::vec3 size = level.box.max - level.box.min;
  support::Random random(14);
  std::vector<glm::mat4> places;
  for (std::size_t i = 0; i < placement_count; ++i) {
    const glm::vec3 cell(i % tiles_a_side, random.between(0, 0.1), i / tiles_a_side);
    const glm::mat4 moved =
        glm::translate(glm::mat4(1), (cell - glm::vec3(50, 0, 50)) * std::hypot(size.x, size.z));
    places.push_back(glm::translate(glm::rotate(moved, random.between(0, 6.3), {0, 1, 0}),
                                    -(level.box.min + level.box.max) / 2.0F));
  }
  return places;
}

void world_row(Table& table, const NamedLevel& level) {
  constexpr std::size_t count = 1 << 16;
  const footing::Surface surface = footing::build_surface(level.triangles).value();
  const footing::Ground ground = footing::build_ground(level.triangles).value();
  std::vector<glm::mat4> places = tile_places(level);
  footing::World world;
  std::vector<footing::PlacementId> ids(placement_count);
  for (std::size_t i = 0; i < placement_count; ++i)
    ids[i] = world.add(surface, ground, places[i]).value();
  const EmbreeScene piece(facing_up(level));
  const EmbreeWorld fixed(piece, places, RTC_BUILD_QUALITY_HIGH, RTC_SCENE_FLAG_NONE);
  EmbreeWorld moving(piece, places, RTC_BUILD_QUALITY_LOW, RTC_SCENE_FLAG_DYNAMIC);

  support::Random random(15);
  std::vector<glm::vec3> points = standing_points(level, count);
  std::vector<footing::Ray> rays(count);
  for (std::size_t i = 0; i < count; ++i) {
    points[i] = places[random.below(placement_count)] * glm::vec4(points[i], 1);
    rays[i] = {points[i] + glm::vec3(0, 0.5F, 0), {0, -1, 0}, 2.5F};
  }
  std::vector<float> single(count);
  std::vector<std::optional<float>> batch(count);
  std::vector<float> distances(count);
  auto jobs = fixed.scene.batch_jobs(rays, distances);
  jobs.insert(jobs.begin(),
              {[&] {
                 for (std::size_t i = 0; i < count; ++i)
                   single[i] = footing::ground_height(world, points[i], {0.5F, 2}).value_or(-1e9F);
               },
               [&] {
                 footing::ground_heights(world, points, batch, {0.5F, 2});
               }});
  const auto times = race(jobs, 5);
  const double best = *std::min_element(times.begin() + 2, times.end());
  // Placed vertices are rounded, kilometres from the origin, and Embree rounds the ray instead.
  const auto differs = [&](std::size_t i, float ours, float distance) {
    return std::abs(ours - (distance == missed ? -1e9F : rays[i].origin.y - distance)) > 0.02F ? 1
                                                                                               : 0;
  };
  double differ = 0;
  for (std::size_t i = 0; i < count; ++i) {
    require(single[i] == batch[i].value_or(-1e9F), "single and batch heights in a world");
    differ += differs(i, single[i], distances[i]);
  }

  const auto moves =
      race({[&] {
              for (std::size_t i = 0; i < placement_count; i += placement_count / mover_count) {
                places[i][3] += glm::vec4(0.1F, 0.05F, -0.1F, 0);
                world.move(ids[i], places[i]).value();
              }
            },
            [&] {
              for (std::size_t i = 0; i < placement_count; i += placement_count / mover_count)
                moving.move(i, places[i]);
              rtcCommitScene(moving.scene.handle());
            }});
  for (std::size_t i = 0; i < count; ++i)
    differ += differs(i, footing::ground_height(world, points[i], {0.5F, 2}).value_or(-1e9F),
                      moving.scene.cast(rays[i]));
  require(differ < count / 100.0, "heights and Embree's in a world of " + level.name);
  table.row(level.name, {times[0] * 1e9 / count, times[1] * 1e9 / count, times[2] * 1e9 / count,
                         best * 1e9 / count, times[2] / times[0], best / times[1], moves[0] * 1e6,
                         moves[1] * 1e6, moves[1] / moves[0], differ});
}

}  // namespace

void worlds() {
  Table table("Worlds: 10,000 placements", "Piece",
              {{"Single, ns", 0},
               {"Batch, ns", 0},
               {"Embree single, ns", 0},
               {"Embree best, ns", 0},
               {"Single, ×", 1, true},
               {"Batch, ×", 1, true},
               {"Moving 1,000, µs", 0},
               {"Embree, µs", 0},
               {"Moving, ×", 1, true},
               {"Answers that differ", 0}});
  support::Random random(16);
  NamedLevel tile{"generated_512", support::terrain(16, random), {}};
  for (const footing::Triangle& t : tile.triangles)
    tile.box = footing::enclose(tile.box, footing::bounds(t));
  world_row(table, tile);
  for (const NamedLevel& level : levels()) {
    if (level.triangles.size() < 20'000) world_row(table, level);
  }
}

}  // namespace bench
