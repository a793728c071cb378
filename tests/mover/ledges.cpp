// Units that stop at ledges.
#include "walker.hpp"

namespace scenario {
namespace {

void play_warily(const Course& course, const std::function<void(Walker&)>& script) {
  play(course, [&](Walker& u) {
    u.body.stop_at_ledges = true;
    u.stand({0, 0, 0});
    script(u);
  });
}

Course plateau() { return {{flat(-3), box({-1, -3, -1}, {1, 0, 3})}}; }

TEST_CASE("a unit that stops at ledges rests at one, says so, and backs away at once") {
  play_warily(plateau(), [](Walker& u) {
    CHECK(u.walk(ahead, 0.2).ledges == 0);
    CHECK(u.walk(ahead, 0.5).airborne == 0);
    CHECK(u.feet.x == u.between(0.69, 1.31));
    CHECK(u.drift(ahead, 30) < still);
    CHECK((u.at_ledge && u.on_ground));
    const Trip back = u.walk(-ahead, 0.1);
    CHECK(back.dx <= u.about(-0.05));
    CHECK(back.ledges == 0);
  });
}

TEST_CASE("a unit slides along a ledge as along a wall, and rests at its corner") {
  play_warily(plateau(), [](Walker& u) {
    const Trip along = u.walk({3, 0, 2}, 1.3);
    CHECK(along.dz <= u.about(2.0 / 60));
    CHECK(along.ledges > 40);
    const Trip corner = u.walk({3, 0, 2}, 1.5);
    CHECK(distance_from({1, 0, 3}, u.feet) < 0.45);
    CHECK(u.drift({3, 0, 2}, 30) < still);
    CHECK(along.airborne + corner.airborne == 0);
    CHECK(u.feet.y == u.about(0));
  });
}

TEST_CASE("a unit slides along a ledge and round its inner corner") {
  play_warily({{flat(0, -1, 0.5, -1, 2), flat(0, -1, 8, 2, 6)}}, [](Walker& u) {
    const Trip trip = u.walk({3, 0, 2}, 2);
    CHECK(trip.airborne == 0);
    CHECK(trip.dz.low >= 2.0 / 60 - u.slack);
    CHECK(u.feet.x > 3);
  });
}

TEST_CASE("a unit follows the rim of a round platform") {
  const Point axis{0, 0, 1.5};
  play_warily({{lathe(axis, 32, {{2, -1}, {2, 0}, {0, 0}})}}, [&](Walker& u) {
    const Trip trip = u.steer(
        [&] {
          const Point out = glm::normalize(u.feet - axis);
          return Point(-out.z, 0, out.x) * 3.0 + out * 2.0;
        },
        2.5);
    // More than half a turn, so it has been to the far side and is on its way back.
    CHECK(trip.z.high > 3.1);
    CHECK(u.feet.x < 0);
    CHECK(trip.y <= u.about(0));
    CHECK(trip.airborne == 0);
  });
}

TEST_CASE("stairs, ramps and narrow gaps are no ledges") {
  const Mesh steps =
      transformed(moved<double>(2, -0.9, 0) * turned<double>(180), stairs(0.5, 3, 0.3, 0.3));
  play_warily(
      {{steps, profile({{1.5, -0.9}, {2, -0.9}, {3, -1.8}, {3.5, -1.8}}), flat(-1.8, 3.6, 8)}},
      [](Walker& u) {
        const Trip trip = u.walk(ahead, 1.5);
        CHECK(trip.dx <= u.about(0.05));
        CHECK(trip.ledges + trip.airborne == 0);
        CHECK(u.feet.y == u.about(-1.8));
      });
}

TEST_CASE("the top of a steep slope, and a drop just beyond the snap, are ledges") {
  for (const glm::dvec2 foot : Outline{{3.5, -3}, {1, -0.37}}) {
    CAPTURE(foot.x, foot.y);
    play_warily({{profile({{-2, 0}, {1, 0}, foot, {12, foot.y}})}}, [](Walker& u) {
      const Trip trip = u.walk({3, 0, 1}, 1);
      CHECK(trip.airborne == 0);
      CHECK(trip.dz <= u.about(1.0 / 60));
      CHECK(u.feet.x == u.between(0.69, 1.31));
      CHECK(u.at_ledge);
    });
  }
}

TEST_CASE("no speed takes a unit that stops at ledges over a chasm") {
  play_warily({{flat(0, -1, 1), flat(0, 3, 12)}}, [](Walker& u) {
    u.move({5, -0.01, 0});
    CHECK(u.feet.x == u.between(0.69, 1.31));
    CHECK((u.on_ground && u.at_ledge));
  });
}

TEST_CASE("a unit that stops at ledges never falls off narrow walkways, wherever it heads") {
  const Course course{{flat(0, -2, 2, -0.1, 0.1), flat(0, 1, 1.4, -2, 2), flat(0.2, -2, -1, -1, 1),
                       profile({{1.4, 0}, {2.4, 0.7}}, 1, 1.5), box({0, 0, 0.35}, {0.5, 2, 1})}};
  play_warily(course, [](Walker& u) {
    Random random(15);
    int ledges = 0;
    for (int leg = 0; leg < 30; ++leg) {
      CAPTURE(leg);
      const double degrees = random.between<double>(0, 360);
      const Trip trip = u.walk(heading(degrees, random.between<double>(1, 12)), 0.2);
      REQUIRE(trip.airborne == 0);
      ledges += trip.ledges;
    }
    CHECK(ledges > 60);
  });
}

TEST_CASE("a unit that stops at ledges still jumps, and falls when it starts in the air") {
  play_warily(plateau(), [](Walker& u) {
    CHECK(u.jump(3, idle, 0.7).y.high == u.about(0.45));
    u.put({2, 0, 0});
    u.walk(ahead, 1);
    CHECK(glm::distance(u.feet, {5, -3, 0}) == u.about(0));
  });
}

}  // namespace
}  // namespace scenario
