// The nearest point of a Surface, by branch and bound: boxes are visited nearest first, and those
// farther than the best triangle so far are skipped (Roussopoulos, Kelley and Vincent, "Nearest
// Neighbor Queries", 1995).
#pragma once

#include "traverse.hpp"

namespace footing::detail {

inline namespace FOOTING_ISA {

/// The node test whose depth is the square of the distance from a point to a box.
template <Scalar T>
struct PointNodeTest {
  using V = Lanes<T>;
  /// A longer gap on an axis counts as this, so that squares are finite.
  static constexpr T longest = 0x1p60F;

  Triple<V> point;
  T last = 0;

  /// Drops boxes beyond `distance`. A box's square is off by 5u: 2u from the rounded gaps, u from
  /// squaring and 2u from the sums. The limit's is off by 5u too: 2u from rounding `distance`, 2u
  /// from scaling it and u from squaring. The 16u on the length is 32u on its square.
  void shorten(T distance) noexcept {
    const T length = min_of(distance, 2 * longest) * (1 + 16 * roundoff<T>);
    last = length * length + underflow_guard<T>;
  }
  FOOTING_INLINE unsigned enters(const LaneBox<V>& box, V& depth) const noexcept {
    const auto gap = each_axis([&](std::size_t a) {
      return clamp_to<V>(max_of(box.low[a] - point[a], point[a] - box.high[a]), T{0}, longest);
    });
    depth = dot_of(gap, gap);
    return (depth <= last).bits();
  }
  FOOTING_INLINE unsigned enters(const BvhNode<T>& node, std::size_t lane,
                                 V& depth) const noexcept {
    return enters(boxes_of(node, lane), depth);
  }
  [[nodiscard]] T last_depth() const noexcept { return last; }
};

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
std::optional<BasicSurfacePoint<T>> SurfaceQueries<T, Isa>::closest_point(
    const SurfaceHandle<T>& surface, const Vec3<T>& point, T max_distance,
    std::uint32_t mask) noexcept {
  const SurfaceData<T>* data = Access::data(surface);
  if (data == nullptr || !is_within(point, T{unlimited}) || is_nan(max_distance) ||
      finite_limit(max_distance) < 0)
    return std::nullopt;
  BasicSurfacePoint<T> best{.distance = finite_limit(max_distance), .triangle = no_triangle};
  PointNodeTest<T> node_test{splat<Lanes<T>>(point)};
  node_test.shorten(best.distance);
  traverse_boxes(
      *data, node_test, [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
        if (!mask_takes(mask, tag)) return true;
        const NearestPoint nearest = nearest_on_triangle(triangle, Point3(point));
        if (nearest.distance > unlimited_v<T>) return true;
        const auto distance = static_cast<T>(nearest.distance);
        if (distance < best.distance || (distance == best.distance && id < best.triangle)) {
          best = {distance,
                  point_at(triangle, nearest.weights),
                  unit_normal(triangle),
                  Vec3<T>(nearest.weights),
                  id,
                  tag};
          node_test.shorten(distance);
        }
        return true;
      });
  return best.triangle != no_triangle ? std::optional(best) : std::nullopt;
}

}  // namespace footing::detail
