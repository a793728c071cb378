// When an upright capsule first touches one triangle: the kernel that decides a trunk's sweeps.
//
// It is the conservative advancement of `CapsuleTriangle::first_touch`, in a third of the time. The
// axis is known to be upright, and the steps end once the gap is far less than a give.
#pragma once

#include "shape.hpp"

namespace footing::detail::inline FOOTING_ISA {

class UprightSweep {
 public:
  struct Touch {
    double moved;
    double depth;   ///< How far inside it began.
    Point3 normal;  ///< Of unit length.
    Point3 face;    ///< The triangle's own unit normal, on that side.
  };

  /// The axis goes up from the origin by `axis`. The `normal` of the front may have any length.
  FOOTING_INLINE UprightSweep(const Triple<Point3>& corners, const Point3& normal, double axis,
                              double radius) noexcept
      : corners_(corners), axis_(axis), radius_(radius), front_(normal) {}

  /// The first contact along the unit vector `way`, within `limit`. A triangle that has no area, or
  /// that the axis goes through already, has none.
  [[nodiscard]] FOOTING_INLINE std::optional<Touch> first_touch(const Point3& way, double limit,
                                                                double close_enough) noexcept {
    constexpr int max_steps = 32;
    const double area = length_of(front_);
    if (area < 0x1p-400) return std::nullopt;
    front_ = times(front_, 1 / area);
    // The first step is to the triangle's plane.
    const bool is_behind = lockstep_dot(front_, corners_[0]) > rounded(front_.y * axis_) / 2;
    Point3 normal = is_behind ? Point3(0) - front_ : front_;
    const double nearest = max_component(
        each_axis([&](std::size_t i) FOOTING_LAMBDA { return lockstep_dot(normal, corners_[i]); }));
    double gap = rounded(min_of(rounded(normal.y * axis_), 0.0) - nearest) - radius_;
    double moved = 0;
    for (int step = 0; step < max_steps; ++step) {
      if (gap > 0) {
        const double closing = -lockstep_dot(normal, way);
        if (closing * (limit - moved) < gap) return std::nullopt;
        moved += gap / closing;
      }
      if (step == 0) {
        prepare();
      } else if (gap <= close_enough) {
        break;
      }
      const Point3 offset = from_triangle(times(way, moved));
      const double distance = length_of(offset);
      if (distance <= close_enough) return std::nullopt;
      normal = times(offset, 1 / distance);
      gap = distance - radius_;
    }
    const Point3 face = lockstep_dot(normal, front_) < 0 ? Point3(0) - front_ : front_;
    return Touch{moved, moved == 0 ? max_of(-gap, 0.0) : 0, normal, face};
  }

 private:
  struct Edge {
    Point3 along;
    Point3 inwards;      ///< In the triangle's plane.
    double over_square;  ///< One over the square of its length.
    double over_level;   ///< Likewise, as seen from above.
  };

  FOOTING_INLINE void prepare() noexcept {
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      const Point3 along = corners_[(i + 1) % 3] - corners_[i];
      const double level = level_dot(along, along);
      edges_[i] = {along, lockstep_cross(front_, along),
                   1 / (level + rounded(along.y * along.y) + 0x1p-900), 1 / (level + 0x1p-900)};
    }
  }

  /// From the triangle's nearest point to the axis's, once the capsule has moved by `shift`.
  [[nodiscard]] FOOTING_INLINE Point3 from_triangle(const Point3& shift) const noexcept {
    const auto corners =
        each_axis([&](std::size_t i) FOOTING_LAMBDA { return corners_[i] - shift; });
    // The nearest point is on an edge, unless it is under the axis's point that is nearest the
    // plane.
    const double low = -lockstep_dot(front_, corners[0]);
    const double high = low + rounded(front_.y * axis_);
    const bool crosses = (low < 0) != (high < 0);
    const bool is_top = abs_of(high) < abs_of(low);
    const Point3 point(0, crosses ? axis_ * low / (low - high) : is_top ? axis_ : 0, 0);
    const double inside = min_component(each_axis([&](std::size_t i) FOOTING_LAMBDA {
      return lockstep_dot(edges_[i].inwards, point - corners[i]);
    }));
    if (inside > 0) return times(front_, crosses ? 0 : is_top ? high : low);

    Point3 best(0);
    double least = unlimited_v<double>;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      // To the axis's line, to the axis, and back to the edge.
      const Edge& edge = edges_[i];
      const double across = -level_dot(corners[i], edge.along);
      const double first = clamp_to(across * edge.over_level, 0.0, 1.0);
      const double y =
          corners[i].y - clamp_to(corners[i].y + rounded(first * edge.along.y), 0.0, axis_);
      const double share =
          clamp_to((across - rounded(y * edge.along.y)) * edge.over_square, 0.0, 1.0);
      const Point3 own = lockstep_step(at_height(corners[i], y), edge.along, share);
      const double square = lockstep_dot(own, own);
      if (square >= least) continue;
      least = square;
      best = own;
    }
    return Point3(0) - best;
  }

  Triple<Point3> corners_;
  double axis_, radius_;
  Point3 front_;
  Triple<Edge> edges_;
};

}  // namespace footing::detail::inline FOOTING_ISA
