#include "every_form.hpp"

namespace {

/// Steps on plain triangles and on a Ground, which must agree.
template <class T>
BasicStep<T> walk(const Triangles<T>& level, Vec3<T> from, Vec3<T> to, const BasicProbe<T>& probe,
                  double body = 2) {
  const auto plain = must(step_along(level, from, to, probe, static_cast<T>(body)));
  const auto built =
      must(step_along(build_ground(level).value(), from, to, probe, static_cast<T>(body)));
  REQUIRE((plain.position == built.position && plain.end == built.end &&
           same_hit<T>(plain.ground, built.ground)));
  REQUIRE(ground_height(level, plain.position, {0, 0, ~0U, probe.radius}) == plain.position.y);
  return built;
}

template <class T>
bool ends(const BasicStep<T>& step, StepEnd end, const glm::dvec3& position) {
  return step.end == end && close(step.position, position, 1e-3);
}

/// Terrain whose cells are missing, or raised, here and there.
Triangles<float> broken_terrain(Random& random) {
  Triangles<float> level;
  for (Triangle t : terrain(14, random)) {
    if (random.one_in(40)) continue;
    level.push_back(t);
    const glm::vec3 lift(0, random.between(0.1, 3), 0);
    if (random.one_in(12))
      level.push_back({t.a + lift, t.b + lift, t.c + lift * random.between(-1, 1)});
  }
  return level;
}

template <class T>
constexpr BasicProbe<T> walker(double radius) {
  return {T(0.4), T(0.4), all_tags, static_cast<T>(radius), 1};
}

/// Ground that runs from z = -4 to 4, through these points (x, y).
template <class T>
Triangles<T> profile(const std::vector<glm::dvec2>& points) {
  Triangles<T> level;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const glm::vec<2, T> from(points[i - 1]);
    const glm::vec<2, T> to(points[i]);
    add_quad<T>(level, {from, -4}, {from, 4}, {to, 4}, {to, -4});
  }
  return level;
}

/// Creeps along with point queries, and returns how far it got.
float creep(const Ground& ground, glm::vec3 at, const glm::vec3& to, const Probe& probe,
            float body) {
  const glm::vec3 from = at;
  for (int i = 1; i <= 2000; ++i) {
    const float share = static_cast<float>(i) / 2000;
    const glm::vec3 next(glm::mix(from.x, to.x, share), at.y, glm::mix(from.z, to.z, share));
    const auto hit = ground_hit(ground, next, {body, probe.max_drop});
    if (!hit || hit->height > at.y + probe.step_up ||
        std::hypot(hit->normal.x, hit->normal.z) > probe.max_slope * hit->normal.y)
      return share;
    at = hit->point;
  }
  return 1;
}

}  // namespace

TEMPLATE_TEST_CASE("a fast unit stops at a gap, unless its foot is wider", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_floor(level, 0, -50, -5, 1, 5);
  add_floor(level, 0, 1.01, -5, 50, 5);
  const BasicProbe<T> probe{0.5, 0.5};
  auto step = walk(level, V(-40, 0.2, 1), V(40, 9, 1), probe);
  CHECK(ends(step, StepEnd::ledge, {1, 0, 1}));
  for (int i = 0; i < 20; ++i)
    step = walk(level, step.position, step.position + V(0.1, 0, 0.05), probe);
  CHECK((step.end == StepEnd::ledge && step.position.x <= 1));
  CHECK(ends(walk(level, V(1, 0, 0), V(-3, 0, 2), probe), StepEnd::arrived, {-3, 0, 2}));
  CHECK(ends(walk(level, V(1, 0, 0), V(1, 0, 5), probe), StepEnd::arrived, {1, 0, 5}));
  CHECK(ends(walk<T>(level, V(-40, 0, 1), V(40, 0, 1), {0.5, 0.5, ~0U, T(0.006)}), StepEnd::arrived,
             {40, 0, 1}));
  CHECK(ends(walk<T>(level, V(-40, 0, 1), V(40, 0, 1), {0.5, 0.5, ~0U, T(0.004)}), StepEnd::ledge,
             {1.004, 0, 1}));
  CHECK(!step_along(level, V(0, 3, 0), V(1), probe, 2));
  CHECK((!step_along(level, V(0), V(not_a_number<T>), probe, 2) &&
         !step_along(level, V(0), V(1), probe, not_a_number<T>)));
}

TEMPLATE_TEST_CASE("a unit climbs stairs and comes down them within its limits", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  for (int i = 0; i < 40; ++i) add_floor(level, 0.5 * i, i, -i - 1, i + 1, i + 1);
  CHECK(ends(walk<T>(level, V(0.5, 0, 0), V(39.5, 0, 3), {0.5, 0}), StepEnd::arrived,
             {39.5, 19.5, 3}));
  CHECK(ends(walk<T>(level, V(0.5, 0, 0), V(39.5, 0, 0), {std::nextafter(T(0.5), T{0}), 0}),
             StepEnd::too_high, {1, 0, 0}));
  CHECK(ends(walk<T>(level, V(39.5, 19.5, 3), V(0.5, 0, 0), {0, 0.5}), StepEnd::arrived,
             {0.5, 0, 0}));
  CHECK(ends(walk<T>(level, V(39.5, 19.5, 0), V(0.5, 0, 0), {0, 0.25}), StepEnd::ledge,
             {39, 19.5, 0}));
  CHECK(ends(walk<T>(level, V(0.5, 0, 0), V(30.9, 0, 0), {0.5, 0, ~0U, 0.25}), StepEnd::arrived,
             {30.9, 15.5, 0}));
}

TEMPLATE_TEST_CASE("a crate on an unbroken floor blocks a unit, and a bridge does not", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_floor(level, 0, -20, -20, 20, 20);
  add_floor(level, 3, -4, -9, -2, 9);
  add_floor(level, 1, 2, -1, 3, 1);
  CHECK(ends(walk<T>(level, V(-9, 0, 0), V(9, 0, 0), {0.5, 0.5}), StepEnd::too_high, {2, 0, 0}));
  CHECK(ends(walk<T>(level, V(-9, 0, 0), V(2, 0, 0), {0.5, 0.5}), StepEnd::too_high, {2, 0, 0}));
  CHECK(
      ends(walk<T>(level, V(-9, 0, 0), V(9, 0, 0), {0.5, 0.5}, 3), StepEnd::too_high, {-4, 0, 0}));
  CHECK(ends(walk<T>(level, V(-9, 0, 0), V(9, 0, 0), {1, 1}, 1.5), StepEnd::arrived, {9, 0, 0}));
  CHECK(ends(walk<T>(level, V(0, 0, 1.3), V(9, 0, 1.3), {0.5, 0.5, ~0U, 0.5}), StepEnd::too_high,
             {1.6, 0, 1.3}));
  // Under a ramp, until it comes down to the head.
  add_quad<T>(level, {10, 4, -9}, {10, 4, 9}, {18, 0, 9}, {18, 0, -9});
  CHECK(ends(walk<T>(level, V(9, 0, 5), V(19, 0, 5), {0.5, 0.5}), StepEnd::too_high, {14, 0, 5}));
  CHECK(ends(walk<T>(level, V(19, 0, 5), V(11, 0, 5), {0, 0}), StepEnd::arrived, {11, 3.5, 5}));
}

TEMPLATE_TEST_CASE("a unit stops where a steep slope rises through the floor", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_floor(level, 0, -20, -20, 20, 20);
  add_quad<T>(level, {0, -4, -9}, {0, -4, 9}, {4, 4, 9}, {4, 4, -9});
  CHECK(ends(walk<T>(level, V(-9, 0, 5), V(3, 0, 5), {0.5, 0.5, ~0U, 0, 1}), StepEnd::too_steep,
             {2, 0, 5}));
  CHECK(ends(walk<T>(level, V(-9, 0, 5), V(3, 0, 5), {0.5, 0.5, ~0U, 0.5, 1}), StepEnd::too_steep,
             {1.5, 0, 5}));
  CHECK(ends(walk<T>(level, V(-9, 0, 5), V(3, 0, 5), {0.5, 0.5, ~0U, 0, 2}), StepEnd::arrived,
             {3, 2, 5}));
}

TEMPLATE_TEST_CASE("no edge or corner of unbroken hills stops a unit", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(67);
  std::vector<V> corners;
  for (const auto& t : terrain<T>(12, random)) corners.insert(corners.end(), {t.a, t.b, t.c});
  for (const double away : {0.0, 3e4}) {
    const M place = moved<T>(away, 0, -away) * turned<T>(17);
    const Triangles<T> level = *extract_triangles(corners, {.transform = place});
    const auto ground = build_ground(level).value();
    const auto inner = [&] {
      return level[2 * (12 * (1 + random.below(10)) + 1 + random.below(10))];
    };
    for (int i = 0; i < 200; ++i) {
      const T radius = i % 4 == 0 ? T(0.3) : 0;
      V from = random.on_border(inner());
      from.y = must(ground_height(ground, from, {.radius = radius}));
      const V to = random.on_border(inner());
      const auto step = must(step_along(ground, from, to, {0, 0, ~0U, radius}, 2));
      REQUIRE((step.end == StepEnd::arrived && step.position.x == to.x && step.position.z == to.z));
      REQUIRE(close(ground_height(ground, to, {.radius = radius}), step.position.y));
    }
  }
}

TEMPLATE_TEST_CASE("a unit that a bank has stopped walks back, by steps of any length", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  const auto level = profile<T>({{-9, 0}, {0, 0}, {1, 2}});
  const auto stopped = walk(level, V(-1, 0, 0), V(1, 0, 3), walker<T>(0.25), 1.8);
  CHECK(ends(stopped, StepEnd::too_steep, {-0.25, 0, 1.125}));
  for (const T share : {T(1e-4), T(0.01), T(1), T(3)}) {
    const V to = glm::mix(stopped.position, V(-1, 0, 0), share);
    CHECK(ends(walk(level, stopped.position, to, walker<T>(0.25), 1.8), StepEnd::arrived, to));
  }
  CHECK(ends(walk(level, stopped.position, stopped.position + V(0, 0, 1), walker<T>(0.25), 1.8),
             StepEnd::arrived, {-0.25, 0, 2.125}));
}

TEMPLATE_TEST_CASE("a unit leaves a crease, or a bank that it was put into", "", float, double) {
  FOOTING_TEST_TYPES;
  const Triangles<T> crease{{V(-5, -2, 0), V(0, 0, 5), V(0, 0, -5)},
                            {V(0, 0, -5), V(0, 0, 5), V(5, 6, 0)}};
  const auto stopped = walk(crease, V(-2, -0.8, 0), V(2, 0, 0), walker<T>(0.2), 1.8);
  CHECK(ends(stopped, StepEnd::too_steep, {-0.2, 0, 0}));
  CHECK(ends(walk(crease, stopped.position, V(-2, 0, 0), walker<T>(0.2), 1.8), StepEnd::arrived,
             {-2, -0.72, 0}));

  const auto bank = profile<T>({{-9, 0}, {0, 0}, {1, 2}});
  V at(-0.2, 0, 0);
  CHECK(must(step_along(bank, at, V(1, 0, 0), walker<T>(0.25), T(1.8))).position == at);
  for (int i = 0; i < 10; ++i)
    at = must(step_along(bank, at, at - V(0.01, 0, 0), walker<T>(0.25), T(1.8))).position;
  CHECK(close(at, {-0.3, 0, 0}));
}

TEMPLATE_TEST_CASE("a kerb that leans, or is bevelled or rounded, is a step", "", float, double) {
  FOOTING_TEST_TYPES;
  std::vector<Triangles<T>> kerbs;
  for (const double lean : {0.0, 1e-4, 1e-3, 0.02})
    kerbs.push_back(profile<T>({{-9, 0}, {0, 0}, {lean, 0.1}, {9, 0.1}}));
  kerbs.push_back(profile<T>({{-9, 0}, {0, 0}, {0, 0.06}, {0.02, 0.1}, {9, 0.1}}));
  std::vector<glm::dvec2> rounded{{-9, 0}};
  for (int i = 0; i <= 8; ++i)
    rounded.push_back(0.1 * glm::dvec2(1 - std::cos(i * 0.19635), std::sin(i * 0.19635)));
  rounded.emplace_back(9, 0.1);
  kerbs.push_back(profile<T>(rounded));
  for (const auto& kerb : kerbs) {
    for (const double radius : {0.0, 0.25}) {
      const auto probe = walker<T>(radius);
      CHECK(ends(walk(kerb, V(-1, 0, 0), V(1, 0, 1), probe), StepEnd::arrived, {1, 0.1, 1}));
      CHECK(ends(walk(kerb, V(1, 0.1, 1), V(-1, 0, 0), probe), StepEnd::arrived, {-1, 0, 0}));
      // Short steps end on the riser itself.
      V at(-0.3, 0, 0);
      for (const double length : {0.0075, -0.0075}) {
        for (int i = 0; i < 80; ++i)
          at = must(step_along(kerb, at, at + V(length, 0, 0), probe, 2)).position;
        CHECK(close(at, length > 0 ? glm::dvec3(0.3, 0.1, 0) : glm::dvec3(-0.3, 0, 0), 1e-3));
      }
    }
  }
}

TEMPLATE_TEST_CASE("a cliff of many small risers is no ladder", "", float, double) {
  FOOTING_TEST_TYPES;
  std::vector<glm::dvec2> points{{-9, 0}};
  for (int i = 0; i <= 30; ++i) points.emplace_back(0.02 * i + 0.005 * (i % 2), 0.1 * i);
  points.emplace_back(9, 3);
  const auto cliff = profile<T>(points);
  for (const double radius : {0.0, 0.25}) {
    const auto probe = walker<T>(radius);
    CHECK(ends(walk(cliff, V(-1, 0, 0), V(2, 0, 0), probe), StepEnd::too_steep, {-radius, 0, 0}));
    CHECK(walk(cliff, V(2, 3, 0), V(-1, 0, 0), probe).position.y > T(2.99));
    V at(-0.3, 0, 0);
    for (int i = 0; i < 100; ++i) at = walk(cliff, at, at + V(0.01, 0, 0), probe).position;
    CHECK(at.y < T(1e-3));
  }
}

TEMPLATE_TEST_CASE("a unit walks right up to a wall that leans", "", float, double) {
  FOOTING_TEST_TYPES;
  for (const double lean : {1e-5, 1e-3}) {
    const auto level = profile<T>({{0, 0}, {50, 0}, {50 + lean, 5}});
    const auto step = walk(level, V(45, 0, 0), V(52, 0, 0), walker<T>(0.25), 1.8);
    CHECK(ends(step, StepEnd::too_steep, {49.75, 0, 0}));
    CHECK(ends(walk(level, step.position, V(45, 0, 0), walker<T>(0.25), 1.8), StepEnd::arrived,
               {45, 0, 0}));
  }
}

TEST_CASE("a unit that a low ceiling has stopped on a slope walks back down") {
  Random random(83);
  for (int i = 0; i < 300; ++i) {
    const double base = random.between(-9, 9);
    auto level = profile<float>({{-1, base - 0.3}, {1, base + random.between(0.1, 0.9)}});
    for (const Triangle& t : profile<float>({{-9, base + 1.8}, {9, base + 1.800001}}))
      level.push_back(t);
    const Probe probe = walker<float>(i % 2 == 0 ? 0 : 0.05);
    glm::vec3 at(-0.9, base - 0.2, 0);
    for (int push = 0; push < 6; ++push)
      at = must(step_along(level, at, {1, 0, random.between(-1, 1)}, probe, 1.8F)).position;
    REQUIRE(at.x < 0.6F);
    REQUIRE(must(step_along(level, at, {-0.9, 0, 0}, probe, 1.8F)).end == StepEnd::arrived);
  }
}

TEST_CASE("a batch of steps gives what single steps do") {
  Random random(77);
  const Ground ground = build_ground(broken_terrain(random)).value();
  std::vector<glm::vec3> from(150);
  std::vector<glm::vec3> to(from.size());
  std::vector<Probe> probes(from.size());
  for (std::size_t i = 0; i < from.size(); ++i) {
    from[i] = random.inside(ground.bounds());
    to[i] = from[i] + random.point(1);
    probes[i] = {1, 2, all_tags, random.one_in(2) ? 0.2F : 0, 0.9F};
  }
  std::vector<std::optional<Step>> steps(from.size());
  for (const bool shared : {false, true}) {
    std::size_t count = shared ? steps_along(ground, from, to, steps, probes[0], 2)
                               : steps_along(ground, from, to, steps, probes, 2);
    CHECK((count > 20 && count < from.size()));
    for (std::size_t i = 0; i < from.size(); ++i) {
      const auto step = step_along(ground, from[i], to[i], probes[shared ? 0 : i], 2);
      REQUIRE(step.has_value() == steps[i].has_value());
      if (!step) continue;
      const Step batched = must(steps[i]);
      REQUIRE((step->position == batched.position && step->end == batched.end &&
               same_hit<float>(step->ground, batched.ground)));
      --count;
    }
    CHECK(count == 0);
  }
  CHECK((steps_along(ground, from, std::span(to).first(9), steps, probes, 2) == 0 &&
         take_misuses() == 1));
  CHECK((steps_along(ground, from, to, std::span(steps).first(9), probes, 2) == 0 &&
         take_misuses() == 1));
}

TEST_CASE("a step ends where a unit that creeps along would stop") {
  Random random(68);
  const Ground ground = build_ground(broken_terrain(random)).value();
  const Probe probe{0.6F, 0.8F, ~0U, 0, 0.9F};
  std::array<int, 4> ends{};
  int sooner = 0;
  for (int i = 0; i < 300; ++i) {
    const auto start = ground_hit(ground, random.inside(ground.bounds()));
    // The rules for a unit that is put on a steep slope, or under a slab, are tested above.
    if (!start || creep(ground, start->point, start->point, probe, 1.8F) < 1) continue;
    const glm::vec3 to = start->point + random.point(3) * glm::vec3(1, 0, 1);
    const Step step = must(step_along(ground, start->point, to, probe, 1.8F));
    const float share = glm::length((step.position - start->point) * glm::vec3(1, 0, 1)) /
                        glm::distance(start->point, to);
    const float crept = creep(ground, start->point, to, probe, 1.8F);
    REQUIRE(share <= crept + 1e-3F);
    // Creeping can still jump over the very tip of an obstacle.
    sooner += share < crept - 2e-3F ? 1 : 0;
    ++ends.at(static_cast<std::size_t>(step.end));
  }
  CHECK((sooner <= 2 && *std::min_element(ends.begin(), ends.end()) >= 5));
}
