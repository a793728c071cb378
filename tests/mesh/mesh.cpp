#include "support/test.hpp"

#include <array>

#include "support/reference.hpp"

namespace {

template <class T>
std::vector<Vec3<T>> ribbon(std::size_t count) {
  std::vector<Vec3<T>> points;
  for (std::size_t i = 0; i < count; ++i) points.emplace_back(i / 2, 0, i % 2);
  return points;
}

/// For each triangle, whether it faces up (+), down (-) or has no area (0).
template <class T>
std::string facings(const Result<Triangles<T>>& triangles) {
  std::string out;
  for (const auto& [a, b, c] : triangles.value()) {
    const T up = glm::cross(b - a, c - a).y;
    out += up > 0 ? '+' : up < 0 ? '-' : '0';
  }
  return out;
}

}  // namespace

TEMPLATE_TEST_CASE("strips, fans and lists face one way", "", float, double) {
  FOOTING_TEST_TYPES;
  const auto points = ribbon<T>(4);
  CHECK(facings(extract_triangles(points, std::array{0, 1, 2, 3}, {.topology = Topology::strip})) ==
        "++");
  CHECK(facings(extract_triangles(points, {.topology = Topology::strip})) == "++");
  CHECK(facings(extract_triangles(points, {.topology = Topology::strip, .flip_winding = true})) ==
        "--");
  CHECK(
      extract_triangles(points, std::array<std::int8_t, 4>{0, 1, 3, 2}, {.topology = Topology::fan})
          .value() ==
      Triangles<T>{{points[0], points[1], points[3]}, {points[0], points[3], points[2]}});
  CHECK(extract_triangles(points, {.base_vertex = 1}).value() ==
        Triangles<T>{{points[1], points[2], points[3]}});
  CHECK(extract_triangles(ribbon<T>(2), {.topology = Topology::fan})->empty());
}

TEMPLATE_TEST_CASE("a restart begins the winding afresh, and stitches keep their ids", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  auto points = ribbon<T>(8);
  const std::array<std::uint16_t, 10> stitched{0, 1, 2, 3, 3, 4, 4, 5, 6, 7};
  CHECK(facings(extract_triangles(points, stitched, {.topology = Topology::strip})) == "++0000++");
  points.erase(points.begin() + 3);
  const std::array<std::uint16_t, 8> restarted{0, 1, 2, 65535, 3, 4, 5, 6};
  CHECK(facings(extract_triangles(
            points, restarted, {.topology = Topology::strip, .primitive_restart = true})) == "+++");
  const auto refused = extract_triangles(points, restarted, {.topology = Topology::strip});
  CHECK(refused.error().message() ==
        "index 3 is 65535, but the mesh has 7 vertices (should primitive_restart be on?)");
}

TEMPLATE_TEST_CASE("a base vertex reaches beyond the index type", "", float, double) {
  FOOTING_TEST_TYPES;
  const std::array<std::uint16_t, 3> indices{0, 1, 2};
  const auto points = ribbon<T>(70003);
  CHECK(extract_triangles(points, indices, {.base_vertex = 70000}).value() ==
        Triangles<T>{{points[70000], points[70001], points[70002]}});
  CHECK(fails(extract_triangles(ribbon<T>(70002), indices, {.base_vertex = 70000}),
              ErrorCode::index_out_of_range, 2));
  CHECK(fails(extract_triangles(points, indices, {.base_vertex = -1}),
              ErrorCode::index_out_of_range, 0));
  CHECK(fails(extract_triangles(points, std::array{INT64_MIN, INT64_MIN, INT64_MIN},
                                {.base_vertex = INT64_MIN}),
              ErrorCode::index_out_of_range, 0));
  CHECK(fails(
      extract_triangles(points, std::array{UINT64_MAX, UINT64_MAX, UINT64_MAX}, {.base_vertex = 2}),
      ErrorCode::index_out_of_range, 0));
}

TEMPLATE_TEST_CASE("a mirror keeps fronts in front", "", float, double) {
  FOOTING_TEST_TYPES;
  const auto points = ribbon<T>(3);
  CHECK(facings(extract_triangles(points, {.transform = scaled<T>(-1, 1, 1)})) == "+");
  CHECK(facings(extract_triangles(points, {.transform = scaled<T>(-1, 1, -1)})) == "+");
  CHECK(facings(extract_triangles(points, {.transform = scaled<T>(1, -1, 1)})) == "-");
  CHECK(facings(extract_triangles(points, {.transform = scaled<T>(-1e-10, 1e-30, 1e-10)})) == "+");
}

TEMPLATE_TEST_CASE("any transform puts each corner where long double does", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(29);
  for (int i = 0; i < 50; ++i) {
    const bool mirror = i % 2 == 0;
    const M m = random.motion<T>(9) * scaled<T>(mirror ? -2 : 2, 0.5, 1) * random.motion<T>(1);
    const std::array points{random.point<T>(3), random.point<T>(3), random.point<T>(3)};
    const BasicTriangle<T> t = extract_triangles(points, {.transform = m})->at(0);
    const std::array corners{t.a, mirror ? t.c : t.b, mirror ? t.b : t.c};
    for (std::size_t c = 0; c < 3; ++c)
      REQUIRE(gap(reference::transformed(m, points[c]), corners[c]) < 32 * epsilon<T>);
  }
}

TEMPLATE_TEST_CASE("bad buffers are refused with the element at fault", "", float, double) {
  FOOTING_TEST_TYPES;
  auto points = ribbon<T>(4);
  CHECK(fails(extract_triangles(points), ErrorCode::incomplete_triangle, 3));
  CHECK(fails(extract_triangles(points, {.base_vertex = 5}), ErrorCode::index_out_of_range, 0));
  CHECK(fails(extract_triangles(points, std::array{0, 1, 2}, {.transform = M(not_a_number<T>)}),
              ErrorCode::not_finite, 0));
  CHECK(fails(extract_triangles(points, std::array{0, 1, 2}, {.transform = scaled<T>(1e13, 1, 1)}),
              ErrorCode::over_limit, 2));
  points[3].y = infinite<T>;
  CHECK(extract_triangles(points, std::array{0, 1, 2}));
  CHECK(fails(extract_triangles(points, std::array{0, 1, 3}), ErrorCode::not_finite, 3));
}

TEST_CASE("a hit leads back to its part and its vertices") {
  const auto points = ribbon<float>(6);
  const MeshPart mirrored{.transform = moved<float>(-10) * scaled<float>(-1, 1, 1),
                          .topology = Topology::strip};
  Triangles<float> triangles;
  std::vector<TriangleRange> parts;
  parts.push_back(*append_triangles(triangles, points, std::array{0, 1, 2}));
  parts.push_back(*append_triangles(triangles, points, std::vector<int>()));
  CHECK_FALSE(append_triangles(triangles, points, std::array{0, 1, 2, 3, 4, 9}));
  parts.push_back(*append_triangles(triangles, points, mirrored));
  REQUIRE(triangles.size() == 5);

  const GroundHit hit = must(ground_hit(triangles, {-11.75F, 0, 0.75F}));
  const PartTriangle found = must(find_part(parts, hit.triangle));
  CHECK((found.part == 2 && found.triangle == 3));
  CHECK(close(interpolate(points, extract_corners(points, mirrored).value()[found.triangle],
                          hit.barycentric),
              {1.75, 0, 0.75}));
  CHECK_FALSE(find_part(parts, 5));
}

TEMPLATE_TEST_CASE("world matrices follow parents that come in any order", "", float, double) {
  FOOTING_TEST_TYPES;
  const std::array parents{2, -1, 1, -1};
  const std::vector<M> locals{moved<T>(1), moved<T>(0, 5), scaled<T>(2, 2, 2), moved<T>(7)};
  const std::vector<M> worlds = *world_transforms(parents, locals);
  CHECK(placed(worlds[0], V(1, 0, 0)) == V(4, 5, 0));
  CHECK(worlds[3] == locals[3]);

  const Hierarchy hierarchy = *build_hierarchy(std::array<std::uint8_t, 4>{2, 255, 1, 255});
  std::vector<M> out(3, M(0));
  world_transforms(hierarchy, locals, out);
  CHECK((take_misuses() == 1 && out[1] == M(0)));
  out = locals;
  world_transforms(hierarchy, out, out);
  CHECK(out == worlds);

  CHECK(fails(world_transforms(std::array{1, 2, 1, -1}, locals), ErrorCode::cycle, 1));
  CHECK(
      fails(world_transforms(std::array{-1, 4, 0, 0}, locals), ErrorCode::parent_out_of_range, 1));
  CHECK(fails(world_transforms(std::array{-1}, locals), ErrorCode::size_mismatch, 1));
  CHECK(fails(world_transforms(std::array{-1}, std::array{M(infinite<T>)}), ErrorCode::not_finite,
              0));
}

TEST_CASE("a chain of 200,000 nodes, deepest first, needs no deep stack") {
  std::vector<int> parents(200000, -1);
  for (std::size_t i = 0; i + 1 < parents.size(); ++i) parents[i] = static_cast<int>(i + 1);
  CHECK(world_transforms(parents, std::vector(parents.size(), moved<float>(1))).value()[0][3].x ==
        200000);
}
