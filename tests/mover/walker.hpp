// A game's loop round one unit, played in each variation of a course.
#pragma once

#include "stage.hpp"

#include <ostream>

namespace scenario {

inline constexpr double gravity = 10;
inline constexpr Build person{.step_up = 0.35, .snap_down = 0.35, .max_slope = 1};
inline constexpr Point ahead{3, 0, 0};  ///< A walk, in metres a second.
inline constexpr Point idle{0, 0, 0};

/// Equal to the numbers from `low` to `high`, so that a failed check prints them.
struct Range {
  double low = unlimited_v<double>, high = -unlimited_v<double>;

  void take(double value) {
    if (value < low) low = value;
    if (value > high) high = value;
  }

  friend bool operator==(double value, const Range& r) { return r.low <= value && value <= r.high; }
  /// Whether `inner` has taken a value, and only ones that `outer` holds.
  friend bool operator<=(const Range& inner, const Range& outer) {
    return inner.low == outer && inner.high == outer;
  }
  friend std::ostream& operator<<(std::ostream& out, const Range& r) {
    if (r.low > r.high) return out << "no value";
    return out << '[' << std::to_string(r.low) << ", " << std::to_string(r.high) << ']';
  }
};

/// What happened over some frames.
struct Trip {
  Range x, y, z;     ///< Where the feet were after each.
  Range dx, dy, dz;  ///< How far they went in each.
  Range footing;     ///< Their height in those that ended on the ground.
  /// The most that it strayed from its motion in a frame that began and ended in the air.
  double deflected = 0;
  int airborne = 0, walls = 0, ceilings = 0, ledges = 0;
};

/// The unit's last answer, and what the game keeps beside it.
class Walker : public State {
 public:
  Walker(Stage& on, double rounding) : stage(on), slack(rounding) { put({0, 0, 0}); }

  Stage& stage;
  double slack;  ///< What a length may be off by.
  Build body = person;
  double dt = 1.0 / 60;
  double rise = 0;              ///< The vertical speed; set it to jump.
  bool falls_on_ground = true;  ///< Whether gravity is in the motion while it is on the ground.
  bool may_stick = false;
  Obstacles obstacles;
  std::function<void()> before_frame, after_frame;

  void put(const Point& spot) {
    State::operator=(stage.put(spot));
    rise = 0;
  }

  /// Puts it on the ground, and lets it find that.
  void stand(const Point& spot) {
    put(spot);
    walk(idle, dt);
    REQUIRE(on_ground);
  }

  void move(const Point& motion) {
    State::operator=(stage.move(body, motion, obstacles));
    if (!std::isfinite(feet.x + feet.y + feet.z)) FAIL("its feet are not finite");
    if (stuck && !may_stick) FAIL("stuck at " << feet.x << ", " << feet.y << ", " << feet.z);
  }

  /// Plays frames at a level velocity. The fall is integrated exactly, so a jump at v rises v²/2g.
  Trip walk(const Point& velocity, double seconds) {
    Trip trip;
    for (long frames = std::lround(seconds / dt); frames > 0; --frames) frame(velocity, trip);
    return trip;
  }

  /// `walk` at a velocity that is worked out anew for each frame.
  Trip steer(const std::function<Point()>& velocity, double seconds) {
    Trip trip;
    for (long frames = std::lround(seconds / dt); frames > 0; --frames) frame(velocity(), trip);
    return trip;
  }

  Trip jump(double speed, const Point& velocity, double seconds) {
    rise = speed;
    return walk(velocity, seconds);
  }

  /// How far it gets from where it is in 120 more frames. Compare it with `still`.
  double drift(const Point& velocity = idle, int frames = 120) {
    const Point from = feet;
    const Trip trip = walk(velocity, frames * dt);
    return glm::length(glm::max(Point(trip.x.high, trip.y.high, trip.z.high) - from,
                                from - Point(trip.x.low, trip.y.low, trip.z.low)));
  }

  [[nodiscard]] Range about(double value) const { return between(value, value); }
  [[nodiscard]] Range between(double low, double high) const { return {low - slack, high + slack}; }

  /// Where the axis stops on its way up to a wall: a radius before it, and up to a skin more.
  [[nodiscard]] Range before(double face) const {
    return between(face - body.radius - body.skin, face - body.radius);
  }

 private:
  void frame(const Point& velocity, Trip& trip) {
    if (before_frame) before_frame();
    const Point from = feet;
    const bool was_on_ground = on_ground;
    const double pull = on_ground && rise == 0 && !falls_on_ground ? 0 : gravity * dt;
    const Point motion(velocity.x * dt, (rise - pull / 2) * dt, velocity.z * dt);
    move(motion);
    rise -= pull;
    if (on_ground || (hit_ceiling && rise > 0)) rise = 0;

    trip.x.take(feet.x);
    trip.y.take(feet.y);
    trip.z.take(feet.z);
    trip.dx.take(feet.x - from.x);
    trip.dy.take(feet.y - from.y);
    trip.dz.take(feet.z - from.z);
    if (on_ground) trip.footing.take(feet.y);
    if (!on_ground && !was_on_ground)
      trip.deflected = std::max(trip.deflected, glm::distance(feet - from, motion));
    trip.airborne += on_ground ? 0 : 1;
    trip.walls += hit_wall ? 1 : 0;
    trip.ceilings += hit_ceiling ? 1 : 0;
    trip.ledges += at_ledge ? 1 : 0;
    if (after_frame) after_frame();
  }
};

inline constexpr double still = 1e-4;

/// Runs `script` in each variation that can hold `course`, with a new unit at the origin.
inline void play(const Course& course, const Variations& variations,
                 const std::function<void(Walker&)>& script) {
  for (const Variation& variation : suited_to(course, variations)) {
    const std::unique_ptr<Stage> stage = make_stage(course, variation);
    INFO("on " << name_of(variation));
    const bool coarse = !variation.in_double && variation.offset != Point(0);
    Walker walker(*stage, coarse ? 0.006 : 0.001);
    script(walker);
  }
}

inline void play(const Course& course, const std::function<void(Walker&)>& script) {
  play(course, each_holder(), script);
}

}  // namespace scenario
