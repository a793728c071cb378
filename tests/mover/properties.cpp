// Movers on random levels: against the referee, and each of the library's ways against the others.
#include "outing.hpp"

#include "support/furniture.hpp"

namespace {

/// Ground whose triangles are smaller than a body, and often too steep.
template <class T>
Triangles<T> scree(Random& random) {
  constexpr std::size_t side = 16;
  std::vector<Vec3<T>> points;
  for (std::size_t i = 0; i < (side + 1) * (side + 1); ++i) {
    const glm::dvec3 corner(i % (side + 1), 0, i / (side + 1));
    points.emplace_back(corner / 2.0 + random.point<double>(1) * glm::dvec3(0.1, 0.4, 0.1));
  }
  Triangles<T> level;
  for (std::size_t cell = 0; cell < side * side; ++cell) {
    const Vec3<T>* p = &points[cell + cell / side];
    add_quad(level, p[0], p[side + 1], p[side + 2], p[1]);
  }
  return level;
}

/// A floor with every awkward kind of triangle standing in it and hanging over it.
template <class T>
Triangles<T> scrapyard(Random& random) {
  Triangles<T> level = jumble<T>(random, 150, 4, {0, 1, 0});
  add_floor(level, 0, -6, -6, 6, 6);
  return level;
}

template <class T>
std::vector<BasicBody<T>> some_bodies() {
  return {{},
          {.stop_at_ledges = true},
          {T{0.125}, T{0.5}, T{0.125}, T{0.125}, T{0.75}, T{0x1p-8}},
          {.radius = T{0.5}, .height = 1, .step_up = T{0.25}},
          {.step_up = 0, .snap_down = 0, .skin = 0}};
}

TEMPLATE_TEST_CASE("crowds of any body cross nothing on scree or among scrap, and come to rest", "",
                   float, double) {
  FOOTING_TEST_TYPES;
  Random random(62);
  for (const BasicBody<T>& body : some_bodies<T>()) {
    CAPTURE(body.radius, body.step_up, body.stop_at_ledges);
    for (const Triangles<T>& level : {scree<T>(random), scrapyard<T>(random)}) {
      Outing<T> outing(level, body, 5, random);
      outing.play(2);
      CHECK(outing.rests > 0);
    }
  }
}

TEST_CASE("a crowd crosses nothing in a furnished room") {
  Random random(63);
  const Triangles<float> room = furnished_room(4, random);
  Outing<float> outing(room, {}, 4, random);
  outing.play(2);
  CHECK(outing.bumps > 0);
}

TEMPLATE_TEST_CASE(
    "a move has the same bits on a buffer, a Surface and a world, in the open or not", "", float,
    double) {
  FOOTING_TEST_TYPES;
  Random random(64);
  for (const Triangles<T>& level :
       {scree<T>(random), scrapyard<T>(random), terrain<T>(8, random)}) {
    const BasicSurface<T> surface = *build_surface(level);
    BasicWorld<T> world;
    world.add(surface).value();
    for (const BasicBody<T>& body : some_bodies<T>()) {
      BasicMover<T> mover;
      V wish(0);
      for (int frame = 0; frame < 150; ++frame) {
        if (frame % 30 == 0) {
          mover = {points_on(level, 1, 1, random)[0]};
          wish = random.point<T>(body.radius / 3) * V(1, 0, 1);
        }
        const V motion = wish + V(0, random.one_in(20) ? body.radius : -body.radius / 8, 0);
        const BasicMover<T> next = move_and_slide(surface, body, mover, motion);
        BasicMover<T> placed = move_and_slide(world, body, mover, motion);
        placed.placement = placed.wall.placement = placed.ceiling.placement = {};
        placed.anchor = {};
        // After a wall, the quick way over open ground is not tried.
        mover.hit_wall = !mover.hit_wall;
        REQUIRE((placed == next && move_and_slide(surface, body, mover, motion) == next));
        if (frame % 5 == 0) REQUIRE(move_and_slide(level, body, mover, motion) == next);
        mover = next;
      }
    }
  }
}

TEMPLATE_TEST_CASE("no motion, however long, takes a unit out of a closed room", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(65);
  for (int round = 0; round < 6; ++round) {
    // An octahedron, turned any way, with scrap in it.
    const M turn = random.motion<T>(0);
    Triangles<T> level = jumble<T>(random, 20, 2, V(0));
    for (int face = 0; face < 8; ++face) {
      const auto corner = [&](int axis) {
        return V(turn[axis]) * ((face >> axis & 1) != 0 ? T{6} : T{-6});
      };
      level.push_back({corner(0), corner(1), corner(2)});
    }
    const BasicSurface<T> surface = *build_surface(level);
    BasicMover<T> mover{V(0, -1, 0)};
    for (int frame = 0; frame < 12; ++frame) {
      const T length = std::pow(T{10}, random.between<T>(-1, frame % 4 == 0 ? 30 : 2));
      mover = move_and_slide(surface, {}, mover, random.direction<T>() * length);
      const V middle = glm::abs(placed(glm::transpose(turn), mover.feet + V(0, 1, 0)));
      REQUIRE(middle.x + middle.y + middle.z < 6);
    }
  }
}

TEST_CASE("the referee sees a unit that is inside, through, under or over the level") {
  Triangles<float> level;
  add_floor(level, 0, -9, -9, 9, 9);
  add_quad<float>(level, {1, 0, -9}, {1, 0, 9}, {1, 3, 9}, {1, 3, -9});
  Referee<float> referee(level, {});
  const Mover start{{0.6F, 0, 0}, true};
  CHECK(referee.fault(start, start).empty());
  for (const glm::vec3& feet : {glm::vec3(0.71F, 0, 0), glm::vec3(1.4F, 0, 0),
                                glm::vec3(0.6F, -0.01F, 0), glm::vec3(0, 0.4F, 0)})
    CHECK_FALSE(referee.fault(start, {feet, true}).empty());
}

}  // namespace
