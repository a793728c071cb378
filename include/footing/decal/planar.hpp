// Shadows on a plane: the caster itself, flattened.
#pragma once

#include "../detail/decal/writer.hpp"

namespace footing {

/// What a light's `vector` means.
enum class LightKind {
  directional,  ///< It is where the light goes.
  point,        ///< It is where the light is.
};

/// The sun or a lamp.
template <Scalar T>
struct BasicLight {
  Vec3<T> vector{0, -1, 0};                 ///< A direction or a position.
  LightKind kind = LightKind::directional;  ///< Which.
};

/// The plane that a planar shadow falls on, such as `{hit.point, hit.normal}`.
template <Scalar T>
struct BasicShadowPlane {
  Vec3<T> point{0};         ///< On the plane, near the caster.
  Vec3<T> normal{0, 1, 0};  ///< Towards the side that is lit; of any length but zero.
  T reach = 100;            ///< The mesh is cut to a square that reaches this far from `point`.
  T lift = 0;               ///< The shadow is moved by this much along the normal.
};

using Light = BasicLight<float>;              ///< In `float`.
using ShadowPlane = BasicShadowPlane<float>;  ///< In `float`.

namespace detail::inline FOOTING_ISA {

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

}  // namespace detail::inline FOOTING_ISA

inline namespace FOOTING_ISA {

/// The projective matrix that flattens a caster onto a plane.
///
/// Gives no value if the light is parallel to the plane or behind it. What is higher than a lamp
/// gets a negative w, so the GPU clips it and draws no inverted shadow; do not divide by w
/// yourself.
template <Scalar T = float>
[[nodiscard]] std::optional<Mat4<T>> planar_shadow_matrix(const BasicShadowPlane<T>& plane,
                                                          const BasicLight<T>& light) noexcept {
  using namespace detail;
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

/// Appends the caster's triangles, flattened onto a plane and facing its normal, with opacity 1.
///
/// The caster is any `Receiver`. What is behind the plane or higher than a lamp casts nothing, and
/// nor does a light that `planar_shadow_matrix` refuses. The triangles overlap, so draw them with a
/// stencil test. uv runs over the square of `plane.reach`.
template <Scalar T, Receiver<T> Caster>
DecalRange planar_shadow(const Caster& caster, const BasicShadowPlane<T>& plane,
                         const BasicLight<T>& light, BasicDecalBuffer<T>& buffer) noexcept {
  using namespace detail;
  RangeWriter<T> writer(buffer);
  const auto flat = Flattening::of(plane, light);
  if (!flat || is_nan(plane.reach) || finite_limit(plane.reach) <= 0) return writer.range();
  const double reach = min_of<double>(finite_limit(plane.reach), max_coordinate);
  const auto axes = axes_across(flat->normal, {1, 0, 0});
  const auto everywhere = BasicAabb<T>{Vec3<T>(-unlimited), Vec3<T>(unlimited)};
  for_each_near(caster, everywhere,
                [&](const BasicTriangle<T>& t, std::uint32_t /*id*/, std::uint32_t /*tag*/) {
                  if (!in_range(t)) return;
                  Polygon<Point3, 10> left{{Point3(t.a) - flat->origin, Point3(t.b) - flat->origin,
                                            Point3(t.c) - flat->origin},
                                           3};
                  left.keep([&](const Point3& p) { return dot_of(flat->normal, p); });
                  for (const Point3& axis : {axes[0], -axes[0], axes[1], -axes[1]}) {
                    left.keep([&](const Point3& p) {
                      return reach * flat->weight(p) - dot_of(axis, flat->scaled_shadow(p));
                    });
                  }
                  DecalPolygon shadow;
                  for (std::size_t i = 0; i < left.size; ++i) {
                    const Point3 p = flat->scaled_shadow(left.corners[i]) /
                                     max_of(flat->weight(left.corners[i]), 1e-200);
                    shadow.add({{clamp_to(dot_of(axes[0], p), -reach, reach),
                                 clamp_to(dot_of(axes[1], p), -reach, reach), 0, 0}});
                  }
                  const double area = lit_area(shadow);
                  BasicDecalVertex<T>* out = area != 0 ? writer.add_polygon(shadow.size) : nullptr;
                  for (std::size_t i = 0; out != nullptr && i < shadow.size; ++i) {
                    const Point3 p = shadow.corners[area < 0 ? i : shadow.size - 1 - i].point();
                    out[i] = {Vec3<T>(flat->origin + axes[0] * p.x + axes[1] * p.y +
                                      flat->normal * double{plane.lift}),
                              Vec3<T>(flat->normal), Vec2<T>(Point2(p) / (2 * reach) + 0.5), 1};
                  }
                });
  return writer.range();
}

}  // namespace FOOTING_ISA
}  // namespace footing
