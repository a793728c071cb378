#include "every_form.hpp"

#include "support/awkward.hpp"

TEST_CASE("awkward levels give the plain form's answers, in linear memory") {
  Random random(19);
  for (const AwkwardLevel& level : awkward_levels) {
    INFO(level.name);
    const Triangles<float> triangles = level.make(600);
    std::vector<std::uint32_t> tags;
    std::vector<glm::vec3> points;
    for (std::size_t i = 0; i < triangles.size(); ++i) tags.push_back(random.one_in(9) ? 2 : 1);
    for (int i = 0; i < 25; ++i) {
      const Triangle& t = triangles[random.below(triangles.size())];
      points.insert(points.end(), {random.inside(t), random.on_border(t)});
    }
    const EveryForm<float> forms(triangles, {.tags = tags});
    for (const Probe& probe : {Probe{}, Probe{0.5F, 2}, Probe{9, 9, 2}, Probe{.max_slope = 1}}) {
      const std::size_t hits = forms.checked_hits(points, probe);
      CHECK(hits > (probe.mask == all_tags ? 15U : 0U));
    }
    const Triangles<float> larger = level.make(3000);
    CHECK(build_ground(larger)->memory_bytes() <= 128 * larger.size());
  }
}

TEMPLATE_TEST_CASE("a pair of triangles keeps each one's own corners, however it is listed", "",
                   float, double) {
  FOOTING_TEST_TYPES;
  Random random(20);
  Triangles<T> level = terrain<T>(9, random);
  std::vector<V> points;
  for (auto& t : level) {
    for (std::uint32_t turns = random.below(3); turns > 0; --turns) t = {t.b, t.c, t.a};
    if (random.one_in(3)) std::swap(t.b, t.c);
    points.insert(points.end(), {random.inside(t), random.on_border(t)});
  }
  const EveryForm<T> forms(level, {.two_sided = true});
  CHECK(forms.checked_hits(points) > points.size() * 9 / 10);
  for (std::size_t id = 0; id < level.size(); ++id) {
    const V& inside = points[2 * id];
    const BasicGroundHit<T> hit = must(forms.hit(inside));
    REQUIRE(hit.triangle == id);
    REQUIRE(gap(reference::Face(level[id]).at(hit.barycentric), inside) < 1e-5);
  }
  const BasicGround<T> ground = build_ground(level, {.two_sided = true}).value();
  std::size_t visited = 0;
  for_each_near(ground, ground.bounds(),
                [&](const BasicTriangle<T>& t, std::uint32_t id, std::uint32_t /*tag*/) {
                  visited += t == level[id] ? 1U : 0U;
                });
  CHECK(visited == level.size());
  CHECK(ground.memory_bytes() < 100 * level.size() * sizeof(T) / sizeof(float));
}
