#include "support/test.hpp"

namespace {

/// The distance from a segment to the level, by ternary search along it for each triangle.
template <class T>
double gap(const Triangles<T>& level, glm::dvec3 a, glm::dvec3 b) {
  double least = 1e300;
  for (const auto& [p, q, r] : level) {
    const auto at = [&, t = BasicTriangle<double>{p, q, r}](double s) {
      return glm::distance(glm::mix(a, b, s), closest_point(t, glm::mix(a, b, s)));
    };
    if (at(0) > least + glm::distance(a, b)) continue;
    double low = 0;
    for (double size = 1; size > 1e-6 && a != b; size *= 0.6)
      low += at(low + 0.4 * size) > at(low + 0.6 * size) ? 0.4 * size : 0;
    least = std::min(least, at(low));
  }
  return least;
}

}  // namespace

TEMPLATE_TEST_CASE("a sphere stops at a face, an edge or a corner", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_floor(level, 0, 0, 0, 10, 10);
  const BasicSurface<T> floor = *build_surface(level);
  const BasicCastHit<T> face = must(sphere_cast(floor, {{4, 9, 5}, 1}, {0, -2, 0}));
  CHECK((face.distance == 4 && face.normal == V(0, 1, 0) && close(face.point, {4, 0, 5})));
  const BasicCastHit<T> edge = must(sphere_cast(floor, {{-3, 9, 5}, 5}, {0, -1, 0}));
  CHECK((close(edge.distance, 5) && close(edge.normal, {-0.6, 0.8, 0}) &&
         close(edge.point, {0, 0, 5})));
  CHECK(close(must(sphere_cast(floor, {{-1, 9, -2}, 3}, {0, -1, 0})).distance, 7));
  CHECK(close(must(sphere_cast(floor, {{4, 9, 4}, 0}, {0, -1, 0})).distance, 9));
  CHECK(close(must(capsule_cast(floor, {{-9, -1, 5}, {-9, 1, 5}, 0.5}, {1, 0, 0})).distance, 8.5));
  CHECK_FALSE(sphere_cast(floor, {{4, 9, 5}, 1}, {0, -2, 0}, 3.5));
  CHECK_FALSE(sphere_cast(floor, {{-1.5, 9, 5}, 1}, {0, -1, 0}));
  CHECK_FALSE(sphere_cast(floor, {{4, 9, 5}, 1}, V(0)));
  CHECK_FALSE(sphere_cast(floor, {{4, 9, 5}, -1}, {0, -1, 0}));
  CHECK_FALSE(sphere_cast(floor, {{4, 9, 5}, not_a_number<T>}, {0, -1, 0}));
  CHECK_FALSE(sphere_cast(floor, {{4, 9, 5}, 1}, {0, -1, 0}, 99, {.mask = 0}));

  const BasicSphere<T> sunk{{2, 0.75, 7}, 1};
  const BasicCastHit<T> start = must(sphere_cast(floor, sunk, {0, 1, 0}));
  CHECK((start.distance == 0 && start.depth == T{0.25} && start.normal == V(0, 1, 0)));
  CHECK_FALSE(sphere_cast(floor, sunk, {-1, 0, 0}, 9, {.skip_leaving = true}));
  CHECK(sphere_cast(floor, sunk, {-1, -0.1, 0}, 9, {.skip_leaving = true}));
  CHECK(
      must(capsule_cast(floor, {{2, -9, 7}, {2, 9, 7}, 0.5}, {1, 0, 0}, 1, {.skip_leaving = true}))
          .distance == 0);
}

TEMPLATE_TEST_CASE("a cast touches where it stops, and nowhere before", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(12);
  const Triangles<T> level = jumble<T>(random, 40, 3, V(0));
  const BasicSurface<T> surface = *build_surface(level);
  int hits = 0;
  for (int i = 0; i < 100; ++i) {
    const V a = random.point<T>(4);
    const BasicCapsule<T> capsule{a, i % 2 == 0 ? a : a + random.point<T>(1),
                                  random.between<T>(0.05, 0.6)};
    const V way = random.point<T>(2) - a;
    const auto hit = capsule_cast(surface, capsule, way, 1);
    const auto gap_at = [&](double t) {
      return gap(level, glm::dvec3(capsule.a) + glm::dvec3(way) * t,
                 glm::dvec3(capsule.b) + glm::dvec3(way) * t) -
             capsule.radius;
    };
    const double end = hit ? hit->distance : 1;
    for (int step = 0; step < 8 && end > 0; ++step) REQUIRE(gap_at(end * step / 8) > -1e-5);
    REQUIRE((hit ? close(gap_at(end), -hit->depth) : gap_at(1) > 0));
    hits += hit ? 1 : 0;
  }
  CHECK((hits > 30 && hits < 100));
}

TEMPLATE_TEST_CASE("the closest point of a surface is the closest of its triangles'", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(13);
  const Triangles<T> level = terrain<T>(10, random);
  const BasicSurface<T> surface = *build_surface(level);
  for (int i = 0; i < 60; ++i) {
    const V p = random.point<T>(15);
    const BasicSurfacePoint<T> found = must(closest_point(surface, p));
    REQUIRE(close(found.distance, gap(level, p, p)));
    REQUIRE(close(found.point, closest_point(level[found.triangle], p)));
    REQUIRE((closest_point(surface, p, found.distance) &&
             !closest_point(surface, p, found.distance * T{0.999F})));
  }
  CHECK_FALSE(closest_point(surface, V(not_a_number<T>)));
  CHECK_FALSE(closest_point(surface, V(0), 99, 0));
}

TEST_CASE("whether a cast touches a triangle does not depend on the triangles beside it") {
  Triangles<double> level{{{-7, -7, 1}, {-7, -7, -7}, {-2.5e-14, -3e-15, -7}}};
  const auto distance = [&level] {
    return must(sphere_cast(build_surface(level).value(), {{0, 0, 0}, 0}, {0, 0, -7})).distance;
  };
  CHECK(close(distance(), 1));
  level.push_back({{9, 9, 9}, {9, 9, -9}, {8, 9, 9}});
  CHECK(close(distance(), 1));
}
