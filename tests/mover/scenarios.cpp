// Banks, curved walls, wedges and sharp edges.
#include "walker.hpp"

namespace scenario {
namespace {

TEST_CASE("a unit slides along a steep bank on uneven ground") {
  const Course bumps = landscape({-1, -2}, {7, 3}, {0.5, 1}, [](double x, double z) {
    return 0.08 * std::sin(4 * x) * std::cos(2 * z);
  });
  for (const double degrees : {50, 70}) {
    CAPTURE(degrees);
    const double run = 1 / slope_of(degrees);
    const Mesh bank = quad({-2, -1, 0.7 - run}, {-2, 3, 0.7 + 3 * run}, {8, 3, 0.7 + 3 * run},
                           {8, -1, 0.7 - run});
    play({{bumps.pieces[0], bank}}, [](Walker& u) {
      const Trip trip = u.walk({3, 0, 2}, 2);
      // Bumps turn the foot of the bank, but no slide is faster than the wish.
      CHECK(trip.dx <= u.between(0.041, std::hypot(3, 2) / 60));
      CHECK(trip.y <= u.between(-0.08, 0.08 + 0.35));
      CHECK(trip.airborne == 0);
    });
  }
}

TEST_CASE("a unit keeps its pace along a curved wall, inside or outside") {
  for (const double side : {-1, 1}) {
    CAPTURE(side);
    const Point axis{0, 0, 2 + 0.35 * side};
    play({{flat(), lathe(axis, 48, {{2, 0}, {2, 3}})}}, [&](Walker& u) {
      Range gap;
      Range pace;
      Point last = u.feet;
      u.after_frame = [&] {
        gap.take((distance_from(axis, u.feet) - 2) * side);
        pace.take(glm::distance(std::exchange(last, u.feet), u.feet));
      };
      const Trip trip = u.steer(
          [&] {
            const Point out = glm::normalize(u.feet - axis);
            return Point(-out.z, 0, out.x) * 3.0 - out * side;
          },
          2.5);
      // The middle of a face is 0.0043 inside the circle, and turns the wall by up to 3.75°.
      CHECK(gap <= u.between(0.295, 0.35));
      CHECK(pace <= u.between(0.046, 0.053));
      CHECK(trip.y <= u.about(0));
      CHECK(trip.walls > 120);
    });
  }
}

TEST_CASE("a unit slides round a pillar or a pole that it meets off centre") {
  for (const double radius : {0.5, 0.02}) {
    CAPTURE(radius);
    const Point axis{1.5, 0, -0.2};
    play({{flat(), lathe(axis, 24, {{radius, 0}, {radius, 3}})}}, [&](Walker& u) {
      Range gap;
      u.after_frame = [&] { gap.take(distance_from(axis, u.feet) - radius); };
      const Trip trip = u.walk(ahead, 1.5);
      CHECK(gap.low == u.between(0.295, 0.31));
      CHECK(trip.dx <= u.between(0, 0.05));
      CHECK(u.feet.x > 3);
      CHECK(u.feet.z == Range{radius + 0.09, radius + 0.13});
    });
  }
}

TEST_CASE("a unit leaves the end of a wall that it slides along") {
  play({{flat(), box({-2, 0, 0.32}, {1, 3, 4})}}, [](Walker& u) {
    CHECK(u.walk({3, 0, 1}, 0.5).dx.low >= 0.05 - u.slack);
    const Trip free = u.walk({3, 0, 1}, 0.2);
    CHECK(free.dz <= u.about(1.0 / 60));
    CHECK(free.walls == 0);
  });
}

TEST_CASE("a unit rests in a corner that is sharper than any room's") {
  play({{flat(), walls({{-2, -0.7}, {8, 0}, {-2, 0.7}})}}, [](Walker& u) {
    const double sine = 0.7 / std::hypot(0.7, 10);
    const Point way = heading(10, 3);
    u.walk(way, 2);
    CHECK(u.feet.x == Range{8 - 0.311 / sine, 8 - 0.299 / sine});
    CHECK(u.drift(way, 30) < still);
    CHECK(u.jump(3, way, 0.7).y.high == u.about(0.45));
    CHECK(u.walk(-ahead, 0.1).dx <= u.about(-0.05));
  });
}

TEST_CASE("a wedge between floor and ceiling stops a unit, which can slide along it and back out") {
  const std::vector<Course> wedges{
      {{flat(), profile({{12, 1.3}, {-2, 2}})}},
      {{flat(), profile({{0.5, 0}, {6.5, 3}}), roof(2.5)}},
      {{flat(), profile({{0.5, 0}, {3.5, 2.7}}), profile({{4, 2}, {-4, 4}})}}};
  for (std::size_t wedge = 0; wedge < wedges.size(); ++wedge) {
    CAPTURE(wedge);
    play(wedges[wedge], [](Walker& u) {
      const Trip in = u.walk(ahead, 1);
      CHECK(u.feet.x == Range{1.2, 2});
      CHECK(in.dy.low >= -u.slack);
      CHECK(u.drift(ahead, 30) < still);
      const Trip along = u.walk({3, 0, 3}, 0.5);
      CHECK(along.dz <= u.about(0.05));
      CHECK(along.dy <= u.about(0));
      const Trip out = u.walk(-ahead, 0.3);
      CHECK(out.dx <= u.about(-0.05));
      CHECK(in.airborne + along.airborne + out.airborne == 0);
    });
  }
}

TEST_CASE("a beam stops a unit at any height between its step and its head") {
  for (const double height : {0.7, 1.2, 1.7}) {
    CAPTURE(height);
    play({{flat(), box({1, height, -3}, {1.05, height + 0.03, 3})}}, [](Walker& u) {
      CHECK(u.walk(ahead, 0.6).y <= u.about(0));
      CHECK(u.feet.x == u.between(0.69, 0.78));
      CHECK(u.drift(ahead, 30) < still);
    });
  }
}

TEST_CASE("a unit cannot climb a steep slope by jumping at it") {
  for (const double degrees : {47, 60, 85}) {
    CAPTURE(degrees);
    play(ramp(degrees), [](Walker& u) {
      u.stand({1.5, 0, 0});
      u.before_frame = [&] { u.rise = u.on_ground ? 4 : u.rise; };
      const Trip trip = u.walk(ahead, 3);
      CHECK(trip.footing <= u.between(0, 0.35));
      CHECK(trip.y.high == u.between(0.8, 0.8 + 0.35));
    });
  }
}

TEST_CASE("a unit cannot hang on a steep slope by pushing at it") {
  for (const double degrees : {50, 75}) {
    CAPTURE(degrees);
    play(ramp(degrees), [&](Walker& u) {
      u.put({1.7 + 2 / slope_of(degrees), 2, 0});
      const Trip trip = u.walk({6, 0, 0}, 2);
      CHECK(trip.y.high <= 2 + u.slack);
      CHECK(trip.footing <= u.between(0, 0.35));
      CHECK(u.on_ground);
    });
  }
}

TEST_CASE("a unit that drops exactly onto an apex or a sharp edge ends on the floor") {
  const std::vector<Mesh> points{
      lathe({0, 0, 0}, 4, {{0.7, 0}, {0, 2}}), lathe({0, 0, 0}, 16, {{1.5, 0}, {0, 2}}),
      profile({{-1, 0}, {0, 2}, {1, 0}}), walls({{0, -3}, {0, 3}}, 0, 2)};
  for (std::size_t point = 0; point < points.size(); ++point) {
    CAPTURE(point);
    play({{flat(), points[point]}}, [](Walker& u) {
      u.put({0, 2.5, 0});
      const Trip trip = u.walk(idle, 3);
      CHECK(trip.footing <= u.between(0, 0.35));
      CHECK(u.feet.y == u.about(0));
    });
  }
}

TEST_CASE("a unit rests in a gully whose crease is a walkable slope, and can walk up and down it") {
  const Mesh gully = profile({{-3, 3 * slope_of(60)}, {0, 0}, {2, 2 * slope_of(70)}});
  for (const double degrees : {15, 35}) {
    CAPTURE(degrees);
    play({{transformed(turned<double>(degrees, {1, 0, 0}), gully)}}, [](Walker& u) {
      u.put({0.2, 1.5, 0});
      u.walk(idle, 1);
      CHECK(u.drift(idle, 30) < still);
      for (const double speed : {3, -3}) {
        const Trip trip = u.walk({0, 0, speed}, 0.3);
        CHECK(trip.dz <= u.about(speed * u.dt));
        CHECK(trip.airborne == 0);
      }
    });
  }
}

TEST_CASE("a unit rests in a corner of leaning walls on a slope") {
  for (const double lean : {-0.3, 0.02}) {
    for (const double slope : {-0.5, 0.5}) {
      CAPTURE(lean, slope);
      glm::dmat4 shear(1);
      shear[1][0] = lean;
      const Mesh corner = transformed(shear, walls({{-2, -2}, {2, 0}, {-2, 2}}, -3, 5));
      play({{profile({{-4, -4 * slope}, {4, 4 * slope}}), corner}}, [&](Walker& u) {
        CHECK(u.walk(heading(8, 3), 1).airborne == 0);
        CHECK(u.drift(heading(8, 3), 30) < still);
        CHECK(u.feet.y == u.about(u.feet.x * slope));
        CHECK(u.walk(-ahead, 0.1).dx <= u.about(-0.05));
      });
    }
  }
}

TEST_CASE("a unit lands still on a gentle apex, and on a narrow post") {
  for (const Mesh& top :
       {lathe({0, 0, 0}, 8, {{3, 0}, {0, 1}}), box({-0.03, 0, -0.03}, {0.03, 1, 0.03})}) {
    CAPTURE(top.size());
    play({{flat(), top}}, [](Walker& u) {
      u.put({0, 2, 0});
      u.walk(idle, 0.6);
      CHECK(glm::distance(u.feet, {0, 1, 0}) == u.about(0));
      CHECK(u.drift(idle, 30) < still);
      CHECK(u.on_ground);
    });
  }
}

TEST_CASE("a unit that lands hard on a walkable slope does not slide down it") {
  play(ramp(40), [](Walker& u) {
    u.put({4, 12, 0});
    u.walk(idle, 1.6);
    CHECK(glm::distance(u.feet, {4, 2 * slope_of(40), 0}) == u.about(0));
    CHECK(u.on_ground);
  });
}

TEST_CASE("a unit that jumps while it walks up a slope does not sink into it") {
  play(ramp(40), [](Walker& u) {
    u.stand({2, 0, 0});
    Range above;
    u.after_frame = [&] { above.take(u.feet.y - (u.feet.x - 2) * slope_of(40)); };
    for (const double speed : {1, 3, 5}) CHECK(u.jump(speed, ahead, 0.6).dx <= u.about(0.05));
    CHECK(above.low == u.about(0));
    CHECK(u.on_ground);
  });
}

TEST_CASE("a unit stands still with its axis past a ledge, and falls from a radius beyond it") {
  play({{flat(-2), box({-4, -2, -4}, {0, 0, 4})}}, [](Walker& u) {
    u.walk({1, 0, 0}, 0.2);
    CHECK(u.drift(idle, 30) < still);
    CHECK(glm::distance(u.feet, {0.2, 0, 0}) == u.about(0));
    u.walk({1, 0, 0}, 0.15);
    CHECK_FALSE(u.on_ground);
    u.walk(idle, 0.8);
    CHECK(glm::distance(u.feet, {0.35, -2, 0}) == u.about(0));
  });
}

TEST_CASE("a unit that falls along a wall of many quads is not slowed") {
  Course course{{flat()}};
  for (int y = 0; y < 8; ++y) course.pieces.push_back(walls({{0.32, -1}, {0.32, 1}}, y, y + 1));
  play(course, [](Walker& u) {
    u.put({0, 5, 0});
    CHECK(u.walk(ahead, 0.9).airborne == 54);
    CHECK(u.feet.y == u.about(5 - 5 * 0.9 * 0.9));
    CHECK(u.feet.x == u.before(0.32));
  });
}

TEST_CASE("a unit under a bridge stays on the road, and one on it stays there") {
  play({{flat(), box({-1, 1.85, -2}, {4, 2, 2})}}, [](Walker& u) {
    for (const double y : {0, 2}) {
      u.put({0, y, 0});
      const Trip trip = u.walk(ahead, 0.5);
      CHECK(trip.y <= u.about(y));
      CHECK(trip.dx <= u.about(0.05));
    }
  });
}

TEST_CASE("no speed takes a unit out of a closed room") {
  play({{box({-2, 0, -2}, {2, 3, 2})}}, [](Walker& u) {
    Random random(88);
    for (int i = 0; i < 60; ++i) {
      CAPTURE(i);
      u.move(random.direction<double>() * std::pow(10, random.between<double>(-1, 6)));
      REQUIRE(std::max(std::abs(u.feet.x), std::abs(u.feet.z)) <= 1.7 + u.slack);
      REQUIRE(u.feet.y == u.between(0, 1.2));
    }
  });
}

}  // namespace
}  // namespace scenario
