// The usual strides: over open ground, and through open air.
//
// These list nothing, and give up at the first triangle that may be in the way. Otherwise they lead
// to the bits that `Travel` would, so it does not matter that a filter decides between the two.
#pragma once

#include "../geometry/capsule_filter.hpp"
#include "legs.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Whether a unit in the air has nothing near it, nor ground to land on, all along a motion.
template <Scalar T>
FOOTING_NOINLINE bool is_open_air(const Shape<T>& shape, const Surroundings<T>& nearby,
                                  const Point3& feet, const Point3& motion) noexcept {
  const Prism way = Prism::along(feet, motion);
  const double out = shape.reach + 2 * shape.give;
  const Prism legs{way.x, way.z, way.side + out, way.low - 2 * shape.give, way.high + shape.legs};
  return nearby.for_each_packet(nearby.wanted_for(way, legs),
                                [](const auto& /*packet*/, unsigned near_trunk,
                                   unsigned near_legs) { return (near_trunk | near_legs) == 0; });
}

template <Scalar T>
class OpenGround {
 public:
  /// For a unit on the ground at `from`, and a level motion of length `run` to `end`.
  FOOTING_INLINE OpenGround(const Shape<T>& shape, const Point3& from, const Point3& end,
                            double run) noexcept
      : shape_(shape),
        room_(shape.slope_room(run)),
        height_(from.y),
        legs_{end.x, end.z, shape.crack(), from.y - room_, from.y + room_ + shape.legs},
        // This capsule holds the trunk wherever a walkable slope may take it.
        trunk_{(from.x + end.x) / 2, (from.z + end.z) / 2, 0, from.y + shape.bottom - room_,
               from.y + shape.top + room_},
        radius_(static_cast<T>(shape.reach + run / 2 + 2 * shape.give)) {}

  /// Whether the way is open. If so, `best` has the ground at its end.
  FOOTING_INLINE bool cross(const Surroundings<T>& nearby, BestTread<T>& best) const noexcept {
    const Up up = shape_.body.up;
    const Wanted<T> wanted{trunk_.box<T>(up), legs_.box<T>(up), radius_};
    const BasicCapsule<T> trunk{wanted.axes.min, wanted.axes.max, radius_};
    const bool is_clear = nearby.for_each_packet(
        wanted, [&](const auto& packet, unsigned near_trunk, unsigned near_legs) FOOTING_LAMBDA {
          if (near_trunk != 0 && may_touch(trunk, packet, near_trunk)) return false;
          if (near_legs != 0) best.offer_under(packet, near_legs, legs_, shape_);
          return true;
        });
    if (!is_clear || !best.found()) return false;
    const Tread<T>& ground = best.unscaled();
    // The plane that `Advance` would follow may be `room_` off too, and that must be no step.
    const double rise = abs_of(ground.point.y - height_);
    return ground.walkable && rise <= room_ - shape_.give && shape_.max_slope <= 4 &&
           rise + room_ <= min_of(shape_.step_up, shape_.snap_down);
  }

 private:
  template <class Packet>
  static FOOTING_NOINLINE bool may_touch(const BasicCapsule<T>& trunk, const Packet& packet,
                                         unsigned lanes) noexcept {
    return passing_lanes<T>(lanes, [&](std::size_t lane) FOOTING_LAMBDA {
             return CapsuleFilter<T>(trunk, packet.corners(lane)).gap(0, lanes >> lane) <= T{0};
           }) != 0;
  }

  const Shape<T>& shape_;
  double room_, height_;
  Prism legs_, trunk_;
  T radius_;
};

}  // namespace footing::detail::inline FOOTING_ISA
