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
      list(level_part(each), run, each.y);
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
  FOOTING_INLINE void list(const Point3& wish, double run, double rise) const noexcept {
    const bool is_walking = unit_.stance.on_ground && rise <= 0;
    if (run > 2 * shape_.radius || (!is_walking && abs_of(rise) > shape_.body.height))
      return unit_.nearby.discard();
    // Wherever walls turn it, it ends in the circle that has its wish as a diameter.
    const Point3& feet = unit_.stance.feet;
    const Point3 middle = feet + wish * 0.5;
    const double side = run / 2 + 4 * shape_.give;
    double low = feet.y + min_of(rise, 0.0) - shape_.give;
    double high = feet.y + max_of(rise, 0.0) + shape_.give;
    if (is_walking) {
      // The trunk goes along the ground's plane, and then a little up or down.
      const Point3& normal = unit_.stance.normal;
      const double spread = side * level_length(normal) / normal.y + shape_.radius / 16;
      low = feet.y + rise_along(normal, wish) / 2 - spread;
      high = low + 2 * spread;
    }
    const double below =
        is_walking ? shape_.snap_down + shape_.slope_room(2 * side) : shape_.landing_room();
    unit_.nearby.list({middle.x, middle.z, side, low, high},
                      {middle.x, middle.z, side, low - below, high + shape_.legs});
    unit_.trunk.measure(feet, run + (high - low) / 2);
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
