// Awkward geometry at two sizes, which shows how time and memory grow.
#include "harness.hpp"
#include "support/awkward.hpp"

namespace bench {
namespace {

/// The microseconds of each call of `query(i)`, for as many as take about a fifth of a second.
template <class Query>
double microseconds_each(std::size_t most, Query query) {
  for (std::size_t count = 16;; count *= 4) {
    const double time = race({[&] {
                               for (std::size_t i = 0; i < count; ++i) query(i);
                             }},
                             2)[0];
    if (time > 0.05 || 4 * count > most) return time * 1e6 / static_cast<double>(count);
  }
}

void level_row(Table& table, const support::AwkwardLevel& level, std::size_t size) {
  const std::vector<footing::Triangle> triangles = level.make(size);
  footing::Ground ground;
  footing::Surface surface;
  const auto builds = race({[&] { ground = footing::build_ground(triangles).value(); },
                            [&] { surface = footing::build_surface(triangles).value(); }},
                           1);
  support::Random random(22);
  std::vector<glm::vec3> points(1 << 16);
  for (glm::vec3& point : points) point = random.inside(triangles[random.below(triangles.size())]);
  const auto ray_to = [&points](std::size_t i) {
    return footing::Ray{points[i] + glm::vec3(0.5F, 1, 0.25F), {-0.5F, -1, -0.25F}};
  };
  std::vector<std::optional<float>> heights(points.size());
  std::vector<std::optional<footing::RayHit>> hits(points.size());
  const double height = microseconds_each(points.size(), [&](std::size_t i) {
    heights[i] = footing::ground_height(ground, points[i], {.step_up = 0.5F});
  });
  const double ray = microseconds_each(
      points.size(), [&](std::size_t i) { hits[i] = footing::raycast(surface, ray_to(i)); });
  for (std::size_t i = 0; i < 3; ++i) {
    require(heights[i] == footing::ground_height(triangles, points[i], {.step_up = 0.5F}) &&
                hits[i].value_or(footing::RayHit{}).point ==
                    footing::raycast(triangles, ray_to(i)).value_or(footing::RayHit{}).point,
            std::string("built and plain forms on ") + level.name);
  }
  const auto count = static_cast<double>(triangles.size());
  table.row(
      level.name,
      {count, builds[0] * 1e9 / count, static_cast<double>(ground.memory_bytes()) / count, height,
       builds[1] * 1e9 / count, static_cast<double>(surface.memory_bytes()) / count, ray});
}

/// A sheet whose every vertex has its own four of 256 joints.
void skin_row(Table& table, std::size_t count) {
  support::Random random(23);
  footing::SkinnedMesh mesh;
  for (const auto& [a, b, c] : support::moved_terrain(count / 3, 0.01F, {0, 0, 0}))
    mesh.positions.insert(mesh.positions.end(), {a, b, c});
  for (std::uint32_t v = 0; v < mesh.positions.size(); ++v) {
    mesh.indices.push_back(v);
    for (int k = 0; k < 4; ++k)
      mesh.influences.push_back({random.below(256), random.between(0.1, 1)});
  }
  std::vector<glm::mat4> palette(256);
  for (glm::mat4& matrix : palette) matrix = random.motion(0.05, 0.05);
  footing::Skin skin;
  footing::Aabb box;
  footing::Aabb plain;
  std::optional<footing::RayHit> hit;
  const footing::Ray ray{{0.3F, 9, 0.3F}, {0, -1, 0}};
  const double build = race({[&] { skin = footing::build_skin(mesh).value(); }}, 1)[0];
  const auto times = race({[&] { box = footing::skinned_bounds(skin, {palette}); },
                           [&] { plain = footing::skinned_bounds(mesh, {palette}).value(); },
                           [&] { hit = footing::raycast(skin, {palette}, ray); }});
  require(box == plain && hit.has_value() == footing::raycast(mesh, {palette}, ray)->has_value(),
          "built and plain forms on the tangled skin");
  const auto vertices = static_cast<double>(mesh.positions.size());
  table.row("its own joints for each vertex",
            {vertices, build * 1e9 / vertices, static_cast<double>(skin.memory_bytes()) / vertices,
             times[0] * 1e6, times[1] * 1e6, times[2] * 1e6});
}

}  // namespace

void scale() {
  {
    Table table("Awkward levels", "Level",
                {{"Triangles", 0},
                 {"Ground: build, ns each", 0},
                 {"Bytes each", 0},
                 {"Height, µs", 2},
                 {"Surface: build, ns each", 0},
                 {"Bytes each", 0},
                 {"Ray, µs", 1}});
    for (const support::AwkwardLevel& level : support::awkward_levels) {
      for (const std::size_t size : {level.full_size / 10, level.full_size})
        level_row(table, level, size);
    }
  }
  Table table("An awkward character", "Character",
              {{"Vertices", 0},
               {"Build, ns each", 0},
               {"Bytes each", 0},
               {"Bounds, µs", 0},
               {"Plain form, µs", 0},
               {"Pick, µs", 0}});
  for (const std::size_t count : {10'000U, 100'000U}) skin_row(table, count);
}

}  // namespace bench
