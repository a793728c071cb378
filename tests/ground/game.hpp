// Plays the game: units wander over a level, and each step is held to the rules.
#pragma once

#include "support/test.hpp"

#include "support/wander.hpp"

namespace support {

/// How often each rule was broken.
struct Faults {
  int left_the_ground = 0;  ///< A step had no value, or ended where a probe finds no ground.
  int trapped = 0;          ///< At the end, no heading moves the unit.
  int cannot_go_back = 0;
  int on_too_steep = 0;   ///< On steep ground with nothing walkable within a step above and below.
  int under_too_low = 0;  ///< It came to be under ground that is within its body's height.
};

struct Tally {
  Faults faults;
  std::size_t freed = 0;      ///< How many units the rules held for.
  std::array<int, 4> ends{};  ///< How many steps had each `StepEnd`.
};

template <class G, class T>
class Game {
 public:
  using V = glm::vec<3, T>;

  Game(const G& ground, const footing::BasicProbe<T>& probe, T body, double step_length)
      : ground_(ground), probe_(probe), body_(body), length_(step_length) {}

  Tally play(const std::vector<V>& starts, int frames, Random& random) {
    for (Wanderer<T> unit : wanderers(starts, random)) {
      // It may have been put where there is no room. The rules hold from its first free step.
      bool clear = false;
      for (int frame = 0; frame < frames; ++frame) {
        const auto step =
            footing::step_along(ground_, unit.position, unit.ahead(length_), probe_, body_);
        if (!step ||
            !height_at(step->position, tolerance(step->position), tolerance(step->position))) {
          ++tally_.faults.left_the_ground;
          break;
        }
        ++tally_.ends[static_cast<std::size_t>(step->end)];
        if (clear) judge(unit.position, *step);
        clear =
            clear || (step->end == footing::StepEnd::arrived && !is_steep(step->ground.normal) &&
                      is_clear(unit.position) && is_clear(step->position));
        unit.take(*step, random);
      }
      tally_.freed += clear ? 1 : 0;
      tally_.faults.trapped += clear && is_trapped(unit.position) ? 1 : 0;
    }
    return tally_;
  }

  [[nodiscard]] bool is_trapped(const V& position) const {
    for (int i = 0; i < 360; ++i) {
      const V to = Wanderer<T>{position, 2.4 * i}.ahead(length_);
      const auto step = footing::step_along(ground_, position, to, probe_, body_);
      if (step && apart(step->position, position) > tolerance(position)) return false;
    }
    return true;
  }

 private:
  static T apart(const V& a, const V& b) { return std::hypot(a.x - b.x, a.z - b.z); }

  static T tolerance(const V& at) {
    return T(1e-3) + 16 * std::numeric_limits<T>::epsilon() * glm::length(at);
  }

  [[nodiscard]] bool is_steep(const V& normal) const {
    return std::hypot(normal.x, normal.z) > (probe_.max_slope + T(1e-4)) * normal.y;
  }

  /// The highest ground of any slope under the foot.
  [[nodiscard]] std::optional<T> height_at(const V& at, T up, T down) const {
    return footing::ground_height(ground_, at, {up, down, probe_.mask, probe_.radius});
  }

  /// Whether nothing under the foot reaches above it, up to the top of the body.
  [[nodiscard]] bool is_clear(const V& at, T allowed = 0) const {
    return !height_at(at, body_ - allowed,
                      -allowed - T(1e-5) - 4 * std::numeric_limits<T>::epsilon() * std::abs(at.y));
  }

  /// Whether there is walkable ground between two heights within a few steps' lengths.
  [[nodiscard]] bool has_walkable(const V& at, T up, T down) const {
    const T reach = probe_.radius + 2 * probe_.step_up / probe_.max_slope;
    return footing::ground_height(ground_, at, {up, down, probe_.mask, reach, probe_.max_slope})
        .has_value();
  }

  template <class Step>
  void judge(const V& from, const Step& step) {
    const V& at = step.position;
    const T slack = tolerance(at);
    Faults& faults = tally_.faults;
    faults.under_too_low += is_clear(at, slack) ? 0 : 1;
    if (is_steep(step.ground.normal))
      faults.on_too_steep += has_walkable(at, probe_.step_up, probe_.max_drop) ? 0 : 1;
    const auto back = footing::step_along(ground_, at, from, probe_, body_);
    const bool returned = back && apart(back->position, from) <= slack &&
                          std::abs(back->position.y - from.y) <= probe_.step_up + slack;
    faults.cannot_go_back += returned ? 0 : 1;
  }

  const G& ground_;
  footing::BasicProbe<T> probe_;
  T body_;
  double length_;
  Tally tally_;
};

/// Under a sanitizer a step takes a hundred times as long, so the crowd is smaller.
inline std::size_t crowd_size(std::size_t full) {
  return counts_allocations() ? full : full / 50 + 2;
}

/// Plays with and without a foot and a slope limit, and requires that no rule is broken. Returns
/// how many steps had each `StepEnd`.
template <class G, class T>
std::array<int, 4> play_by_the_rules(const G& ground, const std::vector<glm::vec<3, T>>& starts,
                                     int frames, double step_length, Random& random) {
  std::array<int, 4> ends{};
  const T half = 0.5;
  for (const footing::BasicProbe<T>& probe : {footing::BasicProbe<T>{half, half},
                                              {half, half, footing::all_tags, 0, T(1.2)},
                                              {half, half, footing::all_tags, T(0.2), T(1.2)}}) {
    const Tally tally = Game<G, T>(ground, probe, T(1.8), step_length).play(starts, frames, random);
    INFO("radius " << probe.radius << ", slope " << probe.max_slope);
    CHECK(tally.freed >= starts.size() * 3 / 4);
    CHECK(tally.faults.left_the_ground == 0);
    CHECK(tally.faults.trapped == 0);
    CHECK(tally.faults.on_too_steep == 0);
    CHECK(tally.faults.under_too_low == 0);
    // A line that grazes a steep face is rounded otherwise on the way back. With no slope limit, a
    // wall that leans is ground, and a rounding is a long way up it.
    if (probe.max_slope < footing::unlimited)
      CHECK(tally.faults.cannot_go_back <= tally.ends[0] / 10'000);
    for (std::size_t i = 0; i < ends.size(); ++i) ends[i] += tally.ends[i];
  }
  return ends;
}

}  // namespace support
