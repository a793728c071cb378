#include "support/test.hpp"

#include "support/reference.hpp"

namespace {

/// The gap between the level and all that a segment passes through as it moves.
template <class T>
reference::Real swept_gap(const Triangles<T>& level, const reference::Segment& s,
                          const reference::Point& move) {
  return std::min(least_gap(reference::Face(s.from, s.to, s.to + move), level),
                  least_gap(reference::Face(s.from, s.to + move, s.from + move), level));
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
  int misses = 0;
  int sunk = 0;
  int stopped = 0;
  for (int i = 0; i < 100; ++i) {
    INFO(i);
    const V a = random.point<T>(4);
    const BasicCapsule<T> capsule{a, i % 2 == 0 ? a : a + random.point<T>(1),
                                  random.between<T>(0.05, 0.6)};
    const V way = random.point<T>(2) - a;
    const auto hit = capsule_cast(surface, capsule, way, 1);
    const reference::Segment start{capsule.a, capsule.b};
    if (!hit) {
      REQUIRE(swept_gap(level, start, way) > capsule.radius);
      ++misses;
      continue;
    }
    const reference::Point move = reference::Point(way) * hit->distance;
    const reference::Segment end{start.from + move, start.to + move};
    const T apart = capsule.radius - hit->depth;
    REQUIRE((hit->distance >= 0 && hit->distance <= 1 && (hit->distance == 0 || hit->depth == 0)));
    REQUIRE(close(least_gap(end, level), apart));
    REQUIRE(close(swept_gap(level, start, move), apart));

    // The contact is on its triangle, and the normal leads from there to the capsule's axis.
    const reference::Face face = level.at(hit->triangle);
    const reference::Point contact = hit->point;
    REQUIRE((gap(contact, face) < 1e-5 && gap(contact, face.at(hit->barycentric)) < 1e-5));
    REQUIRE((close(gap(contact, end), apart) && close(reference::length(hit->normal), 1)));
    REQUIRE(gap(contact + reference::Point(hit->normal) * apart, end) < 1e-5);
    ++(hit->distance == 0 ? sunk : stopped);
  }
  CHECK(misses > 20);
  CHECK(sunk > 2);
  CHECK(stopped > 30);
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
    const reference::Face face = level.at(found.triangle);
    const reference::Point point = found.point;
    REQUIRE(close(found.distance, least_gap(reference::Point(p), level)));
    REQUIRE((close(gap(point, p), found.distance) && gap(point, face) < 1e-5));
    REQUIRE(gap(point, face.at(found.barycentric)) < 1e-5);
    REQUIRE(gap(unit(face.normal()), found.normal) < 1e-5);
    // The distance hardly changes as the point slides, so this pins the point down: no corner is
    // further towards `p` than it is.
    const reference::Point towards = unit(p - point);
    for (const reference::Point& corner : {face.a, face.b, face.c})
      REQUIRE(dot(corner - point, towards) * found.distance < 1e-5 * (1 + found.distance));
    REQUIRE((closest_point(surface, p, found.distance) &&
             !closest_point(surface, p, found.distance * T{0.999F})));
  }
  CHECK_FALSE(closest_point(surface, V(not_a_number<T>)));
  CHECK_FALSE(closest_point(surface, V(0), 99, 0));
}

TEMPLATE_TEST_CASE("a limit of just the distance reaches a corner that is also its box's", "",
                   float, double) {
  FOOTING_TEST_TYPES;
  Random random(14);
  for (const T scale : {T{1e-20F}, T{1}, T{1e10F}}) {
    for (int i = 0; i < 200; ++i) {
      const V corner = random.point<T>(15) * scale;
      const auto beyond = [&] { return (glm::abs(random.point<T>(5)) + T{1}) * scale; };
      const Triangles<T> level{{corner, corner + beyond(), corner + beyond()}};
      const BasicSurface<T> surface = *build_surface(level);
      const V p = corner - beyond();
      const T distance = must(closest_point(level, p)).distance;
      REQUIRE(must(closest_point(surface, p, distance)).distance == distance);
      REQUIRE_FALSE(closest_point(surface, p, std::nextafter(distance, T{0})));
    }
  }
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
