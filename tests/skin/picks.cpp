#include "rigs.hpp"
#include "surface/every_ray.hpp"

namespace {

template <class T>
std::optional<BasicRayHit<T>> pick(const BasicSkinnedMesh<T>& mesh, const BasicPose<T>& pose,
                                   const BasicRay<T>& ray) {
  const auto hit = raycast(*build_skin(mesh), pose, ray);
  REQUIRE(same_hit(hit, *raycast(mesh, pose, ray)));
  return hit;
}

template <class T>
BasicSkinnedMesh<T> sail(glm::dvec2 weights) {
  return small_mesh<T>({{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {3, {0, 1}}, {3, weights}, {0, 1, 2});
}

/// The nearest hit on any shown triangle by the textbook test, and how far inside that triangle it
/// is.
template <class T>
std::pair<long double, long double> oracle_pick(const BasicSkinnedMesh<T>& mesh,
                                                const HeldPose<T>& held,
                                                const std::vector<glm::dvec3>& points,
                                                const BasicRay<T>& ray) {
  long double nearest = infinite<long double>;
  long double doubt = 1;
  for (std::size_t p = 0; p < mesh.parts.size(); ++p) {
    for (std::size_t i = 0; held.shows(p) && i < mesh.parts[p].index_count; i += 3) {
      const auto corner = [&](std::size_t c) {
        return L3(points[mesh.indices[mesh.parts[p].first_index + i + c]]);
      };
      const glm::mat<3, 3, long double> system(corner(1) - corner(0), corner(2) - corner(0),
                                               -L3(ray.direction));
      if (std::abs(glm::determinant(system)) < 1e-12L) continue;
      const L3 solved = glm::inverse(system) * (L3(ray.origin) - corner(0));
      const long double inside = std::min({solved.x, solved.y, 1 - solved.x - solved.y});
      doubt = std::min(
          doubt, std::abs(inside * glm::determinant(system)) / glm::length(L3(ray.direction)));
      if (inside >= 0 && solved.z >= 0) nearest = std::min(nearest, solved.z);
    }
  }
  return {nearest, doubt};
}

}  // namespace

TEMPLATE_TEST_CASE("a pick finds the posed place, not the bind pose or a joint's own", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  const std::array palette{moved<T>(-10), moved<T>(10)};
  const V ahead(0, 0, -1);
  CHECK(pick<T>(sail<T>({0, 1}), {palette}, {{10, 0, 5}, ahead}));
  CHECK_FALSE(pick<T>(sail<T>({0, 1}), {palette}, {{0, 0, 5}, ahead}));
  CHECK(pick<T>(sail<T>({0.5, 0.5}), {palette}, {{0, 0, 5}, ahead}));

  const BasicSkinnedMesh<T> mesh = sail<T>({0, 1});
  CHECK(must(*raycast(mesh.positions, std::array{1, 1, 1}, std::array{1.0, 1.0, 1.0}, mesh.indices,
                      {palette}, {{10, 0, 5}, ahead}))
            .distance == 5);
  CHECK(fails(raycast(mesh.positions, std::array{1, 1, 2}, std::array{1.0, 1.0, 1.0}, mesh.indices,
                      {palette}, {}),
              ErrorCode::joint_out_of_range, 2));
  CHECK_FALSE(pick<T>(mesh, {palette}, {{10, 0, 0}, V(0)}));
  CHECK_FALSE(pick<T>(mesh, {std::array{M(1), M(not_a_number<T>)}}, {{0, 0, 5}, ahead}));
  CHECK_FALSE(raycast(*build_skin(mesh), {std::span(palette).first(1)}, {{10, 0, 5}, ahead}));
  CHECK(take_misuses() == 1);
}

TEMPLATE_TEST_CASE("a pick is in world space", "", float, double) {
  FOOTING_TEST_TYPES;
  const std::array palette{turned<T>(45), M(1)};
  const auto hit =
      must(pick<T>(sail<T>({1, 0}), {palette, {}, moved<T>(7, 8, 9) * scaled<T>(2, 1, 3)},
                   {{7, 8, 19}, {0, 0, -2}}));
  CHECK((close(hit.distance, 5) && close(hit.point, {7, 8, 9}) &&
         close(hit.normal, glm::normalize(glm::dvec3(3, 0, 2)))));
  CHECK(close(hit.barycentric, {0.25, 0.25, 0.5}));
}

TEST_CASE("the dominant joint is the heaviest at the hit, not at a corner") {
  const Skin skin = *build_skin(small_mesh<float>(
      {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{1, 4}, {2, 4}, {3, 4}}, {3, {0.6, 0.4}}, {0, 1, 2}));
  CHECK(dominant_joint(skin, {.barycentric = {0.1F, 0.8F, 0.1F}}) == 2U);
  CHECK(dominant_joint(skin, {.barycentric = {0.3F, 0.4F, 0.3F}}) == 4U);
  CHECK_FALSE(dominant_joint(skin, {.barycentric = {1, 0, 0}, .triangle = 1}));
}

TEMPLATE_TEST_CASE("picks agree with testing every triangle in long double", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(18);
  int compared = 0;
  for (const SkinOptions& options : every_blend) {
    for (const auto& [vertices, joints, stride] :
         {std::array{12U, 2U, 2U}, {900U, 10U, 4U}, {300U, 90U, 9U}}) {
      const auto mesh =
          random_rig<T>(random, vertices, joints, stride, options.weights == Weights::as_given);
      const BasicSkin<T> skin = *build_skin(mesh, options);
      for (int trial = 0; trial < 5; ++trial) {
        const HeldPose<T> held(random, joints, options.blending);
        const auto points = skin_everything(mesh, held.pose(), options);
        for (int i = 0; i < 6; ++i) {
          const std::uint32_t* c = &mesh.indices[std::size_t{3} * random.below(vertices)];
          const BasicTriangle<T> aim{V(points[c[0]]), V(points[c[1]]), V(points[c[2]])};
          const V origin = random.point<T>(20);
          const BasicRay<T> ray{origin,
                                (i < 2 ? random.on_border(aim) : random.inside(aim)) - origin};
          const auto hit = raycast(skin, held.pose(), ray);
          REQUIRE(same_hit(hit, *raycast(mesh, held.pose(), ray, options)));
          const auto [nearest, doubt] = oracle_pick(mesh, held, points, ray);
          if (doubt < skin_tolerance<T>) continue;
          REQUIRE((hit ? close(hit->distance, nearest, 10 * skin_tolerance<T>) : nearest > 1e30L));
          compared += hit ? 1 : 0;
        }
      }
    }
  }
  CHECK(compared > 60);
}

TEMPLATE_TEST_CASE("a crowd is picked and selected by its triangles, not its boxes", "", float,
                   double) {
  FOOTING_TEST_TYPES;
  const BasicSkin<T> skin = *build_skin(sail<T>({1, 0}));
  const std::array palette{M(1)};
  std::vector<BasicInstance<T>> crowd;
  for (const V& place : {V(0, 0, -9), V(0.75, -0.75, -2), V(0, 0, -5), V(0, 0, 4), V(0, 0, -5)}) {
    crowd.push_back({&skin, {palette, {}, glm::translate(M(1), place)}});
  }
  crowd.emplace_back();
  crowd[2].bounds = skinned_bounds(skin, crowd[2].pose);
  const BasicInstanceHit<T> hit = must(raycast(crowd, BasicRay<T>{V(0), {0, 0, -1}}));
  CHECK((hit.instance == 2 && hit.distance == 5));
  CHECK_FALSE(raycast(crowd, BasicRay<T>{V(0), {0, 0, -1}, 4}));

  // The rectangle holds no vertex of any of them.
  const BasicCamera<T> camera{M(1), glm::orthoRH_NO<T>(-5, 5, -5, 5, 0, 99)};
  const BasicFrustum<T> drag = *screen_frustum<T>({49, 49}, {51, 51}, {{0, 0}, {100, 100}}, camera);
  std::vector<std::size_t> chosen(6);
  chosen.resize(select_instances(crowd, drag, chosen).count);
  CHECK(chosen == std::vector<std::size_t>{0, 2, 4});
  const Filled seen = select_instances(crowd, *view_frustum(camera), chosen);
  CHECK((seen.truncated && chosen == std::vector<std::size_t>{0, 1, 2}));
}
