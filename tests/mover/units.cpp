// Batches and crowds, saved state, and calls that make no sense.
#include "walker.hpp"

#include <thread>

namespace scenario {
namespace {

/// Units of one body on a `Surface`. Points come and go with y up, whatever the body's axis.
template <class T>
struct Crowd {
  Crowd(const Mesh& mesh, Up up) : body{.up = up} {
    Triangles<T> triangles;
    for (const auto& [a, b, c] : mesh) triangles.push_back({in(a), in(b), in(c)});
    level = build_surface(triangles).value();
  }

  [[nodiscard]] Vec3<T> in(const Point& p) const {
    return body.up == Up::y ? p : Point(p.x, -p.z, p.y);
  }

  [[nodiscard]] Point feet(std::size_t unit) const {
    const Vec3<T>& p = units[unit].feet;
    return body.up == Up::y ? Point(p) : Point(p.x, p.z, -p.y);
  }

  void add(const Point& spot) {
    units.push_back({.feet = in(spot)});
    motions.emplace_back(0);
    scratch.emplace_back();
  }

  /// Sets each motion to a frame of `velocity(unit)`, and a steady fall.
  void wish(const std::function<Point(std::size_t)>& velocity) {
    for (std::size_t i = 0; i < units.size(); ++i) {
      const Point v = velocity(i);
      motions[i] = in({v.x / 60, v.y / 60 - 0.02, v.z / 60});
    }
  }

  BasicCrowdGrid<T> grid() { return make_crowd_grid(body, units, scratch); }

  /// Plays frames, and gives the least level distance that there was between two units.
  double run(int frames, const std::function<Point(std::size_t)>& velocity) {
    double least = unlimited_v<double>;
    for (int frame = 0; frame < frames; ++frame) {
      wish(velocity);
      move_and_slide(level, body, units, motions, grid());
      least = std::min(least, least_distance());
    }
    return least;
  }

  /// The farthest that a unit goes in 30 more frames.
  double drift(const std::function<Point(std::size_t)>& velocity) {
    const std::vector<BasicMover<T>> from = units;
    double most = 0;
    for (int frame = 0; frame < 30; ++frame) {
      run(1, velocity);
      for (std::size_t i = 0; i < units.size(); ++i)
        most = std::max<double>(most, glm::distance(from[i].feet, units[i].feet));
    }
    return most;
  }

  [[nodiscard]] double least_distance() const {
    std::vector<Point> spots;
    for (std::size_t i = 0; i < units.size(); ++i) spots.push_back(feet(i));
    Range distances;
    for (const Point& a : spots) {
      for (const Point* b = spots.data(); b != &a; ++b) distances.take(distance_from(a, *b));
    }
    return distances.low;
  }

  BasicBody<T> body;
  BasicSurface<T> level;
  std::vector<BasicMover<T>> units;
  std::vector<Vec3<T>> motions;
  std::vector<BasicCrowdSlot<T>> scratch;
};

constexpr double touching = 0.6 - 1e-4;

Point standing(std::size_t /*unit*/) { return idle; }

/// 37 units, which fill no register evenly, among stairs, a pillar, a cone and walls.
template <class T>
Crowd<T> yard_crowd(Up up) {
  Crowd<T> crowd(joined({box({-4, 0, -4}, {4, 4, 4}), stairs(2, 4, 0.2, 0.3),
                         lathe({-3, 0, 0}, 12, {{0.4, 0}, {0.4, 4}}),
                         lathe({0, 0, 3}, 8, {{0.8, 0}, {0, 1.5}})}),
                 up);
  for (int i = 0; i < 37; ++i) {
    const auto [row, column] = std::div(i, 6);
    crowd.add({0.7 * column - 2, 0.1 * (i % 3), 0.7 * row - 3});
  }
  return crowd;
}

/// A heading for each unit that changes now and then, with some hops.
template <class T>
void wish_at_random(Crowd<T>& crowd, int frame) {
  Random random(static_cast<std::uint64_t>(frame / 20));
  crowd.wish([&](std::size_t) {
    const Point way = heading(random.between<double>(0, 360), 7);
    return way + Point(0, random.one_in(6) ? 3 : 0, 0);
  });
}

TEMPLATE_TEST_CASE("a batch of movers gives the bits of single calls", "", float, double) {
  for (const Up up : {Up::y, Up::z}) {
    Crowd<TestType> crowd = yard_crowd<TestType>(up);
    crowd.body.stop_at_ledges = up == Up::z;
    int walls_met = 0;
    for (int frame = 0; frame < 60; ++frame) {
      wish_at_random(crowd, frame);
      auto singly = crowd.units;
      for (std::size_t i = 0; i < singly.size(); ++i) {
        singly[i] = move_and_slide(crowd.level, crowd.body, singly[i], crowd.motions[i]);
        walls_met += singly[i].hit_wall ? 1 : 0;
      }
      move_and_slide(crowd.level, crowd.body, crowd.units, crowd.motions);
      REQUIRE((crowd.units == singly));
    }
    CHECK(walls_met > 100);
  }
}

TEMPLATE_TEST_CASE("a mover passes over its own capsule, and ones that are not finite", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  for (const Up up : {Up::y, Up::z}) {
    Crowd<T> crowd = yard_crowd<T>(up);
    wish_at_random(crowd, 0);
    for (std::size_t i = 0; i < crowd.units.size(); ++i) {
      const BasicMover<T>& unit = crowd.units[i];
      const V beside = unit.feet + V(0.25);
      const std::vector<BasicCapsule<T>> obstacles{capsule_of(crowd.body, unit),
                                                   {beside, V(not_a_number<T>), 1},
                                                   {V(infinite<T>), beside, 1},
                                                   {beside, beside, not_a_number<T>},
                                                   {beside, beside, infinite<T>}};
      REQUIRE(move_and_slide(crowd.level, crowd.body, unit, crowd.motions[i], obstacles) ==
              move_and_slide(crowd.level, crowd.body, unit, crowd.motions[i]));
    }
  }
}

TEMPLATE_TEST_CASE("a crowd that converges on a point never overlaps, and comes to rest", "", float,
                   double) {
  Crowd<TestType> crowd(flat(), std::same_as<TestType, float> ? Up::y : Up::z);
  for (int i = 0; i < 19; ++i) crowd.add(heading(137.5 * i, 0.8 * std::sqrt(i + 1)));
  const auto inwards = [&](std::size_t unit) {
    const Point to = -crowd.feet(unit);
    return Point(to.x, 0, to.z) * (3 / std::max(distance_from(idle, to), 0.05));
  };
  CHECK(crowd.run(400, inwards) >= touching);
  CHECK(crowd.drift(inwards) < 0.01);
  for (std::size_t i = 0; i < crowd.units.size(); ++i) {
    CHECK(distance_from(idle, crowd.feet(i)) < 2);
    CHECK((crowd.units[i].on_ground && close(crowd.feet(i).y, 0)));
  }
}

TEMPLATE_TEST_CASE("files that meet head-on in a corridor never overlap, and come to rest", "",
                   float, double) {
  Crowd<TestType> crowd(joined({flat(), wall_at_z(0.45), wall_at_z(-0.45)}),
                        std::same_as<TestType, float> ? Up::z : Up::y);
  for (int i = 0; i < 8; ++i) crowd.add({i - 3.5, 0, 0.05 * (i % 3 - 1)});
  const auto onwards = [](std::size_t unit) { return unit < 4 ? ahead : -ahead; };
  CHECK(crowd.run(200, onwards) >= touching);
  CHECK(crowd.drift(onwards) < still);
  for (std::size_t i = 1; i < 8; ++i) {
    CHECK(crowd.feet(i).x - crowd.feet(i - 1).x == Range{0.5, 0.63});
    CHECK(std::abs(crowd.feet(i).z) < 0.151);
  }
  CHECK((crowd.units[3].hit_wall && crowd.units[4].hit_wall));
}

TEMPLATE_TEST_CASE("a crowd files through a door and up stairs without overlapping", "", float,
                   double) {
  Crowd<TestType> crowd(joined({flat(), walls({{1, -6}, {1, -0.9}}), walls({{1, 0.9}, {1, 6}}),
                                stairs(1.5, 5, 0.2, 0.3)}),
                        Up::y);
  for (int i = 0; i < 12; ++i)
    crowd.add(Point(-3, 0, 0) + heading(137.5 * i, 0.7 * std::sqrt(i + 1)));
  const auto onwards = [&](std::size_t unit) {
    const Point feet = crowd.feet(unit);
    return feet.x > 1 ? Point(2, 0, 0) : glm::normalize(Point(2 - feet.x, 0, -feet.z)) * 2.0;
  };
  CHECK(crowd.run(330, onwards) >= touching);
  for (std::size_t i = 0; i < crowd.units.size(); ++i) CHECK(close(crowd.feet(i).y, 1));
}

TEMPLATE_TEST_CASE("a unit of a crowd that drops onto another slides off it", "", float, double) {
  Crowd<TestType> crowd(flat(), Up::y);
  crowd.add({0, 0, 0});
  crowd.add({0, 2, 0});
  crowd.run(240, standing);
  CHECK(crowd.least_distance() >= touching);
  CHECK((crowd.units[1].on_ground && close(crowd.feet(1).y, 0)));
}

TEMPLATE_TEST_CASE("two units of a crowd stop each other at any speed, and name each other", "",
                   float, double) {
  for (const double speed : {3, 300}) {
    CAPTURE(speed);
    Crowd<TestType> crowd(flat(), Up::y);
    crowd.add({-0.33, 0, 0});
    crowd.add({0.33, 0, 0});
    CHECK(crowd.run(1, [&](std::size_t unit) { return heading(unit == 0 ? 0 : 180, speed); }) ==
          Range{touching, 0.621});
    CHECK(crowd.feet(0).x < crowd.feet(1).x);
    CHECK((crowd.units[0].wall.unit == 1 && crowd.units[1].wall.unit == 0));
  }
}

TEMPLATE_TEST_CASE("fast units of a crowd that start far apart do not end in each other", "", float,
                   double) {
  Crowd<TestType> crowd(flat(), Up::y);
  for (int i = 0; i < 4; ++i) crowd.add(heading(90 * i, 4));
  CHECK(crowd.run(1, [&](std::size_t unit) { return crowd.feet(unit) * -60.0; }) >= touching);
}

TEMPLATE_TEST_CASE("units of a crowd that are apart, or on other floors, move as if alone", "",
                   float, double) {
  for (const Up up : {Up::y, Up::z}) {
    Crowd<TestType> crowd(joined({flat(), flat(2)}), up);
    for (const Point& spot : {Point(-1, 0, 0), Point(1, 2, 0), Point(-1, 0, 1)}) crowd.add(spot);
    crowd.run(40, [](std::size_t unit) { return unit == 1 ? -ahead : ahead; });
    CHECK(close(crowd.feet(0), {1, 0, 0}, 1e-4));
    CHECK(close(crowd.feet(1), {-1, 2, 0}, 1e-4));
    CHECK(close(crowd.feet(2), {1, 0, 1}, 1e-4));
  }
}

TEMPLATE_TEST_CASE("units on one spot separate, and push none of them through a wall", "", float,
                   double) {
  for (const auto& trial : {std::pair(2, 0.35), std::pair(9, 0.35), std::pair(9, 10.0)}) {
    const int count = trial.first;
    const double corner = trial.second;
    CAPTURE(count, corner);
    Crowd<TestType> crowd(joined({flat(), wall_at_x(corner), wall_at_z(corner)}), Up::y);
    for (int i = 0; i < count; ++i) crowd.add({0, 0, 0});
    crowd.run(240, standing);
    CHECK(crowd.least_distance() >= touching);
    CHECK(crowd.drift(standing) < 0.001);
    for (std::size_t i = 0; i < crowd.units.size(); ++i) {
      const Point feet = crowd.feet(i);
      CHECK(
          (std::max(feet.x, feet.z) < corner - 0.299 && close(feet.y, 0) && !crowd.units[i].stuck));
      CHECK(glm::length(feet) < 4);
    }
  }
}

TEMPLATE_TEST_CASE("a crowd gives the same bits however it is split, also over threads", "", float,
                   double) {
  Crowd<TestType> crowd = yard_crowd<TestType>(Up::y);
  crowd.add(crowd.feet(7));
  Random random(3);
  int met = 0;
  for (int frame = 0; frame < 40; ++frame) {
    wish_at_random(crowd, frame);
    const auto grid = crowd.grid();
    const auto move_part = [&](auto& units, std::size_t first, std::size_t count) {
      move_and_slide(crowd.level, crowd.body, std::span(units).subspan(first, count),
                     std::span(crowd.motions).subspan(first, count), grid, first);
    };
    auto backwards = crowd.units;
    for (std::size_t end = backwards.size(); end > 0;) {
      const std::size_t count = std::min<std::size_t>(end, random.below(10));
      move_part(backwards, end -= count, count);
    }
    auto threaded = crowd.units;
    const std::size_t cut = random.below(threaded.size());
    std::thread other([&] { move_part(threaded, 0, cut); });
    move_part(threaded, cut, threaded.size() - cut);
    other.join();
    move_part(crowd.units, 0, crowd.units.size());
    REQUIRE((backwards == crowd.units && threaded == crowd.units));
    for (const auto& unit : crowd.units) met += unit.hit_wall && unit.wall.unit != no_unit ? 1 : 0;
  }
  CHECK(met > 100);
}

TEMPLATE_TEST_CASE("a saved mover replays to the same bits", "", float, double) {
  FOOTING_TEST_TYPES;
  STATIC_REQUIRE(std::is_trivially_copyable_v<BasicMover<T>>);
  const Crowd<T> yard = yard_crowd<T>(Up::y);
  BasicWorld<T> world;
  const PlacementId ship = world.add(yard.level).value();
  const auto play_frames = [&](BasicMover<T> unit, int first) {
    std::vector<BasicMover<T>> states;
    for (int frame = first; frame < 120; ++frame) {
      world.move(ship, moved<T>(0.03 * frame, 0.01 * frame) * turned<T>(frame)).value();
      const Point motion = heading(2 * frame, 0.1) + Point(0, frame % 30 < 4 ? 0.05 : -0.05, 0);
      states.push_back(unit = move_and_slide(world, yard.body, unit, V(motion)));
    }
    return states;
  };
  const auto states = play_frames({}, 0);
  CHECK(states.back().turned != 0);
  for (const int saved : {1, 20, 75}) {
    const auto bytes = std::bit_cast<std::array<std::byte, sizeof(BasicMover<T>)>>(
        states[static_cast<std::size_t>(saved)]);
    const auto again = play_frames(std::bit_cast<BasicMover<T>>(bytes), saved + 1);
    CHECK(std::equal(again.begin(), again.end(), states.begin() + saved + 1));
  }
}

TEMPLATE_TEST_CASE("a motion or feet that are not finite leave a mover as it was", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  for (const T bad : {not_a_number<T>, infinite<T>, -infinite<T>}) {
    for (int axis = 0; axis < 3; ++axis) {
      CAPTURE(bad, axis);
      Crowd<T> crowd(flat(), Up::y);
      for (const double z : {0, 2, 4}) crowd.add({0, 0, z});
      crowd.run(1, standing);
      crowd.wish([](std::size_t) { return ahead; });
      const auto before = crowd.units;
      crowd.motions[0][axis] = bad;
      crowd.units[1].feet[axis] = bad;
      const auto as_it_was = [&](BasicMover<T> unit) {
        const bool kept = std::isnan(bad) ? std::isnan(unit.feet[axis]) : unit.feet[axis] == bad;
        unit.feet[axis] = before[1].feet[axis];
        return kept && unit == before[1];
      };
      CHECK(move_and_slide(crowd.level, crowd.body, crowd.units[0], crowd.motions[0]) == before[0]);
      CHECK(as_it_was(move_and_slide(crowd.level, crowd.body, crowd.units[1], crowd.motions[1])));
      move_and_slide(crowd.level, crowd.body, crowd.units, crowd.motions);
      move_and_slide(crowd.level, crowd.body, crowd.units, crowd.motions, crowd.grid());
      CHECK((crowd.units[0] == before[0] && as_it_was(crowd.units[1])));
      CHECK(close(crowd.feet(2), {0.1, 0, 4}));
    }
  }
}

TEMPLATE_TEST_CASE("a mover falls through an empty level, and an empty crowd is no misuse", "",
                   float, double) {
  FOOTING_TEST_TYPES;
  const BasicMover<T> unit{.on_ground = true};
  const V motion(1, -2, 3);
  for (const BasicMover<T>& after : {move_and_slide(BasicSurface<T>{}, {}, unit, motion),
                                     move_and_slide(BasicWorld<T>{}, {}, unit, motion),
                                     move_and_slide(Triangles<T>{}, {}, unit, motion)}) {
    CHECK((close(after.feet, {1, -2, 3}) && !after.on_ground));
  }
  Crowd<T> nobody(flat(), Up::y);
  nobody.run(1, standing);
  CHECK(take_misuses() == 0);
}

TEMPLATE_TEST_CASE("each field of a body that makes no sense is misuse", "", float, double) {
  FOOTING_TEST_TYPES;
  using B = BasicBody<T>;
  struct Fault {
    const char* name;
    T B::*field;
    std::vector<T> values;
  };
  constexpr T nan = not_a_number<T>;
  const std::vector<Fault> faults{{"radius", &B::radius, {0, -1, nan, infinite<T>}},
                                  {"height", &B::height, {0.5, -1, nan, infinite<T>}},
                                  {"step_up", &B::step_up, {-1, B{}.height, nan, infinite<T>}},
                                  {"snap_down", &B::snap_down, {-1, nan}},
                                  {"max_slope", &B::max_slope, {-1, nan}},
                                  {"skin", &B::skin, {-1, nan, infinite<T>}}};
  Crowd<T> crowd(flat(), Up::y);
  crowd.add({0, 0, 0});
  crowd.wish([](std::size_t) { return ahead; });
  const auto before = crowd.units;
  const auto grid = crowd.grid();
  for (const Fault& fault : faults) {
    for (const T value : fault.values) {
      CAPTURE(fault.name, value);
      B body;
      body.*fault.field = value;
      CHECK(move_and_slide(crowd.level, body, before[0], crowd.motions[0]) == before[0]);
      CHECK(take_misuses() == 1);
      move_and_slide(crowd.level, body, crowd.units, crowd.motions);
      CHECK(take_misuses() == 1);
      move_and_slide(crowd.level, body, crowd.units, crowd.motions, grid);
      CHECK(take_misuses() == 1);
      CHECK((crowd.units == before));
#if defined(FOOTING_COMPILED)
      // Only the compiled form lets one test read the message.
      static std::string message;
      const auto usual = std::exchange(footing::detail::compiled::misuse_handler,
                                       [](const char* text) { message = text; });
      move_and_slide(crowd.level, body, crowd.units, crowd.motions);
      footing::detail::compiled::misuse_handler = usual;
      CHECK(std::exchange(message, {}).find(fault.name) != std::string::npos);
#endif
    }
  }
  static_cast<void>(make_crowd_grid(B{.radius = 0}, crowd.units, crowd.scratch));
  CHECK(take_misuses() == 1);
}

TEMPLATE_TEST_CASE("too few motions or slots, and units beyond the grid, are misuse", "", float,
                   double) {
  Crowd<TestType> crowd = yard_crowd<TestType>(Up::y);
  wish_at_random(crowd, 0);
  const auto before = crowd.units;
  const auto refused = [&] { return take_misuses() == 1 && crowd.units == before; };
  const auto grid = crowd.grid();
  const auto few = std::span(crowd.motions).first(36);
  move_and_slide(crowd.level, crowd.body, crowd.units, few);
  CHECK(refused());
  move_and_slide(crowd.level, crowd.body, crowd.units, few, grid);
  CHECK(refused());
  for (const std::size_t first : {std::size_t{1}, std::size_t{38}, ~std::size_t{0}}) {
    CAPTURE(first);
    move_and_slide(crowd.level, crowd.body, crowd.units, crowd.motions, grid, first);
    CHECK(refused());
  }
  const auto none = make_crowd_grid(crowd.body, crowd.units, std::span(crowd.scratch).first(36));
  CHECK(refused());
  move_and_slide(crowd.level, crowd.body, crowd.units, crowd.motions, none);
  CHECK(refused());
}

}  // namespace
}  // namespace scenario
