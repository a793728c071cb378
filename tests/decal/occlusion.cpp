// What is lit where faces hide each other, judged by rays and by area.
#include "light_rays.hpp"

#include "support/awkward.hpp"
#include "support/furniture.hpp"

namespace {

/// A closed box that is cut into `slices` along x, with its fronts outside.
template <class T>
void add_block(Triangles<T>& out, const Vec3<T>& low, const Vec3<T>& high, int slices) {
  for (int i = 0; i < slices; ++i) {
    const T left = glm::mix(low.x, high.x, static_cast<T>(i) / static_cast<T>(slices));
    const T right = glm::mix(low.x, high.x, static_cast<T>(i + 1) / static_cast<T>(slices));
    add_floor(out, high.y, left, low.z, right, high.z);
    add_floor(out, low.y, right, low.z, left, high.z);
  }
  const std::array<Vec2<T>, 5> ring{
      {{low.x, low.z}, {low.x, high.z}, {high.x, high.z}, {high.x, low.z}, {low.x, low.z}}};
  for (std::size_t i = 0; i < 4; ++i) {
    const auto at = [&](std::size_t corner, T y) {
      return Vec3<T>(ring[corner].x, y, ring[corner].y);
    };
    add_quad<T>(out, at(i, low.y), at(i + 1, low.y), at(i + 1, high.y), at(i, high.y));
  }
}

/// Blocks on a grid of halves, over a floor at -3. They share planes, edges and corners, and meet
/// in T-junctions, as the brushes of a level do.
template <class T>
Triangles<T> blocks(Random& random, int count) {
  const auto snapped = [&random](std::size_t steps) {
    return Vec3<T>(random.below(steps), random.below(steps), random.below(steps)) / T{2};
  };
  Triangles<T> level;
  add_floor(level, -3, -90, -90, 90, 80);
  for (int i = 0; i < count; ++i) {
    const Vec3<T> low = snapped(12) - T{3};
    add_block(level, low, low + snapped(4) + T{0.5}, random.one_in(3) ? 2 : 1);
  }
  return level;
}

/// The share of a decal's texture that its mesh covers, with overlaps counted twice.
template <class T>
double covered_share(const BasicDecalBuffer<T>& buffer) {
  double area = 0;
  for (std::size_t i = 0; i < buffer.indices().size(); i += 3) {
    const auto uv = [&](std::size_t c) {
      return glm::dvec3(buffer.vertices()[buffer.indices()[i + c]].uv, 0);
    };
    area += std::abs(glm::cross(uv(1) - uv(0), uv(2) - uv(0)).z) / 2;
  }
  return area;
}

template <class T>
Triangles<T> lifted(Triangles<T> triangles, const Mat4<T>& transform) {
  for (auto& [a, b, c] : triangles)
    a = placed(transform, a), b = placed(transform, b), c = placed(transform, c);
  return triangles;
}

}  // namespace

TEMPLATE_TEST_CASE("among blocks that share planes and edges, each point is lit once", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(41);
  BasicDecalBuffer<T> buffer(20'000);
  LightRayCount count;
  for (int trial = 0; trial < 120; ++trial) {
    const Triangles<T> level = blocks<T>(random, trial % 10 == 0 ? 60 : 1 + trial % 9);
    const BasicSurface<T> surface = *build_surface(level);
    // The box's sides and the light run along the grid and its diagonals, or anywhere.
    const std::array ways{V(0, -1, 0), V(1, -1, 0), V(1, -1, 1),
                          V(0, -1, 0) + random.point<T>(0.7)};
    // With a fall of one, the box starts above every block, so all its light lands on fronts.
    V way = ways[static_cast<std::size_t>(trial) % 4];
    way /= -way.y;
    BasicDecal<T> decal{V(random.below(3), 0, random.below(3)) / T{2} - way * T{9},
                        way,
                        {1, 0, 0},
                        {1 + random.below(3), 1 + random.below(3)},
                        60};
    buffer.clear();
    REQUIRE_FALSE(project_decal(surface, decal, buffer).truncated);
    REQUIRE(close(covered_share(buffer), 1, 50 * epsilon<T> + 1e-8));
    if (trial % 3 != 0 && trial % 10 != 0) continue;
    // Now the box starts and ends among the blocks.
    decal.origin += way * T{7.25};
    decal.depth = 5;
    check_light_rays(surface, level, decal, random, 100, T{1e-3F}, count);
  }
  CHECK(count.lit > 1000);
  CHECK(count.dark > 500);
  CHECK(count.stopped > 200);
}

TEST_CASE("a wall that is almost edge on leaves no gap beside its neighbours") {
  Random random(49);
  BasicDecalBuffer<double> buffer(9999);
  for (int trial = 0; trial < 60; ++trial) {
    // The light sees the walls across z as slivers, which are thinner than any tolerance.
    Triangles<double> level = blocks<double>(random, 10);
    for (auto& [a, b, c] : level) {
      for (glm::dvec3* p : {&a, &b, &c}) p->z += 1e-11 * p->x * p->y;
    }
    buffer.clear();
    project_decal(level,
                  {.origin = {-9, 9, 0},
                   .direction = {1, -1, 0},
                   .half_size = {3, 3},
                   .depth = 60,
                   .two_sided = true},
                  buffer);
    REQUIRE(close(covered_share(buffer), 1));
  }
}

TEMPLATE_TEST_CASE("light passes a fine roof only round its rim and through its holes", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(42);
  LightRayCount count;
  for (int trial = 0; trial < 4; ++trial) {
    Triangles<T> level = terrain<T>(20, random);
    for (const auto& t : lifted(terrain<T>(24, random),
                                moved<T>(5, 12, 4) * turned<T>(9) * scaled<T>(0.4, 0.2, 0.4))) {
      if (trial % 2 == 0 || !random.one_in(60)) level.push_back(t);
    }
    const V way = trial < 2 ? V(0, -1, 0) : V(0.1, -1, -0.05);
    // In the last trial, the box starts in the roof.
    const BasicDecal<T> decal{{9, trial == 3 ? 12.1 : 20, 10}, way, {1, 0, 0}, {6, 7}, 40};
    check_light_rays(level, level, decal, random, 300, T{1e-3F}, count);
    // With just enough scratch, faces push each other out of its cache.
    BasicDecalBuffer<T> tight(50'000, level.size());
    REQUIRE_FALSE(project_decal(level, decal, tight).truncated);
    CHECK(close(covered_share(tight), 1, 1e-5));
  }
  CHECK((count.lit > 1100 && count.stopped > 400));
}

TEST_CASE("in a furnished room, light stops at the first thing that it meets") {
  Random random(43);
  const Triangles<float> room = support::furnished_room(4, random);
  const Surface surface = *build_surface(room);
  LightRayCount count;
  for (int trial = 0; trial < 6; ++trial) {
    const glm::vec3 feet(random.between(1, 3), 0, random.between(1, 3));
    const glm::vec3 way =
        trial % 2 == 0 ? glm::vec3(0, -1, 0) : random.point(0.6) - glm::vec3(0, 1, 0);
    check_light_rays(surface, room, Decal{feet - way * 2.0F, way, {1, 0, 0}, {0.6F, 0.6F}, 5},
                     random, 150, 2e-4F, count);
  }
  CHECK((count.lit > 600 && count.stopped > 150));
}

TEMPLATE_TEST_CASE("a floor hides a full cellar, but for what shows at its edge", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(44);
  LightRayCount count;
  for (const double edge : {9.0, 0.5}) {
    Triangles<T> level = jumble<T>(random, 900, 3, V(0));
    add_floor(level, 7, -9, -9, edge, 9);
    add_floor(level, 6.9, edge, -9, -9, 9);
    check_light_rays(level, level, BasicDecal<T>{{0, 8, 0}, {0, -1, 0}, {1, 0, 0}, {3, 3}, 20},
                     random, 400, T{1e-3F}, count);
  }
  CHECK((count.lit > 600 && count.stopped > 30));
}

TEST_CASE("of ten thousand copies of a floor, the first is lit") {
  Triangles<float> level;
  for (int i = 0; i < 10'000; ++i) add_floor(level, 0, 0, 0, 9, 9);
  DecalBuffer buffer(999, level.size());
  const auto check = [&](const auto& receiver) {
    // The blob hangs over a corner, so the square is never full.
    const Decal decal = blob_shadow({0.5F, 0, 0.5F}, 1, 1);
    const AttachedDecal attached = attach_decal(receiver, decal, buffer);
    REQUIRE((!attached.truncated && attached.anchors.size() < 12));
    for (const DecalAnchor& anchor : attached.anchors) REQUIRE(anchor.triangle < 2);
    buffer.clear();
    project_decal(receiver, decal, buffer);
    CHECK(close(area_between(buffer), 2.25));
  };
  check(level);
  check(*build_ground(level));
  check(*build_surface(level));
}

TEST_CASE("a buffer's memory follows its two sizes, and holds what it promises") {
  const auto bytes = [](std::size_t vertices, std::size_t triangles) {
    return DecalBuffer(vertices, triangles).memory_bytes();
  };
  const std::size_t vertex = sizeof(DecalVertex) + 12;
  CHECK(bytes(100'000, 0) <= 100'000 * vertex + std::size_t{50'000} * 91 + 600'000);
  CHECK(bytes(100'000, 1024) <= 100'000 * vertex + 300'000);

  Triangles<float> floors;
  for (int i = 0; i < 150; ++i) add_floor(floors, -i, -2, -2, 2, 3);
  // Triangles whose boxes meet the decal's, but that are not in it, take no room.
  floors.insert(floors.begin() + 9, 500, {{0.9F, 0, 3}, {3, 0, 3}, {3, 0, 0.9F}});
  floors.insert(floors.begin() + 9, 500, {{-9, 0, 12}, {12, 0, 12}, {12, 0, -9}});
  const Decal decal{.origin = {0, 1, 0}, .half_size = {1, 1}, .depth = 999};
  DecalBuffer enough(99, 300);
  CHECK((!project_decal(floors, decal, enough).truncated && close(area_between(enough, 0, 0), 4)));
  DecalBuffer short_of_it(99, 150);
  const DecalRange range = project_decal(floors, decal, short_of_it);
  CHECK((range.truncated && range.index_count == 0));
}
