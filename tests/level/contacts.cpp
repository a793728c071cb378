#include "support/test.hpp"

TEMPLATE_TEST_CASE("a capsule that starts in a floor gets the shortest way out", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_floor(level, 0, -5, -5, 5, 5);
  const BasicSurface<T> floor = build_surface(level).value();
  Random random(46);
  // On the floor's diagonal, beside it and far from it; from above and from below.
  for (const T x : {T{0}, T{0.1F}, T{3}}) {
    for (const T side : {T{1}, T{-1}}) {
      const BasicCapsule<T> sunk{{x, -0.05 * side, 0}, {x, 1.5 * side, 0}, T{0.3F}};
      std::array<BasicContact<T>, 4> found;
      CHECK(contacts(floor, sunk, found).count == (x < 1 ? 2 : 1));
      CHECK((close(found[0].depth, 0.35) && found[0].normal == V(0, side, 0) &&
             close(found[0].point, {x, 0, 0})));
      for (int i = 0; i < 8; ++i) {
        const auto hit = must(capsule_cast(floor, sunk, random.direction<T>()));
        CHECK((hit.distance == 0 && hit.normal == V(0, side, 0) && hit.depth == sunk.radius));
      }
      CHECK_FALSE(capsule_cast(floor, sunk, {1, side, 0}, 9, {.skip_leaving = true}));
    }
  }
}

TEMPLATE_TEST_CASE("a capsule through the rim of a shelf leaves sideways", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> shelf;
  add_floor(shelf, 1, 0, -4, 0.05, 4);
  add_floor(shelf, 1, 0.05, -4, 4, 4);
  std::array<BasicContact<T>, 1> deepest;
  const auto way_out = [&](double x) {
    const BasicCapsule<T> body{{x, 0, 1}, {x, 1.8, 1}, 0.25};
    contacts(shelf, body, deepest);
    CHECK(must(capsule_cast(shelf, body, {0, 0, 1})).normal == deepest[0].normal);
    return deepest[0].normal * deepest[0].depth;
  };
  CHECK(close(way_out(0.01), {-0.26, 0, 0}));
  CHECK(close(way_out(0.5), {-0.75, 0, 0}));
  CHECK(close(way_out(2), {0, -1.05, 0}));
}

TEMPLATE_TEST_CASE("contacts are the deepest that fit, and touching counts", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(47);
  const Triangles<T> level = terrain<T>(12, random);
  const BasicSurface<T> surface = build_surface(level).value();
  for (int i = 0; i < 20; ++i) {
    const V p = level[random.below(level.size())].a + V(0, random.between<T>(0, 1), 0);
    const BasicCapsule<T> capsule{p, p + random.point<T>(i % 2), 3};
    std::vector<BasicContact<T>> all(level.size());
    std::vector<BasicContact<T>> few(random.below(9));
    REQUIRE_FALSE(contacts(level, capsule, all).truncated);
    const Filled filled = contacts(surface, capsule, few);
    REQUIRE((filled.count == few.size() && filled.truncated));
    for (std::size_t k = 0; k < few.size(); ++k)
      REQUIRE((few[k].triangle == all[k].triangle && few[k].depth == all[k].depth));
  }

  Triangles<T> floor{{{1, 0, 1}, {1, 0, 1}, {3, 0, 3}}};
  add_floor(floor, 0, 0, 0, 4, 4);
  std::array<BasicContact<T>, 2> found;
  const Filled both = contacts(floor, {{2, 0.5, 2}, 0.5}, found);
  CHECK((both.count == 2 && !both.truncated && found[0].triangle == 1 && found[1].depth == 0));
  CHECK_FALSE(overlaps(floor, BasicSphere<T>{{2, 0.50001, 2}, 0.5}));
  CHECK(overlaps(floor, BasicSphere<T>{{1, 0, 3}, 0}));
  CHECK(overlaps(floor, BasicAabb<T>{{4, 0, 4}, {5, 1, 5}}));
  CHECK_FALSE(overlaps(floor, BasicAabb<T>{}));
}

TEMPLATE_TEST_CASE("moving by the first contact, again and again, frees a body", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Triangles<T> corner;
  add_floor(corner, 0, 0, 0, 8, 8);
  add_quad<T>(corner, {0, 0, 0}, {8, 0, 0}, {8, 8, 0}, {0, 8, 0});
  add_quad<T>(corner, {0, 0, 0}, {0, 8, 0}, {0, 8, 8}, {0, 0, 8});
  BasicCapsule<T> body{{0.1, -0.1, 0.2}, {0.1, 1.1, 0.2}, T{0.3F}};
  std::array<BasicContact<T>, 1> deepest;
  for (int round = 0; round < 3; ++round) {
    REQUIRE(contacts(corner, body, deepest).count == 1);
    const V out = deepest[0].normal * (deepest[0].depth + T{1e-4F});
    body = {body.a + out, body.b + out, body.radius};
  }
  CHECK((!overlaps(corner, body) && close(body.a, {0.3, 0.3, 0.3}, 1e-3)));
}

TEMPLATE_TEST_CASE("bad input is a miss on one triangle, box or sphere", "", float, double) {
  FOOTING_TEST_TYPES;
  const BasicTriangle<T> t{{0, 0, 0}, {0, 0, 4}, {4, 0, 0}};
  CHECK(closest_point(t, {1, 3, 1}, 3) == V(1, 0, 1));
  CHECK_FALSE(closest_point(t, {1, 3, 1}, 2));
  CHECK_FALSE(closest_point(t, V(not_a_number<T>), unlimited));
  CHECK(closest_point(t, V(not_a_number<T>)) == V(infinite<T>));
  const BasicRay<T> ray{{1, 3, 1}, {0, -1, 0}};
  for (const std::uint32_t mask : {0U, 1U}) {
    CHECK(raycast(bounds(t), ray, {.mask = mask}).has_value() == (mask != 0));
    CHECK(raycast(BasicSphere<T>{V(0), 2}, ray, {.mask = mask}).has_value() == (mask != 0));
  }
}
