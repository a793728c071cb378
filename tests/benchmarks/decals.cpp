// Blob shadows beside Bullet, shadows on each kind of level, and the slowest of them.
#include "bullet.hpp"
#include "harness.hpp"
#include "single_calls.hpp"
#include "support/awkward.hpp"
#include "support/furniture.hpp"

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
      peer.clear();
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

using Decals = std::vector<footing::Decal>;

Decals blobs_at(const std::vector<glm::vec3>& points) {
  Decals decals;
  for (const glm::vec3& point : points) decals.push_back(footing::blob_shadow(point, 0.75F, 6));
  return decals;
}

/// The shadows of figures 1.8 high, each under a sun from 20° to 70° high in any direction.
Decals sun_shadows_at(const std::vector<glm::vec3>& points) {
  support::Random random(26);
  Decals decals;
  for (const glm::vec3& point : points) {
    const glm::vec2 way = support::furniture::on_circle(random.between(0, 1));
    const glm::vec3 sun(way.x, -std::tan(glm::radians(random.between(20, 70))), way.y);
    decals.push_back(footing::fit_shadow(
        footing::Aabb{point - glm::vec3(0.4F, 0, 0.4F), point + glm::vec3(0.4F, 1.8F, 0.4F)}, sun));
  }
  return decals;
}

/// Lays one decal in an empty buffer, and gives the number of its triangles.
template <footing::Receiver R>
double lay(const R& receiver, const footing::Decal& decal) {
  static footing::DecalBuffer buffer(1 << 20);
  buffer.clear();
  const footing::DecalRange range = footing::project_decal(receiver, decal, buffer);
  if (range.truncated) require(false, "a truncated decal");
  return static_cast<double>(range.index_count) / 3;
}

template <footing::Receiver R>
double mean_microseconds(const R& receiver, const Decals& decals) {
  const auto all = [&] {
    for (const footing::Decal& decal : decals) lay(receiver, decal);
  };
  return race({all})[0] * 1e6 / static_cast<double>(decals.size());
}

/// The shared levels and a furnished room.
std::vector<const NamedLevel*> levels_and_room() {
  static support::Random random(19);
  static const NamedLevel room{
      "furnished_room", support::furnished_room(12, random), {glm::vec3(0), glm::vec3(12)}};
  std::vector<const NamedLevel*> all;
  for (const NamedLevel& level : levels()) all.push_back(&level);
  all.push_back(&room);
  return all;
}

void other_receivers() {
  Table table("Sun shadows on a Surface, and blobs in a world", "Level",
              {{"Sun, µs", 2, true}, {"Blob in a world, µs", 2, true}});
  for (const NamedLevel* level : levels_and_room()) {
    const footing::Surface surface = footing::build_surface(level->triangles).value();
    const footing::Ground ground = footing::build_ground(level->triangles).value();
    const glm::vec3 size = level->box.max - level->box.min;
    std::vector<glm::vec3> points = standing_points(*level, size.x < 20 ? 300 : 3000);
    const double sun = mean_microseconds(surface, sun_shadows_at(points));

    support::Random random(27);
    footing::World world;
    std::vector<glm::mat4> places;
    for (int i = 0; i < 100; ++i) {
      const glm::vec3 to = glm::vec3(i % 10, 0, i / 10) * (1.5F * std::max(size.x, size.z));
      places.push_back(
          glm::rotate(glm::translate(glm::mat4(1), to), random.between(0, 6.3), {0, 1, 0}));
      world.add(surface, ground, places.back()).value();
    }
    for (glm::vec3& point : points) point = places[random.below(100)] * glm::vec4(point, 1);
    table.row(level->name, {sun, mean_microseconds(world, blobs_at(points))});
  }
}

void heightfield_shadows() {
  Table table("Shadows on a rough heightfield, 1,025 a side", "Side of a cell",
              {{"Blob, µs", 2, true}, {"Sun, µs", 2, true}});
  constexpr std::size_t side = 1025;
  support::Random random(28);
  std::vector<std::uint16_t> samples(side * side);
  for (std::uint16_t& sample : samples) sample = static_cast<std::uint16_t>(random.below(100));
  for (const auto& [name, cell] : {std::pair("0.25", 0.25F), {"1", 1.0F}, {"4", 4.0F}}) {
    const footing::Heightfield field =
        footing::make_heightfield(
            samples, {.columns = side, .rows = side, .scale = {cell, cell / 400, cell}})
            .value();
    std::vector<glm::vec3> points(3000);
    for (glm::vec3& point : points)
      point = footing::ground_hit(field, random.inside(field.bounds())).value().point;
    table.row(name, {mean_microseconds(field, blobs_at(points)),
                     mean_microseconds(field, sun_shadows_at(points))});
  }
}

/// Adds the median and the slowest call to a row, and the most that any call takes over the median.
/// A call with more triangles than the median is allowed that much more time.
template <footing::Receiver R>
void add_slowest(std::vector<double>& row, const R& receiver, const Decals& decals) {
  std::vector<double> sizes(decals.size());
  const std::vector<double> times =
      time_each(decals.size(), [&](std::size_t i) { return sizes[i] = lay(receiver, decals[i]); });
  const double median = median_of(times);
  const double size = std::max(median_of(sizes), 1.0);
  double most = 0;
  for (std::size_t i = 0; i < times.size(); ++i)
    most = std::max(most, times[i] / median / std::max(sizes[i] / size, 1.0));
  row.insert(row.end(), {median, std::ranges::max(times), std::ranges::max(times) / median, most});
}

void slowest_decals() {
  std::vector<Table::Column> columns;
  for (const char* call : {"Blob on a Ground", "Blob on a Surface", "Sun on a Surface"})
    columns.insert(columns.end(), {{call, 2}, {"slowest", 0}, {"×", 0}, {"for its size", 0}});
  Table table("Shadows: the median and the slowest of 3,000, in µs", "Level", columns);
  for (const NamedLevel* level : levels_and_room()) {
    const footing::Surface surface = footing::build_surface(level->triangles).value();
    const std::vector<glm::vec3> points = standing_points(*level, 3000);
    std::vector<double> row;
    add_slowest(row, footing::build_ground(level->triangles).value(), blobs_at(points));
    add_slowest(row, surface, blobs_at(points));
    add_slowest(row, surface, sun_shadows_at(points));
    table.row(level->name, row);
  }
}

void awkward_blobs() {
  Table table("Blobs on 20,000 awkward triangles, the mean of 20", "Level",
              {{"Triangles out", 0}, {"On a Ground, µs"}, {"On a Surface, µs"}});
  std::vector<NamedLevel> awkward;
  awkward.reserve(std::size(support::awkward_levels) + 1);
  for (const auto& [name, full_size, make] : support::awkward_levels)
    awkward.push_back(
        {name, make(std::string_view(name).starts_with("floors") ? 10'000 : 20'000), {}});
  awkward.push_back({"copies of one floor", {}, {}});
  for (int i = 0; i < 10'000; ++i) {
    awkward.back().triangles.insert(
        awkward.back().triangles.end(),
        {{{0, 0, 0}, {0, 0, 9}, {9, 0, 9}}, {{0, 0, 0}, {9, 0, 9}, {9, 0, 0}}});
  }
  for (const NamedLevel& level : awkward) {
    const footing::Ground ground = footing::build_ground(level.triangles).value();
    const Decals decals = blobs_at(standing_points(level, 20));
    double triangles = 0;
    for (const footing::Decal& decal : decals) triangles += lay(ground, decal) / 20;
    table.row(level.name,
              {triangles, mean_microseconds(ground, decals),
               mean_microseconds(footing::build_surface(level.triangles).value(), decals)});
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
  other_receivers();
  heightfield_shadows();
  slowest_decals();
  awkward_blobs();
  growth();
}

}  // namespace bench
