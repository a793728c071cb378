// Stairs, kerbs and other things that a unit steps on or over.
#include "walker.hpp"

namespace scenario {
namespace {

/// Walks to x = `end`, at `top`, and back, without losing the ground or any speed.
void go_up_and_down(Walker& u, const Point& way, double end, double top) {
  const Trip up = u.walk(way, end / way.x);
  CHECK(u.feet.y == u.about(top));
  CHECK(up.dy <= u.between(0, top));
  CHECK(up.dx <= u.about(way.x * u.dt));
  CHECK(up.airborne == 0);
  const Trip down = u.walk({-way.x, 0, way.z}, end / way.x);
  CHECK(u.feet.y == u.about(0));
  CHECK(down.dy <= u.between(-top, 0));
  CHECK(down.dx <= u.about(-way.x * u.dt));
  CHECK(down.airborne == 0);
}

void rest_below(Walker& u, double edge, double highest) {
  const Trip trip = u.walk(ahead, edge / 3 + 0.5);
  CHECK(trip.y <= u.between(0, highest));
  CHECK(u.feet.x < edge);
  CHECK(u.drift(ahead, 30) < still);
  CHECK((trip.airborne == 0 && u.on_ground));
}

TEST_CASE("a unit takes steep stairs whose treads are shorter than its radius") {
  for (const glm::dvec2 step : Outline{{0.25, 0.34}, {0.2, 0.3}, {0.15, 0.2}}) {
    for (const double speed : {1, 3}) {
      CAPTURE(step.x, step.y, speed);
      play({{flat(), stairs(0.5, 5, step.y, step.x)}}, [&](Walker& u) {
        go_up_and_down(u, {speed, 0, 0}, 2, 5 * step.y);
      });
    }
  }
}

TEST_CASE("a wall beside steep stairs does not hold back a unit that pushes at it") {
  for (const glm::dvec2 step : Outline{{0.22, 0.25}, {0.28, 0.3}, {0.15, 0.35}}) {
    for (const Point& way : {heading(55, 3), heading(25, 1), heading(25, 8)}) {
      CAPTURE(step.x, step.y, way.x);
      play({{flat(), stairs(0.5, 5, step.y, step.x), wall_at_z(0.5)}},
           [&](Walker& u) { go_up_and_down(u, way, 1.8, 5 * step.y); });
    }
  }
}

TEST_CASE("a unit that stops anywhere on stairs stands still") {
  for (const glm::dvec2 step : Outline{{0.3, 0.2}, {0.2, 0.3}}) {
    CAPTURE(step.x, step.y);
    play({{flat(), stairs(0.3, 8, step.y, step.x)}}, [](Walker& u) {
      for (int stop = 0; stop < 12; ++stop) {
        u.walk({2.2, 0, 0}, 3 * u.dt);
        CHECK(u.drift(idle, 5) < still);
        CHECK(u.on_ground);
      }
      CHECK(u.feet.x == u.about(12 * 0.11));
    });
  }
}

TEST_CASE("a unit that runs covers several stairs in a frame") {
  play({{flat(), stairs(0.5, 8, 0.2, 0.3)}}, [](Walker& u) {
    u.dt = 0.1;
    go_up_and_down(u, {8, 0, 0}, 4, 1.6);
  });
}

TEST_CASE("a unit takes stairs that have no risers") {
  Course course{{flat(), box({2, 1.16, -2}, {6, 1.2, 2})}};
  for (int i = 1; i < 6; ++i)
    course.pieces.push_back(box({0.2 + 0.3 * i, 0.2 * i - 0.04, -2}, {0.45 + 0.3 * i, 0.2 * i, 2}));
  play(course, [](Walker& u) {
    for (const double speed : {3.0, 1.0}) {
      CAPTURE(speed);
      const Trip up = u.walk({speed, 0, 0}, 3 / speed);
      CHECK(glm::distance(u.feet, {3, 1.2, 0}) == u.about(0));
      const Trip down = u.walk({-speed, 0, 0}, 3 / speed);
      CHECK(glm::length(u.feet) == u.about(0));
      CHECK(up.airborne + down.airborne == 0);
    }
  });
}

TEST_CASE("the noses of stairs do not catch a unit") {
  play({{flat(), stairs(0.5, 6, 0.2, 0.28, 0.04)}}, [](Walker& u) {
    go_up_and_down(u, {2, 0, 1}, 2.5, 1.2);
  });
}

TEST_CASE("a unit follows spiral stairs up and down") {
  const Point axis{0, 0, 1};
  Course course{
      {flat(), lathe(axis, 12, {{0.2, 0}, {0.2, 7}}), lathe(axis, 24, {{1.7, 7}, {1.7, 0}})}};
  for (int i = 1; i <= 18; ++i) {
    const Point middle = axis + Point(0, 0.2 * i, 0);
    const Point front = middle + heading(22.5 * i - 90, 1.8);
    const Point back = middle + heading(22.5 * i - (i < 18 ? 67.5 : 0), i < 18 ? 1.8 : 4);
    const Point down{0, -0.2, 0};
    course.pieces.push_back(
        joined({{{middle, back, front}}, quad(middle, front, front + down, middle + down)}));
  }
  play(course, [&](Walker& u) {
    const auto round = [&](double speed) {
      const Point out = glm::normalize(Point(u.feet.x, 0, u.feet.z) - axis);
      return Point(-out.z, 0, out.x) * speed + out * (1 - distance_from(axis, u.feet)) * 30.0;
    };
    // 7.5 m round a circle of radius 1 is 430°, and the last step starts at 405°.
    const Trip up = u.steer([&] { return round(3); }, 2.5);
    CHECK(u.feet.y == u.about(3.6));
    CHECK(up.dy <= u.between(0, 0.2));
    const Trip down = u.steer([&] { return round(-3); }, 2.5);
    CHECK(u.feet.y == u.about(0));
    CHECK(up.airborne + down.airborne == 0);
  });
}

TEST_CASE("a unit takes stairs under a ceiling that slopes with them") {
  // It is 2.1 above the line through the noses.
  const Mesh ceiling = profile({{12, 3.7}, {2.6, 3.7}, {0.2, 2.1}, {-4, 2.1}});
  play({{flat(), stairs(0.5, 8, 0.2, 0.3), ceiling}},
       [](Walker& u) { go_up_and_down(u, ahead, 3.5, 1.6); });
}

TEST_CASE("a wall that leans a little does not hold a unit back on stairs") {
  for (const double lean : {-0.05, -0.001, 0.001, 0.05}) {
    CAPTURE(lean);
    const Mesh wall =
        quad({12, 0, 0.5}, {-4, 0, 0.5}, {-4, 5, 0.5 + 5 * lean}, {12, 5, 0.5 + 5 * lean});
    play({{flat(), stairs(0.5, 8, 0.2, 0.3), wall}}, [](Walker& u) {
      go_up_and_down(u, {3, 0, 2}, 3.5, 1.6);
    });
  }
}

TEST_CASE("a unit gets on bevelled and rounded kerbs, quickly or slowly") {
  Outline rounded;
  for (int i = 0; i <= 8; ++i) {
    const Point on_arc = heading(180 - 90 * i / 8.0, 0.3);
    rounded.emplace_back(0.8 + on_arc.x, on_arc.z);
  }
  const std::vector<Outline> faces{{{0.5, 0}, {0.6, 0.3}},
                                   {{0.5, 0}, {0.75, 0.3}},
                                   {{0.5, 0}, {0.5, 0.24}, {0.53, 0.3}},
                                   rounded};
  for (std::size_t face = 0; face < faces.size(); ++face) {
    Outline line = faces[face];
    line.emplace_back(12, 0.3);
    for (const double speed : {3.0, 0.6}) {
      CAPTURE(face, speed);
      play({{flat(), profile(line)}}, [&](Walker& u) {
        go_up_and_down(u, {speed, 0, 0}, 1.2, 0.3);
      });
    }
  }
}

TEST_CASE("a unit does not bob on steps whose risers slope") {
  struct Flight {
    double rise, degrees;
    Point way;
  };
  for (const Flight& flight :
       {Flight{0.1, 55, ahead}, Flight{0.25, 70, heading(40, 3)}, Flight{0.34, 85, heading(70, 3)},
        Flight{0.34, 85, heading(40, 0.5)}}) {
    CAPTURE(flight.rise, flight.degrees, flight.way.x);
    Outline line;
    double x = 0.5;
    for (int i = 0; i < 4; ++i) {
      line.emplace_back(x, i * flight.rise);
      x += flight.rise / slope_of(flight.degrees);
      line.emplace_back(x, (i + 1) * flight.rise);
      x += 0.25;
    }
    line.emplace_back(12, 4 * flight.rise);
    play({{flat(), profile(line)}},
         [&](Walker& u) { go_up_and_down(u, flight.way, x, 4 * flight.rise); });
  }
}

TEST_CASE("a bevel does not help a unit onto a kerb that is too high") {
  for (const Outline& line : {Outline{{1, 0}, {1.2, 0.5}, {12, 0.5}},
                              Outline{{1, 0}, {1, 0.3}, {1.08, 0.45}, {12, 0.45}}}) {
    CAPTURE(line.size());
    play({{flat(), profile(line)}}, [](Walker& u) { rest_below(u, 1.2, 0.35); });
  }
}

TEST_CASE("a unit steps over a low ridge with steep sides, and over a low sheet") {
  for (const double half_width : {0.1, 0.0}) {
    for (const double speed : {3.0, 0.5}) {
      CAPTURE(half_width, speed);
      const Mesh ridge = profile({{0.5 - half_width, 0}, {0.5, 0.25}, {0.5 + half_width, 0}});
      play({{flat(), ridge}}, [&](Walker& u) {
        const Trip trip = u.walk({speed, 0, 0}, 1 / speed);
        CHECK(trip.dx <= u.about(speed * u.dt));
        CHECK(trip.y <= u.between(0, 0.25));
        CHECK(trip.airborne == 0);
        CHECK(u.feet.y == u.about(0));
      });
    }
  }
}

TEST_CASE("a unit neither sinks nor slows over the gaps between planks") {
  Course course;
  for (int i = 0; i < 10; ++i)
    course.pieces.push_back(box({0.35 * i - 0.1, -0.05, -2}, {0.35 * i + 0.1, 0, 2}));
  play(course, [](Walker& u) {
    const Trip trip = u.walk({3, 0, 1}, 1);
    CHECK(trip.y <= u.about(0));
    CHECK(trip.dx <= u.about(0.05));
    CHECK(trip.airborne == 0);
    CHECK(u.drift(idle, 30) < still);
    u.put({0.525, 1, 0});
    u.walk(idle, 0.6);
    CHECK(glm::distance(u.feet, {0.525, 0, 0}) == u.about(0));
    CHECK(u.on_ground);
  });
}

TEST_CASE("a unit takes a step at a grazing angle, and at a crawl") {
  for (const Point& way : {heading(86, 3), heading(0, 0.2)}) {
    CAPTURE(way.x);
    play({{flat(), block(0.35, 0.3)}}, [&](Walker& u) {
      const Trip trip = u.walk(way, 2);
      CHECK(glm::distance(u.feet, way * 2.0 + Point(0, 0.3, 0)) == u.about(0));
      CHECK(trip.dy <= u.between(0, 0.3));
      CHECK(trip.airborne == 0);
    });
  }
  play({{flat(), block(0.35, 0.3)}}, [](Walker& u) {
    u.walk(ahead, 0.1);
    u.walk({2.9, 0, 0}, u.dt);
    u.walk({0.003, 0, 0}, 1);
    CHECK(u.feet.x > 0.351);
    CHECK(u.feet.y == u.about(0.3));
  });
}

TEST_CASE("a unit slides along a step that is too high, at any angle") {
  for (const double degrees : {20, 80}) {
    CAPTURE(degrees);
    play({{flat(), block(0.4, 0.4)}}, [&](Walker& u) {
      const Trip trip = u.walk(heading(degrees, 3), 1.5);
      CHECK(trip.y <= u.about(0));
      CHECK(trip.dz <= u.about(heading(degrees, 0.05).z));
      CHECK(u.feet.x == u.between(0.09, 0.4));
    });
  }
}

TEST_CASE("a unit takes a step at the top of a ramp, and one at its foot") {
  for (const Outline& line : {Outline{{0.5, 0}, {2, 0.8}, {2, 1.1}, {12, 1.1}},
                              Outline{{0.5, 0}, {0.5, 0.3}, {2, 1.1}, {12, 1.1}}}) {
    CAPTURE(line[1].x);
    play({{flat(), profile(line)}}, [](Walker& u) { go_up_and_down(u, ahead, 3, 1.1); });
  }
}

TEST_CASE("a ramp does not help a unit onto a step that is too high") {
  play({{flat(), profile({{0.5, 0}, {2, 0.8}, {2, 1.2}, {12, 1.2}})}},
       [](Walker& u) { rest_below(u, 2, 0.8); });
}

TEST_CASE("a step onto a slope that is too steep is no way up") {
  play({{flat(), profile({{1, 0}, {1, 0.2}, {4, 5}})}},
       [](Walker& u) { rest_below(u, 1.2, 0.35); });
}

TEST_CASE("a unit that jumps lands on a block that it could not step on") {
  play({{flat(), block(1, 0.7)}}, [](Walker& u) {
    u.walk(ahead, 0.5);
    const Trip trip = u.jump(4, ahead, 1);
    CHECK(trip.y.high == u.between(0.7, 0.8));
    CHECK(u.feet.y == u.about(0.7));
    CHECK(u.feet.x > 2);
  });
}

TEST_CASE("floors and stairs that are wound downwards hold a unit too") {
  play({{flipped(flat()), flipped(stairs(0.5, 4, 0.2, 0.3))}}, [](Walker& u) {
    go_up_and_down(u, ahead, 2, 0.8);
    CHECK(close(u.ground_normal, {0, 1, 0}));
  });
}

TEST_CASE("a game may leave gravity out while its unit is on the ground") {
  const Mesh slope = profile({{0.5, 0}, {2.5, 1.6}, {12, 1.6}});
  for (const Mesh& way_up : {stairs(0.5, 8, 0.2, 0.3), slope}) {
    CAPTURE(way_up.size());
    play({{flat(0, -1, 12), way_up}}, [](Walker& u) {
      u.falls_on_ground = false;
      go_up_and_down(u, ahead, 3, 1.6);
      CHECK(u.walk(idle, 0.1).airborne == 0);
      u.walk(-ahead, 1);
      CHECK(u.feet.y < -1);
    });
  }
}

}  // namespace
}  // namespace scenario
