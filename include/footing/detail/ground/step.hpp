// A step along the ground, as far as a unit can go.
#pragma once

#include "path.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Follows a path from one place where the floors under it change to the next.
template <Scalar T>
class Walk {
 public:
  Walk(const Path<T>& path, double start_height, double start_error_bound,
       const BasicProbe<T>& probe, T body) noexcept
      : height(start_height),
        path_(path),
        step_up_(bounded(probe.step_up)),
        max_drop_(bounded(probe.max_drop)),
        body_(max_of(bounded(body), step_up_)),
        error_bound_(start_error_bound) {}

  /// Walks to the end of the path or to an obstacle.
  StepEnd run() noexcept {
    for (double look = 1; place < 1;) {
      if (const StepEnd end = choose_floor(); end != StepEnd::arrived) return end;
      const double limit = min_of(max_of(place + look, place * (1 + 0x1p-50)), 1.0);
      const double next = first_surprise(next_change(min_of(limit, floor_.leave)));
      look = max_of(max_of(look / 2, 2 * (next - place)), path_.resolution());
      const Outlook there = outlook(next);
      height = there.height;
      error_bound_ = there.error_bound;
      rounding_ = there.rounding;
      place = next;
    }
    return StepEnd::arrived;
  }

  /// The heights that the unit can step to, `back` from where it is, and the top of its body.
  [[nodiscard]] std::array<T, 3> reach(double back) const noexcept {
    const double slack = rounded(error_bound_ * (2 + back / path_.resolution())) + rounding_;
    return {static_cast<T>(height - max_drop_ - slack), static_cast<T>(height + step_up_ + slack),
            static_cast<T>(height + body_ + slack)};
  }

  double place = 0;
  double height;

 private:
  static double bounded(T limit) noexcept {
    return clamp_to<double>(finite_limit(limit), 0, 4 * max_coordinate);
  }

  [[nodiscard]] bool is_ahead(const Stretch<T>& s) const noexcept {
    return s.enter <= place + path_.resolution() && s.leave > place;
  }

  /// Takes the floor that the unit is on just beyond `place`; `arrived` stands for no obstacle.
  StepEnd choose_floor() noexcept {
    constexpr double none = unlimited_v<double>;
    double gentle = -none;
    double steep = -none;
    double over = none;
    double error_bound = 0;
    path_.for_each(place, place, height - max_drop_ - error_bound_, [&](const Stretch<T>& s) {
      if (!is_ahead(s)) return;
      const double own = path_.height(s, place);
      const double slack = s.error_bound + error_bound_;
      if (own > top_of(step_up_) + slack) {
        if (s.leave > place + path_.resolution()) over = min_of(over, own);
      } else if (own < -rounded_sum(-height, max_drop_) - slack) {
        return;
      } else if (s.steep) {
        steep = max_of(steep, own - s.error_bound);
      } else if (std::tuple(own, s.leave, s.leave_height, s.error_bound) >
                 std::tuple(gentle, floor_.leave, floor_.leave_height, error_bound)) {
        gentle = own;
        error_bound = s.error_bound;
        floor_ = s;
      }
    });
    if (over <= rounded_sum(max_of(height, gentle), body_)) return StepEnd::too_high;
    if (steep > gentle + error_bound) return StepEnd::too_steep;
    if (gentle == -none) return StepEnd::ledge;
    underfoot_ = top_of(step_up_) + error_bound_;
    height = gentle;
    error_bound_ = error_bound;
    return StepEnd::arrived;
  }

  /// A sum as a probe rounds it.
  static double rounded_sum(double from, double limit) noexcept {
    const double sum = from + limit;
    return static_cast<T>(from) == from ? static_cast<T>(sum) : sum;
  }
  [[nodiscard]] double top_of(double limit) const noexcept { return rounded_sum(height, limit); }

  /// The next place, up to `limit`, where a floor that could matter starts or ends.
  [[nodiscard]] double next_change(double limit) const noexcept {
    double next = limit;
    path_.for_each(place, limit, lowest_height(floor_.facet), [&](const Stretch<T>& s) {
      if (highest_height(s.facet) < lowest_height(floor_.facet) || s.leave <= place) return;
      next = min_of(next, is_ahead(s) ? s.leave : s.enter);
    });
    return next;
  }

  struct Outlook {
    double height, error_bound, rounding;
    bool surprise;  ///< Whether a steep floor has risen through, or one overhead has come down.
  };

  /// How things stand at a later place, before any floor starts or ends.
  [[nodiscard]] Outlook outlook(double later) const noexcept {
    const double own = path_.height(floor_, later);
    Outlook out{own, floor_.error_bound, height_error_bound(floor_.facet), false};
    double over = unlimited_v<double>;
    path_.for_each(place, place, lowest_height(floor_.facet), [&](const Stretch<T>& s) {
      if (!is_ahead(s) || highest_height(s.facet) <= own) return;
      const double there = path_.height(s, later);
      if (path_.height(s, place) > max_of(underfoot_, height) + s.error_bound) {
        over = min_of(over, there);
      } else if (s.steep) {
        out.surprise = out.surprise || there > own + 2 * (s.error_bound + error_bound_);
      } else if (there > out.height) {
        out = {there, s.error_bound, height_error_bound(s.facet), out.surprise};
      }
    });
    out.surprise = out.surprise || over <= rounded_sum(out.height, body_);
    return out;
  }

  [[nodiscard]] double first_surprise(double limit) const noexcept {
    if (!outlook(limit).surprise) return limit;
    for (double clear = place; limit - clear > max_of(path_.resolution() / 4, 0x1p-50);) {
      const double middle = (clear + limit) / 2;
      (outlook(middle).surprise ? limit : clear) = middle;
    }
    return limit;
  }

  const Path<T>& path_;
  double step_up_, max_drop_, body_;
  Stretch<T> floor_{};
  double error_bound_;
  double rounding_ = 0;   ///< Of a height in `T`, on the floor underfoot.
  double underfoot_ = 0;  ///< At `place`, floors above this are overhead.
};

template <Scalar T>
struct StepFound {
  Vec2<T> place;
  StepEnd end;
  FoundGround<T> found;
};

template <Scalar T>
FOOTING_NOINLINE std::optional<StepFound<T>> take_step(const GroundRef<T>& floors,
                                                       const Vec3<T>& from, const Vec3<T>& to,
                                                       const BasicProbe<T>& probe,
                                                       T body) noexcept {
  const auto foot = Foot<T>::of(probe);
  const auto search = HeightSearch<T>::of(from, probe, floors.up);
  const auto target = HeightSearch<T>::of(to, probe, floors.up);
  if (!foot || !search || !target || is_nan(body)) return std::nullopt;
  const Foot<T> any_slope{.radius = foot->radius, .mask = foot->mask};
  const auto start = find_ground(floors, *search, any_slope);
  if (!start) return std::nullopt;
  const Vec2<T> first(search->u, search->v);
  const Vec2<T> last(target->u, target->v);
  if (first == last) return StepFound<T>{first, StepEnd::arrived, *start};

  const Path<T> path(floors, *foot, Point2(first), Point2(last));
  Walk<T> walk(path, start->point.h, height_error_bound(start->triangle), probe, body);
  StepEnd end = walk.run();
  // The place must survive rounding to `T`: on the ground, on this side of the obstacle.
  for (double back = end == StepEnd::arrived ? 0 : 4 * path.resolution(); back < walk.place;
       back = max_of(4 * back, 4 * path.resolution())) {
    const Vec2<T> place(path.at(walk.place - back));
    const auto [low, knee, head] = walk.reach(back);
    const auto top = find_ground(floors, {place.x, place.y, low, head}, any_slope);
    const bool too_high = top && top->point.h > knee;
    const bool slips = top && foot->slips_on(top->triangle);
    const auto found =
        slips
            ? find_ground(
                  floors,
                  {place.x, place.y, top->point.h - height_error_bound(top->triangle), knee}, *foot)
            : top;
    if (found && !too_high) return StepFound<T>{place, end, *found};
    if (end == StepEnd::arrived)
      end = too_high ? StepEnd::too_high : slips ? StepEnd::too_steep : StepEnd::ledge;
  }
  return StepFound<T>{first, end, *start};
}

}  // namespace footing::detail::inline FOOTING_ISA
