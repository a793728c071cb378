#include "support/test.hpp"

namespace {

/// Four cameras for each of four projections. The second of those has no far plane.
template <class T>
std::vector<BasicCamera<T>> every_camera(const Mat4<T>& view) {
  Mat4<T> reverse(1);
  reverse[2][2] = -1;
  Mat4<T> reverse_unit = reverse;
  reverse_unit[3][2] = 1;
  const Mat4<T> to_unit = moved<T>(0, 0, 0.5) * scaled<T>(1, 1, 0.5);
  std::vector<BasicCamera<T>> cameras;
  for (const Mat4<T>& projection :
       {glm::perspectiveRH_NO<T>(1, 2, 0.5, 100), glm::infinitePerspectiveRH<T>(1, 2, 0.5),
        glm::orthoRH_NO<T>(-8, 8, -4, 4, 0.5, 100),
        glm::perspectiveLH_NO<T>(1, 2, 0.5, 100) * scaled<T>(1, 1, -1)}) {
    cameras.insert(cameras.end(),
                   {{view, projection},
                    {view, to_unit * projection, ClipDepth::zero_to_one},
                    {view, reverse_unit * to_unit * projection, ClipDepth::one_to_zero},
                    {view, reverse * projection, ClipDepth::one_to_negative_one}});
  }
  return cameras;
}

template <class T>
bool holds(const BasicFrustum<T>& frustum, const Vec3<T>& p) {
  return std::all_of(frustum.planes.begin(), frustum.planes.end(), [&p](const auto& plane) {
    return glm::dot(plane, glm::vec<4, T>(p, 1)) >= 0;
  });
}

}  // namespace

TEMPLATE_TEST_CASE(
    "the ray under a point's pixel passes through the point, for every kind of camera", "", float,
    double) {
  FOOTING_TEST_TYPES;
  Random random(14);
  const M eye = random.motion<T>(20);
  const std::vector<BasicCamera<T>> cameras = every_camera(glm::inverse(eye));
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const BasicCamera<T>& camera = cameras[i];
    for (const bool y_down : {true, false}) {
      const BasicViewport<T> viewport{{10, 20}, {800, 400}, y_down};
      const V point = placed(eye, V(random.between<T>(-3, 3), random.between<T>(-3, 3), -10));
      const glm::vec<4, T> clip = camera.projection * camera.view * glm::vec<4, T>(point, 1);
      const Vec2<T> cursor(410 + 400 * clip.x / clip.w,
                           220 + (y_down ? -200 : 200) * clip.y / clip.w);
      const BasicRay<T> ray = *screen_ray(cursor, viewport, camera);
      const auto depth_at = [&](T distance) {
        return -placed(camera.view, ray.origin + ray.direction * distance).z;
      };
      REQUIRE(close(ray.origin + ray.direction * glm::distance(ray.origin, point), point, 1e-4));
      REQUIRE(close(depth_at(0), 0.5, 1e-4));
      REQUIRE((i / 4 == 1 ? ray.max_distance > 1e6 : close(depth_at(ray.max_distance), 100, 1e-2)));

      REQUIRE(
          holds(*screen_frustum(cursor + Vec2<T>(2, -2), cursor - Vec2<T>(2, -2), viewport, camera),
                point));
      REQUIRE_FALSE(holds(*screen_frustum(cursor + T{1}, cursor + T{9}, viewport, camera), point));
      REQUIRE((holds(*view_frustum(camera), point) &&
               !holds(*view_frustum(camera), placed(eye, V(0, 0, -0.4)))));
    }
  }
}

TEST_CASE("a camera that cannot be used says why") {
  const glm::mat4 projection = glm::perspectiveRH_ZO(1.0F, 1.0F, 0.1F, 10.0F);
  const Viewport viewport{{0, 0}, {100, 100}};
  CHECK(
      fails(screen_ray({1, 1}, Viewport{}, {glm::mat4(1), projection}), ErrorCode::bad_camera, 0));
  CHECK(fails(screen_ray({1, 1}, viewport, {glm::mat4(0), projection}), ErrorCode::singular_matrix,
              0));
  CHECK(fails(screen_ray({1, 1}, viewport, {glm::mat4(1), projection, ClipDepth::one_to_zero}),
              ErrorCode::bad_camera, 0));
  CHECK(fails(screen_ray({not_a_number<float>, 1}, viewport, {}), ErrorCode::not_finite, 0));
}
