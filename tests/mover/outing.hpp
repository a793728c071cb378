// A crowd that walks and jumps over a level as a game's does, with a referee for every move.
#pragma once

#include "support/test.hpp"

#include "referee.hpp"
#include "support/wander.hpp"

namespace support {

template <class T>
class Outing {
 public:
  using V = Vec3<T>;
  using Mover = BasicMover<T>;

  /// Up to `count` units, on walkable ground where they have room.
  Outing(const Triangles<T>& level, const BasicBody<T>& body, std::size_t count, Random& random)
      : surface_(*build_surface(level)), body_(body), referee_(level, body), random_(random) {
    for (const V& feet :
         points_on(level, 30 * count, std::min<double>(body.max_slope, 1), random)) {
      const auto is_near = [&](const Mover& other) {
        return glm::distance(other.feet, feet) < body.height;
      };
      if (movers_.size() == count ||
          overlaps(surface_, capsule_of(body, Mover{feet + V(0, body.radius, 0)})) ||
          std::any_of(movers_.begin(), movers_.end(), is_near))
        continue;
      movers_.push_back({feet});
      units_.push_back({feet});
    }
    REQUIRE(!movers_.empty());
  }

  /// Plays legs of 80 frames. After each, the units come to rest, and must be able to leave.
  void play(int legs) {
    for (int leg = 0; leg < legs; ++leg) {
      for (Unit& unit : units_) {
        const auto heading = random_.between<double>(0, 6.2832);
        const double pace = std::array{0.07, 0.07, 0.02, 0.2}[random_.below(4)] * scale();
        unit.wish = V(glm::dvec3(std::cos(heading), 0, std::sin(heading)) * pace);
        unit.jumps = random_.one_in(3);
      }
      for (int frame = 0; frame < 80; ++frame) step();
      for (std::size_t i = 0; i < movers_.size(); ++i) rest(movers_[i], units_[i]);
    }
  }

  std::size_t moves = 0, bumps = 0, rests = 0;

 private:
  struct Unit {
    V start;
    V wish{0};
    bool jumps = false;
    T rise = 0;
    bool has_fallen = false;
  };

  [[nodiscard]] double scale() const { return body_.radius / 0.3; }

  /// This frame's motion, with gravity. A fall is no faster than the referee can follow.
  V aim(const Mover& mover, Unit& unit, bool jumps) const {
    if (mover.on_ground || (mover.hit_ceiling && unit.rise > 0)) unit.rise = 0;
    unit.rise += static_cast<T>((jumps && mover.on_ground ? 0.07 : -10.0 / 3600) * scale());
    unit.rise = std::max(unit.rise, -body_.radius);
    return unit.wish + V(0, unit.rise, 0);
  }

  void judge(const Mover& before, const V& motion, const Mover& after) {
    const std::string fault = after.stuck ? "it is stuck" : referee_.fault(before, after);
    if (fault.empty()) return;
    CAPTURE(before.feet.x, before.feet.y, before.feet.z, motion.x, motion.y, motion.z);
    FAIL(fault);
  }

  void step() {
    std::vector<V> motions;
    for (std::size_t i = 0; i < movers_.size(); ++i)
      motions.push_back(aim(movers_[i], units_[i], units_[i].jumps && random_.one_in(20)));
    const std::vector<Mover> before = movers_;
    std::vector<BasicCrowdSlot<T>> scratch(movers_.size());
    move_and_slide(surface_, body_, movers_, motions, make_crowd_grid(body_, movers_, scratch));
    for (std::size_t i = 0; i < movers_.size(); ++i) {
      judge(before[i], motions[i], movers_[i]);
      units_[i].has_fallen = units_[i].has_fallen || !movers_[i].on_ground;
      bumps += movers_[i].hit_wall ? 1U : 0U;
    }
    moves += movers_.size();
  }

  /// Leaves a copy of a unit to itself. One that falls off the level starts again.
  void rest(Mover& kept, Unit& its) {
    Mover mover = kept;
    Unit unit = its;
    unit.wish = V(0);
    const auto idle = [&] {
      const V motion = aim(mover, unit, false);
      const Mover before = std::exchange(mover, move_and_slide(surface_, body_, mover, motion));
      judge(before, motion, mover);
      return glm::distance(before.feet, mover.feet);
    };
    CAPTURE(mover.feet.x, mover.feet.y, mover.feet.z);
    for (int frame = 0, standing = 0; standing < 4; ++frame) {
      if (mover.feet.y < surface_.bounds().min.y - body_.height) {
        kept = {its.start};
        its = {its.start};
        return;
      }
      if (frame == 2000) FAIL("it never lands");
      idle();
      standing = mover.on_ground ? standing + 1 : 0;
    }
    T drift = 0;
    for (int frame = 0; frame < 4; ++frame) drift += idle();
    REQUIRE((drift < T{1e-4F} && mover.on_ground));
    if (!its.has_fallen) REQUIRE(can_leave(mover, its.start));
    ++rests;
  }

  /// Whether some heading takes it a radius away, or half as far as it has come.
  [[nodiscard]] bool can_leave(const Mover& from, const V& start) const {
    const T enough = std::min(body_.radius, glm::distance(from.feet, start) / 2);
    for (int way = 0; way < 16; ++way) {
      Mover mover = from;
      Unit unit{start,
                V(glm::dvec3(std::cos(2.4 * way), 0, std::sin(2.4 * way)) * (0.05 * scale()))};
      for (int frame = 0; frame < 30; ++frame) {
        mover = move_and_slide(surface_, body_, mover, aim(mover, unit, false));
        if (glm::distance(mover.feet, from.feet) >= enough) return true;
      }
    }
    return false;
  }

  BasicSurface<T> surface_;
  BasicBody<T> body_;
  Referee<T> referee_;
  Random& random_;
  std::vector<Mover> movers_;
  std::vector<Unit> units_;
};

}  // namespace support
