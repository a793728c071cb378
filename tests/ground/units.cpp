#include "every_form.hpp"

namespace {

/// A bridge at 5 with its underside at 4.5, a road at 0 and a cave floor at -4.
template <class T>
Triangles<T> bridge_level() {
  Triangles<T> level;
  add_floor(level, 5, -2, -2, 2, 2);
  add_floor(level, 4.5, 2, -2, -2, 2);
  add_floor(level, 0, -9, -9, 9, 9);
  add_floor(level, -4, -9, -9, 9, 9);
  return level;
}

/// Rises by `slope` for each unit of x.
template <class T>
void add_ramp(Triangles<T>& level, double y, double x0, double x1, double slope) {
  const double top = y + slope * (x1 - x0);
  add_quad<T>(level, {x0, y, -9}, {x0, y, 9}, {x1, top, 9}, {x1, top, -9});
}

template <class T>
const std::array<Vec2<T>, 4> wheels{{{-1, 2}, {1, 2}, {-1, -2}, {1, -2}}};

}  // namespace

TEMPLATE_TEST_CASE("a foot does not drop into a crack that is narrower than it", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_floor(level, 1, -5, -5, -0.25, 5);
  add_floor(level, 1, 0.25, -5, 5, 5);
  add_floor(level, -7, -5, -5, 5, 5);
  const EveryForm<T> forms(level);
  CHECK(forms.height(V(0, 1, 0), {.radius = 0.25}) == T{1});
  CHECK(forms.height(V(0, 1, 0), {.radius = std::nextafter(T(0.25), T{0})}) == T{-7});
  CHECK(close(must(forms.hit(V(0.1, 1, 2), {.radius = 0.2F})).point, {0.25, 1, 2}));
  // A corner that is 3, 4 and 5 away.
  CHECK(forms.height(V(8, 1, 9), {.radius = 5}) == T{1});
  CHECK(!forms.height(V(8, 1, 9), {.radius = std::nextafter(T{5}, T{0})}));
  CHECK(forms.height(V(1e9, 0, 0), {.radius = infinite<T>}) == T{1});
  CHECK((!forms.height(V(1), {.radius = -1}) && !forms.height(V(1), {.radius = not_a_number<T>})));
}

TEMPLATE_TEST_CASE("a foot on a slope touches uphill, as far as it can reach", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_ramp(level, 0, 0, 8, 0.5);
  const EveryForm<T> forms(level);
  CHECK(close(must(forms.hit(V(2, 1, 5), {.radius = 1})).point, {3, 1.5, 5}));
  const auto reached = must(forms.hit(V(2, 1, 5), {.step_up = 0.25, .radius = 1}));
  CHECK((reached.height == T(1.25) && close(reached.point, {2.5, 1.25, 5})));
  CHECK(!forms.height(V(2, 0, 5), {.step_up = 0.25, .radius = 1}));
  CHECK(forms.height(V(7.5, 0, 0), {.radius = 1}) == T{4});
}

TEMPLATE_TEST_CASE("ground over the slope limit does not count", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_floor(level, 0, -9, -9, 9, 9);
  add_ramp(level, 0, 0, 4, 1);
  const EveryForm<T> forms(level);
  CHECK(close(forms.height(V(2, 9, 1), {.max_slope = 1}), 2));
  CHECK(forms.height(V(2, 9, 1), {.max_slope = std::nextafter(T{1}, T{0})}) == T{0});
  CHECK(forms.height(V(2, 9, 1), {.radius = 1, .max_slope = 0}) == T{0});
  CHECK(!forms.height(V(2, 9, 1), {.max_slope = -1}));
  CHECK(!forms.height(V(2, 9, 1), {.max_slope = not_a_number<T>}));
}

TEMPLATE_TEST_CASE("every floor under a point comes once, from the top", "", float, double) {
  FOOTING_TEST_TYPES;
  const Triangles<T> level = bridge_level<T>();
  const auto ground = build_ground(level).value();
  std::array<BasicGroundHit<T>, 3> floors;
  const Filled all = ground_floors(ground, V(0), floors);
  CHECK((all.count == 3 && !all.truncated));
  CHECK(V(floors[0].height, floors[1].height, floors[2].height) == V(5, 0, -4));
  CHECK(ground_floors(level, V(0), std::span(floors).first(2)).truncated);
  CHECK(ground_floors(ground, V(0), floors, {.step_up = 1, .max_drop = 4}).count == 2);
  CHECK(ground_floors(ground, V(99), floors).count == 0);

  Random random(63);
  const Triangles<T> hills = terrain<T>(9, random);
  for (const auto& t : hills) {
    const V p = random.on_border(t);
    const bool near_rim = std::min(p.x, p.z) < 0.25 || std::max(p.x, p.z) > 8.75;
    const std::size_t count = ground_floors(hills, p, floors).count;
    REQUIRE((count == 1 || (count == 0 && near_rim)));
  }
}

TEMPLATE_TEST_CASE("the ceiling under a bridge is its underside", "", float, double) {
  FOOTING_TEST_TYPES;
  const Triangles<T> level = bridge_level<T>();
  const auto check = [](const auto& ground) {
    const auto hit = must(ceiling_hit(ground, V(1, 0, 0.5)));
    CHECK((hit.point == V(1, 4.5, 0.5) && hit.normal == V(0, -1, 0) && hit.triangle / 2 == 1));
    CHECK(ceiling_height(ground, V(0, -4, 0)) == T{0});
    CHECK(ceiling_height(ground, V(0, -4, 0), {.min_height = 4}) == T(4.5));
    CHECK(ceiling_height(ground, V(0), {.max_height = 4.5}) == T(4.5));
    CHECK(
        (!ceiling_height(ground, V(0), {.max_height = 4}) && !ceiling_height(ground, V(3, 0, 0))));
    CHECK(!ceiling_height(ground, V(0), {.min_height = not_a_number<T>}));
  };
  check(level);
  check(build_ground(level).value());
  const auto roof_only = build_ground(std::span(level).subspan(2, 2)).value();
  CHECK((ceiling_height(roof_only, V(0)) == T(4.5) && !ground_height(roof_only, V(0))));
}

TEMPLATE_TEST_CASE("a body takes the pitch and roll of a slope", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_ramp(level, 0, -8, 8, 0.5);
  const auto uphill = must(footprint(level, V(0), V(3, 1, 0), wheels<T>));
  CHECK((close(uphill.height, 4) && close(uphill.pitch, std::atan(0.5)) && close(uphill.roll, 0)));
  CHECK((uphill.airborne == 0 && uphill.stable));
  // Heading along -z, the right side is towards +x.
  const auto across = must(footprint(level, V(0), V(0, 0, -1), wheels<T>));
  CHECK((close(across.pitch, 0) && close(across.roll, std::atan(0.5))));
  const auto oblique = must(footprint(level, V(0), V(1, 0, -1), wheels<T>));
  const glm::qua<T> turn = stand_on(oblique.normal, V(1, 0, -1));
  CHECK(close(oblique.normal, glm::normalize(glm::dvec3(-0.5, 1, 0))));
  CHECK(close((turn * glm::normalize(V(1, 0, -1))).y, std::sin(oblique.pitch)));
  CHECK(close((turn * glm::normalize(V(1, 0, 1))).y,
              std::sin(oblique.roll) * std::cos(oblique.pitch)));
}

TEMPLATE_TEST_CASE("a footprint says which wheels hang in the air", "", float, double) {
  FOOTING_TEST_TYPES;
  const V ahead(0, 0, -1);
  Triangles<T> level;
  add_floor(level, 0, -9, -9, 9, 9);
  add_floor(level, 0.5, 0.5, -3, 2, -1);
  // With its front right wheel on a stone it could rock about that diagonal.
  const auto rocking = must(footprint(level, V(0), ahead, wheels<T>));
  CHECK((close(rocking.height, 0.25) && rocking.airborne == 0b1001 && rocking.stable));
  CHECK(must(footprint(level, V(0), ahead, wheels<T>, {}, T(0.3))).airborne == 0);
  const auto over_edge = must(footprint(level, V(-5, 0, -8), ahead, wheels<T>));
  CHECK((over_edge.height == 0 && over_edge.airborne == 0b0011 && !over_edge.stable));
  CHECK((!footprint(level, V(99), ahead, wheels<T>) &&
         !footprint(level, V(0), V(0, 1, 0), wheels<T>)));
  CHECK((!footprint(level, V(0), ahead, std::span(wheels<T>).first(2)) && take_misuses() == 1));
}

TEST_CASE("a body on rough ground rests on its feet, and none sinks in") {
  Random random(64);
  const Ground ground = build_ground(terrain(20, random)).value();
  for (int i = 0; i < 300; ++i) {
    std::vector<glm::vec2> feet{{0, 2}, {-2, -1}, {2, -1}};
    for (std::size_t more = random.below(6); more > 0; --more) feet.emplace_back(random.point(2));
    const glm::vec3 at = random.inside(Aabb{{4, 0, 4}, {16, 0, 16}});
    const auto rest = must(footprint(ground, at, {0, 0, -1}, feet));
    for (std::size_t f = 0; f < feet.size(); ++f) {
      const glm::vec3 offset(feet[f].x, 0, -feet[f].y);
      const float gap = rest.height - glm::dot(rest.normal, offset) / rest.normal.y -
                        must(ground_height(ground, at + offset));
      REQUIRE(((rest.airborne >> f & 1) != 0 ? gap > 0 : std::abs(gap) < 1e-4F));
    }
    REQUIRE(
        (rest.stable && feet.size() - static_cast<std::size_t>(std::popcount(rest.airborne)) >= 3));
  }
}

TEST_CASE("a body on many feet rests where the highest three around it would hold it") {
  Random random(76);
  Triangles<float> stairs;
  for (int i = 0; i < 10; ++i) add_floor(stairs, 0.25 * (i % 4), 2 * i, 0, 2 * i + 2, 20);
  const std::array grounds{build_ground(terrain(20, random)).value(), build_ground(stairs).value()};
  for (std::size_t i = 0; i < 60; ++i) {
    // At random, in a ring, or in a grid with many on one line.
    std::vector<glm::vec2> feet(i % 5 == 0 ? 32 : 12 + random.below(12));
    for (std::size_t f = 0; f < feet.size(); ++f) {
      const float angle = 6.2831853F * static_cast<float>(f) / static_cast<float>(feet.size());
      feet[f] = i % 3 == 0   ? glm::vec2(random.point(2))
                : i % 3 == 1 ? glm::vec2(std::cos(angle), std::sin(angle))
                             : glm::vec2(f % 5, f / 5) / 2.0F - glm::vec2(1, 0.5);
    }
    const Ground& ground = grounds[i % 2];
    const glm::vec3 at = random.inside(Aabb{{4, 0, 4}, {16, 0, 16}});
    std::vector<glm::dvec3> tips;
    tips.reserve(feet.size());
    for (const glm::vec2& foot : feet)
      tips.emplace_back(foot, must(ground_height(ground, at + glm::vec3(foot.x, 0, -foot.y))));
    double highest = -9;
    for (std::size_t a = 0; a < tips.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        for (std::size_t c = 0; c < b; ++c) {
          const glm::dvec3 areas(glm::cross(tips[b], tips[c]).z, glm::cross(tips[c], tips[a]).z,
                                 glm::cross(tips[a], tips[b]).z);
          const double whole = areas.x + areas.y + areas.z;
          if (std::abs(whole) < 1e-6 || glm::any(glm::lessThan(areas / whole, glm::dvec3(-1e-9))))
            continue;
          highest = std::max(highest, glm::dot(areas / whole, {tips[a].z, tips[b].z, tips[c].z}));
        }
      }
    }
    const auto rest = must(footprint(ground, at, {0, 0, -1}, feet));
    REQUIRE(rest.stable == (highest > -9));
    REQUIRE((!rest.stable || close(rest.height, highest, 1e-4)));
  }
}

TEST_CASE("a batch reads points and probes from the user's units") {
  struct Unit {
    int health;
    glm::vec3 position;
    Probe probe;
  };
  Random random(65);
  const Triangles<float> level = jumble<float>(random, 300, 10, {0, 0, 0});
  std::vector<std::uint32_t> tags;
  std::vector<Unit> units;
  for (const Triangle& t : level) {
    tags.push_back(random.below(4));
    units.push_back({9,
                     random.inside(t),
                     {random.between(0, 1), random.one_in(9) ? infinite<float> : 2,
                      random.one_in(3) ? 1U : ~0U, random.one_in(4) ? 0.5F : 0}});
  }
  units[7].position.x = not_a_number<float>;
  const Ground ground = build_ground(level, {.tags = tags}).value();
  const auto points = view(units, &Unit::position);
  const auto probes = view(units, &Unit::probe);
  std::vector<std::optional<float>> heights(units.size());
  std::vector<std::optional<GroundHit>> hits(units.size());
  const std::size_t count = ground_heights(ground, points, heights, probes);
  CHECK((count > 80 && count == ground_hits(ground, points, hits, probes)));
  for (std::size_t i = 0; i < units.size(); ++i) {
    REQUIRE(same_hit(hits[i], ground_hit(level, points[i], probes[i], {.tags = tags})));
    REQUIRE(heights[i] == (hits[i] ? std::optional(hits[i]->height) : std::nullopt));
  }
  const std::size_t with_one_probe = ground_hits(ground, points, hits, {.max_drop = 1});
  CHECK((with_one_probe > 80 &&
         with_one_probe == ground_heights(ground, points, heights, {.max_drop = 1})));
  for (std::size_t i = 0; i < units.size(); ++i)
    REQUIRE(same_hit(hits[i], ground_hit(level, points[i], {.max_drop = 1}, {.tags = tags})));
  CHECK((ground_hits(ground, points, hits, std::array<Probe, 2>{}) == 0 && take_misuses() == 1));
}

TEMPLATE_TEST_CASE("the gap between two meshes is measured exactly, holes too", "", float, double) {
  FOOTING_TEST_TYPES;
  const std::vector<float> samples{0, 0, 0, 0, 3, 0, 0, 0, 0};
  Triangles<T> drawn =
      *extract_triangles(*make_heightfield(samples, BasicHeightfieldLayout<T>{3, 3}));
  Triangles<T> coarse;
  add_floor(coarse, 0, 0, 0, 2, 2);
  // Six triangles of area 1/2 meet at the peak, each with a mean height of 1.
  auto gap = height_gap(drawn, coarse).value();
  CHECK((close(gap.largest, 3) && close(gap.largest_at, {1, 3, 1}) && close(gap.mean, 0.75)));
  CHECK((close(gap.area, 4) && gap.hole_area == 0 && !gap.hole));
  gap = height_gap(drawn, coarse, {.max_gap = 1.5}).value();
  CHECK((close(gap.largest, 1.5) && close(gap.hole_area, 0.75)));
  add_floor(coarse, 3, 0, 0, 2, 2);
  CHECK(close(height_gap(drawn, coarse)->largest, 1.5));

  coarse.clear();
  add_floor(coarse, 0, 0, 0, 0.5, 2);
  add_floor(coarse, 0, 0.501, 0, 2, 2);
  gap = height_gap(drawn, build_ground(coarse).value()).value();
  CHECK((close(gap.hole_area, 0.002, 1e-6) && close(must(gap.hole).x, 0.5005, 5e-4)));

  Random random(66);
  drawn = terrain<T>(15, random);
  gap = height_gap(drawn, build_ground(drawn).value()).value();
  CHECK((gap.largest < 1e-6 && gap.hole_area == 0 && close(gap.area, 225, 9)));
  CHECK(fails(height_gap(drawn, coarse, {.max_gap = -1}), ErrorCode::bad_options, 0));
  drawn[5].a.x = not_a_number<T>;
  CHECK(fails(height_gap(drawn, coarse), ErrorCode::not_finite, 5));
}
