// A whole motion that may meet something: a recovery, and then strides, jumps and falls.
#pragma once

#include "recover.hpp"
#include "stride.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A motion is cut into strides no longer than the radius, but into no more than this.
inline constexpr double max_strides = 128;

template <Scalar T>
class Travel {
 public:
  explicit Travel(Unit<T>& unit) noexcept : unit_(unit), shape_(unit.shape) {}

  FOOTING_NOINLINE void go(const Point3& motion) const noexcept {
    double run = level_length(motion);
    Point3 each = motion;
    int strides = 1;
    if (run > shape_.radius) {
      strides = static_cast<int>(min_of(run / shape_.radius + 1, max_strides));
      each = {motion.x / strides, motion.y / strides, motion.z / strides};
      run /= strides;
    }
    Point3 lost(0);
    for (int i = 0; i < strides; ++i) {
      if (i > 0) resize();
      list(run, each.y);
      if (i == 0 && !Recovery<T>(unit_).run()) return hold_still();
      lost = stride(level_part(each) + lost, run, each.y);
    }
  }

 private:
  /// Up comes before across, and down after it. Returns what `Advance::take` does.
  [[nodiscard]] FOOTING_INLINE Point3 stride(const Point3& wish, double run,
                                             double rise) const noexcept {
    Stance& stance = unit_.stance;
    if (rise > 0) {
      stance = {stance.feet};
      Fall<T>(unit_).jump(rise);
    } else if (!stance.on_ground) {
      find_ground();
    }
    const Point3 lost = Advance<T>(unit_, wish, run, rise > 0).take();
    if (rise <= 0 && !stance.on_ground) stance = Fall<T>(unit_).drop(stance.feet, -rise);
    return lost;
  }

  /// A long motion may have taken the unit to where coordinates are coarser.
  void resize() const noexcept {
    const bool has_whole_skin = unit_.reach == shape_.reach;
    unit_.shape.size_for(unit_.stance.feet);
    if (has_whole_skin) unit_.reach = shape_.reach;
  }

  /// Lists what a stride on a walkable slope can meet, or one through the air.
  FOOTING_INLINE void list(double run, double rise) const noexcept {
    const bool is_walking = unit_.stance.on_ground && rise <= 0;
    if (run > 2 * shape_.radius || (!is_walking && abs_of(rise) > shape_.body.height))
      return unit_.nearby.discard();
    const Point3& feet = unit_.stance.feet;
    const double side = run + 4 * shape_.give;
    const double slope = shape_.slope_room(side);
    const double up = is_walking ? slope : max_of(rise, 0.0) + shape_.give;
    const double down = is_walking ? slope : max_of(-rise, 0.0) + shape_.give;
    const double below = is_walking ? shape_.snap_down + slope : shape_.landing_room();
    unit_.nearby.list({feet.x, feet.z, side, feet.y - down, feet.y + up},
                      {feet.x, feet.z, side, feet.y - down - below, feet.y + shape_.legs + up});
    unit_.trunk.measure(feet, side + max_of(up, down));
  }

  /// A unit that was put on the ground walks from its first frame.
  void find_ground() const noexcept {
    const std::optional<Tread<T>> tread = unit_.at_or_over(unit_.stance.feet);
    if (tread && tread->walkable) unit_.stance = Stance::on(*tread, unit_.stance.feet);
  }

  void hold_still() const noexcept {
    unit_.stance = {unit_.stance.feet};
    find_ground();
  }

  Unit<T>& unit_;
  const Shape<T>& shape_;
};

}  // namespace footing::detail::inline FOOTING_ISA
