// What only spares work, held against the kernels that decide.
#include "every_form.hpp"

#include <footing/detail/ground/step.hpp>

#include "support/furniture.hpp"
#include "support/wander.hpp"

namespace {

/// Large or small, near the origin or far from it, and often a sliver.
template <class T>
BasicTriangle<T> any_triangle(Random& random) {
  const double size = std::pow(10, random.between(-3, 2));
  const Vec3<T> a = random.point<T>(random.one_in(3) ? 1e4 : 1);
  const Vec3<T> b = a + random.point<T>(size);
  const double width = random.one_in(2) ? 1 : std::pow(10, random.between(-7, 0));
  return {a, b, glm::mix(a, b, random.between<T>(0, 1)) + random.point<T>(size * width)};
}

/// Runs every step through the full walk too, on the plain triangles. Returns how many arrived.
template <class T>
int same_as_walked(const Triangles<T>& level, int count, Random& random) {
  const auto ground = build_ground(level).value();
  const detail::PlainLevel<T> plain(level);
  const detail::GroundRef<T> ref(plain);
  int arrived = 0;
  for (const auto& start : points_on(level, static_cast<std::size_t>(count), 9, random)) {
    const BasicProbe<T> probe{random.between<T>(0, 0.6), random.between<T>(0, 0.6), all_tags,
                              random.one_in(2) ? 0 : random.between<T>(0, 0.3),
                              random.one_in(2) ? infinite<T> : random.between<T>(0.2, 1.5)};
    const Vec3<T> to = start + random.point<T>(random.one_in(4) ? 1 : 0.1);
    const auto step = step_along(ground, start, to, probe, 2);
    const auto walked = detail::walk_step(detail::Stride<T>::of(
        ref, detail::to_ground_space(start, Up::y), detail::to_ground_space(to, Up::y), probe, 2));
    REQUIRE(step.has_value() == walked.has_value());
    if (!step || !walked) continue;
    REQUIRE((step->end == walked->end && step->position.z == walked->at.x &&
             step->position.x == walked->at.y));
    REQUIRE(same_hit<T>(step->ground, detail::describe(walked->ground, Up::y)));
    arrived += step->end == StepEnd::arrived ? 1 : 0;
  }
  return arrived;
}

}  // namespace

TEMPLATE_TEST_CASE("the filters' bounds hold what the exact kernels find", "", float, double) {
  using namespace detail;
  Random random(78);
  int touched = 0;
  int sure = 0;
  for (int i = 0; i < 6000; ++i) {
    using T = TestType;
    const BasicTriangle<T> given = any_triangle<T>(random);
    const auto t = face_up(project_triangle(given, Up::y), true);
    if (!t) continue;
    // The rim is often right on the border.
    const T radius = extent_of(*t) * static_cast<T>(std::pow(10, random.between(-3, 1)));
    const Vec3<T> away = glm::normalize(random.direction<T>() * Vec3<T>(1, 0, 1));
    const T share = random.one_in(2) ? 1 : random.between<T>(0, 2);
    const auto at = to_ground_space(random.on_border(given) + away * radius * share, Up::y);
    const auto lanes = [](const GroundPoint<T>& p) { return GroundPoint<Lanes<T>>{p.u, p.v, p.h}; };
    const DiscFilter<T> disc({lanes(t->a), lanes(t->b), lanes(t->c)}, at.u, at.v, radius);
    const bool covered = sample_at(*t, at.u, at.v).has_value();
    REQUIRE((covered || disc.covers(0).bits() == 0));
    for (const Extreme wanted : {Extreme::highest, Extreme::lowest}) {
      const auto found = extreme_in_disc(*t, {at.u, at.v}, radius, covered, wanted);
      if (!found) continue;
      ++touched;
      REQUIRE(disc.overlap().touches.bits() != 0);
      REQUIRE(static_cast<T>(found->height) <= highest(disc.overlap().top));
      REQUIRE(static_cast<T>(found->height) >= lowest(disc.bottom()));
    }
    const double off = std::pow(10, random.between(-8, 0)) * (random.one_in(2) ? 1 : -1);
    const auto limit = static_cast<T>(std::min(slope_of(*t), 1e30) * (1 + off));
    const bool within = disc.within_slope(limit).bits() != 0 ||
                        (t->scale != 0 && is_surely_walkable<T, T>(*t, t->scale, limit));
    REQUIRE((slope_of(*t) <= limit ? disc.beyond_slope(limit).bits() == 0 : !within));
    sure += within ? 1 : 0;
  }
  CHECK((touched > 4000 && sure > 500));
}

TEMPLATE_TEST_CASE("a step's fast paths give the bits of the full walk", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(79);
  Triangles<T> level = terrain<T>(5, random);
  CHECK(same_as_walked(level, 400, random) > 200);
  for (const auto& t : jumble<T>(random, 20, 2.5, {2.5, 1, 2.5})) level.push_back(t);
  add_floor(level, 0, -9, -9, 9, 3);
  CHECK(same_as_walked(level, 800, random) > 400);
}

TEST_CASE("among furniture, a step does not depend on the order of the search") {
  Random random(80);
  CHECK(same_as_walked(furnished_room(3, random), 120, random) > 40);
}
