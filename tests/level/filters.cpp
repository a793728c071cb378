// What only spares a shape or a ray work, held against the kernels that decide.
#include "support/test.hpp"

#include <footing/detail/geometry/capsule_filter.hpp>
#include <footing/detail/surface/layout.hpp>

#include "support/awkward.hpp"
#include "support/reference.hpp"
#include "surface/every_ray.hpp"

namespace {

template <class T>
double first_lane(detail::Lanes<T> lanes) {
  detail::Row<T> row{};
  lanes.store(row.data());
  return row[0];
}

template <class Hit>
auto fields_of(const std::optional<Hit>& hit) {
  const Hit h = hit.value_or(Hit{-1});
  return std::tuple(h.distance, h.point, h.normal, h.triangle);
}

}  // namespace

TEMPLATE_TEST_CASE("a capsule's filter and its kernel hold at any size and on any sliver", "",
                   float, double) {
  FOOTING_TEST_TYPES;
  using detail::Point3;
  Random random(48);
  int stopped = 0;
  for (int i = 0; i < 4000; ++i) {
    INFO(i);
    const double unit = std::pow(10, random.between<double>(sizeof(T) == 4 ? -25 : -250, 7));
    const auto size = static_cast<T>(random.one_in(2) ? unit : 1);
    const V middle = random.point<T>(random.one_in(3) ? 1e3 : 1) * size;
    const V along = random.point<T>(1) * size;
    const auto width = static_cast<T>(random.one_in(2) ? 1 : std::pow(10, random.between(-17, 0)));
    const BasicTriangle<T> t{
        middle, middle + along,
        middle + along * random.between<T>(0, 1) + random.point<T>(1) * size * width};
    const V start = middle + random.point<T>(2) * size;
    // The axis is often nearly parallel to an edge.
    const V axis = random.one_in(3) ? along + random.point<T>(1) * size * width
                                    : random.point<T>(static_cast<double>(random.below(2))) * size;
    const BasicCapsule<T> capsule{start, start + axis, random.between<T>(0, 0.7) * size};
    detail::CapsuleTriangle<T> pair(capsule, t);
    if (!pair.has_area()) continue;
    const Point3 way = glm::normalize(Point3(random.on_border(t) - start) / double{size} +
                                      Point3(random.point<T>(0.5)));
    detail::TriangleRow<T> row{};
    detail::TriangleList<T>{&row}.set(0, {t, 0, 0});
    const detail::CapsuleFilter<T> filter(capsule, row, 0);

    const auto gap_after = [&](double moved) {
      const reference::Point move = reference::Point(way) * moved;
      return gap(reference::Segment{move + capsule.a, move + capsule.b}, t) - capsule.radius;
    };
    const long double error = 1e-11L * (size + reference::length(middle));
    REQUIRE(first_lane(filter.gap(unlimited, ~0U)) <= gap_after(0));
    const auto touch = pair.first_touch(way, 1e30);
    if (!touch) {
      for (int k = 0; k < 5; ++k) REQUIRE(gap_after(k * double{size}) > -error);
    } else if (touch->moved > 0) {
      REQUIRE(
          (std::abs(gap_after(touch->moved)) < error && gap_after(touch->moved * 0.999) > -error));
      REQUIRE(first_lane(filter.travel(V(way), unlimited, ~0U)) <= touch->moved);
      ++stopped;
    } else {
      REQUIRE((gap_after(0) < error && first_lane(filter.travel(V(way), unlimited, ~0U)) == 0));
    }
  }
  CHECK(stopped > 1000);
}

TEST_CASE("on awkward levels, a tree and its slabs change no answer") {
  Random random(49);
  int with_slabs = 0;
  for (const AwkwardLevel& awkward : awkward_levels) {
    INFO(awkward.name);
    const Triangles<float> level = awkward.make(400);
    const Surface surface = build_surface(level).value();
    with_slabs += detail::Access::data(surface)->slabs.empty() ? 0 : 1;
    const glm::mat4 frame = random.motion(50) * scaled<float>(1, 2, -0.5);
    const auto placed_surface = place(surface, frame).value();
    const auto placed_level = place(level, frame).value();
    for (int i = 0; i < 8; ++i) {
      const glm::vec3 p = random.on_border(level[random.below(level.size())]) + random.point(0.6);
      const glm::vec3 axis = random.point(i % 2);
      const glm::vec3 way = random.direction();
      const auto answers = [&](const auto& on, const glm::vec3& at) {
        const Capsule capsule{at, at + axis, 0.3F};
        std::array<Contact, 3> found{};
        contacts(on, capsule, found);
        return std::tuple(fields_of(capsule_cast(on, capsule, way, 9, {.skip_leaving = i % 4 < 2})),
                          fields_of(closest_point(on, at)), fields_of(raycast(on, {at, way})),
                          found[0].normal, found[2].triangle, ground_height(on, at));
      };
      REQUIRE(answers(surface, p) == answers(level, p));
      REQUIRE(answers(placed_surface, placed(frame, p)) == answers(placed_level, placed(frame, p)));
    }
  }
  CHECK(with_slabs >= 3);
}

TEMPLATE_TEST_CASE("a batch of rays gives the bits of single ones", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(50);
  const Triangles<T> level = jumble<T>(random, 400, 5, V(100, 0, 0));
  std::vector<std::uint32_t> tags(level.size());
  for (std::uint32_t& tag : tags) tag = 1U << random.below(2);
  const BasicSurface<T> surface = build_surface(level, {tags}).value();
  std::vector<BasicRay<T>> rays;
  for (int i = 0; i < 300; ++i) {
    const BasicTriangle<T>& t = level[random.below(level.size())];
    const V to = random.one_in(2) ? random.on_border(t) : random.inside(t);
    const V from = to + random.point<T>(random.one_in(30) ? 1e20 : 3);
    // Many start or end on a triangle, where only the exact test can tell.
    rays.push_back(random.one_in(3)
                       ? BasicRay<T>{to, from - to, T{0.01F}}
                       : BasicRay<T>{from, to - from, random.one_in(4) ? unlimited : 1});
    if (random.one_in(20)) rays.back().origin.x = not_a_number<T>;
  }
  for (const BasicRayOptions<T>& options :
       {BasicRayOptions<T>{}, {.min_distance = 0.5}, {.front_only = true}, {.mask = 1}}) {
    std::vector<std::optional<BasicRayHit<T>>> hits(rays.size(), BasicRayHit<T>{});
    std::vector<std::uint8_t> blocked(rays.size(), 7);
    std::size_t count = raycasts(surface, rays, hits, options);
    REQUIRE((raycasts_any(surface, rays, blocked, options) == count && count > 30));
    for (std::size_t i = 0; i < rays.size(); ++i) {
      REQUIRE(same_hit(hits[i], raycast(surface, rays[i], options)));
      REQUIRE((blocked[i] == (hits[i] ? 1 : 0) &&
               raycast_any(surface, rays[i], options) == hits[i].has_value()));
      count -= blocked[i];
    }
    CHECK(count == 0);
  }
}

TEST_CASE("triangles of ever smaller sizes make a tree that is not too deep") {
  Triangles<double> level;
  for (int i = 0; i < 900; ++i) {
    const double x = std::ldexp(1, -i / 2) * (1 + i % 2 * 0.4);
    level.push_back({{x, 0, 0}, {x * 1.1, x, 0}, {x, 0, x}});
  }
  const auto surface = build_surface(level).value();
  CHECK(detail::Access::data(surface)->depth <= detail::max_tree_depth);
  std::vector<BasicRayHit<double>> hits(level.size());
  CHECK(raycast_all(surface, {{2, 0, 0}, {-1, 0, 0}}, hits).count == level.size());

  std::vector<BasicRay<double>> rays;
  for (int i = 0; i < 450; i += 10) rays.push_back({{0, 0, 0}, {1, 0.1, 0.1}, std::ldexp(2, -i)});
  rays.push_back({{0, 0, 0}, {1, 0.9, 0.9}});  // Through every box, and past every triangle.
  std::vector<std::optional<BasicRayHit<double>>> firsts(rays.size());
  std::vector<std::uint8_t> blocked(rays.size());
  CHECK(raycasts(surface, rays, firsts) == rays.size() - 1);
  CHECK(raycasts_any(surface, rays, blocked) == rays.size() - 1);
}
