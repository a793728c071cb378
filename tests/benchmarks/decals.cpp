// Blob shadows beside Bullet.
#include "bullet.hpp"
#include "harness.hpp"

namespace bench {
namespace {

double area_of(std::span<const footing::DecalVertex> vertices,
               std::span<const std::uint32_t> indices) {
  double area = 0;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const glm::vec2 a = vertices[indices[i]].uv;
    const glm::vec2 b = vertices[indices[i + 1]].uv - a;
    const glm::vec2 c = vertices[indices[i + 2]].uv - a;
    area += (b.y * c.x - b.x * c.y) / 2;
  }
  return area;
}

void blobs() {
  Table table("Blob shadows", "Level",
              {{"Triangles out", 1},
               {"No occlusion, µs", 2},
               {"Occlusion, µs", 2},
               {"On a Surface, µs", 2},
               {"Bullet, µs", 2},
               {"No occlusion, ×", 1, true},
               {"Occlusion, ×", 1, true},
               {"Answers that differ", 0}});
  footing::DecalBuffer buffer(1 << 20);
  for (const NamedLevel& level : levels()) {
    const footing::Ground ground = footing::build_ground(level.triangles).value();
    const footing::Surface surface = footing::build_surface(level.triangles).value();
    // As a Ground does, Bullet gets only what faces up; and the faster of its two trees counts.
    std::array<BulletDecals, 2> peers{{{facing_up(level), true}, {facing_up(level), false}}};
    const std::vector<glm::vec3> points =
        standing_points(level, level.box.max.x - level.box.min.x < 20 ? 300 : 10'000);
    const auto ours = [&](const auto& receiver, bool occlusion, const glm::vec3& point) {
      footing::Decal decal = footing::blob_shadow(point, 0.75F, 6);
      decal.occlusion = occlusion;
      buffer.clear();
      return footing::project_decal(receiver, decal, buffer);
    };
    const auto theirs = [](BulletDecals& peer, const glm::vec3& point) {
      peer.vertices.clear();
      peer.indices.clear();
      peer.project(footing::blob_shadow(point, 0.75F, 6));
    };
    const auto each = [&points](auto work) {
      return [&points, work] { std::ranges::for_each(points, work); };
    };
    const auto times = race({each([&](const glm::vec3& p) { ours(ground, false, p); }),
                             each([&](const glm::vec3& p) { ours(ground, true, p); }),
                             each([&](const glm::vec3& p) { ours(surface, true, p); }),
                             each([&](const glm::vec3& p) { theirs(peers[0], p); }),
                             each([&](const glm::vec3& p) { theirs(peers[1], p); })});
    double triangles = 0;
    double differ = 0;
    for (const glm::vec3& point : points) {
      triangles += static_cast<double>(ours(ground, false, point).index_count) / 3;
      theirs(peers[0], point);
      differ += std::abs(area_of(buffer.vertices(), buffer.indices()) -
                         area_of(peers[0].vertices, peers[0].indices)) > 2e-3
                    ? 1
                    : 0;
    }
    // A floor within rounding of the box's end can fall on either side of it in the peer's floats.
    require(differ <= static_cast<double>(points.size()) / 1000, "the blobs on " + level.name);
    const double peer = std::min(times[3], times[4]);
    const double micro = 1e6 / static_cast<double>(points.size());
    table.row(level.name,
              {triangles * micro / 1e6, times[0] * micro, times[1] * micro, times[2] * micro,
               peer * micro, peer / times[0], peer / times[1], differ});
  }
}

void growth() {
  Table table("One decal over more and more triangles", "Receiver",
              {{"Triangles in", 0},
               {"Out", 0},
               {"No occlusion, µs", 0},
               {"Occlusion, µs", 0},
               {"ns for each in and out", 0}});
  footing::DecalBuffer buffer(1 << 22);
  for (const bool roofed : {false, true}) {
    for (const std::size_t side : {22U, 70U, 220U}) {
      support::Random random(11);
      std::vector<footing::Triangle> level = support::terrain(side, random);
      const float half = static_cast<float>(side) / 2;
      for (footing::Triangle t :
           roofed ? support::terrain(side, random) : std::vector<footing::Triangle>()) {
        for (glm::vec3* p : {&t.a, &t.b, &t.c}) *p = {p->x / 2 + p->z / 8, p->y + 20, p->z};
        level.push_back(t);
      }
      const footing::Surface surface = footing::build_surface(level).value();
      const auto project = [&](bool occlusion) {
        buffer.clear();
        require(!footing::project_decal(surface,
                                        {.origin = {half, 50, half},
                                         .half_size = glm::vec2(half - 1),
                                         .depth = 99,
                                         .occlusion = occlusion},
                                        buffer)
                     .truncated,
                "a truncated decal");
      };
      const auto times = race({[&] { project(false); }, [&] { project(true); }}, 5);
      require(std::abs(area_of(buffer.vertices(), buffer.indices()) - 1) < 1e-4,
              "the area of a large decal");
      const auto in = static_cast<double>(level.size());
      const double out = static_cast<double>(buffer.indices().size()) / 3;
      table.row(roofed ? "hills, half under a roof" : "open hills",
                {in, out, times[0] * 1e6, times[1] * 1e6, times[1] * 1e9 / (in + out)});
    }
  }
}

}  // namespace

void decals() {
  blobs();
  growth();
}

}  // namespace bench
