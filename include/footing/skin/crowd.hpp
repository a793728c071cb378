// Picking among many posed characters.
#pragma once

#include "../detail/geometry/polygon.hpp"
#include "bounds.hpp"
#include "pick.hpp"

namespace footing {

/// One character of a crowd. It borrows its skin.
template <Scalar T>
struct BasicInstance {
  const BasicSkin<T>* skin = nullptr;  ///< Null for one that is never picked.
  BasicPose<T> pose{};                 ///< Its pose.
  /// A box that holds the pose, if the game has one already. If empty, `conservative_bounds` is
  /// used.
  BasicAabb<T> bounds{};
};

/// A hit on one of many characters.
template <Scalar T>
struct BasicInstanceHit : BasicRayHit<T> {
  std::size_t instance = 0;  ///< Its place among the instances.
};

using Instance = BasicInstance<float>;        ///< In `float`.
using InstanceHit = BasicInstanceHit<float>;  ///< In `float`.

/// A buffer of `BasicInstance<T>`. Use `view` to make them from the game's own units.
template <class R, class T>
concept InstanceBuffer = Buffer<R> && std::same_as<detail::ElementOf<R>, BasicInstance<T>>;

namespace detail::inline FOOTING_ISA {

/// Empty for an instance that cannot be picked.
template <Scalar T>
BasicAabb<T> box_of(const BasicInstance<T>& instance) noexcept {
  if (instance.skin == nullptr) return {};
  const auto limit = static_cast<T>(max_posed);
  const bool given = is_within(instance.bounds.min, limit) &&
                     is_within(instance.bounds.max, limit) && !instance.bounds.empty();
  return given ? instance.bounds : conservative_bounds(*instance.skin, instance.pose);
}

/// Stops at the first triangle that reaches into a frustum.
template <Scalar T>
struct FrustumVisitor {
  const BasicFrustum<T>& frustum;
  bool found = false;

  template <class V>
  FOOTING_INLINE auto reaches(const LaneBox<V>& box, V& /*depth*/) const noexcept {
    V least = unlimited_v<T>;
    for (const auto& plane : frustum.planes) {
      const Triple<T> normal = splat<T>(Vec3<T>(plane));
      const auto corner =
          each_axis([&](std::size_t a) { return normal[a] > 0 ? box.high[a] : box.low[a]; });
      const Triple<V> lanes = splat<V>(Vec3<T>(plane));
      const V error_bound =
          (dot_of(magnitudes_of(lanes), magnitudes_of(corner)) + abs_of(plane.w)) *
          (8 * roundoff<T>);
      least = min_of(least, dot_of(lanes, corner) + plane.w + error_bound);
    }
    return least >= V(0);
  }

  [[nodiscard]] T last_depth() const noexcept { return found ? -1 : 0; }

  void visit(const PosedLeaf<T>& posed) noexcept {
    for (std::size_t i = 0; i < posed.leaf.count && !found; ++i) {
      const BasicTriangle<T> t = posed.triangle(i);
      Polygon<Point3, 12> left{{Point3(t.a), Point3(t.b), Point3(t.c)}, 3};
      for (const auto& plane : frustum.planes) {
        left.keep([&plane](const Point3& p) { return lockstep_dot(Point3(plane), p) + plane.w; });
      }
      found = left.size > 0 && normal_direction(t) != Point3(0);
    }
  }
};

template <Scalar T>
bool in_range(const BasicFrustum<T>& frustum) noexcept {
  return std::all_of(frustum.planes.begin(), frustum.planes.end(), [](const auto& plane) {
    return in_range(Vec3<T>(plane)) && is_within(plane.w, T{unlimited});
  });
}

}  // namespace detail::inline FOOTING_ISA

inline namespace FOOTING_ISA {

/// The nearest posed triangle of any of `instances` that `ray` hits. The earlier instance wins a
/// tie.
template <Scalar T, InstanceBuffer<T> Instances>
[[nodiscard]] std::optional<BasicInstanceHit<T>> raycast(
    const Instances& instances, BasicRay<T> ray, const BasicRayOptions<T>& options = {}) noexcept {
  using namespace detail;
  if (!can_cast(ray, options)) return std::nullopt;
  RayFilter<T> filter(ray.origin, ray.direction, static_cast<T>(max_posed));
  filter.shorten(finite_limit(ray.max_distance));
  std::optional<BasicInstanceHit<T>> best;
  for (std::size_t i = 0; i < size_of(instances); ++i) {
    const BasicInstance<T>& instance = element(instances, i);
    const BasicAabb<T> box = box_of(instance);
    Lanes<T> depth;
    if (box.empty() || filter.enters(LaneBox<Lanes<T>>::of(box), depth).bits() == 0) continue;
    const auto hit = raycast(*instance.skin, instance.pose, ray, options);
    if (!hit || (best && hit->distance == best->distance)) continue;
    best = {*hit, i};
    ray.max_distance = hit->distance;
    filter.shorten(hit->distance);
  }
  return best;
}

/// Whether any posed triangle that is shown reaches into `frustum`.
template <Scalar T>
[[nodiscard]] bool overlaps(const BasicSkin<T>& skin, const BasicPose<T>& pose,
                            const BasicFrustum<T>& frustum) noexcept {
  return detail::in_range(frustum) &&
         detail::with_pose<bool>(
             skin, pose, [&]<class Carrier>(const auto& posed, std::type_identity<Carrier>) {
               detail::FrustumVisitor<T> visitor{frustum};
               detail::walk_triangles<Carrier>(posed, visitor);
               return visitor.found;
             });
}

/// Writes, in rising order, the places of the instances that have a posed triangle in `frustum`.
///
/// For a drag rectangle, get the frustum from `screen_frustum`.
template <Scalar T, InstanceBuffer<T> Instances>
Filled select_instances(const Instances& instances, const BasicFrustum<T>& frustum,
                        std::span<std::size_t> out) noexcept {
  using namespace detail;
  Filled filled;
  if (!in_range(frustum)) return filled;
  for (std::size_t i = 0; i < size_of(instances) && !filled.truncated; ++i) {
    const BasicInstance<T>& instance = element(instances, i);
    const BasicAabb<T> box = box_of(instance);
    T depth = 0;
    if (box.empty() || !FrustumVisitor<T>{frustum}.reaches(LaneBox<T>::of(box), depth) ||
        !overlaps(*instance.skin, instance.pose, frustum))
      continue;
    filled.truncated = filled.count == out.size();
    if (!filled.truncated) out[filled.count++] = i;
  }
  return filled;
}

}  // namespace FOOTING_ISA
}  // namespace footing
