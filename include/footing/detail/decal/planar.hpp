// Shadows on a plane: the caster itself, flattened.
#pragma once

#include "../base/validate.hpp"
#include "writer.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

/// Works from the plane's point, where the light is the homogeneous point (light, w).
struct Flattening {
  Point3 origin, normal, light;
  double w;
  double height;  ///< The light's over the plane, which is positive.

  template <Scalar T>
  static std::optional<Flattening> of(const BasicShadowPlane<T>& plane,
                                      const BasicLight<T>& source) noexcept {
    if (!in_range(plane.point) || !in_range(plane.normal) || !in_range(plane.lift) ||
        !in_range(source.vector))
      return std::nullopt;
    const bool lamp = source.kind == LightKind::point;
    const Point3 normal = to_unit<double>(Point3(plane.normal));
    const Point3 light = lamp ? Point3(source.vector) - Point3(plane.point)
                              : -to_unit<double>(Point3(source.vector));
    const double height = dot_of(normal, light);
    if (height <= 8 * roundoff<T> * largest_magnitude(light)) return std::nullopt;
    return Flattening{Point3(plane.point), normal, light, lamp ? 1.0 : 0.0, height};
  }

  /// The shadow of `p` is the first over the second, which is negative above a lamp.
  [[nodiscard]] Point3 scaled_shadow(const Point3& p) const noexcept {
    return p - light * (dot_of(normal, p) / height);
  }
  [[nodiscard]] double weight(const Point3& p) const noexcept {
    return 1 - w * dot_of(normal, p) / height;
  }
};

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
std::optional<Mat4<T>> DecalQueries<T, Isa>::planar_matrix(const BasicShadowPlane<T>& plane,
                                                           const BasicLight<T>& light) noexcept {
  const auto flat = Flattening::of(plane, light);
  if (!flat) return std::nullopt;
  const Point3 base = flat->origin + flat->normal * double{plane.lift};
  Mat4<double> matrix(0);
  for (int c = 0; c < 4; ++c) {
    const Point3 p = c < 3 ? Point3(Mat4<double>(1)[c]) : -flat->origin;
    const double weight = flat->weight(p) - (c < 3 ? 1 : 0);
    matrix[c] = {flat->scaled_shadow(p) + base * weight, weight};
  }
  return is_within(matrix, double{unlimited}) ? std::optional(Mat4<T>(matrix)) : std::nullopt;
}

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY DecalRange
DecalQueries<T, Isa>::planar_shadow(TriangleSource<T> caster, const BasicShadowPlane<T>& plane,
                                    const BasicLight<T>& light, DecalStorage<T>& storage) noexcept {
  RangeWriter<T> writer(storage);
  const auto flat = Flattening::of(plane, light);
  if (!flat || is_nan(plane.reach) || finite_limit(plane.reach) <= 0) return writer.range();
  const double reach = min_of<double>(finite_limit(plane.reach), max_coordinate);
  const auto axes = axes_across(flat->normal, {1, 0, 0});
  const auto everywhere = BasicAabb<T>{Vec3<T>(-unlimited), Vec3<T>(unlimited)};
  caster(everywhere, [&](const BasicTriangle<T>& t, std::uint32_t /*id*/, std::uint32_t /*tag*/) {
    if (!in_range(t)) return;
    Polygon<Point3, 10> left{
        {Point3(t.a) - flat->origin, Point3(t.b) - flat->origin, Point3(t.c) - flat->origin}, 3};
    left.keep([&](const Point3& p) { return dot_of(flat->normal, p); });
    for (const Point3& axis : {axes[0], -axes[0], axes[1], -axes[1]}) {
      left.keep([&](const Point3& p) {
        return reach * flat->weight(p) - dot_of(axis, flat->scaled_shadow(p));
      });
    }
    DecalPolygon shadow;
    for (std::size_t i = 0; i < left.size; ++i) {
      const Point3 p =
          flat->scaled_shadow(left.corners[i]) / max_of(flat->weight(left.corners[i]), 1e-200);
      shadow.add({{clamp_to(dot_of(axes[0], p), -reach, reach),
                   clamp_to(dot_of(axes[1], p), -reach, reach), 0, 0}});
    }
    const double area = lit_area(shadow);
    BasicDecalVertex<T>* out = area != 0 ? writer.add_polygon(shadow.size) : nullptr;
    for (std::size_t i = 0; out != nullptr && i < shadow.size; ++i) {
      const Point3 p = shadow.corners[area < 0 ? i : shadow.size - 1 - i].point();
      out[i] = {
          Vec3<T>(flat->origin + axes[0] * p.x + axes[1] * p.y + flat->normal * double{plane.lift}),
          Vec3<T>(flat->normal), Vec2<T>(Point2(p) / (2 * reach) + 0.5), 1};
    }
  });
  return writer.range();
}

}  // namespace footing::detail
