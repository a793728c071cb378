#include "every_ray.hpp"

#include <set>

#include "support/rational.hpp"

namespace {

/// Clips the triangle to the box in rationals.
template <class T>
bool exact_touch(const BasicTriangle<T>& t, const BasicAabb<T>& box) {
  const Q3 normal = (Q3(t.b) - t.a).cross(Q3(t.c) - t.a);
  std::vector<Q3> polygon{t.a, t.b, t.c};
  for (int face = 0; face < 6; ++face) {
    Vec3<T> inward(0);
    inward[face / 2] = face % 2 == 0 ? 1 : -1;
    const auto height = [&](const Q3& p) {
      return (p - (face % 2 == 0 ? box.min : box.max)).dot(inward);
    };
    std::vector<Q3> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Q3& p = polygon[i];
      const Q3& q = polygon[(i + 1) % polygon.size()];
      if (height(p) >= 0) kept.push_back(p);
      if (height(p) * height(q) >= 0) continue;
      const Q s = height(p) / (height(p) - height(q));
      kept.emplace_back(p.x + (q.x - p.x) * s, p.y + (q.y - p.y) * s, p.z + (q.z - p.z) * s);
    }
    polygon = kept;
  }
  return !polygon.empty() && normal.dot(normal) != 0;
}

}  // namespace

TEMPLATE_TEST_CASE("rays agree with exact arithmetic at every scale", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(10);
  int hits = 0;
  for (const auto& [size, center] :
       {std::pair(1.0, 0.0), {1e-4, 0.0}, {30.0, 1e5}, {1e11, 0.0}, {1e-15, 0.0}}) {
    const EveryRay<T> level{jumble<T>(random, 300, size, V(static_cast<T>(center)))};
    for (int i = 0; i < 1200; ++i) {
      const std::uint32_t id = random.below(300);
      const BasicTriangle<T>& t = level.triangles[id];
      const V target = random.one_in(3) ? random.inside(t) : random.on_border(t);
      V away = random.point<T>(size * std::pow(10, random.between<double>(-3, 4)));
      if (random.one_in(4)) away[i % 3] = 0;
      if (random.one_in(4)) away[(i + 1) % 3] = 0;
      const V origin = random.one_in(10) ? random.on_border(t) : target + away;
      const BasicRay<T> ray{origin, target - origin};

      const auto exact = exact_line_hit(t, ray.origin, ray.direction);
      const auto own = raycast(t, ray);
      const auto nearest = level.cast(ray);
      const double precision = std::is_same_v<T, float> ? 2e-7 : 1e-11;
      REQUIRE(own.has_value() == (exact && exact->distance >= 0));
      if (nearest) {
        const auto real =
            exact_line_hit(level.triangles.at(nearest->triangle), ray.origin, ray.direction);
        REQUIRE((real &&
                 close(nearest->distance, real->distance.get_d(), precision * nearest->distance)));
      }
      if (!own || !exact) continue;
      ++hits;
      REQUIRE(close(own->distance, exact->distance.get_d(), precision * own->distance));
      REQUIRE(close(own->barycentric,
                    {exact->weights.x.get_d(), exact->weights.y.get_d(), exact->weights.z.get_d()},
                    1e-6));
      REQUIRE((own->front_face == exact->front && must(nearest).distance <= own->distance));
    }
  }
  CHECK(hits > 1500);
}

TEMPLATE_TEST_CASE("the triangles that touch a box are those that exact clipping leaves", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(11);
  // Small whole numbers, so that many only just touch.
  const auto corner = [&random] { return glm::floor(random.point<T>(5)); };
  Triangles<T> level;
  for (int i = 0; i < 60; ++i) level.push_back({corner(), corner(), corner()});
  const BasicSurface<T> surface = *build_surface(level);
  std::size_t touched = 0;
  for (int i = 0; i < 60; ++i) {
    const V low = corner();
    const BasicAabb<T> box{low, low + V(random.below(3), random.below(3), random.below(3))};
    std::multiset<std::uint32_t> expected;
    std::multiset<std::uint32_t> found;
    for (std::uint32_t id = 0; id < level.size(); ++id) {
      if (exact_touch(level[id], box)) expected.insert(id);
    }
    for_each_touching(surface, box,
                      [&](const BasicTriangle<T>& t, std::uint32_t id, std::uint32_t /*tag*/) {
                        REQUIRE(t == level[id]);
                        found.insert(id);
                      });
    REQUIRE(found == expected);
    touched += found.size();
  }
  CHECK(touched > 100);
}
