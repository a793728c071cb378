// Capsules in a unit's way.
#include "walker.hpp"

namespace scenario {
namespace {

BasicCapsule<double> bystander(const Point& feet) {
  return {feet + Point(0, 0.3, 0), feet + Point(0, 1.5, 0), 0.3};
}

TEST_CASE("a unit's capsule reaches from its feet to its head") {
  const Mover unit{.feet = {1, 2, 3}};
  const Capsule upright = capsule_of(Body{.radius = 0.5, .height = 2}, unit);
  CHECK((close(upright.a, {1, 2.5, 3}) && close(upright.b, {1, 3.5, 3}) && upright.radius == 0.5));
  const Capsule along_z = capsule_of(Body{.radius = 0.5, .height = 2, .up = Up::z}, unit);
  CHECK((close(along_z.a, {1, 2, 3.5}) && close(along_z.b, {1, 2, 4.5})));
}

TEST_CASE("a unit slides round an upright capsule, and names it") {
  play({{flat()}}, [](Walker& u) {
    const Point other{1.5, 0, -0.2};
    u.obstacles = {bystander({5, 0, 5}), bystander(other)};
    Range gap;
    u.after_frame = [&] { gap.take(distance_from(other, u.feet)); };
    u.walk(ahead, 0.4);
    CHECK((u.hit_wall && u.wall.unit == 1));
    CHECK(close(u.wall_normal, glm::normalize(u.feet - other), 0.1));
    CHECK(u.walk(ahead, 1).y <= u.about(0));
    CHECK(gap.low == u.between(0.6, 0.61));
    CHECK(u.feet.x > 3);
  });
}

TEST_CASE("a unit gets past a capsule on stairs or a ramp without leaving the ground") {
  for (const Mesh& way_up :
       {stairs(0.5, 8, 0.2, 0.3), profile({{0.2, 0}, {2.6, 1.6}, {12, 1.6}})}) {
    CAPTURE(way_up.size());
    play({{flat(), way_up}}, [](Walker& u) {
      const Point other{1.6, 0.9, -0.2};
      u.obstacles = {bystander(other)};
      Range gap;
      u.after_frame = [&] { gap.take(distance_from(other, u.feet)); };
      CHECK(u.walk(ahead, 1.5).airborne == 0);
      CHECK(u.feet.y == u.about(1.6));
      u.put({3, 1.6, 0});
      CHECK(u.walk(-ahead, 1.5).airborne == 0);
      CHECK(u.feet.y == u.about(0));
      CHECK(gap.low == u.between(0.6, 0.61));
    });
  }
}

TEST_CASE("a unit rests between two capsules, and between a capsule and a wall") {
  play({{flat(), wall_at_z(0.31)}}, [](Walker& u) {
    for (const double z : {-4, 0}) {
      CAPTURE(z);
      u.put({0, 0, z});
      u.obstacles = {bystander({1.5, 0, z - 0.4}), bystander({1.5, 0, -3.6})};
      u.walk(ahead, 0.8);
      CHECK(u.feet.x == u.between(1.5 - std::sqrt(0.61 * 0.61 - 0.16), 1.5 - std::sqrt(0.2)));
      CHECK(u.drift(ahead, 30) < still);
    }
  });
}

TEST_CASE("no speed takes a unit through a capsule") {
  play({{flat()}}, [](Walker& u) {
    u.obstacles = {{{5, 1, -3}, {5, 1, 3}, 0.05}};
    u.move({1000, 0, 0});
    CHECK(u.feet.x == u.before(4.95));
  });
}

TEST_CASE("a unit slides along a lying capsule and round its end, without climbing it") {
  for (const double height : {0.3, 1.0}) {
    CAPTURE(height);
    play({{flat()}}, [&](Walker& u) {
      u.obstacles = {{{1, height, -3}, {1, height, 1}, 0.3}};
      const Trip along = u.walk({3, 0, 1}, 0.9);
      CHECK(u.feet.x == u.between(0.39, 0.7));
      CHECK(along.dz <= u.about(1.0 / 60));
      const Trip past = u.walk({3, 0, 1}, 1.2);
      CHECK(u.feet.x > 2);
      CHECK(std::max(along.y.high, past.y.high) == u.about(0));
    });
  }
}

TEST_CASE("a capsule is never ground, even for a unit that drops right onto it") {
  const BasicCapsule<double> lying{{0, 1, -3}, {0, 1, 3}, 0.3};
  for (const auto& capsule : {bystander({0, 0, 0}), bystander({0.1, 0, 0}), lying}) {
    CAPTURE(capsule.a.x, capsule.a.y);
    play({{flat()}}, [&](Walker& u) {
      u.obstacles = {capsule};
      u.put({0, 2.5, 0});
      CHECK(u.walk(idle, 2.5).footing <= u.about(0));
      CHECK(distance_from({capsule.a.x, 0, capsule.a == lying.a ? u.feet.z : 0}, u.feet) >=
            0.6 - u.slack);
    });
  }
}

TEST_CASE("a unit passes under and over capsules on other floors") {
  play({{flat()}}, [](Walker& u) {
    u.obstacles = {bystander({1, 1.85, 0}), bystander({2, -1.85, 0})};
    const Trip trip = u.walk(ahead, 1);
    CHECK(trip.dx <= u.about(0.05));
    CHECK(trip.walls == 0);
  });
}

TEST_CASE("a unit that begins inside a capsule walks out of it, and no deeper") {
  for (const double x : {0.2, 0.001}) {
    for (const Point& wish : {idle, ahead}) {
      CAPTURE(x, wish.x);
      play({{flat()}}, [&](Walker& u) {
        const Point other{x, 0, 0};
        u.obstacles = {bystander(other)};
        Range gap;
        u.after_frame = [&] { gap.take(distance_from(other, u.feet)); };
        CHECK(u.walk(wish, 1).y <= u.about(0));
        CHECK(gap.low >= x - u.slack);
        CHECK(distance_from(other, u.feet) >= 0.6 - u.slack);
      });
    }
  }
}

TEST_CASE("a capsule does not push a unit into a wall, or off a ledge that it stops at") {
  play({{flat(), wall_at_x(0.32)}}, [](Walker& u) {
    u.obstacles = {bystander({-0.1, 0, 0})};
    const Trip trip = u.walk(idle, 1);
    CHECK(trip.x.high <= 0.02 + u.slack);
    CHECK(trip.y <= u.about(0));
  });
  play({{flat(0, -4, 0.05)}}, [](Walker& u) {
    u.body.stop_at_ledges = true;
    u.stand({0, 0, 0});
    u.obstacles = {bystander({-0.05, 0, 0})};
    CHECK(u.walk(idle, 1).airborne == 0);
  });
}

}  // namespace
}  // namespace scenario
