// Rays, frustums and boxes against the triangles of a posed Skin.
#pragma once

#include "../../core/boxes.hpp"
#include "../geometry/polygon.hpp"
#include "../geometry/ray_filter.hpp"
#include "../geometry/ray_triangle.hpp"
#include "triangle_walk.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
struct PickVisitor {
  RaySearch<T> search;
  RayFilter<T> filter;

  FOOTING_INLINE LaneMask<T> reaches(const LaneBox<Lanes<T>>& box, Lanes<T>& depth) const noexcept {
    return filter.enters(box, depth);
  }
  [[nodiscard]] T last_depth() const noexcept { return filter.last_depth(); }

  void visit(const PosedLeaf<T>& posed) noexcept {
    unsigned lanes = 0;
    for (std::size_t first = 0; first < posed.leaf.count; first += Lanes<T>::width) {
      lanes |= filter.may_hit(posed, first) << first;
    }
    for (lanes &= (1U << posed.leaf.count) - 1; lanes != 0;) {
      const std::size_t i = take_lowest(lanes);
      if (search.offer(posed.triangle(i), posed.leaf.ids[i])) filter.shorten(search.most);
    }
  }
};

template <class Bounds, Scalar T>
std::optional<BasicRayHit<T>> pick(const Skinner<T>& posed, const BasicRay<T>& ray,
                                   const BasicRayOptions<T>& options) noexcept {
  if (!can_cast(ray, options) || options.mask == 0) return std::nullopt;
  // Dual quaternions can swing a vertex further out than any of its joints takes it.
  const double reach = std::same_as<Bounds, LinearJointBounds<T>> ? posed.limits.reach : max_posed;
  const T extent = static_cast<T>(reach) + largest_magnitude(Vec3<T>(posed.pose.to_world[3]));
  PickVisitor<T> visitor{{ray, options}, {ray.origin, ray.direction, extent}};
  visitor.filter.shorten(visitor.search.most);
  walk_triangles<Bounds>(posed, visitor);
  return visitor.search.hit();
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

template <Scalar T>
struct BoxVisitor {
  const BasicAabb<T>& box;
  TriangleCallback<T> take;

  FOOTING_INLINE LaneMask<T> reaches(const LaneBox<Lanes<T>>& boxes,
                                     Lanes<T>& /*depth*/) const noexcept {
    return boxes_meet(boxes, LaneBox<Lanes<T>>::of(box));
  }
  static T last_depth() noexcept { return 0; }
  void visit(const PosedLeaf<T>& posed) const {
    for (std::size_t i = 0; i < posed.leaf.count; ++i) {
      const BasicTriangle<T> triangle = posed.triangle(i);
      if (footing::overlaps(footing::bounds(triangle), box))
        take(triangle, posed.leaf.ids[i], all_tags);
    }
  }
};

/// The three slots of a triangle, if the skin has it.
template <Scalar T>
std::optional<Triple<std::uint32_t>> slots_of(const SkinData<T>* data,
                                              std::size_t triangle) noexcept {
  if (data == nullptr || triangle >= data->corner_slots.size() / 3 ||
      data->corner_slots[3 * triangle] == no_joint)
    return std::nullopt;
  return each_axis([&](std::size_t c) { return data->corner_slots[3 * triangle + c]; });
}

}  // namespace footing::detail::inline FOOTING_ISA
