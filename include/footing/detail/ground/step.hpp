// A step along the ground, as far as a unit can go.
//
// This is a sweep along the path. Its events are the ends of the triangles' intervals, and at each
// it chooses the support: the triangle that the unit stands on. Between two events, a steep
// triangle may still rise through the support, or one overhead come down; bisection finds where.
#pragma once

#include "path.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The state of the sweep: how far the unit has come, and at what height.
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
    for (double window = 1; t < 1;) {
      if (const StepEnd end = choose_support(); end != StepEnd::arrived) return end;
      // The window follows the spacing of the events, so a long path does not list all its
      // triangles at each one.
      const double limit = min_of(max_of(t + window, t * (1 + 0x1p-50)), 1.0);
      const double next = first_blocked(next_change(min_of(limit, support_.leave)));
      window = max_of(max_of(window / 2, 2 * (next - t)), path_.resolution());
      const Lookahead there = look_ahead(next);
      height = there.height;
      error_bound_ = there.error_bound;
      rounding_ = there.rounding;
      t = next;
    }
    return StepEnd::arrived;
  }

  /// The lowest and the highest ground that the unit can step to, `back` from where it is, and the
  /// top of its body. Each is widened by the support's error bound, which grows with `back` as a
  /// slope does.
  [[nodiscard]] std::array<T, 3> height_limits(double back) const noexcept {
    const double slack = rounded(error_bound_ * (2 + back / path_.resolution())) + rounding_;
    return {static_cast<T>(height - max_drop_ - slack), static_cast<T>(height + step_up_ + slack),
            static_cast<T>(height + body_ + slack)};
  }

  double t = 0;
  double height;

 private:
  static double bounded(T limit) noexcept {
    return clamp_to<double>(finite_limit(limit), 0, 4 * max_coordinate);
  }

  [[nodiscard]] bool is_ahead(const PathInterval<T>& s) const noexcept {
    return s.enter <= t + path_.resolution() && s.leave > t;
  }

  /// Takes the highest walkable triangle in reach just beyond `t`. `arrived` stands for no
  /// obstacle.
  StepEnd choose_support() noexcept {
    constexpr double none = unlimited_v<double>;
    double walkable = -none;
    double steep = -none;
    double over = none;
    double error_bound = 0;
    path_.for_each(t, t, height - max_drop_ - error_bound_, [&](const PathInterval<T>& s) {
      if (!is_ahead(s)) return;
      const double own = path_.height(s, t);
      const double slack = s.error_bound + error_bound_;
      if (own > top_of(step_up_) + slack) {
        if (s.leave > t + path_.resolution()) over = min_of(over, own);
      } else if (own < -rounded_sum(-height, max_drop_) - slack) {
        return;
      } else if (s.steep) {
        steep = max_of(steep, own - s.error_bound);
      } else if (std::tuple(own, s.leave, s.leave_height, s.error_bound) >
                 std::tuple(walkable, support_.leave, support_.leave_height, error_bound)) {
        walkable = own;
        error_bound = s.error_bound;
        support_ = s;
      }
    });
    if (over <= rounded_sum(max_of(height, walkable), body_)) return StepEnd::too_high;
    if (steep > walkable + error_bound) return StepEnd::too_steep;
    if (walkable == -none) return StepEnd::ledge;
    overhead_from_ = top_of(step_up_) + error_bound_;
    height = walkable;
    error_bound_ = error_bound;
    return StepEnd::arrived;
  }

  /// A sum as a probe rounds it.
  static double rounded_sum(double from, double limit) noexcept {
    const double sum = from + limit;
    return static_cast<T>(from) == from ? static_cast<T>(sum) : sum;
  }
  [[nodiscard]] double top_of(double limit) const noexcept { return rounded_sum(height, limit); }

  /// The next event up to `limit`: where a triangle that could matter starts or ends.
  [[nodiscard]] double next_change(double limit) const noexcept {
    double next = limit;
    path_.for_each(t, limit, lowest_height(support_.triangle), [&](const PathInterval<T>& s) {
      if (highest_height(s.triangle) < lowest_height(support_.triangle) || s.leave <= t) return;
      next = min_of(next, is_ahead(s) ? s.leave : s.enter);
    });
    return next;
  }

  struct Lookahead {
    double height, error_bound, rounding;
    bool blocked;  ///< By a steep triangle that has risen, or one overhead that has come down.
  };

  /// How things stand at a later t, before the next event.
  [[nodiscard]] Lookahead look_ahead(double later) const noexcept {
    const double own = path_.height(support_, later);
    Lookahead out{own, support_.error_bound, height_error_bound(support_.triangle), false};
    double over = unlimited_v<double>;
    path_.for_each(t, t, lowest_height(support_.triangle), [&](const PathInterval<T>& s) {
      if (!is_ahead(s) || highest_height(s.triangle) <= own) return;
      const double there = path_.height(s, later);
      if (path_.height(s, t) > max_of(overhead_from_, height) + s.error_bound) {
        over = min_of(over, there);
      } else if (s.steep) {
        out.blocked = out.blocked || there > own + 2 * (s.error_bound + error_bound_);
      } else if (there > out.height) {
        out = {there, s.error_bound, height_error_bound(s.triangle), out.blocked};
      }
    });
    out.blocked = out.blocked || over <= rounded_sum(out.height, body_);
    return out;
  }

  /// Bisects for the first t at which the way is blocked. Gives `limit` if it is clear there.
  [[nodiscard]] double first_blocked(double limit) const noexcept {
    if (!look_ahead(limit).blocked) return limit;
    for (double clear = t; limit - clear > max_of(path_.resolution() / 4, 0x1p-50);) {
      const double middle = (clear + limit) / 2;
      (look_ahead(middle).blocked ? limit : clear) = middle;
    }
    return limit;
  }

  const Path<T>& path_;
  double step_up_, max_drop_, body_;
  PathInterval<T> support_{};
  double error_bound_;
  double rounding_ = 0;       ///< Of a height in `T`, on the support.
  double overhead_from_ = 0;  ///< At `t`, triangles above this are overhead.
};

template <Scalar T>
FOOTING_NOINLINE std::optional<BasicStep<T, GroundSample<T>>> take_step(const GroundRef<T>& ground,
                                                                        const Vec3<T>& from,
                                                                        const Vec3<T>& to,
                                                                        const BasicProbe<T>& probe,
                                                                        T body) noexcept {
  const auto filter = ProbeFilter<T>::of(probe);
  const auto search = HeightSearch<T>::of(from, probe, ground.up);
  const auto target = HeightSearch<T>::of(to, probe, ground.up);
  if (!filter || !search || !target || is_nan(body)) return std::nullopt;
  const ProbeFilter<T> any_slope{.radius = filter->radius, .mask = filter->mask};
  const auto start = find_ground(ground, *search, any_slope);
  if (!start) return std::nullopt;
  const Vec2<T> first(search->u, search->v);
  const Vec2<T> last(target->u, target->v);
  const auto stop = [&ground](Vec2<T> position, StepEnd why, const GroundSample<T>& on) {
    return BasicStep<T, GroundSample<T>>{ground_to_world(Vec3<T>(position, on.point.h), ground.up),
                                         why, on};
  };
  if (first == last) return stop(first, StepEnd::arrived, *start);

  const Path<T> path(ground, *filter, Point2(first), Point2(last));
  Walk<T> walk(path, start->point.h, height_error_bound(start->triangle), probe, body);
  StepEnd end = walk.run();
  // The position must survive rounding to `T`: on the ground, and on this side of the obstacle. So
  // back off, four times as far each time, until a probe there agrees.
  for (double back = end == StepEnd::arrived ? 0 : 4 * path.resolution(); back < walk.t;
       back = max_of(4 * back, 4 * path.resolution())) {
    const Vec2<T> position(path.at(walk.t - back));
    const auto [low, knee, head] = walk.height_limits(back);
    auto found = find_ground(ground, {position.x, position.y, low, head}, any_slope);
    const bool too_high = found && found->point.h > knee;
    const bool too_steep = found && filter->is_too_steep(found->triangle);
    if (too_steep) {
      // On the edge of a steep triangle, a walkable neighbour at the same height will do.
      const T same_height = found->point.h - height_error_bound(found->triangle);
      found = find_ground(ground, {position.x, position.y, same_height, knee}, *filter);
    }
    if (found && !too_high) return stop(position, end, *found);
    if (end == StepEnd::arrived)
      end = too_high ? StepEnd::too_high : too_steep ? StepEnd::too_steep : StepEnd::ledge;
  }
  return stop(first, end, *start);
}

}  // namespace footing::detail::inline FOOTING_ISA
