// The oracle for decals: a light ray meets the decal once if its first hit faces the light, else
// never.
#pragma once

#include "support/test.hpp"

template <class T>
Triangles<T> triangles_of(const BasicDecalBuffer<T>& buffer) {
  return extract_triangles(view(buffer.vertices(), &BasicDecalVertex<T>::position),
                           buffer.indices())
      .value();
}

/// The area, seen along y, of the decal's triangles whose first corner is within these heights.
template <class T>
double area_between(const BasicDecalBuffer<T>& buffer, double low = -1e9, double high = 1e9) {
  double area = 0;
  for (const auto& [a, b, c] : triangles_of(buffer))
    area += a.y >= low && a.y <= high ? glm::cross(b - a, c - a).y / 2 : 0;
  return area;
}

/// Checks random light rays, and returns how many were lit. `surface` has the receiver's triangles.
///
/// A ray within `blur` of an edge of the answer, or with two hits that close, decides nothing.
template <class T, class R>
int check_light_rays(const R& receiver, const BasicSurface<T>& surface, const BasicDecal<T>& decal,
                     Random& random, int rays, T blur) {
  static BasicDecalBuffer<T> buffer(1 << 17);
  buffer.clear();
  REQUIRE_FALSE(project_decal(receiver, decal, buffer).truncated);
  const BasicSurface<T> mesh = *build_surface(triangles_of(buffer));
  const Vec3<T> way = glm::normalize(decal.direction);
  const Vec3<T> v = glm::normalize(glm::cross(way, decal.tangent));
  const Vec3<T> u = glm::cross(v, way);
  // The distance of the first hit if it is lit, else -1; or nothing if that is too close to call.
  const auto expected = [&](const Vec3<T>& start) -> std::optional<T> {
    std::array<BasicRayHit<T>, 8> hits;
    const std::size_t count =
        raycast_all(surface, {start - way * blur, way, decal.depth + 2 * blur}, hits).count;
    if (count == 0) return T{-1};
    for (std::size_t i = 1; i < count; ++i) {
      if (hits[i].distance < hits[0].distance + 20 * blur &&
          hits[i].front_face != hits[0].front_face)
        return std::nullopt;
    }
    if (hits[0].distance < 2 * blur || hits[0].distance > decal.depth) return std::nullopt;
    return hits[0].front_face ? hits[0].distance - blur : T{-1};
  };
  int lit = 0;
  for (int i = 0; i < rays; ++i) {
    const Vec3<T> start = decal.origin +
                          u * (decal.half_size.x - 2 * blur) * random.between<T>(-1, 1) +
                          v * (decal.half_size.y - 2 * blur) * random.between<T>(-1, 1);
    const std::optional<T> distance = expected(start);
    const auto agrees = [&](const Vec3<T>& step) {
      return distance && close(expected(start + step * blur), *distance, 20 * blur);
    };
    if (!distance || !agrees(u) || !agrees(-u) || !agrees(v) || !agrees(-v)) continue;
    std::array<BasicRayHit<T>, 3> found;
    const std::size_t count = raycast_all(mesh, {start, way}, found).count;
    // Rounding the mesh to `T` can move one of its inner edges across the ray.
    const auto beside = [&](const Vec3<T>& step) {
      return raycast_all(mesh, {start + step * blur, way}, found).count ==
             (*distance < 0 ? 0U : 1U);
    };
    REQUIRE((count == (*distance < 0 ? 0U : 1U) || (beside(u) && beside(-v))));
    if (*distance < 0) continue;
    REQUIRE((found[0].front_face && close(found[0].distance, *distance, 25 * blur)));
    ++lit;
  }
  return lit;
}
