#include "every_form.hpp"

#include "support/rational.hpp"

namespace {

/// The exact heights of the triangles in the mask that cover the point.
template <class T>
std::vector<double> exact_heights(const Triangles<T>& level, const GroundOptions& options,
                                  std::uint32_t mask, const Vec3<T>& p) {
  std::vector<double> heights;
  for (std::size_t id = 0; id < level.size(); ++id) {
    const auto& [a, b, c] = level[id];
    if (p.x < std::min({a.x, b.x, c.x}) || p.x > std::max({a.x, b.x, c.x}) ||
        p.z < std::min({a.z, b.z, c.z}) || p.z > std::max({a.z, b.z, c.z}))
      continue;
    const auto hit = exact_line_hit(level[id], Vec3<T>(p.x, 0, p.z), Vec3<T>(0, -1, 0));
    if (!hit || !(hit->front || options.two_sided) ||
        (mask != ~0U && (mask & options.tags[id]) == 0))
      continue;
    heights.push_back(-hit->distance.get_d());
  }
  return heights;
}

/// The highest of `heights` that is within `reach` of `middle`.
std::optional<double> highest_within(const std::vector<double>& heights, double middle,
                                     double reach) {
  std::optional<double> top;
  for (const double height : heights) {
    if (std::abs(height - middle) <= reach) top = std::max(top.value_or(height), height);
  }
  return top;
}

/// Whether a disc meets a triangle that faces up, seen from above.
template <class T>
bool exact_disc_meets(const BasicTriangle<T>& t, const Vec3<T>& center, T radius) {
  const auto flat = [](const Vec3<T>& p) { return Q3(Vec3<T>(p.x, 0, p.z)); };
  if ((flat(t.b) - flat(t.a)).cross(flat(t.c) - flat(t.a)).y <= 0) return false;
  for (const auto& [from, to] : {std::pair(t.a, t.b), {t.b, t.c}, {t.c, t.a}}) {
    const Q3 edge = flat(to) - flat(from);
    const Q3 offset = flat(center) - flat(from);
    const Q share = std::clamp<Q>(offset.dot(edge) / edge.dot(edge), 0, 1);
    const Q3 gap = offset - Q3(edge.x * share, 0, edge.z * share);
    if (gap.dot(gap) <= Q(double{radius}) * double{radius}) return true;
  }
  return exact_line_hit(t, flat(center), Vec3<T>(0, -1, 0)).has_value();
}

}  // namespace

TEMPLATE_TEST_CASE("a foot that grazes a triangle finds it exactly when it touches", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(10);
  std::array<int, 2> outcomes{};
  for (const auto& t : jumble<T>(random, 1500, 5, V(300, 0, 0))) {
    const V center = t.a + random.point<T>(3);
    const auto flat = [](const V& p) { return V(p.x, 0, p.z); };
    const T radius = glm::distance(
        flat(center),
        closest_point(BasicTriangle<T>{flat(t.a), flat(t.b), flat(t.c)}, flat(center)));
    const auto hit = ground_hit(std::array{t}, center, {.radius = radius});
    REQUIRE(hit.has_value() == exact_disc_meets(t, center, radius));
    ++outcomes[hit ? 1 : 0];
    // No point under a wider foot is higher than what that finds.
    const V inner = random.inside(t);
    const T wider = glm::distance(flat(center), flat(inner)) + T(0.01F);
    const auto top = ground_height(std::array{t}, center, {.radius = wider});
    REQUIRE(top.has_value() == exact_disc_meets(t, center, wider));
    REQUIRE((!hit || top));
    REQUIRE((!top || (*top >= inner.y - T(1e-4F) && *top <= std::max({t.a.y, t.b.y, t.c.y}))));
  }
  CHECK((outcomes[0] > 200 && outcomes[1] > 200));
}

TEMPLATE_TEST_CASE("ground queries agree with exact arithmetic at every scale", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(8);
  int hits = 0;
  int under_another = 0;
  int out_of_reach = 0;
  for (const auto& [size, center] :
       {std::pair(1.0, 0.0), {1e-4, 0.0}, {30.0, 1e5}, {1e11, 0.0}, {1e-25, 0.0}, {100.0, 0.0}}) {
    const Triangles<T> level = jumble<T>(random, 500, size, V(center, 0, -center));
    std::vector<std::uint32_t> tags;
    std::vector<V> points;
    for (const auto& t : level) {
      tags.push_back(random.below(4));
      points.insert(points.end(), {random.on_border(t), random.inside(t)});
    }
    const GroundOptions options{.two_sided = size > 1, .tags = tags};
    const EveryForm<T> forms(level, options);
    for (const std::uint32_t mask : {~0U, 1U}) {
      const double error = size * (std::is_same_v<T, float> ? 3e-5 : 3e-13);
      const auto reach = static_cast<T>(size / 50);
      const auto found = forms.hits(points, {.mask = mask});
      const auto reached = forms.hits(points, {reach, reach, mask});
      for (std::size_t i = 0; i < points.size(); ++i) {
        const std::vector<double> heights = exact_heights(level, options, mask, points[i]);
        const auto agrees = [error](const auto& hit, const std::optional<double>& expected) {
          return hit ? close(expected, hit->height, error) : !expected;
        };
        const auto top = highest_within(heights, 0, infinite<double>);
        REQUIRE(agrees(found[i], top));
        hits += top ? 1 : 0;

        // A height within rounding of an end of the reach may fall on either side of it.
        const auto in_reach = highest_within(heights, points[i].y, reach - error);
        if (in_reach != highest_within(heights, points[i].y, reach + error)) continue;
        REQUIRE(agrees(reached[i], in_reach));
        under_another += in_reach && in_reach != top ? 1 : 0;
        out_of_reach += top && !in_reach ? 1 : 0;
      }
    }
  }
  CHECK(hits > 5000);
  CHECK(under_another > 500);
  CHECK(out_of_reach > 1000);
}

TEMPLATE_TEST_CASE("nothing falls through the seams of a turned level far from the origin", "",
                   float, double) {
  FOOTING_TEST_TYPES;
  Random random(9);
  std::vector<V> corners;
  for (const auto& t : terrain<T>(40, random)) corners.insert(corners.end(), {t.a, t.b, t.c});
  const Triangles<T> level =
      *extract_triangles(corners, {.transform = moved<T>(1e5, 0, -3e4) * turned<T>(31)});
  std::vector<V> points;
  for (std::size_t id = 0; id < level.size(); ++id) {
    const auto inner = [](std::size_t k) { return k > 0 && k < 39; };
    for (int i = 0; i < 20 && inner(id / 2 % 40) && inner(id / 80); ++i)
      points.push_back(random.on_border(level[id]));
  }
  REQUIRE(points.size() == 20 * 2 * 38 * 38);
  std::vector<std::optional<T>> heights(points.size());
  CHECK(ground_heights(*build_ground(level), points, heights, {1, 1}) == points.size());
}
