// Carries a unit along with the placement that it stands on.
//
// The unit keeps a point of the piece, its anchor, and moves as that does. It takes a new anchor
// only when it walks, so roundings cannot add up while it stands.
#pragma once

#include "../geometry/placement.hpp"
#include "unit.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The angle from one direction to another, neither of which is zero. The standard's `atan2` is not
/// lockstep, so this halves the angle until a short series has all the digits.
inline double lockstep_angle(const Point2& from, const Point2& to) noexcept {
  double x = lockstep_dot(from, to);
  const double y = rounded(from.x * to.y) - rounded(from.y * to.x);
  if (y == 0) return x < 0 ? std::numbers::pi : 0;
  const bool behind = x < 0;
  x = abs_of(x);
  constexpr int halvings = 6;
  for (int i = 0; i < halvings; ++i) x += sqrt_of(lockstep_dot(Point2(x, y), Point2(x, y)));
  const double tangent = y / x;
  const double square = rounded(tangent * tangent);
  double sum = 0;
  for (int power = 9; power > 0; power -= 2) sum = 1.0 / power - rounded(square * sum);
  const double angle = rounded(tangent * sum * (1 << halvings));
  return behind ? (y < 0 ? -std::numbers::pi : std::numbers::pi) - angle : angle;
}

template <Scalar T>
class Ride {
 public:
  FOOTING_INLINE Ride(Unit<T>& unit, const BasicMover<T>& mover) noexcept
      : unit_(unit),
        level_(unit.nearby.level),
        up_(unit.shape.body.up),
        placement_(mover.placement),
        anchor_(mover.anchor) {}

  /// Moves the unit as its placement has moved, as far as the rest of the world lets it.
  FOOTING_NOINLINE void follow(bool jumps) noexcept {
    const Placement<T>* frame = level_.frame(level_.level, placement_);
    Point3& feet = unit_.stance.feet;
    // A game may have put the unit somewhere else since.
    if (frame == nullptr || !in_range(anchor_.local) || !in_range(anchor_.world) ||
        !in_range(anchor_.bearing.x) || !in_range(anchor_.bearing.y) || anchor_.axis > 2 ||
        largest_magnitude(feet - to_upright(anchor_.world, up_)) > unit_.shape.body.height)
      return;
    const BasicAnchor<T> before =
        std::exchange(anchor_, placed(*frame, anchor_.local, anchor_.axis));
    if (!in_range(anchor_.world)) return;
    if (anchor_.bearing != before.bearing)
      turned = lockstep_angle(Point2(before.bearing), Point2(anchor_.bearing));
    Point3 shift = to_upright(anchor_.world, up_) - to_upright(before.world, up_);
    // A lift that starts down does not take a jump with it.
    if (jumps) shift.y = max_of(shift.y, 0.0);
    if (shift != Point3(0)) {
      unit_.nearby.discard();
      unit_.shape.size_for((glm::max)(magnitudes(feet), magnitudes(feet + shift)));
      unit_.reach = unit_.shape.reach;
      Planes planes = unit_.planes_for(shift);
      // The piece's own walls have moved already.
      carried = slide_freely(planes, [&](const Point3& motion) -> std::optional<Obstruction> {
        if (largest_magnitude(motion) <= unit_.shape.give / 32) return std::nullopt;
        return unit_.trunk.sweep(unit_.path(feet, motion, unit_.shape.give), unit_.reach,
                                 placement_.slot);
      });
      feet += carried;
    }
    if (carried == shift) anchored_at_ = Unit<T>::stored(feet);
  }

  /// The anchor of a unit that ends its move on `placement`.
  [[nodiscard]] FOOTING_NOINLINE BasicAnchor<T> anchor_on(PlacementId placement,
                                                          const Vec3<T>& feet) const noexcept {
    const Point3 now = to_upright(feet, up_);
    if (placement == placement_ && anchored_at_ && level_part(now) == level_part(*anchored_at_) &&
        abs_of(now.y - to_upright(anchor_.world, up_).y) < unit_.shape.radius)
      return anchor_;
    const Placement<T>& frame = *level_.frame(level_.level, placement);
    // The first of the piece's axes that is nearer level than the second.
    const auto steepness = [&](int axis) {
      return abs_of(to_unit<double>(to_upright(Vec3<T>(frame.transform[axis]), up_)).y);
    };
    return placed(frame, narrowed<T>(point_to_local(frame, Point3(feet))),
                  steepness(0) <= steepness(1) ? 0 : 1);
  }

  Point3 carried{0};
  double turned = 0;

 private:
  [[nodiscard]] BasicAnchor<T> placed(const Placement<T>& frame, const Vec3<T>& local,
                                      std::uint32_t axis) const noexcept {
    const Point3 way = to_upright(Vec3<T>(frame.transform[static_cast<int>(axis)]), up_);
    const Point3 world = transform_point(Mat4<double>(frame.transform), Point3(local));
    return {local, narrowed<T>(world), Vec2<T>(way.z, way.x), axis};
  }

  Unit<T>& unit_;
  const MoverLevel<T>& level_;
  Up up_;
  PlacementId placement_;
  BasicAnchor<T> anchor_;
  std::optional<Point3> anchored_at_;  ///< Where the ride left the feet, if nothing held them back.
};

}  // namespace footing::detail::inline FOOTING_ISA
