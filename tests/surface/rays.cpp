#include "every_ray.hpp"

#include "support/awkward.hpp"

TEMPLATE_TEST_CASE("a ray at a shared edge or corner hits", "", float, double) {
  FOOTING_TEST_TYPES;
  const EveryRay<T> pair{{{{0, 1, 0}, {-1, 1, 8}, {3, 2, 7}}, {{3, 2, 7}, {4, 0, -1}, {0, 1, 0}}}};
  CHECK(close(must(pair.cast({{-1, 6, 0}, {2.2, -4.6, 2.8}})).distance, 1));

  const V apex(0.3, 0.7, 0.1);
  const std::array rim{V(1, 0, 1), V(1, 0, -1), V(-1, 0, -1), V(-1, 0, 1)};
  const EveryRay<T> tent{{{rim[0], rim[1], apex},
                          {rim[1], rim[2], apex},
                          {rim[2], rim[3], apex},
                          {rim[3], rim[0], apex}}};
  CHECK(close(must(tent.cast({{2, 6, 0}, {-1.7, -5.3, 0.1}})).distance, 1));

  const auto hit = tent.cast({{apex.x, 5, apex.z}, {-0.0, -1, 0}});
  CHECK(must(hit).point == apex);
  CHECK(same_hit(hit, tent.cast({{apex.x, 5, apex.z}, {0, -1, 0}})));
}

TEMPLATE_TEST_CASE("flat, tiny and far things are hit", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> quad;
  add_floor(quad, 2, 0, 0, 1, 1);
  const EveryRay<T> flat{quad};
  for (const BasicRay<T>& ray : {BasicRay<T>{{0.5, 3, 0.25}, {0, -1, 0}},
                                 {{0, 3, 1}, {0, -1, 0}},
                                 {{-1, 3, -1}, {1, -1, 1}}}) {
    CHECK(must(flat.cast(ray)).distance == 1);
    CHECK(must(raycast(flat.surface.bounds(), ray)).distance == 1);
  }
  CHECK(must(flat.cast({{0.25, 1e7, 0.5}, {0, -1, 0}})).point == V(0.25, 2, 0.5));
  CHECK(flat.cast({{0.25, 1e30, 0.5}, {0, -1, 0}}));
  CHECK(flat.cast({{0.25, 3, 0.5}, {0, -1e-30, 0}}));
  CHECK(EveryRay<T>{{{{0, 1, 0}, {0, 1, 3e-4}, {3e-4, 1, 0}}}}.cast({{1e-4, 5, 1e-4}, {0, -1, 0}}));
}

TEMPLATE_TEST_CASE("collapsed and empty surfaces build, and a NaN is refused", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level(64, {V(1), V(1), V(1)});
  CHECK_FALSE(EveryRay<T>{level}.cast({V(0), V(1)}));
  CHECK_FALSE(EveryRay<T>{}.cast({V(0), V(1)}));
  level[9].c.x = not_a_number<T>;
  CHECK(fails(build_surface(level), ErrorCode::not_finite, 9));
  CHECK_FALSE(raycast(level, BasicRay<T>{V(0), V(1)}));
}

TEMPLATE_TEST_CASE("the nearest hit wins, not the nearest box", "", float, double) {
  FOOTING_TEST_TYPES;
  const EveryRay<T> level{
      {{{1, -9, -9}, {1, -9, 9}, {20, 3, 0}}, {{5, -1, -1}, {5, -1, 1}, {5, 1, 0}}}};
  CHECK(must(level.cast({V(0), {1, 0, 0}})).triangle == 1);
}

TEMPLATE_TEST_CASE("options and limits choose among a ray's hits", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> floors;
  add_floor(floors, 3, 1, -1, -1, 1);
  add_floor(floors, 2, -1, -1, 1, 1);
  add_floor(floors, 1, -1, -1, 1, 1);
  const std::vector<std::uint32_t> tags{1, 1, 1, 1, 2, 2};
  const EveryRay<T> level{floors, {tags}};
  const BasicRay<T> ray{{0.5, 5, 0.25}, {0, -2, 0}};
  const BasicRayHit<T> back = must(level.cast(ray));
  CHECK((back.distance == 1 && !back.front_face && back.normal == V(0, -1, 0) && back.tag == 1));
  CHECK(must(level.cast(ray, {.front_only = true})).distance == T{1.5});
  CHECK(must(level.cast(ray, {.min_distance = 1.5})).distance == T{1.5});
  CHECK(must(level.cast(ray, {.mask = 2})).distance == 2);
  CHECK(level.cast({ray.origin, ray.direction, 1}));
  CHECK(level.cast({ray.origin, ray.direction, infinite<T>}));
  CHECK(must(level.cast({{0.5, 2, 0.25}, {1, 1, 0}, 0})).distance == 0);
  CHECK_FALSE(level.cast({ray.origin, ray.direction, std::nextafter(T{1}, T{0})}));
  CHECK_FALSE(level.cast({ray.origin, -ray.direction}, {.min_distance = -9}));
  CHECK_FALSE(level.cast({{-5, 2, 0}, {1, 0, 0}}));
  CHECK_FALSE(level.cast({ray.origin, V(0)}));
  CHECK_FALSE(level.cast({ray.origin, ray.direction, not_a_number<T>}));
  CHECK_FALSE(level.cast({{0, infinite<T>, 0}, ray.direction}));

  std::array<BasicRayHit<T>, 3> all;
  const Filled whole = raycast_all(level.surface, ray, all);
  CHECK(
      (whole.count == 3 && !whole.truncated && all[1].distance == T{1.5} && all[2].distance == 2));
  const Filled part = raycast_all(level.surface, ray, std::span(all).subspan(1));
  CHECK((part.count == 2 && part.truncated && all[1].distance == 1 && all[2].distance == T{1.5}));
}

TEMPLATE_TEST_CASE("a ray meets a box or a sphere going in, or from inside going out", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  const BasicAabb<T> box{V(-1), V(1)};
  const BasicSphere<T> ball{V(0), 1};
  const auto both = [&](const BasicRay<T>& ray, const BasicRayOptions<T>& options = {}) {
    const auto hit = raycast(box, ray, options);
    REQUIRE(same_hit(hit, raycast(ball, ray, options)));
    return hit;
  };
  const BasicRayHit<T> in = must(both({{-5, 0, 0}, {2, 0, 0}}));
  CHECK((in.distance == 2 && in.point == V(-1, 0, 0) && in.normal == V(-1, 0, 0) && in.front_face));
  const BasicRayHit<T> out = must(both({V(0), {0, 0, 1}}));
  CHECK((out.distance == 1 && out.normal == V(0, 0, 1) && !out.front_face));
  CHECK(must(both({{1e7, 0, 0}, {-1, 0, 0}})).point == V(1, 0, 0));
  CHECK_FALSE(both({V(0), {0, 0, 1}}, {.front_only = true}));
  CHECK_FALSE(both({{-5, 0, 0}, {-1, 0, 0}}));
  CHECK_FALSE(both({{-5, 0, 0}, {1, 0, 0}, 3}));
  CHECK_FALSE(both({{-5, 1.5, 0}, {1, 0, 0}}));
  CHECK(raycast(box, BasicRay<T>{{-4, 0, 0}, {3, 1, 0}}));
  CHECK_FALSE(raycast(box, BasicRay<T>{{-4, 1e-30, 0}, {3, 1, 0}}));
  CHECK_FALSE(raycast(BasicAabb<T>{}, BasicRay<T>{V(0), V(1)}));
  CHECK_FALSE(raycast(BasicSphere<T>{}, BasicRay<T>{V(0), V(1)}));
  CHECK(close(must(raycast(BasicSphere<T>{V(0), 5}, BasicRay<T>{{-9, 3, 0}, {1, 0, 0}})).normal,
              {-0.8, 0.6, 0}));
}

TEST_CASE("rays on awkward levels give the plain form's answers") {
  Random random(24);
  for (const AwkwardLevel& level : awkward_levels) {
    INFO(level.name);
    const EveryRay<float> forms{level.make(900)};
    int hits = 0;
    for (int i = 0; i < 60; ++i) {
      const Triangle& t = forms.triangles[random.below(forms.triangles.size())];
      const glm::vec3 target = i % 2 == 0 ? random.inside(t) : t.b;
      const glm::vec3 way =
          i % 5 == 0 ? t.b - t.a : random.direction() * glm::distance(t.a, t.b) / 99.0F;
      hits += forms.cast({target - way, way}) ? 1 : 0;
    }
    CHECK(hits > 10);
  }
  const Surface pile =
      build_surface(Triangles<float>(900, {{0, 0, 0}, {0, 0, 9}, {9, 0, 0}})).value();
  std::vector<RayHit> all(999);
  CHECK(raycast_all(pile, {{1, 1, 1}, {0, -1, 0}}, all).count == 900);
}
