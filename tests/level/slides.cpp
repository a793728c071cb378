// Casts as a game slides with them: each answer goes into the next call.
#include "support/test.hpp"

namespace {

constexpr CastOptions sliding{.skip_leaving = true};

/// A square of `side` at the origin, as `count` by `count` quads that face up.
template <class T>
Triangles<T> tile(double side, int count) {
  Triangles<T> out;
  const auto line = [&](int i) { return side * i / count; };
  for (int i = 0; i < count * count; ++i)
    add_floor(out, 0, line(i % count), line(i / count), line(i % count + 1), line(i / count + 1));
  return out;
}

/// 8 by 8 tiles of side 2 about the origin. Their quads differ in size, so they meet in
/// T-junctions.
template <class T>
BasicWorld<T> tiled_floor(const Mat4<T>& frame) {
  const std::array tiles{build_surface(tile<T>(2, 1)).value(), build_surface(tile<T>(2, 3)).value(),
                         build_surface(tile<T>(2, 7)).value()};
  BasicWorld<T> world;
  for (int i = 0; i < 64; ++i) {
    const int row = i / 8;
    world
        .add(tiles[static_cast<std::size_t>(i % 3)],
             frame * moved<T>(2 * (i % 8) - 8, 0, 2 * row - 8))
        .value();
  }
  return world;
}

/// As a floor, a wall and a slope, at the origin and far from it.
template <class T>
std::vector<Mat4<T>> frames() {
  std::vector<Mat4<T>> all;
  for (const Mat4<T>& at : {Mat4<T>(1), moved<T>(1000.3, 70.1, -500.7)}) {
    all.insert(all.end(),
               {at, at * turned<T>(37), at * turned<T>(90, {0, 0, 1}),
                at * turned<T>(37) * turned<T>(90, {1, 0, 0}), at * turned<T>(28, {1, 0, 2})});
  }
  return all;
}

template <class T>
void shift(BasicCapsule<T>& capsule, const Vec3<T>& by) {
  capsule.a += by;
  capsule.b += by;
}

/// Collide and slide, as games write it. Returns the casts that hit.
template <class Level, class T>
int slide(const Level& level, BasicCapsule<T>& capsule, Vec3<T> motion) {
  int hits = 0;
  for (; hits < 4; ++hits) {
    const auto hit = capsule_cast(level, capsule, motion, 1, sliding);
    shift(capsule, motion * (hit ? hit->distance : 1));
    if (!hit) break;
    motion *= 1 - hit->distance;
    motion -= hit->normal * glm::dot(motion, hit->normal);
  }
  return hits;
}

}  // namespace

TEMPLATE_TEST_CASE("a sphere that rests on a floor slides over its seam", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_floor(level, 0, -4, -4, 0, 4);
  add_floor(level, 0, 0, -4, 4, 4);
  const BasicSurface<T> floor = build_surface(level).value();
  for (const double height : {0.5, 0.4999999, 0.49, 0.2}) {
    INFO(height);
    CHECK_FALSE(sphere_cast(floor, {{-0.5, height, 0.3}, 0.5}, {1, 0, 0}, unlimited, sliding));
    CHECK_FALSE(sphere_cast(floor, {{-0.1, height, 0.3}, 0.5}, {1, 0, 0}, unlimited, sliding));
    CHECK(
        must(sphere_cast(floor, {{-0.5, height, 0.3}, 0.5}, {1, -0.01, 0}, 1, sliding)).distance ==
        0);
  }

  // A kerb is no seam, however low it is and however deep the sphere has sunk.
  add_floor(level, 0.001, 2, -4, 3, 4);
  const auto stop = [&](double height) {
    return must(sphere_cast(level, {{-0.5, height, 0.3}, 0.5}, {1, 0, 0}, 9, sliding)).distance;
  };
  CHECK(close(stop(0.5), 2.5 - std::sqrt(0.25 - 0.499 * 0.499), 1e-4));
  CHECK(close(stop(0.4), 2.5 - std::sqrt(0.25 - 0.399 * 0.399), 1e-4));
}

TEMPLATE_TEST_CASE("a body lands on tiles and slides over their joints", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(44);
  for (const M& frame : frames<T>()) {
    const BasicWorld<T> world = tiled_floor(frame);
    const V normal(frame[1]);
    for (int walk = 0; walk < 12; ++walk) {
      INFO("frame " << frame[3].x << ' ' << frame[1].x << ' ' << frame[1].y << ", walk " << walk);
      // Every third lands on a joint. Half are spheres, and the others stand upright.
      const V spot = walk % 3 == 0 ? V(random.point<T>(1e-3)) : random.point<T>(2);
      const V start = placed(frame, V(spot.x, random.between<T>(2, 30), spot.z));
      BasicCapsule<T> body{start, start + V(0, walk % 2 * 1.2, 0), T{0.3F}};
      const auto landing = must(capsule_cast(world, body, -normal));
      shift(body, -normal * landing.distance);
      REQUIRE(close(landing.normal, normal, 1e4 * epsilon<T>));

      V way = V(frame * glm::vec<4, T>(random.direction<T>() * V(1, 0, 1), 0));
      way = glm::normalize(way - normal * glm::dot(way, normal));
      REQUIRE_FALSE(capsule_cast(world, body, way, 4, sliding));
      // Gravity presses it down in each frame, and after that one contact it goes on freely.
      const V before = body.a;
      for (int step = 0; step < 40; ++step)
        REQUIRE(slide(world, body, way * T{0.1F} - normal * T{0.02F}) <= 1);
      REQUIRE(close(body.a - before, way * T{4}, 0.01));
    }
  }
}

TEMPLATE_TEST_CASE("after a contact and a projection, the next cast is free", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(45);
  for (const M& frame : frames<T>()) {
    const BasicWorld<T> world = tiled_floor(frame);
    for (int i = 0; i < 60; ++i) {
      const double degrees = std::array{0.0, 0.01, 0.5, 2.0, 45.0, 80.0}[random.below(6)];
      INFO("frame " << frame[3].x << ' ' << frame[1].x << ' ' << frame[1].y << ", " << degrees
                    << " degrees, " << i);
      const V spot = random.point<T>(2) * V(i % 2, 0, 1);
      const V start = placed(frame, spot + V(0, 0.9, 0));
      BasicCapsule<T> body{start - V(0, 0.6, 0), start + V(0, 0.6, 0), T{0.25}};
      const M lean = frame * turned<T>(random.between(0, 360)) * turned<T>(degrees, {1, 0, 0});
      const V motion = V(lean[1]) * T{-4.5};
      const auto hit = must(capsule_cast(world, body, motion, 1, sliding));
      shift(body, motion * hit.distance);
      V rest = motion * (1 - hit.distance);
      rest -= hit.normal * glm::dot(rest, hit.normal);
      REQUIRE_FALSE(capsule_cast(world, body, rest, 1, sliding));
      REQUIRE(close(must(capsule_cast(world, body, motion, 1, sliding)).distance, 0, 1e-3));
    }
  }
}

TEMPLATE_TEST_CASE("no number of small casts creeps through a floor", "", float, double) {
  FOOTING_TEST_TYPES;
  const BasicWorld<T> world = tiled_floor(moved<T>(0, 100));
  // What the manual allows: 8 roundings of the height in float, and 264 in double.
  const T slack = 100 * epsilon<T> * (sizeof(T) == 4 ? 5 : 140);
  for (const V& step : {V(0, -slack / 5, 0), V(0.05, -slack / 5, 0)}) {
    BasicCapsule<T> ball{{0, 100.5, 0}, {0, 100.5, 0}, 0.5};
    int free_steps = 0;
    for (int i = 0; i < 100; ++i) {
      const auto hit = capsule_cast(world, ball, step, 1, sliding);
      shift(ball, step * (hit ? hit->distance : 1));
      free_steps += hit ? 0 : 1;
    }
    CHECK((ball.a.y > T{100.5} - 2 * slack && free_steps < 20));
  }
}

TEST_CASE("one long cast does not take a sphere through a floor at the slightest angle") {
  for (const int quads : {1, 30}) {
    const Surface floor = build_surface(tile<float>(30'000, quads)).value();
    for (const float height : {0.5F, 0.45F}) {
      const glm::vec3 way(1, -4e-5F, 0);
      CHECK_FALSE(sphere_cast(floor, {{1, height, 5}, 0.5F}, way, 1000, sliding));
      const auto hit = must(sphere_cast(floor, {{1, height, 5}, 0.5F}, way, unlimited, sliding));
      CHECK(height + way.y * hit.distance >= 0.25F);
    }
  }
}

TEMPLATE_TEST_CASE("a body slides along the crease of a floor and a wall", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level = tile<T>(8, 16);
  for (const auto& [a, b, c] : tile<T>(8, 5))
    level.push_back({{a.x, a.z, 0}, {b.x, b.z, 0}, {c.x, c.z, 0}});
  add_quad<T>(level, {7, 0, 0}, {7, 3, 0}, {7, 3, 8}, {7, 0, 8});
  const BasicSurface<T> room = build_surface(level).value();
  for (const double sunk : {0.0, 0.05}) {
    const V low(1, 0.5 - sunk, 0.5 - 2 * sunk);
    const auto hit = must(capsule_cast(room, {low, low + V(0, 1, 0), 0.5}, {1, 0, 0}, 9, sliding));
    CHECK((close(hit.distance, 5.5) && hit.normal == V(-1, 0, 0)));
  }
}

TEMPLATE_TEST_CASE("at the nose of a step, a cast tells the face that opposes it", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Triangles<T> tread;
  Triangles<T> riser;
  add_floor(tread, 1, 0, -4, 4, 4);
  add_quad<T>(riser, {0, 0, -4}, {0, 0, 4}, {0, 1, 4}, {0, 1, -4});
  for (const M& frame : {M(1), moved<T>(300.3, 20.1, 7) * turned<T>(37)}) {
    for (const bool tread_first : {false, true}) {
      BasicWorld<T> world;
      for (const bool is_tread : {tread_first, !tread_first})
        world.add(build_surface(is_tread ? tread : riser).value(), frame).value();
      const auto face = [&](const V& from, const V& own_way) {
        const V way(frame * glm::vec<4, T>(own_way, 0));
        const auto hit = must(sphere_cast(world, {placed(frame, from), 0.5}, way));
        CHECK(close(hit.distance, 1.7, 1e-3));
        return must(opposing_face(world, hit, way));
      };
      const auto walk = face({-2, 1.4, 1}, {1, 0, 0});
      const auto fall = face({-0.4, 3, 1}, {0, -1, 0});
      CHECK((close(walk.normal, -V(frame[0]), 1e-3) &&
             walk.placement.slot == (tread_first ? 1U : 0U)));
      CHECK(
          (close(fall.normal, {0, 1, 0}, 1e-3) && fall.placement.slot == (tread_first ? 0U : 1U)));
    }
  }
}

TEMPLATE_TEST_CASE("at the tip of a cone, a cast tells which of many faces opposes it", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Triangles<T> cone;
  const auto rim = [](int i) { return V(turned<T>(i % 40 * 9 - 4.5)[0]); };
  for (int i = 0; i < 40; ++i) cone.push_back({{0, 2, 0}, rim(i), rim(i + 1)});
  auto hit = must(sphere_cast(cone, {{-3, 2.4, 0}, 0.5}, {1, 0, 0}));
  const auto face = must(opposing_face(cone, hit, {1, 0, 0}));
  CHECK((close(hit.distance, 2.7) && face.triangle == 20 &&
         close(face.normal, must(front_normal(cone[20])))));
  for (BasicTriangle<T>& t : cone) std::swap(t.b, t.c);
  CHECK(close(must(opposing_face(cone, hit, {1, 0, 0})).normal, face.normal));
  CHECK_FALSE(opposing_face(cone, hit, V(0)));
  hit.point.y += 1;
  CHECK_FALSE(opposing_face(cone, hit, {1, 0, 0}));
}
