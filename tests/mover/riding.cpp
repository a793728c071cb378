// Pieces of a world that move under a unit, or into it.
#include "walker.hpp"

namespace scenario {
namespace {

Mesh deck() { return box({-2, -0.2, -2}, {2, 0, 2}); }

/// Before each frame, gives a piece the transform for the time since this call.
void animate(Walker& u, std::size_t piece, const std::function<glm::dmat4(double)>& at) {
  u.before_frame = [&u, piece, at, time = 0.0]() mutable {
    u.stage.move_piece(piece, at(time += u.dt));
  };
}

void drive(Walker& u, std::size_t piece, const Point& velocity) {
  animate(u, piece, [=](double time) { return glm::translate(glm::dmat4(1), velocity * time); });
}

TEST_CASE("a unit says how far it was carried and turned") {
  play({{deck()}}, moving_worlds(), [](Walker& u) {
    u.stand({1, 0, 0});
    u.stage.move_piece(0, moved<double>(0.5, 0.25, 0) * turned<double>(90));
    u.move({0, -0.01, 0.1});
    CHECK(glm::distance(u.carried, {-0.5, 0.25, -1}) == u.about(0));
    CHECK(glm::distance(u.feet, {0.5, 0.25, -0.9}) == u.about(0));
    CHECK(u.turned == u.about(std::numbers::pi / 2));
    u.stage.move_piece(0, moved<double>(0.5, 0.25, 0) * turned<double>(80));
    u.walk(idle, u.dt);
    CHECK(u.turned == u.about(glm::radians(-10.0)));
    u.walk(idle, u.dt);
    CHECK((u.carried == Point(0) && u.turned == 0));
  });
}

TEST_CASE("a unit walks on a moving deck at its own speed") {
  play({{deck()}}, moving_worlds(), [](Walker& u) {
    u.stand({-1.5, 0, 0});
    drive(u, 0, {-7, 2, 20});
    CHECK(u.walk(ahead, 1).airborne == 0);
    CHECK(glm::distance(u.feet, {1.5 - 7, 2, 20}) == u.about(0));
  });
}

TEST_CASE("a unit that stops at ledges keeps to the edge of a moving deck") {
  play({{deck()}}, moving_worlds(), [](Walker& u) {
    u.body.stop_at_ledges = true;
    u.stand({1, 0, 0});
    animate(u, 0, [](double time) {
      return moved<double>(-4 * time, time) * turned<double>(100 * time);
    });
    const Trip trip = u.walk(ahead, 3);
    CHECK(trip.airborne == 0);
    CHECK(trip.ledges > 60);
    CHECK(u.feet.y == u.about(3));
  });
}

TEST_CASE("a unit rides a piece that is mirrored, stretched and on its side") {
  const glm::dmat4 rest = turned<double>(90, {0, 0, 1}) * scaled<double>(0.5, -2, 3);
  play({{box({-1, -1, -1}, {0, 1, 1})}}, moving_worlds(), [&](Walker& u) {
    u.stage.move_piece(0, rest);
    u.stand({1, 0, 0});
    animate(u, 0, [&](double time) { return turned<double>(90 * time) * rest; });
    CHECK(u.walk(idle, 1).airborne == 0);
    CHECK(glm::distance(u.feet, {0, 0, -1}) == u.about(0));
    CHECK(u.turned * 60 == u.about(std::numbers::pi / 2));
  });
}

TEST_CASE("a unit stays on a turntable with its axis past the rim") {
  play({{deck()}}, moving_worlds(), [](Walker& u) {
    u.stand({2.2, 0, 0});
    animate(u, 0, [](double time) { return moved<double>(0, -time) * turned<double>(90 * time); });
    CHECK(u.walk(idle, 1).airborne == 0);
    CHECK(glm::distance(u.feet, {0, -1, -2.2}) == u.about(0));
  });
}

TEST_CASE("a unit in the air, or just put down, is not carried") {
  play({{deck()}}, moving_worlds(), [](Walker& u) {
    u.stand({0, 0, 0});
    drive(u, 0, {1, 0, 0});
    u.jump(3, idle, u.dt);
    CHECK(u.walk(idle, 0.5).dx <= u.about(0));
    u.put({0, 0, 0});
    CHECK(u.walk(idle, u.dt).dx <= u.about(0));
    CHECK(u.walk(idle, 0.1).dx <= u.about(1.0 / 60));
  });
}

TEST_CASE("a unit stays in a cabin on a fast lift, and can walk to its wall") {
  for (const Point& velocity : {Point(0, 60, 0), Point(0, -60, 0), Point(-50, 20, 30)}) {
    CAPTURE(velocity.x, velocity.y);
    play({{box({-1, 0, -1}, {1, 2, 1})}}, moving_worlds(), [&](Walker& u) {
      u.stand({0, 0, 0});
      drive(u, 0, velocity);
      const Trip rest = u.walk(idle, 0.5);
      CHECK(glm::distance(u.feet, velocity * 0.5) == u.about(0));
      CHECK(rest.airborne + rest.walls + rest.ceilings == 0);
      CHECK(u.walk(ahead, 0.5).airborne == 0);
      CHECK(u.feet.x - velocity.x == u.before(1));
      CHECK(u.feet.y == u.about(velocity.y));
    });
  }
}

TEST_CASE("a unit keeps its spot on a deck that rocks, and slides off one that tips over") {
  play({{deck()}}, moving_worlds(), [](Walker& u) {
    u.stand({1, 0, 0});
    animate(u, 0, [](double time) { return turned<double>(30 * time, {0, 0, 1}); });
    CHECK(u.walk(idle, 1).airborne == 0);
    CHECK(glm::distance(u.feet, {std::sqrt(0.75), 0.5, 0}) == u.about(0));
    CHECK(u.turned == u.about(0));
    u.walk(idle, 2);
    CHECK(u.feet.y < -2);
  });
}

TEST_CASE("a lift that rises to a falling unit catches it") {
  play({{deck()}}, moving_worlds(), [](Walker& u) {
    u.put({0, 3, 0});
    drive(u, 0, {0, 6, 0});
    u.walk(idle, 1);
    CHECK(glm::distance(u.feet, {0, 6, 0}) == u.about(0));
    CHECK(u.on_ground);
  });
}

TEST_CASE("a lift takes a unit off a floor that it rises through, and leaves it there again") {
  play({{deck(), flat()}}, moving_worlds(), [](Walker& u) {
    animate(u, 0, [](double time) { return moved<double>(0, 1 - 1.5 * std::abs(time - 1), 0); });
    CHECK(u.walk(idle, 1).airborne == 0);
    CHECK(u.feet.y == u.about(1));
    CHECK(u.walk(idle, 1).y <= u.between(0, 1));
    CHECK(u.feet.y == u.about(0));
    CHECK(u.placement == u.stage.placement_of(1));
  });
}

TEST_CASE("a unit walks from fixed ground across a moving deck and off again") {
  const Course course{{box({1, -0.2, -6}, {4, 0, 6}), flat(0, -2, 0.98), flat(0, 4.02, 8)}};
  play(course, moving_worlds(), [](Walker& u) {
    drive(u, 0, {0, 0, 1});
    const Trip trip = u.walk(ahead, 2);
    CHECK(trip.dx <= u.about(0.05));
    CHECK(trip.dz <= u.between(0, 1.0 / 60));
    CHECK(trip.y <= u.about(0));
    CHECK(trip.airborne == 0);
    // It is on the deck for a second, give or take a frame at each end.
    CHECK(u.feet.z == Range{0.96, 1.04});
    CHECK(u.placement == u.stage.placement_of(2));
  });
}

TEST_CASE("a piece that moves into a unit pushes it along") {
  for (const double speed : {0.5, 6.0}) {
    for (const Point& wish : {idle, -ahead}) {
      CAPTURE(speed, wish.x);
      play({{box({-2, 0, -2}, {-0.35, 3, 2}), flat()}}, moving_worlds(), [&](Walker& u) {
        drive(u, 0, {speed, 0, 0});
        const Trip trip = u.walk(wish, 1);
        CHECK(u.feet.x - (speed - 0.35) == u.between(0.3, 0.31));
        CHECK(trip.y <= u.about(0));
        CHECK(trip.z <= u.about(0));
        CHECK(trip.airborne == 0);
      });
    }
  }
}

TEST_CASE("a swinging door sweeps a unit aside") {
  play({{box({0, 0, -0.05}, {3, 3, 0.05}), flat()}}, moving_worlds(), [](Walker& u) {
    u.stand({1, 0, -0.5});
    animate(u, 0, [](double time) { return turned<double>(60 * time); });
    CHECK(u.walk(idle, 1).y <= u.about(0));
    CHECK(glm::dot(u.feet, heading(-150, 1)) == u.between(0.35, 0.36));
  });
}

TEST_CASE("a piece that crushes a unit leaves it stuck, and takes it through no wall") {
  const Course course{{box({-3, 0, -6}, {-0.35, 4, 6}), flat(), wall_at_x(1)}};
  play(course, moving_worlds(), [](Walker& u) {
    drive(u, 0, {1, 0, 0});
    u.walk(idle, 0.7);
    u.may_stick = true;
    CHECK(u.walk(idle, 0.3).x.high < 1);
    CHECK(u.stuck);
    CHECK(u.feet.y == u.about(0));
    u.before_frame = {};
    u.stage.move_piece(0, glm::dmat4(1));
    u.may_stick = false;
    u.walk(-ahead, 0.2);
    CHECK(u.feet.x < 0.2);
  });
}

TEST_CASE("a press from above leaves a unit stuck on the floor, not under it") {
  play({{box({-6, 2, -6}, {6, 4, 6}), flat()}}, moving_worlds(), [](Walker& u) {
    drive(u, 0, {0, -1, 0});
    u.may_stick = true;
    CHECK(u.walk(idle, 0.7).y <= u.about(0));
    CHECK(u.stuck);
  });
}

TEST_CASE("a lift does not take a unit through a fixed ceiling") {
  play({{deck(), roof(2.5)}}, moving_worlds(), [](Walker& u) {
    u.stand({0, 0, 0});
    drive(u, 0, {0, 1, 0});
    u.walk(idle, 0.6);
    u.may_stick = true;
    // The head, whose middle is 1.5 above the feet, may be squeezed but must stay below.
    CHECK(u.walk(idle, 0.35).y.high < 1);
    CHECK((u.stuck || u.hit_ceiling));
  });
}

TEST_CASE("a unit falls when the piece under it is removed") {
  play({{deck(), flat(-2)}}, moving_worlds(), [](Walker& u) {
    u.stand({0, 0, 0});
    u.stage.move_piece(0, moved<double>(1));
    u.stage.remove_piece(0);
    CHECK(u.walk(idle, 0.5).airborne == 30);
    CHECK(glm::distance(u.feet, {0, -1.25, 0}) == u.about(0));
    u.walk(idle, 0.2);
    CHECK((u.on_ground && u.placement == u.stage.placement_of(1)));
  });
}

TEST_CASE("a new piece in the slot of a removed one does not carry a unit off") {
  Triangles<float> triangles;
  add_floor(triangles, 0, -4, -4, 4, 4);
  const Surface floor = build_surface(triangles).value();
  World world;
  const PlacementId old = world.add(floor).value();
  const glm::vec3 fall(0, -0.01, 0);
  Mover unit = move_and_slide(world, Body{}, Mover{}, fall);
  REQUIRE(unit.placement == old);
  world.remove(old);
  const PlacementId fresh = world.add(floor, moved<float>(2)).value();
  REQUIRE(fresh.slot == old.slot);
  unit = move_and_slide(world, Body{}, unit, fall);
  CHECK((close(unit.feet, {0, 0, 0}) && unit.on_ground && unit.placement == fresh));
}

}  // namespace
}  // namespace scenario
