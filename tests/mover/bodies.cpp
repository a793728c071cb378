// Bodies other than a person's.
#include "walker.hpp"

namespace scenario {
namespace {

TEST_CASE("a tiny body and a giant one do what a person does, to scale") {
  const Mesh level = joined({flat(), stairs(0.5, 4, 0.2, 0.3), walls({{1, -2}, {3, 0}, {1, 2}})});
  for (const double scale : {0.001, 1000.0}) {
    CAPTURE(scale);
    play({{transformed(scaled<double>(scale, scale, scale), level)}}, [&](Walker& u) {
      u.body = {0.3 * scale, 1.8 * scale, 0.35 * scale, 0.35 * scale, 1, 0.01 * scale};
      // Under one gravity, times and speeds go with the root of the scale.
      const double root = std::sqrt(scale);
      u.dt *= root;
      CHECK(u.walk(ahead * root, 1.2 * root).airborne == 0);
      CHECK(u.feet.x / scale == u.between(3 - 0.31 * std::sqrt(2), 3 - 0.3 * std::sqrt(2)));
      CHECK(u.feet.y / scale == u.about(0.8));
      CHECK(u.drift(ahead * root, 30) / scale < still);
      CHECK(u.jump(3 * root, idle, 0.7 * root).y.high / scale == u.about(1.25));
      CHECK(u.walk(-ahead * root, root).airborne == 0);
      CHECK(u.feet.y / scale == u.about(0));
    });
  }
}

TEST_CASE("a fat body and a thin one take stairs, and stop a radius from a wall") {
  for (const double radius : {0.8, 0.05}) {
    CAPTURE(radius);
    play({{flat(), stairs(1, 6, 0.2, 0.3), wall_at_x(5)}}, [&](Walker& u) {
      u.body.radius = radius;
      u.body.height = 2.2;
      const Trip up = u.walk(ahead, 2);
      CHECK(up.dy <= u.between(0, 0.35));
      CHECK(u.feet.x == u.before(5));
      CHECK(u.feet.y == u.about(1.2));
      const Trip down = u.walk(-ahead, 2);
      CHECK(u.feet.y == u.about(0));
      CHECK(up.airborne + down.airborne == 0);
    });
  }
}

TEST_CASE("a ball fits under what is higher than it, takes a step, and stops at a wall") {
  const Build ball{.radius = 0.3, .height = 0.6, .step_up = 0.2, .snap_down = 0.2};
  play({{flat(), box({0.5, 0.65, -2}, {1, 2, 2}), block(2, 0.15), wall_at_x(3)}}, [&](Walker& u) {
    u.body = ball;
    CHECK(u.walk(ahead, 0.8).dx <= u.about(0.05));
    CHECK(u.walk(ahead, 0.5).airborne == 0);
    CHECK(u.feet.x == u.before(3));
    CHECK(u.feet.y == u.about(0.15));
  });
  play({{flat(), box({1, 0.5, -2}, {2, 2, 2})}}, [&](Walker& u) {
    u.body = ball;
    CHECK(u.walk(ahead, 1).y <= u.about(0));
    CHECK(u.feet.x == u.between(0.69, 1));
  });
}

TEST_CASE("a ball, and a body with no step, stand still on a ramp and keep to it going down") {
  for (const Build& body : {Build{.height = 0.6, .step_up = 0.2}, Build{.step_up = 0}}) {
    CAPTURE(body.height);
    play(ramp(40), [&](Walker& u) {
      u.body = body;
      const Trip up = u.walk(ahead, 1.2);
      CHECK(up.dx <= u.about(0.05));
      CHECK(u.drift(idle, 30) < still);
      const Trip down = u.walk(-ahead, 0.8);
      CHECK(down.dx <= u.about(-0.05));
      CHECK(up.airborne + down.airborne == 0);
      CHECK(u.feet.y == u.about(0));
    });
  }
}

TEST_CASE("a body with no step walks floors and ramps, but not up a kerb") {
  play(ramp(30), [](Walker& u) {
    u.body.step_up = 0;
    const Trip trip = u.walk(ahead, 1.5);
    CHECK(trip.dx <= u.about(0.05));
    CHECK(trip.airborne == 0);
    // A round bottom that keeps its skin from the slope is 0.31 / cos 30° - 0.3 above it.
    CHECK(u.feet.y - 2.5 * slope_of(30) == u.between(0, 0.058));
  });
  play({{flat(), block(1, 0.15)}}, [](Walker& u) {
    u.body.step_up = 0;
    CHECK(u.walk(ahead, 1).y <= u.about(0));
    CHECK(u.feet.x == u.between(0.69, 1));
  });
}

TEST_CASE("a body that crouches takes the same steps, and no higher ones") {
  for (const double height : {0.34, 0.37}) {
    CAPTURE(height);
    play({{flat(), block(1, height)}}, [&](Walker& u) {
      u.body.height = 0.8;
      u.walk(ahead, 1);
      CHECK(u.feet.y == u.about(height < u.body.step_up ? height : 0));
    });
  }
}

TEST_CASE("a body that does not snap down keeps to a floor, and falls down a step") {
  play({{flat(-0.3), box({-4, -0.3, -4}, {1, 0, 4})}}, [](Walker& u) {
    u.body.snap_down = 0;
    CHECK(u.walk(ahead, 0.3).airborne == 0);
    // A fall of 0.3 takes 15 frames, the last of them at 2.5 m/s.
    const Trip trip = u.walk(ahead, 0.7);
    CHECK(trip.airborne == Range{13, 16});
    CHECK(trip.dy <= u.between(-2.5 / 60, 0));
    CHECK(u.feet.y == u.about(-0.3));
  });
}

TEST_CASE("a body snaps down as far as it says, whatever its step") {
  for (const double drop : {0.95, 1.05}) {
    CAPTURE(drop);
    play({{flat(-drop), box({-4, -drop, -4}, {0.5, 0, 4})}}, [&](Walker& u) {
      u.body.snap_down = 1;
      CHECK((u.walk(ahead, 1).airborne == 0) == (drop < 1));
      CHECK(u.feet.y == u.about(-drop));
    });
  }
}

TEST_CASE("a body with no skin, or a thick one, slides along a wall and rests in a corner") {
  for (const double skin : {0.0, 0.1}) {
    CAPTURE(skin);
    play({{flat(), stairs(1, 3, 0.2, 0.3), wall_at_z(0.5), wall_at_x(3)}}, [&](Walker& u) {
      u.body.skin = skin;
      CHECK(u.walk({3, 0, 3}, 0.8).dx <= u.about(0.05));
      u.walk({3, 0, 3}, 0.3);
      CHECK(glm::distance(u.feet, {2.7 - skin, 0.6, 0.2 - skin}) == u.about(0));
      CHECK(u.drift({3, 0, 3}, 30) < still);
      CHECK(u.walk(-ahead, 0.2).dx <= u.about(-0.05));
    });
  }
}

TEST_CASE("a body that takes no slope walks floors and stairs, but no ramp") {
  play({{flat(), stairs(0.5, 3, 0.2, 0.3), profile({{2, 0.6}, {6, 2.6}})}}, [](Walker& u) {
    u.body.max_slope = 0;
    const Trip trip = u.walk(ahead, 1.5);
    CHECK(trip.airborne == 0);
    CHECK(u.feet.y == u.between(0.6, 0.6 + 0.35));
    CHECK(u.drift(ahead, 30) < still);
  });
}

TEST_CASE("a body that takes any slope climbs a cliff, but no upright wall") {
  for (const double limit : {unlimited_v<double>, infinite<double>}) {
    CAPTURE(limit);
    play(ramp(70), [&](Walker& u) {
      u.body.max_slope = limit;
      u.stand({1.5, 0, 0});
      CHECK(u.walk({1, 0, 0}, 1.5).airborne == 0);
      CHECK(u.feet.x == u.about(3));
      // At most, the trunk's bottom is at the feet and 0.31 from the face.
      CHECK(u.feet.y - slope_of(70) == u.between(0, 0.61));
      CHECK(u.drift(idle, 30) < still);
    });
    play({{flat(), wall_at_x(1)}}, [&](Walker& u) {
      u.body.max_slope = limit;
      CHECK(u.walk(ahead, 0.5).y <= u.about(0));
      CHECK(u.feet.x == u.before(1));
    });
  }
}

TEST_CASE("a body meets only the walls, floors and ceilings of its mask") {
  const Course course{{flat(-1), flat(), roof(2), wall_at_x(1), wall_at_x(2)}, {1, 2, 4, 8, 1}};
  play(course, [](Walker& u) {
    for (const std::uint32_t mask : {all_tags, 1U | 2U, 1U | 8U, 1U | 2U | 4U}) {
      CAPTURE(mask);
      u.body.mask = mask;
      u.put({0, 0, 0});
      u.walk(ahead, 0.8);
      CHECK(u.feet.x == u.before((mask & 8) != 0 ? 1 : 2));
      CHECK(u.feet.y == u.about((mask & 2) != 0 ? 0 : -1));
      CHECK(u.jump(3, idle, 0.4).ceilings == ((mask & 4) != 0 ? 1 : 0));
    }
    u.body.mask = 0;
    u.put({0, 0, 0});
    u.move({3, -2, 0});
    CHECK(glm::distance(u.feet, {3, -2, 0}) == u.about(0));
  });
}

}  // namespace
}  // namespace scenario
