#include "follow_camera.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/matrix_transform.hpp>

namespace demo {

float FollowCamera::free_share(const footing::World& world, const glm::vec3& start,
                               const glm::vec3& motion) const {
  const auto hit = footing::sphere_cast(world, footing::Sphere{start, radius_}, motion, 1,
                                        {.skip_leaving = true});
  return hit ? hit->distance : 1;
}

void FollowCamera::follow(const footing::World& world, const footing::Mover& unit, Orbit& orbit) {
  // The target trails up and down, so that stairs do not jolt it. That could leave it in a ceiling,
  // so it is cast there from inside the unit.
  const glm::vec3 neck = unit.feet + glm::vec3(0, 0.8F * height_, 0);
  const glm::vec3 lag(
      0, std::clamp(0.85F * (orbit.target.y - neck.y), -0.4F * height_, 0.4F * height_), 0);
  orbit.target = neck + lag * free_share(world, neck, lag);
  orbit.yaw += unit.turned;
  // The boom is pulled in at once, and let out gently.
  share_ = std::min(glm::mix(share_, 1.0F, 0.06F),
                    free_share(world, orbit.target, orbit.back() * orbit.distance));
}

Orbit FollowCamera::clear_of(const footing::World& world, Orbit orbit) const {
  // The mouse may have swung the boom since `follow`.
  orbit.distance *=
      std::min(share_, free_share(world, orbit.target, orbit.back() * orbit.distance));
  return orbit;
}

footing::Camera FollowCamera::camera(const footing::World& world, const Orbit& orbit,
                                     float aspect) const {
  constexpr float field_of_view = 0.95F;
  // The near plane is so near that its corners are inside the sphere.
  const float top = std::tan(field_of_view / 2);
  const float nearest = 0.9F * radius_ / glm::length(glm::vec3(top * aspect, top, 1));
  const footing::Aabb all = world.bounds();
  const float farthest = glm::distance(all.min, all.max) + orbit.distance + 100 * height_;
  const glm::mat4 turn = glm::lookAt(glm::vec3(0), -orbit.back(), {0, 1, 0});
  return {glm::translate(turn, -clear_of(world, orbit).eye()),
          glm::perspective(field_of_view, aspect, nearest, farthest)};
}

}  // namespace demo
