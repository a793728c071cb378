#include "support/test.hpp"

#include <array>
#include <cstring>
#include <span>

#include "support/reference.hpp"

namespace {

struct Vertex {
  float pad;
  glm::vec3 position;
};

template <class R>
concept Viewable = requires(R&& range) {
  view(std::forward<R>(range), &Vertex::position);
};
template <class R>
concept ByteViewable = requires(R&& range) {
  view<float>(std::forward<R>(range), 0, 4, 1);
};

static_assert(Viewable<std::vector<Vertex>&> && Viewable<std::span<Vertex>> &&
              !Viewable<std::vector<Vertex>>);
static_assert(ByteViewable<std::vector<std::byte>&> && !ByteViewable<std::vector<std::byte>>);
static_assert(std::is_trivially_copyable_v<Error>);

}  // namespace

TEST_CASE("a default build runs vector code") {
#if (defined(__x86_64__) || defined(__aarch64__) || defined(__wasm_simd128__)) && \
    !defined(FOOTING_NO_SIMD)
  CHECK(std::string(instruction_set()) != "scalar");
#else
  CHECK(std::string(instruction_set()) == "scalar");
#endif
}

#if defined(FOOTING_COMPILED) && !defined(__AVX2__)
TEST_CASE("the tests can be run on the baseline engine") {
  if (std::getenv("FOOTING_TEST_BASELINE") != nullptr)
    CHECK(std::string(instruction_set()) != "AVX2");
}
#endif

TEST_CASE("a view reads members, lambdas and other views") {
  const std::vector<Vertex> vertices{{0, {1, 2, 3}}, {0, {4, 5, 6}}};
  const auto positions = view(vertices, &Vertex::position);
  const auto heights = view(view(vertices, &Vertex::position),
                            [lift = 10.0F](const glm::vec3& p) { return p.y + lift; });
  static_assert(PointBuffer<decltype(positions)> && Buffer<decltype(heights)>);
  CHECK(positions[1] == glm::vec3(4, 5, 6));
  CHECK(std::vector<float>(heights.begin(), heights.end()) == std::vector<float>{12, 15});
}

TEST_CASE("a byte view reads at any alignment and stays in its buffer") {
  std::vector<std::byte> bytes(1 + 13 + 12);
  const std::array<float, 3> second{7, 8, 9};
  std::memcpy(&bytes[14], second.data(), 12);
  CHECK(view<glm::vec3>(bytes, 1, 13, 2).value()[1] == glm::vec3(7, 8, 9));
  CHECK(view<glm::vec3>(bytes, 99, 0, 0)->empty());
  CHECK(fails(view<glm::vec3>(bytes, 2, 13, 2), ErrorCode::buffer_too_small, 1));
  CHECK(fails(view<glm::vec3>(bytes, 1, 8, 2), ErrorCode::bad_stride, 0));
  CHECK(fails(view<glm::vec3>(bytes, SIZE_MAX, 12, 1), ErrorCode::buffer_too_small, 0));
  CHECK(fails(view<glm::vec3>(bytes, 0, SIZE_MAX / 2 + 1, 3), ErrorCode::buffer_too_small, 1));
}

TEST_CASE("the value of a failed result is misuse, and empty") {
  const Result<std::vector<int>> failed = Error{ErrorCode::cycle, 3};
  CHECK(failed.value_or({1}) == std::vector{1});
  CHECK(take_misuses() == 0);
  CHECK(failed->empty());
  CHECK(take_misuses() == 1);
}

TEMPLATE_TEST_CASE("a triangle covers its edges and nothing beyond", "", float, double) {
  FOOTING_TEST_TYPES;
  const BasicTriangle<T> t{{0, 0, 0}, {4, 2, 4}, {4, 0, 0}};
  CHECK(covers(t, {4, 9, 1}));
  CHECK(covers<T>({t.a, t.c, t.b}, {4, 9, 1}));
  CHECK_FALSE(covers(t, {std::nextafter(T{4}, T{5}), 9, 1}));
  CHECK(covers<T>({{0, 0, 5}, {1, 0, 5}, {0, 1, 5}}, {0.5, 0.5, 0}, Up::z));
  CHECK_FALSE(covers(t, {3, not_a_number<T>, 1}));
}

TEMPLATE_TEST_CASE("walls, lines and points cover nothing and have no plane height", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  for (const auto& t : Triangles<T>{{{0, 0, 0}, {2, 0, 2}, {1, 5, 1}},
                                    {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}},
                                    {V(1), V(1), V(1)}}) {
    CHECK_FALSE(covers(t, V(1)));
    CHECK_FALSE(plane_height(t, V(1)));
    CHECK(contains(t, V(1), 0));
    CHECK(close(closest_point(t, V(2, 1, 0)), {1, 1, 1}));
  }
  CHECK_FALSE(barycentric<T>({V(0), V(1), V(2)}, V(1)));
  CHECK_FALSE(front_normal<T>({V(0), V(1), V(2)}));
}

TEMPLATE_TEST_CASE("a plane has a height outside its triangle", "", float, double) {
  FOOTING_TEST_TYPES;
  const BasicTriangle<T> t{{-5, 0, 5}, {5, 1, -5}, {-5, 0, -5}};
  CHECK(plane_height(t, {-5, 0, 5}) == 0);
  CHECK(close(plane_height(t, {3, 0, 2}), 0.8));
  CHECK(close(plane_height(t, {5, 0, -3}), 1));
  CHECK(close(plane_height(t, {3, 0, 1e30}), 0.8));
}

TEMPLATE_TEST_CASE("the closest point is on the face, an edge or a corner", "", float, double) {
  FOOTING_TEST_TYPES;
  const BasicTriangle<T> t{{0, 0, 0}, {0, 0, 4}, {4, 0, 0}};
  CHECK(closest_point(t, {1, 3, 1}) == V(1, 0, 1));
  CHECK(closest_point(t, {3, -1, 3}) == V(2, 0, 2));
  CHECK(closest_point(t, {9, 1, -1}) == V(4, 0, 0));
  CHECK(contains(t, {1, 3, 1}, 3));
  CHECK_FALSE(contains(t, {1, 3, 1}, T{2.99F}));
  CHECK_FALSE(contains(t, {1, 1e-30, 1}, 0));
  CHECK_FALSE(contains(t, {1, 0, 1}, not_a_number<T>));
  CHECK(contains(t, {1, 1e9, 1}, infinite<T>));
  CHECK(close(barycentric(t, {1, 3, 2}), glm::dvec3(0.25, 0.5, 0.25)));
  CHECK(close(barycentric(t, {-4, 0, 0}), glm::dvec3(2, 0, -1)));
  CHECK(front_normal(t) == V(0, 1, 0));
}

TEMPLATE_TEST_CASE("no point of a triangle is nearer than its closest point", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(1);
  for (const auto& t : jumble<T>(random, 1000, 1, V(0))) {
    const V p = t.a + random.point<T>(0.3);
    const V found = closest_point(t, p);
    T least = infinite<T>;
    for (int i = 0; i < 40; ++i)
      least = std::min(
          {least, glm::distance(p, random.inside(t)), glm::distance(p, random.on_border(t))});
    REQUIRE(glm::distance(p, found) <= least + 16 * epsilon<T>);
    REQUIRE(contains(t, found, 16 * epsilon<T>));
    const reference::Face face = t;
    REQUIRE(gap(reference::Point(found), face) <= std::max<double>(16 * epsilon<T>, 1e-8));
    REQUIRE(glm::distance(p, found) <= gap(reference::Point(p), face) + 16 * epsilon<T>);
  }
}

TEST_CASE("any attribute is blended by a hit's weights") {
  const std::vector<glm::vec2> uvs{{9, 9}, {0, 0}, {1, 0}, {0, 1}};
  CHECK(interpolate(uvs, {1, 2, 3}, glm::dvec3(0.25, 0.5, 0.25)) == glm::vec2(0.5F, 0.25F));
  CHECK(interpolate(4.0, 8.0, 0.0, glm::vec3(0.25F, 0.5F, 0.25F)) == 5);
  CHECK(interpolate(uvs, {1, 2, 4}, glm::vec3(1)) == glm::vec2(0));
  CHECK(take_misuses() == 1);
}

TEST_CASE("boxes touch at their faces, and an empty one touches nothing") {
  const Aabb unit{glm::vec3(0), glm::vec3(1)};
  CHECK(Aabb{}.empty());
  CHECK(enclose(Aabb{}, unit) == unit);
  CHECK(overlaps(unit, Aabb{glm::vec3(1), glm::vec3(2)}));
  CHECK_FALSE(overlaps(Aabb{glm::vec3(-unlimited), glm::vec3(unlimited)}, Aabb{}));
  CHECK(contains(unit, glm::vec3(1, 0, 0.5F)));
  for (int axis = 0; axis < 3; ++axis) {
    for (const float outside : {-0.5F, 1.5F}) {
      glm::vec3 p(0.5F);
      p[axis] = outside;
      CHECK((!contains(unit, p) && !overlaps(unit, Aabb{p, p})));
    }
  }
}

TEST_CASE("boxes grow and shrink on each side by itself") {
  const Aabb a{{0, 1, 2}, {5, 6, 7}};
  const Aabb b{{-1, 3, 1}, {4, 8, 9}};
  const Aabb both{{-1, 1, 1}, {5, 8, 9}};
  CHECK((enclose(a, b) == both && enclose(b, a) == both));
  CHECK(enclose(a, glm::vec3(9, 0, 3)) == Aabb{{0, 0, 2}, {9, 6, 7}});
  CHECK(intersection(a, b) == Aabb{{0, 3, 2}, {4, 6, 7}});
  CHECK(intersection(a, Aabb{glm::vec3(8), glm::vec3(9)}).empty());
  CHECK(bounds(Triangle{{0, 6, 3}, {5, 2, 2}, {1, 1, 7}}) == a);
}
