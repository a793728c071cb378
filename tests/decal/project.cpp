#include "light_rays.hpp"

#include <functional>

namespace {

/// Projects on triangles, a Surface and a Ground; requires one area of all, and returns the first
/// mesh.
template <class T>
BasicDecalBuffer<T> project(const Triangles<T>& level, const BasicDecal<T>& decal) {
  BasicDecalBuffer<T> plain(4096);
  REQUIRE_FALSE(project_decal(level, decal, plain).truncated);
  const auto agrees = [&](const auto& receiver) {
    BasicDecalBuffer<T> built(4096);
    project_decal(receiver, decal, built);
    return close(area_between(built), area_between(plain));
  };
  REQUIRE((agrees(*build_surface(level)) && agrees(*build_ground(level))));
  return plain;
}

template <class T>
constexpr BasicDecal<T> square{.origin = {0, 9, 0}, .half_size = {1, 1}, .depth = 20};

}  // namespace

TEMPLATE_TEST_CASE("only the lit side of a thin slab receives", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> slab;
  add_floor(slab, 1, -5, -5, 5, 5);
  add_floor(slab, 0.9, 5, -5, -5, 5);
  add_floor(slab, 1, 4, -5, -4, 5);
  for (const bool occlusion : {true, false}) {
    BasicDecal<T> decal = square<T>;
    decal.occlusion = occlusion;
    const auto buffer = project(slab, decal);
    CHECK(close(area_between(buffer, 1), 4));
    for (const auto& [position, normal, uv, opacity] : buffer.vertices()) {
      REQUIRE((position.y == 1 && normal == V(0, 1, 0) && opacity == 1 &&
               close(V(uv.x, 1, uv.y), (position + T{1}) / T{2})));
    }
  }
}

TEMPLATE_TEST_CASE("a shadow is cut along the edge of a deck", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_floor(level, 0, -50, -50, 50, 60);
  add_floor(level, 5, 0, -9, 9, 9);
  add_floor(level, 4.5, 9, -9, 0, 9);
  const auto buffer = project(level, square<T>);
  CHECK((close(area_between(buffer, 5), 2) && close(area_between(buffer, 0, 0), 2)));
  for (const auto& vertex : buffer.vertices())
    REQUIRE((vertex.position.y == 5 || vertex.position.x < 1e-9));

  BasicDecal<T> decal = square<T>;
  decal.occlusion = false;
  CHECK(close(area_between(project(level, decal), 0, 0), 4));
  decal = square<T>;
  decal.origin.y = 4;
  CHECK(close(area_between(project(level, decal), 0, 0), 4));

  const std::vector<std::uint32_t> tags{1, 1, 2, 2, 2, 2};
  const auto masked = [&](std::uint32_t blockers) {
    BasicDecalBuffer<T> out(99);
    project_decal(*build_surface(level, {tags}),
                  {.origin = {0, 9, 0},
                   .half_size = {1, 1},
                   .depth = 20,
                   .mask = 1,
                   .blocker_mask = blockers},
                  out);
    return area_between(out);
  };
  CHECK((close(masked(0), 4) && close(masked(2), 2)));
}

TEMPLATE_TEST_CASE("nothing streaks up a wall", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  add_floor(level, 0, -5, -5, 0, 5);
  const double lean = 3 / std::tan(glm::radians(89.0));
  add_quad<T>(level, {0, 0, -5}, {0, 0, 5}, {lean, 3, 5}, {lean, 3, -5});
  BasicDecalBuffer<T> smooth(99);
  project_decal(level, square<T>, smooth, std::vector(12, V(-1, 1, 0)));
  const auto on_wall = [](const BasicDecalBuffer<T>& buffer) {
    T most = -1;
    for (const auto& vertex : buffer.vertices())
      most = std::max(most, vertex.position.y > 1 ? vertex.opacity : -1);
    return most;
  };
  const double fade = 1 - std::pow(1 - std::cos(glm::radians(89.0)), 3);
  CHECK((close(on_wall(project(level, square<T>)), fade) && close(on_wall(smooth), fade)));
  CHECK(close(smooth.vertices()[0].opacity, 1 - std::pow(1 - std::sqrt(0.5), 3)));
  CHECK(close(smooth.vertices()[0].normal, {-std::sqrt(0.5), std::sqrt(0.5), 0}));
  BasicDecal<T> decal = square<T>;
  decal.slope_fade = 0;
  CHECK(on_wall(project(level, decal)) == 1);
  decal.slope_fade = 1;
  CHECK(close(on_wall(project(level, decal)), std::cos(glm::radians(89.0))));
  project_decal(level, square<T>, smooth, std::vector(3, V(0, 1, 0)));
  CHECK(take_misuses() > 0);
}

TEMPLATE_TEST_CASE("a decal lies in a valley and down the stairs", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> valley;
  add_quad<T>(valley, {-3, 3, -3}, {-3, 3, 3}, {0, 0, 3}, {0, 0, -3});
  add_quad<T>(valley, {0, 0, -3}, {0, 0, 3}, {3, 3, 3}, {3, 3, -3});
  Triangles<T> stairs;
  for (int i = -5; i < 5; ++i) {
    add_floor(stairs, i * 0.25, i * 0.375, -3, (i + 1) * 0.375, 3);
    add_quad<T>(stairs, {i * 0.375, i * 0.25 - 0.25, -3}, {i * 0.375, i * 0.25 - 0.25, 3},
                {i * 0.375, i * 0.25, 3}, {i * 0.375, i * 0.25, -3});
  }
  const auto lies_on = [](const Triangles<T>& level, auto height_at) {
    const auto buffer = project(level, square<T>);
    CHECK(close(area_between(buffer), 4));
    for (const auto& [a, b, c] : triangles_of(buffer))
      REQUIRE(close(height_at((a.x + b.x + c.x) / 3.0), (a.y + b.y + c.y) / 3));
  };
  lies_on(valley, [](double x) { return std::abs(x); });
  lies_on(stairs, [](double x) { return std::floor(x / 0.375) * 0.25; });
}

TEMPLATE_TEST_CASE("lift moves every vertex alike, and the distance fade is a straight line", "",
                   float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> ridge;
  add_quad<T>(ridge, {-3, -3, -3}, {-3, -3, 3}, {0, 0, 3}, {0, 0, -3});
  add_quad<T>(ridge, {0, 0, -3}, {0, 0, 3}, {3, -3, 3}, {3, -3, -3});
  const auto buffer = project<T>(ridge, {.origin = {0, 1, 0},
                                         .half_size = {1, 1},
                                         .depth = 2,
                                         .lift = T{0.01F},
                                         .slope_fade = 0,
                                         .fade_start = 1.5});
  CHECK(close(area_between(buffer), 4));
  for (const auto& vertex : buffer.vertices())
    REQUIRE(close(vertex.position.y + std::abs(vertex.position.x), 0.01));
  for (std::size_t i = 0; i < buffer.indices().size(); i += 3) {
    const auto mean = [&](auto value) {
      return (value(buffer.vertices()[buffer.indices()[i]]) +
              value(buffer.vertices()[buffer.indices()[i + 1]]) +
              value(buffer.vertices()[buffer.indices()[i + 2]])) /
             3;
    };
    REQUIRE(
        close(mean([](const auto& v) { return v.opacity; }),
              std::min<T>(1, 2 - 2 * std::abs(mean([](const auto& v) { return v.position.x; })))));
  }
}

TEMPLATE_TEST_CASE("a caster on a slope gets a whole blob", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> slope;
  const double rise = 9 * std::tan(glm::radians(30.0));
  add_quad<T>(slope, {-9, -rise, -9}, {-9, -rise, 9}, {9, rise, 9}, {9, rise, -9});
  CHECK(close(area_between(project(slope, blob_shadow(V(0), 0.5, 1))), 1));
}

TEMPLATE_TEST_CASE("coplanar and duplicate triangles are darkened once", "", float, double) {
  FOOTING_TEST_TYPES;
  Triangles<T> level;
  for (int i = 0; i < 6; ++i) add_floor(level, 0, -0.5 * (i % 3), i < 3 ? -2 : -2.3, 2, 2);
  for (auto& t : level)
    t = {placed(turned<T>(20, {0, 0, 1}), t.a), placed(turned<T>(20, {0, 0, 1}), t.b),
         placed(turned<T>(20, {0, 0, 1}), t.c)};
  level.insert(level.end(), {level[0], level[4]});
  CHECK(close(area_between(project(level, square<T>)), 2 + 2 * std::cos(glm::radians(20.0))));
}

TEMPLATE_TEST_CASE("a receiver can be placed, two-sided, or the user's own", "", float, double) {
  FOOTING_TEST_TYPES;
  struct Own {
    void for_each_near(const BasicAabb<T>& box,
                       const std::function<void(const BasicTriangle<T>&, std::uint32_t,
                                                std::uint32_t)>& visit) const {
      visit({{box.min.x, 0, box.min.z}, {box.min.x, 0, 99}, {99, 0, box.min.z}}, 0, all_tags);
    }
  };
  const auto area_on = [](const auto& receiver, double height) {
    BasicDecalBuffer<T> buffer(99);
    project_decal(receiver, square<T>, buffer);
    return area_between(buffer, height - 1e-5, height + 1e-5);
  };
  CHECK(close(area_on(Own{}, 0), 4));
  Triangles<T> tile;
  add_floor(tile, 1, 10, -9, 20, 9);
  const BasicGround<T> ground = *build_ground(tile);
  CHECK(close(area_on(*place(ground, moved<T>(20) * scaled<T>(-2, 3, 1)), 3), 2));
  CHECK(fails(place(ground, scaled<T>(1, 0, 1)), ErrorCode::singular_matrix, 0));
  Triangles<T> back;
  add_floor(back, 0, 9, -9, -9, 9);
  CHECK((area_on(back, 0) == 0 && close(area_on(*build_ground(back, {.two_sided = true}), 0), 4)));
}

TEMPLATE_TEST_CASE("a bad decal is empty, and a full buffer holds whole triangles", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(23);
  const Triangles<T> hills = terrain<T>(20, random);
  const BasicDecal<T> wide{.origin = {10, 20, 10}, .half_size = {8, 8}, .depth = unlimited};
  BasicDecalBuffer<T> buffer(100);
  const auto is_empty = [&](auto change) {
    BasicDecal<T> decal = wide;
    change(decal);
    const DecalRange range = project_decal(hills, decal, buffer);
    return range.index_count == 0 && !range.truncated;
  };
  CHECK(is_empty([](auto& d) { d.direction = V(0); }));
  CHECK(is_empty([](auto& d) { d.half_size.y = -1; }));
  CHECK(is_empty([](auto& d) { d.depth = -1; }));
  CHECK(is_empty([](auto& d) { d.lift = not_a_number<T>; }));
  CHECK(is_empty([](auto& d) { d.tangent.x = not_a_number<T>; }));
  CHECK(is_empty([](auto& d) { d = blob_shadow(V(10, 0, 10), -1, 9); }));

  const DecalRange first = project_decal(
      hills, {.origin = wide.origin, .tangent = {0, 5, 0}, .half_size = {0.1, 0.1}, .depth = 99},
      buffer);
  CHECK(close(area_between(buffer), 0.04));
  const DecalRange second = project_decal(hills, wide, buffer);
  CHECK((second.truncated && second.first_index == first.index_count && second.index_count > 0));
  CHECK(triangles_of(buffer).size() * 3 == second.first_index + second.index_count);
  buffer.clear();
  CHECK(buffer.vertices().empty());

  Triangles<T> layers = hills;
  add_floor(layers, 15, 0, 0, 10, 20);
  BasicDecalBuffer<T> little_scratch(9999, 16);
  CHECK_FALSE(project_decal(hills, wide, little_scratch).truncated);
  CHECK(project_decal(layers, wide, little_scratch).truncated);
}

TEMPLATE_TEST_CASE("a light ray meets a decal once if its first hit faces the light", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(24);
  LightRayCount count;
  for (int trial = 0; trial < 24; ++trial) {
    const V center(trial % 3 == 0 ? 300 : 0);
    Triangles<T> level = trial % 4 == 0
                             ? terrain<T>(12, random)
                             : jumble<T>(random, trial % 4 == 1 ? 600 : 60, 4, V(6, 0, 6));
    add_floor(level, -3, -20, -20, 30, 30);
    for (auto& t : level) t = {t.a + center, t.b + center, t.c + center};
    const V way = trial % 2 == 0 ? V(0, -1, 0) + random.point<T>(0.6) : random.direction<T>();
    const BasicDecal<T> decal{center + V(6, 0, 6) - way * random.between<T>(0, 7),
                              way,
                              random.direction<T>(),
                              {5, 3},
                              14};
    const BasicSurface<T> surface = *build_surface(level);
    check_light_rays(surface, level, decal, random, 300, T{1e-3F}, count);
  }
  CHECK(count.lit > 2000);
  CHECK(count.dark > 1000);
  CHECK(count.stopped > 500);
  CHECK(count.lit + count.dark > 24 * 300 * 9 / 10);
}

TEST_CASE("a long face that turns its back hides nothing from before the start of the box") {
  Triangles<float> level{{{-999, -1, -9}, {0, -1, 999}, {999, -1, -9}}};
  // It comes into the box at x = 0, from a far corner whose rounding is coarse.
  level.push_back({{-1e6F, 1e5F, 0}, {5, -0.5F, -9}, {5, -0.5F, 9}});
  DecalBuffer buffer(999);
  project_decal(level, {.half_size = {2, 2}, .depth = 2}, buffer);
  CHECK(close(area_between(buffer), 8, 1e-2));
}
