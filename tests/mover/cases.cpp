// Faults that people have reported in other engines' controllers, each in every variation.
#include "walker.hpp"

namespace scenario {
namespace {

Variations far_away() {
  Variations found;
  for (Variation v : every_variation()) {
    if (v.in_double && v.holder != Holder::large_world) continue;
    v.offset = v.in_double ? Point(1e7, 1e7, -1e7) : Point(10000, 5000, -10000);
    found.push_back(v);
  }
  return found;
}

void climb_stairs(const Variations& variations) {
  struct Pace {
    double speed, rate, degrees;
  };
  const Course course{{flat(), stairs(0.5, 8, 0.2, 0.3), wall_at_z(0.5)}};
  for (const Pace pace : {Pace{3, 60, 0}, Pace{0.2, 60, 0}, Pace{3, 300, 0}, Pace{3, 60, 30}}) {
    CAPTURE(pace.speed, pace.rate, pace.degrees);
    play(course, variations, [&](Walker& u) {
      u.dt = 1 / pace.rate;
      const Point way = heading(pace.degrees, pace.speed);
      const Trip up = u.walk(way, 3.2 / way.x);
      CHECK(u.feet.y == u.about(1.6));
      CHECK(up.dy <= u.between(0, 0.2));
      CHECK(up.dx <= u.about(way.x * u.dt));
      CHECK(up.airborne == 0);
      const Trip down = u.walk({-way.x, 0, way.z}, 3.4 / way.x);
      CHECK(u.feet.y == u.about(0));
      CHECK(down.dy <= u.between(-0.2, 0));
      CHECK(down.airborne == 0);
    });
  }
}

void rest_in_corners(const Variations& variations) {
  for (const double degrees : {30, 90, 120}) {
    CAPTURE(degrees);
    const Point arm = heading(degrees / 2, 6);
    const double sine = arm.z / 6;
    const Mesh left = walls({{5 - arm.x, -arm.z}, {5, 0}});
    const Mesh right = walls({{5, 0}, {5 - arm.x, arm.z}});
    play({{flat(), left, right}}, variations, [&](Walker& u) {
      u.walk(ahead, 2);
      CHECK(u.feet.x == u.between(5 - 0.31 / sine, 5 - 0.3 / sine));
      CHECK(u.drift(ahead) < still);
      CHECK((u.on_ground && u.hit_wall));
      CHECK(u.walk(-ahead, u.dt).dx <= u.about(-0.05));
    });
  }
}

void pass_wall_seams(const Variations& variations) {
  Course course{{flat()}};
  for (int x = -1; x < 7; ++x) {
    for (int y = 0; y < 2; ++y) course.pieces.push_back(walls({{x + 1, 1}, {x, 1}}, y, y + 1));
  }
  play(course, variations, [](Walker& u) {
    const Trip trip = u.walk({3, 0, 3}, 2);
    CHECK(trip.dx <= u.about(0.05));
    CHECK(trip.y <= u.about(0));
    CHECK(trip.airborne == 0);
    CHECK(u.feet.z == u.before(1));
  });
}

void pass_floor_seams(const Variations& variations) {
  Course course;
  for (int x = -1; x < 7; ++x) {
    // The tiles of every other row are shifted, so their corners lie on their neighbours' edges.
    const double shift = x % 2 == 0 ? 0 : 0.4;
    for (int z = -2; z < 3; ++z)
      course.pieces.push_back(flat(0, x, x + 1, z + shift, z + 1 + shift));
  }
  play(course, variations, [](Walker& u) {
    for (int frame = 0; frame < 120; ++frame) {
      CAPTURE(frame);
      const double from = u.feet.x;
      u.move(Point(3, -10, 1) / 60.0);
      REQUIRE(u.feet.x - from == u.about(0.05));
      REQUIRE(u.feet.y == u.about(0));
      REQUIRE((u.on_ground && !u.hit_wall && close(u.ground_normal, {0, 1, 0})));
    }
  });
}

void stop_at_any_speed(const Variations& variations) {
  const Mesh ground = flat(0, -100, 1100, -100, 1100);
  const Mesh sheet = walls({{5, -100}, {5, 1100}});
  for (const Mesh& facing : {sheet, flipped(sheet)}) {
    play({{ground, facing}}, variations, [](Walker& u) {
      u.move({1000, 0, 1000});
      CHECK(u.feet.x == u.before(5));
      CHECK(u.feet.y == u.about(0));
      CHECK(u.feet.z == u.about(1000));
      u.put({0, 500, 0});
      u.move({0, -10000, 0});
      CHECK(glm::length(u.feet) == u.about(0));
      CHECK(u.on_ground);
    });
  }
}

TEST_CASE("a unit walks up and down stairs at any pace without leaving them") {
  climb_stairs(every_variation());
}

TEST_CASE("a unit gets on a block that is just lower than its step") {
  play({{flat(), block(2, 0.34)}}, every_variation(), [](Walker& u) {
    CHECK(u.walk(ahead, 1).airborne == 0);
    CHECK(u.feet.x == u.about(3));
    CHECK(u.feet.y == u.about(0.34));
  });
}

TEST_CASE("a unit rests before a block that is higher than its step, however that leans") {
  for (const glm::dvec2 top : Outline{{2, 0.36}, {2 + 1e-7, 0.6}, {2 - 1e-7, 0.6}}) {
    CAPTURE(top.x - 2, top.y);
    play({{flat(), profile({{2, 0}, top, {12, top.y}})}}, every_variation(), [](Walker& u) {
      const Trip trip = u.walk(ahead, 1);
      CHECK(trip.y <= u.about(0));
      CHECK(u.feet.x == u.between(1.69, 2));
      CHECK(u.drift(ahead) < still);
      CHECK((trip.airborne == 0 && u.on_ground && u.hit_wall));
    });
  }
}

TEST_CASE("a unit takes a step under a ceiling only if it fits there") {
  play({{flat(), block(2, 0.3), roof(2.15)}}, every_variation(), [](Walker& u) {
    u.walk(ahead, 1);
    CHECK(u.feet.x == u.about(3));
    CHECK(u.feet.y == u.about(0.3));
  });
  play({{flat(), block(2, 0.3), roof(2.05)}}, every_variation(), [](Walker& u) {
    CHECK(u.walk(ahead, 1).y <= u.about(0));
    CHECK(u.feet.x == u.between(1.69, 2));
    CHECK(u.drift(ahead) < still);
    CHECK(u.on_ground);
  });
}

TEST_CASE("a unit climbs ramps up to its steepest slope, and stands still on them") {
  for (const double degrees : {44, 45}) {
    CAPTURE(degrees);
    play(ramp(degrees), every_variation(), [&](Walker& u) {
      CHECK(u.walk(ahead, 1.5).airborne == 0);
      CHECK(u.feet.x == u.about(4.5));
      CHECK(u.feet.y == u.about(2.5 * slope_of(degrees)));
      CHECK(u.drift(idle, 600) < still);
      CHECK(u.on_ground);
    });
  }
}

TEST_CASE("a unit slides off a ramp that is a degree too steep") {
  play(ramp(46), every_variation(), [](Walker& u) {
    u.put({2 + 2 / slope_of(46), 2, 0});
    const Trip trip = u.walk(idle, 2);
    CHECK(trip.footing <= u.between(0, 0.35));
    CHECK(trip.dy.high <= u.slack);
    CHECK(u.feet.y == u.about(0));
    CHECK(u.on_ground);
  });
}

TEST_CASE("a unit that pushes at a steep ramp or a cone rests at its foot") {
  const double apothem = std::cos(std::numbers::pi / 16);
  const Course cone{{flat(), lathe({3, 0, 0}, 16, {{1 / apothem, 0}, {0, slope_of(80)}})}};
  for (const Course& course : {ramp(46), cone}) {
    CAPTURE(course.pieces.size());
    play(course, every_variation(), [](Walker& u) {
      const Trip trip = u.walk(ahead, 1.5);
      CHECK(trip.y <= u.between(0, 0.35));
      CHECK(trip.airborne == 0);
      CHECK(u.feet.x == u.between(1.69, 2.35));
      CHECK(u.drift(ahead) < still);
      CHECK(u.on_ground);
    });
  }
}

TEST_CASE("a walkable slope changes neither a unit's level speed nor its heading") {
  const Course plane = landscape({-2, -2}, {6, 6}, {2, 2}, [](double x, double) { return x / 2; });
  play(plane, every_variation(), [](Walker& u) {
    u.walk({2, 0, 2}, 2);
    CHECK(glm::distance(u.feet, {4, 2, 4}) == u.about(0));
    CHECK(close(u.ground_normal, glm::normalize(Point(-1, 2, 0))));
  });
}

TEST_CASE("a unit neither stops nor takes off at the creases of ramps") {
  const auto height = [](double x, double /*z*/) {
    return std::clamp(x - 1, 0.0, 1.0) * slope_of(30) - std::clamp(x - 3, 0.0, 1.0) * slope_of(40);
  };
  for (const double speed : {1, 10}) {
    CAPTURE(speed);
    play(landscape({-1, -2}, {6, 2}, {1, 4}, height), every_variation(), [&](Walker& u) {
      Range above;
      u.after_frame = [&] { above.take(u.feet.y - height(u.feet.x, 0)); };
      const Trip trip = u.walk({speed, 0, 0}, 5 / speed);
      CHECK(trip.airborne == 0);
      CHECK(trip.dx <= u.about(speed / 60));
      CHECK(above <= u.about(0));
    });
  }
}

TEST_CASE("a unit rests in a corner of any angle, and backs out at once") {
  rest_in_corners(every_variation());
}

TEST_CASE("a valley of steep sides holds a unit, which can walk along it") {
  const Course valley = landscape({-3, -6}, {3, 6}, {3, 4},
                                  [](double x, double) { return std::abs(x) * slope_of(60); });
  play(valley, every_variation(), [](Walker& u) {
    u.put({0.5, 2, 0});
    u.walk(idle, 1.5);
    CHECK(u.drift() < still);
    CHECK(u.on_ground);
    CHECK(u.walk({0, 0, 3}, 1).airborne == 0);
    CHECK(u.feet.z == u.about(3));
  });
}

TEST_CASE("a pit of steep faces holds a unit, which can jump out") {
  const double rim = std::numbers::sqrt2 / slope_of(60);
  play({{lathe({0, 0, 0}, 4, {{12, 1}, {rim, 1}, {0, 0}})}}, every_variation(), [](Walker& u) {
    u.put({0.15, 2, 0.1});
    u.walk(idle, 1.5);
    CHECK(u.drift() < still);
    CHECK(u.on_ground);
    const double bottom = u.feet.y;
    CHECK(bottom == u.between(0, 0.5));
    CHECK(u.jump(5, idle, 0.5).y.high == u.about(bottom + 1.25));
    u.walk(ahead, 1);
    CHECK(u.feet.x > 2);
    CHECK(u.feet.y == u.about(1));
  });
}

TEST_CASE("the seams of a wall do not slow a unit") { pass_wall_seams(every_variation()); }

TEST_CASE("the seams of a floor do not slow, lift or tilt a unit") {
  pass_floor_seams(every_variation());
}

TEST_CASE("a thin rail neither lifts nor holds a unit that jumps against it") {
  for (const Mesh& rail : {walls({{1, -3}, {1, 3}}, 0, 1), box({1, 0.98, -3}, {1.02, 1, 3})}) {
    CAPTURE(rail.size());
    play({{flat(), rail}}, every_variation(), [](Walker& u) {
      u.walk(ahead, 0.5);
      const Trip trip = u.jump(3, ahead, 1);
      CHECK(trip.y.high == u.between(0.44, 0.46));
      CHECK(trip.footing <= u.about(0));
      CHECK(u.feet.x == u.before(1));
      CHECK(u.on_ground);
    });
  }
}

Course doorway(double width) {
  return {{flat(), box({2, 0, -4}, {2.2, 3, -width / 2}), box({2, 0, width / 2}, {2.2, 3, 4})}};
}

TEST_CASE("a unit passes a doorway that just fits at full speed") {
  play(doorway(0.64), every_variation(),
       [](Walker& u) { CHECK(u.walk(ahead, 1).dx <= u.about(0.05)); });
}

TEST_CASE("a doorway that is just too narrow stops a unit, but not its jump") {
  play(doorway(0.58), every_variation(), [](Walker& u) {
    u.walk(ahead, 1);
    CHECK(u.feet.x == u.between(2 - std::sqrt(0.31 * 0.31 - 0.29 * 0.29),
                                2 - std::sqrt(0.3 * 0.3 - 0.29 * 0.29)));
    CHECK(u.drift(ahead) < still);
    CHECK(u.jump(3, ahead, 1).y.high == u.about(0.45));
    CHECK(u.feet.y == u.about(0));
  });
}

TEST_CASE("a ceiling ends a jump, says so, and leaves the level speed") {
  play({{flat(), roof(2.2)}}, every_variation(), [](Walker& u) {
    u.stand({0, 0, 0});
    const Trip trip = u.jump(4, ahead, 1);
    CHECK(trip.y.high == u.between(0.39, 0.4));
    CHECK(trip.dx <= u.about(0.05));
    CHECK(trip.ceilings == 1);
    CHECK(trip.walls == 0);
    CHECK(u.on_ground);
  });
}

TEST_CASE("a sloping ceiling stops a unit without pressing it into the floor") {
  play({{flat(), profile({{12, 0}, {-4, 4}})}}, every_variation(), [](Walker& u) {
    const Trip trip = u.walk(ahead, 2);
    CHECK(trip.y <= u.about(0));
    // The middle of the head, at 1.5, is (6 - x) / √17 from the ceiling.
    CHECK(u.feet.x == u.between(6 - 0.31 * std::sqrt(17), 6 - 0.3 * std::sqrt(17)));
    CHECK(u.drift(ahead) < still);
    CHECK((trip.airborne == 0 && u.on_ground));
  });
}

TEST_CASE("no speed takes a unit through a sheet or a floor") {
  stop_at_any_speed(every_variation());
}

TEST_CASE("a unit keeps to the ground down a small drop") {
  play({{flat(-0.3), box({-4, -0.3, -4}, {1, 0, 4})}}, every_variation(), [](Walker& u) {
    const Trip trip = u.walk(ahead, 1);
    CHECK(trip.airborne == 0);
    CHECK(trip.dx <= u.about(0.05));
    CHECK(u.feet.y == u.about(-0.3));
  });
}

TEST_CASE("a unit falls freely off a high ledge") {
  play({{flat(-2), box({-4, -2, -4}, {1, 0, 4})}}, every_variation(), [](Walker& u) {
    const Trip trip = u.walk(ahead, 1.5);
    // A fall of 2 takes 38 frames, the last of them at 6.3 m/s.
    CHECK(trip.airborne == Range{36, 39});
    CHECK(trip.dy <= u.between(-6.4 / 60, 0));
    CHECK(trip.deflected == u.about(0));
    CHECK(u.feet.y == u.about(-2));
  });
}

TEST_CASE("a small jump is not snapped back to the ground") {
  play({{flat()}}, every_variation(), [](Walker& u) {
    u.stand({0, 0, 0});
    const Trip trip = u.jump(1, ahead, 0.5);
    CHECK(trip.y.high == u.about(0.05));
    CHECK(trip.airborne == Range{11, 12});
    CHECK(u.on_ground);
  });
}

TEST_CASE("a unit stays on a lift that reverses at once, and can jump as it starts down") {
  play({{box({-2, -0.2, -2}, {2, 0, 2})}}, moving_worlds(), [](Walker& u) {
    u.stand({0, 0, 0});
    double deck = 0;
    double speed = 0;
    Range above;
    u.before_frame = [&] { u.stage.move_piece(0, moved<double>(0, deck += speed * u.dt)); };
    u.after_frame = [&] { above.take(u.feet.y - deck); };
    for (const double next : {3, -3, 3, -3, 3}) {
      speed = next;
      CHECK(u.walk(idle, 0.5).airborne == 0);
    }
    CHECK(above <= u.about(0));
    speed = -3;
    const Trip trip = u.jump(3, idle, 0.5);
    // The lift may take it down for the frame in which it leaves.
    CHECK(trip.y.high == u.between(1.5 + 0.45 - 0.05, 1.5 + 0.45));
    CHECK(trip.airborne == 30);
  });
}

void ride_turntable(const Variations& variations, double seconds) {
  play({{box({-5, -0.2, -5}, {5, 0, 5})}}, variations, [&](Walker& u) {
    u.stand({4, 0, 0});
    double angle = 0;
    Range off;
    u.before_frame = [&] {
      angle += 2 * u.dt;
      const double cosine = std::cos(angle);
      const double sine = std::sin(angle);
      u.stage.move_piece(0, {cosine, 0, -sine, 0, 0, 1, 0, 0, sine, 0, cosine, 0, 0, 0, 0, 1});
    };
    u.after_frame = [&] {
      off.take(distance_from({4 * std::cos(angle), 0, -4 * std::sin(angle)}, u.feet));
    };
    const Trip trip = u.walk(idle, seconds);
    CHECK(off.high < 0.01);
    CHECK(trip.y <= u.about(0));
    CHECK(trip.airborne == 0);
  });
}

TEST_CASE("a unit keeps its spot on a turntable for ten minutes") {
  ride_turntable({{.holder = Holder::pieces, .turned = true, .z_up = true}}, 600);
  ride_turntable(moving_worlds(), 10);
}

TEST_CASE("a fixed wall holds a unit while its deck slides away, and then it falls") {
  const Course course{{box({-2, -0.2, -2}, {2, 0, 2}), walls({{1, -4}, {1, 4}}, 0.05, 3)}};
  play(course, moving_worlds(), [](Walker& u) {
    u.stand({0, 0, 0});
    double deck = 0;
    u.before_frame = [&] { u.stage.move_piece(0, moved<double>(deck += u.dt)); };
    CHECK(u.walk(idle, 2.5).airborne == 0);
    CHECK(u.feet.x == u.before(1));
    CHECK(u.walk(idle, 1.5).x.high <= 0.7 + u.slack);
    CHECK(u.feet.y < -2);
    CHECK_FALSE(u.on_ground);
  });
}

TEST_CASE("a unit that starts in a floor or a wall is pushed out the shortest way") {
  for (const Point start : {Point(0, -0.1, 0), Point(1.9, 0, 0), Point(1.9, -0.1, 0)}) {
    CAPTURE(start.x, start.y);
    play({{flat(), wall_at_x(2)}}, every_variation(), [&](Walker& u) {
      u.put(start);
      u.move(idle);
      CHECK(u.feet.x == (start.x == 0 ? u.about(0) : u.before(2)));
      CHECK(u.feet.y == u.about(0));
      CHECK(u.feet.z == u.about(0));
    });
  }
}

TEST_CASE("a unit between walls that are too close is stuck, and stays between them") {
  play({{flat(), wall_at_x(0.25), flipped(wall_at_x(-0.25))}}, every_variation(), [](Walker& u) {
    u.may_stick = true;
    u.move(idle);
    CHECK(u.stuck);
    for (const Point& way : {idle, ahead, -ahead}) {
      const Trip trip = u.walk(way, 0.25);
      CHECK(trip.x <= Range{-0.25, 0.25});
      CHECK(trip.y <= u.about(0));
      CHECK(u.stuck);
    }
  });
}

TEST_CASE("far from the origin, a unit walks up and down stairs") { climb_stairs(far_away()); }

TEST_CASE("far from the origin, a unit rests in corners") { rest_in_corners(far_away()); }

TEST_CASE("far from the origin, seams do not slow a unit") {
  pass_wall_seams(far_away());
  pass_floor_seams(far_away());
}

TEST_CASE("far from the origin, no speed takes a unit through a sheet") {
  stop_at_any_speed(far_away());
}

}  // namespace
}  // namespace scenario
