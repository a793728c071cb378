// Casts a ray in every form, and requires one answer.
#pragma once

#include "support/test.hpp"

template <class T>
bool same_hit(const std::optional<BasicRayHit<T>>& a, const std::optional<BasicRayHit<T>>& b) {
  const auto fields = [](const BasicRayHit<T>& h) {
    return std::tuple(h.distance, h.point, h.normal, h.barycentric, h.triangle, h.tag,
                      h.front_face);
  };
  return a && b ? fields(*a) == fields(*b) : !a && !b;
}

template <class T>
struct EveryRay {
  Triangles<T> triangles;
  SurfaceOptions build{};
  BasicSurface<T> surface = build_surface(triangles, build).value();

  [[nodiscard]] std::optional<BasicRayHit<T>> cast(const BasicRay<T>& ray,
                                                   const BasicRayOptions<T>& options = {}) const {
    const auto hit = raycast(triangles, ray, options, build);
    std::array<BasicRayHit<T>, 2> first;
    const Filled filled = raycast_all(surface, ray, first, options);
    REQUIRE(same_hit(raycast(surface, ray, options), hit));
    REQUIRE((raycast_any(surface, ray, options) == hit.has_value() &&
             same_hit(filled.count > 0 ? std::optional(first[0]) : std::nullopt, hit)));
    return hit;
  }
};
