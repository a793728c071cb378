// What a unit says that it stands on, and that it met.
#include "walker.hpp"

namespace scenario {
namespace {

/// One triangle for each part, so that its id is the number of its piece.
Course tagged_room() {
  return {{{{{1, 0, -9}, {-9, 0, 0}, {1, 0, 9}}},
           {{{1, 0, -9}, {1, 0, 9}, {9, 2, 0}}},
           {{{-9, -1, 1}, {9, -1, 1}, {0, 20, 1}}},
           {{{1, 2.2, -9}, {1, 2.2, 9}, {-9, 2.2, 0}}}},
          {1, 2, 4, 8}};
}

Blocker part(const Walker& u, std::uint32_t piece) {
  return {.triangle = piece, .tag = 1U << piece, .placement = u.stage.placement_of(piece)};
}

TEST_CASE("a unit names the ground under it") {
  play(tagged_room(), every_variation(), [](Walker& u) {
    const std::array normals{Point(0, 1, 0), glm::normalize(Point(-1, 4, 0))};
    for (const std::uint32_t piece : {0U, 1U}) {
      CAPTURE(piece);
      u.walk(ahead, 0.3);
      CHECK(Blocker{u.triangle, u.tag, u.placement} == part(u, piece));
      CHECK(close(u.ground_normal, normals[piece]));
      CHECK((u.on_ground && !u.hit_wall && !u.hit_ceiling && !u.at_ledge));
      CHECK((u.carried == Point(0) && u.turned == 0));
    }
    u.jump(3, idle, 0.1);
    CHECK((!u.on_ground && u.ground_normal == Point(0)));
  });
}

TEST_CASE("a unit names the cell of a heightfield that it stands on") {
  const Course course =
      landscape({-1, -1}, {3, 3}, {1, 1}, [](double x, double z) { return x * z / 9; });
  play(course, every_variation(), [](Walker& u) {
    u.walk({1.3, 0, 0.6}, 1);
    // Two triangles to a cell, and four cells to a row.
    CHECK(u.triangle / 2 == 4 + 2);
  });
}

TEST_CASE("a unit names the wall that turns it aside, for as long as it does") {
  play(tagged_room(), every_variation(), [](Walker& u) {
    u.walk({-1, 0, 3}, 0.3);
    CHECK((u.hit_wall && !u.hit_ceiling));
    CHECK(u.wall == part(u, 2));
    CHECK(close(u.wall_normal, {0, 0, -1}, 1e-4));
    CHECK(u.walk({0, 0, -3}, 0.1).walls == 0);
  });
}

TEST_CASE("a unit names the ceiling that its head meets") {
  play(tagged_room(), every_variation(), [](Walker& u) {
    u.move({0, 1, 0});
    CHECK((u.hit_ceiling && !u.hit_wall && !u.on_ground));
    CHECK(u.ceiling == part(u, 3));
    CHECK(close(u.ceiling_normal, {0, -1, 0}, 1e-4));
    CHECK(u.walk(idle, 0.1).ceilings == 0);
  });
}

TEST_CASE("a wall's normal points at the unit from either side, and from a corner") {
  play({{flat(), walls({{1, -3}, {1, 3}})}}, [](Walker& u) {
    for (const double side : {-1, 1}) {
      u.put({1 + side, 0, 0});
      u.walk(-ahead * side, 0.3);
      CHECK((u.hit_wall && close(u.wall_normal, {side, 0, 0}, 1e-4)));
    }
    u.put({1, 0, 3.5});
    u.move({0, -0.01, -0.2});
    CHECK((u.hit_wall && close(u.wall_normal, {0, 0, 1}, 1e-3)));
  });
}

TEST_CASE("stairs that a unit climbs are neither walls nor sloping ground") {
  play({{flat(), stairs(0.5, 8, 0.2, 0.3)}}, [](Walker& u) {
    Range upward;
    u.after_frame = [&] { upward.take(u.ground_normal.y); };
    const Trip trip = u.walk(ahead, 1.2);
    CHECK(trip.walls + trip.ceilings == 0);
    CHECK(upward <= u.about(1));
  });
}

TEST_CASE("a steep slope that stops a unit is a wall") {
  play(ramp(55), [](Walker& u) {
    u.walk(ahead, 1);
    CHECK(u.hit_wall);
    CHECK(u.wall_normal.x < -0.8);
    CHECK(glm::length(u.wall_normal) == u.about(1));
    CHECK(u.ground_normal.y > 0.7);
  });
}

}  // namespace
}  // namespace scenario
