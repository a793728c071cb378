// A round bound on a moving region, for where a level is so fine that the region's box holds many
// triangles which the region itself misses.
#pragma once

#include "../geometry/nearest.hpp"
#include "box_gap.hpp"
#include "search.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Measures boxes along the motion, and along two directions at right angles to it.
template <Scalar T>
class Tube {
 public:
  using V = Lanes<T>;

  /// `size` bounds the coordinates of the region and of the boxes together. `margin` is added to
  /// the radius.
  Tube(const Region<T>& region, double size, T margin) noexcept {
    const Point3 along = unit_or_zero(Point3(region.direction));
    Point3 least(0);
    least[longest_axis(1.0 - magnitudes(along))] = 1;
    const Point3 across = unit_or_zero(lockstep_cross(along, least));
    axes_ = {Vec3<T>(along), Vec3<T>(across), Vec3<T>(lockstep_cross(along, across))};
    depth_rate_ = static_cast<T>(largest_magnitude(along) * (1 - 8.0 * roundoff<T>));
    // A gap takes 12 roundings of at most the size, and the rounded axes turn by 2u.
    const auto error_bound = static_cast<T>(32 * roundoff<T> * size);
    box_ = {region.box.min - error_bound, region.box.max + error_bound};
    const T radius = (region.radius + margin) * (1 + 16 * roundoff<T>);
    square_ = radius * radius + underflow_guard<T>;
  }

  /// Which boxes the region may touch. It raises `depth`, which is as in `RayBoxFilter`.
  FOOTING_INLINE LaneMask<T> enters(const LaneBox<V>& boxes, V& depth) const noexcept {
    // Twice the centre and the half size of the shifts that make the region's box meet each box.
    const auto own = LaneBox<V>::of(box_);
    const auto low =
        each_axis([&](std::size_t a) FOOTING_LAMBDA { return boxes.low[a] - own.high[a]; });
    const auto high =
        each_axis([&](std::size_t a) FOOTING_LAMBDA { return boxes.high[a] - own.low[a]; });
    const auto center = each_axis([&](std::size_t a) FOOTING_LAMBDA { return high[a] + low[a]; });
    const auto extent = each_axis([&](std::size_t a) FOOTING_LAMBDA { return high[a] - low[a]; });
    const auto place = [&](std::size_t i)
                           FOOTING_LAMBDA { return dot_of(splat<V>(axes_[i]), center); };
    const auto reach = [&](std::size_t i) FOOTING_LAMBDA {
      return dot_of(splat<V>(magnitudes(axes_[i])), extent);
    };
    V room = square_;
    FOOTING_UNROLL
    for (std::size_t i = 1; i < 3; ++i) {
      const V gap = clamp_to<V>((abs_of(place(i)) - reach(i)) * T{0.5}, T{0}, longest_gap<T>);
      room = room - gap * gap;
    }
    const V ahead = (place(0) - reach(0)) * T{0.5} - sqrt_of(max_of(room, V(0)));
    depth = max_of(ahead * depth_rate_, depth);
    return room >= T{0};
  }

 private:
  Triple<Vec3<T>> axes_;
  BasicAabb<T> box_;
  T square_;  ///< Of the radius.
  T depth_rate_;
};

}  // namespace footing::detail::inline FOOTING_ISA
