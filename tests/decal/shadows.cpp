#include "light_rays.hpp"

#include <numeric>

#include "skin/rigs.hpp"

namespace {

/// A strip along x in the plane y = 0, which bends at x = 0.
template <class T>
BasicSkinnedMesh<T> arm() {
  BasicSkinnedMesh<T> mesh;
  for (std::uint32_t i = 0; i <= 16; ++i) {
    const T x = static_cast<T>(i) / 4 - 2;
    const T weight = std::clamp<T>(x + T{0.5}, 0, 1);
    mesh.positions.insert(mesh.positions.end(), {{x, 0, -1}, {x, 0, 1}});
    mesh.influences.insert(mesh.influences.end(),
                           {{0, 1 - weight}, {1, weight}, {0, 1 - weight}, {1, weight}});
    if (i > 0)
      mesh.indices.insert(mesh.indices.end(),
                          {2 * i - 2, 2 * i - 1, 2 * i, 2 * i, 2 * i - 1, 2 * i + 1});
  }
  return mesh;
}

/// A mesh's triangles as the oracle poses them.
template <class T>
Triangles<double> skinned_triangles(const BasicSkinnedMesh<T>& mesh, const BasicPose<T>& pose,
                                    const SkinOptions& options = {}) {
  const std::vector<glm::dvec3> points = skin_everything(mesh, pose, options);
  Triangles<double> triangles;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    triangles.push_back(
        {points[mesh.indices[i]], points[mesh.indices[i + 1]], points[mesh.indices[i + 2]]});
  }
  return triangles;
}

}  // namespace

TEMPLATE_TEST_CASE("a decal stays on a bending elbow", "", float, double) {
  FOOTING_TEST_TYPES;
  const BasicSkinnedMesh<T> mesh = arm<T>();
  for (const Blending blending : {Blending::linear, Blending::dual_quaternion}) {
    const BasicSkin<T> skin = *build_skin(mesh, {.blending = blending});
    std::array palette{M(1), M(1)};
    BasicDecalBuffer<T> buffer(999);
    const BasicAttachedDecal<T> decal = attach_decal(
        posed(skin, {palette}), {.origin = {0.1, 0.5, 0}, .half_size = {0.7, 0.5}}, buffer);
    REQUIRE(buffer.vertices().empty());
    pose_decal(posed(skin, {palette}), decal, buffer);
    CHECK(close(area_between(buffer), 1.4));
    for (const double angle : {35.0, 100.0}) {
      palette[1] = turned<T>(angle, {0, 0, 1});
      const BasicPose<T> pose{palette, {}, moved<T>(3, 4, 5)};
      const Triangles<double> bent = skinned_triangles(mesh, pose, {.blending = blending});
      buffer.clear();
      pose_decal(posed(skin, pose), decal, buffer);
      REQUIRE(buffer.vertices().size() == decal.anchors.size());
      for (const auto& vertex : buffer.vertices())
        REQUIRE(close(vertex.uv.y, vertex.position.z - 4.5));
      const Triangles<T> triangles = triangles_of(buffer);
      REQUIRE(triangles.size() >= 12);
      for (std::size_t t = 0; t < triangles.size(); ++t) {
        const reference::Point middle = reference::Face(triangles[t]).at({1, 1, 1}) * (1.0L / 3);
        const reference::Face under =
            *std::min_element(bent.begin(), bent.end(), [&](const auto& p, const auto& q) {
              return gap(middle, reference::Face(p)) < gap(middle, reference::Face(q));
            });
        REQUIRE(gap(middle, under) <= 16 * epsilon<T>);
        REQUIRE(gap(unit(under.normal()), buffer.vertices()[buffer.indices()[3 * t]].normal) <
                1e-5);
      }
    }
    CHECK(pose_decal(posed(skin, {.palette = palette, .shown = std::array<std::uint8_t, 1>{}}),
                     decal, buffer)
              .index_count == 0);
  }
}

TEST_CASE("a blob is round, solid inside and clear at its rim") {
  std::vector<std::uint8_t> rgba(std::size_t{4} * 9 * 9, 7);
  draw_blob({.bytes = std::span(rgba).subspan(3), .width = 9, .height = 9, .pixel_stride = 4},
            0.5F);
  const auto alpha = [&rgba](std::size_t x, std::size_t y) { return rgba[4 * (9 * y + x) + 3]; };
  CHECK((alpha(4, 4) == 255 && alpha(2, 4) == 255 && alpha(1, 4) == 128 && alpha(4, 7) == 128 &&
         alpha(0, 4) == 0 && alpha(8, 8) == 0));
  CHECK(std::count(rgba.begin(), rgba.end(), 7) >= 243);
  draw_blob({rgba, 19, 19});
  CHECK(take_misuses() == 1);
}

TEMPLATE_TEST_CASE("a silhouette lies on the ground where the caster stops the sun", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  const BasicSkin<T> skin = *build_skin(arm<T>());
  const std::array palette{M(1), turned<T>(70, {0, 0, 1}) * turned<T>(40)};
  const BasicPose<T> pose{palette, {}, moved<T>(0, 1)};
  Triangles<T> floor;
  add_floor(floor, 0, -99, -99, 99, 99);
  const Triangles<double> caster = skinned_triangles(arm<T>(), pose);
  Random random(25);
  for (const V& sun : {V(0, -1, 0), V(1, -0.2, 0.3)}) {
    const BasicDecal<T> decal = fit_shadow(skinned_bounds(skin, pose), sun);
    std::vector<std::uint8_t> sharp(std::size_t{256} * 256, 9);
    draw_silhouette(posed(skin, pose), decal, {sharp, 256, 256});
    BasicDecalBuffer<T> buffer(99);
    project_decal(floor, decal, buffer);
    const Triangles<T> mesh = triangles_of(buffer);
    int shaded = 0;
    int wrong = 0;
    for (int i = 0; i < 3000; ++i) {
      const V point = random.inside(BasicAabb<T>{{-3, 0, -3}, {sun.x > 0 ? 16 : 3, 0, 6}});
      bool dark = false;
      for (std::size_t t = 0; t < mesh.size(); ++t) {
        const auto hit = reference::crossing(mesh[t], point, {0, -1, 0});
        if (!hit) continue;
        const auto texel = [&](std::size_t corner) {
          return V(buffer.vertices()[buffer.indices()[3 * t + corner]].uv * T{256}, 0);
        };
        const reference::Point uv = reference::Face(texel(0), texel(1), texel(2)).at(hit->weights);
        dark =
            sharp.at(256 * static_cast<std::size_t>(uv.y) + static_cast<std::size_t>(uv.x)) == 255;
      }
      const bool blocked = std::any_of(caster.begin(), caster.end(), [&](const auto& t) {
        const auto hit = reference::crossing(t, point, -sun);
        return hit && hit->distance >= 0;
      });
      shaded += dark ? 1 : 0;
      wrong += dark != blocked ? 1 : 0;
    }
    CHECK((shaded > 200 && wrong < shaded / 30));

    std::vector<std::uint8_t> soft(sharp.size());
    draw_silhouette(posed(skin, pose), decal, {soft, 256, 256}, 7);
    CHECK(close(std::accumulate(soft.begin(), soft.end(), 0.0) /
                    std::accumulate(sharp.begin(), sharp.end(), 0.0),
                1, 0.002));
    CHECK(std::count_if(soft.begin(), soft.end(), [](std::uint8_t x) { return x > 0 && x < 255; }) >
          3000);
  }
}

TEMPLATE_TEST_CASE("a silhouette has just the pixels whose middles its caster covers", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  Random random(49);
  const BasicDecal<T> decal{.origin = {0, 1, 0}, .half_size = {1, 1}, .depth = 2};
  std::array<int, 2> counts{};
  for (int trial = 0; trial < 60; ++trial) {
    const std::size_t width = 1 + random.below(20);
    const std::size_t height = 1 + random.below(20);
    Triangles<T> caster(1 + random.below(70));
    for (BasicTriangle<T>& t : caster) {
      const V middle = random.point<T>(1.2);
      const double size = random.below(30) == 0 ? 4 : 0.3;
      t = {middle + random.point<T>(size), middle + random.point<T>(size),
           middle + random.point<T>(size)};
    }
    // Every other byte is not the image's.
    std::vector<std::uint8_t> bytes(2 * width * height, 9);
    draw_silhouette(caster, decal,
                    {.bytes = bytes, .width = width, .height = height, .pixel_stride = 2});
    for (std::size_t i = 0; i < width * height; ++i) {
      const std::size_t row = i / width;
      const Vec2<T> place =
          (Vec2<T>(i % width, row) + T{0.5}) / Vec2<T>(width, height) * T{2} - T{1};
      const bool covered = std::any_of(caster.begin(), caster.end(), [&](const auto& t) {
        const auto hit = reference::crossing(t, V(place.x, 1, place.y), {0, -1, 0});
        return hit && hit->distance >= 0 && hit->distance <= 2;
      });
      REQUIRE((bytes[2 * i] == (covered ? 255 : 0) && bytes[2 * i + 1] == 9));
      ++counts[covered ? 1 : 0];
    }
  }
  CHECK(std::min(counts[0], counts[1]) > 1000);

  // The diagonal that two triangles share runs through the middles of pixels.
  Triangles<T> floor;
  add_floor(floor, 0, -1, -1, 1, 1);
  for (const std::size_t side : {7U, 8U, 49U}) {
    std::vector<std::uint8_t> bytes(side * side);
    draw_silhouette(floor, decal, {bytes, side, side});
    CHECK(std::count(bytes.begin(), bytes.end(), 0) == 0);
  }
}

TEMPLATE_TEST_CASE("a planar shadow is never inverted or endless", "", float, double) {
  FOOTING_TEST_TYPES;
  const BasicShadowPlane<T> plane{.point = {0, 1, 0}, .normal = {0, 2, 0}, .reach = 50};
  const auto shadow_of = [&](const BasicLight<T>& light, const V& p) {
    return must(planar_shadow_matrix(plane, light)) * glm::vec<4, T>(p, 1);
  };
  CHECK(close(V(shadow_of({{2, -1, 0}}, {1, 4, 5})), {7, 1, 5}));
  const BasicLight<T> lamp{{0, 5, 0}, LightKind::point};
  const auto under = shadow_of(lamp, {1, 3, 2});
  CHECK((under.w > 0 && close(V(under) / under.w, {2, 1, 4}) && shadow_of(lamp, {1, 6, 2}).w < 0));
  CHECK_FALSE(planar_shadow_matrix<T>(plane, {{1, 0, 0}}));
  CHECK_FALSE(planar_shadow_matrix<T>(plane, {{0, 0.5, 0}, LightKind::point}));

  // A wall from under the plane to over the lamp, at x = 1 and two wide.
  Triangles<T> wall;
  add_quad<T>(wall, {1, -3, -1}, {1, -3, 1}, {1, 9, 1}, {1, 9, -1});
  BasicDecalBuffer<T> buffer(99);
  CHECK(planar_shadow(wall, plane, {{1, 0, 0}}, buffer).index_count == 0);
  planar_shadow(wall, plane, {{1, -2, 0}}, buffer);
  CHECK(close(area_between(buffer, 1, 1), 8));
  buffer.clear();
  planar_shadow(wall, plane, lamp, buffer);
  CHECK(close(area_between(buffer, 1, 1), 50 * 50 - 1, 1e-2));
  for (const auto& vertex : buffer.vertices()) REQUIRE(vertex.position.x > 0.999);
}
