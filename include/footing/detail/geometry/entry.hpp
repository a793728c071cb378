// The entry points of `core`: tests on single shapes, and receivers that have no structure.
#pragma once

#include "../../core/result.hpp"
#include "../base/level.hpp"
#include "../base/triangle_source.hpp"

namespace footing::detail {

/// A transform that places geometry in the world, with the way back.
template <Scalar T>
struct Placement {
  Mat4<T> transform{1};
  std::array<std::array<double, 3>, 3>
      inverse{};  ///< The rows of the inverse, without its translation.
  /// A placed vertex, taken back, is off by less than `error_offset + error_rate * m` on each axis,
  /// where m bounds its coordinates before it was placed. placement.hpp derives this.
  std::array<double, 3> error_offset{}, error_rate{};
  bool mirrored = false;  ///< Whether b and c change places, so that fronts stay in front.
};

/// What `place` returns. The last argument lets argument-dependent lookup find the public
/// functions.
template <class R, Scalar T, class = BasicTriangle<T>>
struct PlacedReceiver {
  const R* receiver = nullptr;
  Placement<T> placement{};
  bool both_sides = false;

  [[nodiscard]] bool two_sided() const noexcept { return both_sides; }
};

/// None of these uses SIMD, so one engine serves every processor.
template <Scalar T, class Isa = Baseline>
struct ShapeTests {
  static bool covers(const BasicTriangle<T>& triangle, const Vec3<T>& point, Up up) noexcept;
  static bool contains(const BasicTriangle<T>& triangle, const Vec3<T>& point,
                       T tolerance) noexcept;
  static Vec3<T> closest_point(const BasicTriangle<T>& triangle, const Vec3<T>& point) noexcept;
  static std::optional<T> plane_height(const BasicTriangle<T>& triangle, const Vec3<T>& point,
                                       Up up) noexcept;
  static std::optional<Vec3<T>> barycentric(const BasicTriangle<T>& triangle,
                                            const Vec3<T>& point) noexcept;
  static std::optional<Vec3<T>> front_normal(const BasicTriangle<T>& triangle) noexcept;
  static std::optional<BasicRayHit<T>> raycast(const BasicTriangle<T>& triangle,
                                               const BasicRay<T>& ray,
                                               const BasicRayOptions<T>& options) noexcept;
  static std::optional<BasicRayHit<T>> raycast(const BasicAabb<T>& box, const BasicRay<T>& ray,
                                               const BasicRayOptions<T>& options) noexcept;
  static std::optional<BasicRayHit<T>> raycast(const BasicSphere<T>& sphere, const BasicRay<T>& ray,
                                               const BasicRayOptions<T>& options) noexcept;
  static bool overlaps(const BasicTriangle<T>& t, const BasicAabb<T>& box) noexcept;

  static void for_each_near(const Source<BasicTriangle<T>>& triangles, const BasicAabb<T>& box,
                            TriangleCallback<T> visit);
  static void search(TriangleSource<T> receiver, BoxSearch<T>& search);
  static void search_placed(BoxSource<T> receiver, const Placement<T>& placement,
                            BoxSearch<T>& search);
  /// A triangle's normals once it is placed, in the order of its placed corners.
  static CornerNormals placed_normals(const Placement<T>& placement,
                                      const CornerNormals& normals) noexcept;
  static Result<Placement<T>> placement(const Mat4<T>& transform) noexcept;
  static void for_each_placed(TriangleSource<T> receiver, const Placement<T>& placement,
                              const BasicAabb<T>& box, TriangleCallback<T> visit);
};

/// Runs a `BoxSearch` on a receiver, through its `for_each_near`. The built levels specialise this,
/// since they can pass over more than what is outside the search's bounds.
template <class R, class Isa>
struct BoxSearcher {
  const R& receiver;

  template <Scalar T>
  void operator()(BoxSearch<T>& search) const {
    ShapeTests<T>::search(triangles_of<T>(receiver), search);
  }
};

template <class R, Scalar T, class Isa>
struct BoxSearcher<PlacedReceiver<R, T>, Isa> {
  const PlacedReceiver<R, T>& placed;

  void operator()(BoxSearch<T>& search) const {
    if (placed.receiver != nullptr)
      ShapeTests<T>::search_placed(BoxSearcher<R, Isa>{*placed.receiver}, placed.placement, search);
  }
};

/// How a receiver has placed the triangles that a search listed with `piece`. Most have not moved
/// them. A world specialises this, and also has `placement_id(world, piece)`.
template <class R, class Isa = ThisIsa>
struct Pieces {
  static CornerNormals placed_normals(const R& /*receiver*/, std::uint32_t /*piece*/,
                                      const CornerNormals& normals) noexcept {
    return normals;
  }
};

template <class R, Scalar T, class Isa>
struct Pieces<PlacedReceiver<R, T>, Isa> {
  using Placed = PlacedReceiver<R, T>;

  static CornerNormals placed_normals(const Placed& placed, std::uint32_t piece,
                                      const CornerNormals& normals) noexcept {
    return ShapeTests<T>::placed_normals(
        placed.placement, Pieces<R, Isa>::placed_normals(*placed.receiver, piece, normals));
  }

  static auto placement_id(const Placed& placed, std::uint32_t piece) noexcept requires
      requires(const R& inner) {
    Pieces<R, Isa>::placement_id(inner, 0);
  }
  { return Pieces<R, Isa>::placement_id(*placed.receiver, piece); }
};

inline namespace FOOTING_ISA {
/// What to pass for a `BoxSource`. It borrows `receiver`.
template <class R>
BoxSearcher<R, ThisIsa> search_of(const R& receiver) noexcept {
  return {receiver};
}
}  // namespace FOOTING_ISA

/// The ray queries, for every kind of level that takes them.
template <class Level, class Isa>
struct RayQueries {
  using T = ScalarOf<Level>;
  using Hit = HitOn<Level, BasicRayHit>;

  static std::optional<Hit> nearest(const Level& level, const BasicRay<T>& ray,
                                    const BasicRayOptions<T>& options) noexcept;
  static bool any(const Level& level, const BasicRay<T>& ray,
                  const BasicRayOptions<T>& options) noexcept;
  static Filled all(const Level& level, const BasicRay<T>& ray, std::span<Hit> out,
                    const BasicRayOptions<T>& options) noexcept;
  static std::size_t batch_nearest(const Level& level, const Source<BasicRay<T>>& rays,
                                   std::span<std::optional<Hit>> out,
                                   const BasicRayOptions<T>& options) noexcept;
  static std::size_t batch_any(const Level& level, const Source<BasicRay<T>>& rays,
                               std::span<std::uint8_t> out,
                               const BasicRayOptions<T>& options) noexcept;
};

}  // namespace footing::detail
