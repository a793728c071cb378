// The passages that matter on the next part of a path.
//
// A walk looks at each passage many times, so it goes a stretch at a time and keeps that stretch's
// few. Those that never rise above a floor are left out, and one flat passage stands in for them.
// So a foot over hundreds of small triangles sees only the highest.
//
// `Sieve` spares most of the work, but only lockstep arithmetic decides what is kept and where the
// stretch ends. So both are the same on every machine, and in whatever order the triangles come.
#pragma once

#include "../base/static_vector.hpp"
#include "escape.hpp"
#include "sieve.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class Stretch {
 public:
  /// `length` is the distance to try first.
  Stretch(const Stride<T>& stride, const Path<T>& path, const Escape<T>& escape,
          double length) noexcept
      : stride_(stride), path_(path), escape_(escape), span_(path.share_of(length)) {}

  /// Where the stretch ends.
  [[nodiscard]] double last() const noexcept { return last_; }

  /// Whether it has all that a unit can meet at this height.
  [[nodiscard]] bool covers(double height) const noexcept {
    return height >= lowest_ && height <= highest_;
  }

  /// Makes sure that the stretch goes on from `t`, for a unit that has come there at `height`.
  void advance(double t, double height) noexcept {
    if (t < last_ && covers(height) && !crowded_) return;
    // A crowded stretch serves one event, so its length follows their spacing.
    if (t > first_) span_ = max_of(2 * (t - first_), crowded_ ? span_ / 2 : 0);
    lowest_ = height - spare();
    highest_ = height + spare();
    gather(t, height);
  }

  /// Gathers again, since the unit that is at `t` and `height` will come to `other`.
  void widen(double t, double height, double other) noexcept {
    lowest_ = min_of(lowest_, other - spare());
    highest_ = max_of(highest_, other + spare());
    gather(t, height);
  }

  /// Visits the passages in no order, and some maybe twice.
  template <std::invocable<const Passage<T>&> Visit>
  FOOTING_INLINE void for_each(Visit visit) noexcept {
    if (floor_ > no_floor) visit(flat_floor_);
    if (crowded_) return scan(visit);
    for (const Passage<T>& kept : kept_.all()) visit(kept);
  }

 private:
  static constexpr double no_floor = Sieve<T>::no_floor;

  /// Passages are kept in this order, as long as there is room.
  using Turn = std::pair<double, Rank>;
  static Turn turn_of(const Passage<T>& kept) noexcept { return {kept.enter.t, kept.rank}; }

  /// How far the unit may go up or down on a stretch, with no need to gather again.
  [[nodiscard]] double spare() const noexcept {
    return rounded(2 * path_.length() * min_of(span_, 1.0));
  }

  FOOTING_NOINLINE void gather(double t, double height) noexcept {
    first_ = t;
    knee_ = static_cast<T>(height + stride_.step_up);
    // A shorter stretch has a higher floor, and so fewer passages.
    const double shortest = max_of(path_.share_of(stride_.filter.radius / 16), 0x1p-8);
    const bool may_shorten = !crowded_ && stride_.filter.radius > 0;
    for (span_ = clamp_to(span_, max_of(path_.resolution(), 0x1p-50), 1.0);;
         span_ = max_of(span_ / 4, shortest)) {
      last_ = min_of(first_ + span_, 1.0);
      floor_ = no_floor;
      if (!collect()) collect();
      const double end = first_left_out_.first - path_.resolution();
      crowded_ = end <= first_;
      if (!crowded_) last_ = min_of(last_, end);
      if (!crowded_ || !may_shorten || span_ <= shortest) break;
    }
    const Station start{first_, floor_};
    flat_floor_ = {{}, no_rank, false, start, {last_, floor_}, start, start, Point2(0), 0, floor_};
  }

  /// Keeps the earliest passages above the floor. Returns false if the floor rose after one was
  /// left out, since there may then be room for it.
  bool collect() noexcept {
    kept_.size = 0;
    first_left_out_ = {unlimited_v<double>, no_rank};
    double floor_when_full = unlimited_v<double>;
    scan([&](const Passage<T>& next) {
      const Turn turn = turn_of(next);
      if (turn >= first_left_out_) return;
      for (const Passage<T>& kept : kept_.all()) {
        if (kept.rank == next.rank) return;
      }
      if (kept_.full()) drop_buried();
      if (!kept_.full()) return kept_.push_back(next);
      floor_when_full = min_of(floor_when_full, floor_);
      Passage<T>* latest = kept_.items.data();
      for (Passage<T>& kept : kept_.items)
        latest = turn_of(kept) > turn_of(*latest) ? &kept : latest;
      first_left_out_ = (std::max)(turn, turn_of(*latest));
      if (turn < first_left_out_) *latest = next;
    });
    drop_buried();
    return floor_ <= floor_when_full;
  }

  void drop_buried() noexcept {
    std::size_t count = 0;
    for (const Passage<T>& kept : kept_.all()) {
      if (kept.top > floor_) kept_.items[count++] = kept;
    }
    kept_.size = count;
  }

  /// Raises the floor as far as it can, and visits each passage that is above it so far.
  FOOTING_NOINLINE void scan(FunctionRef<void(const Passage<T>&)> visit) noexcept {
    // The margin is more than any tolerance of the walk.
    const double margin = rounded(0x1p-18 * (max_of(highest_, -lowest_) + stride_.body)) +
                          rounded(128 * double{stride_.resolution()});
    const auto low = static_cast<T>(lowest_ - stride_.max_drop - margin);
    const auto high = static_cast<T>(highest_ + stride_.step_up + stride_.body + margin);
    Sieve<T> sieve(stride_, Vec2<T>(path_.at(first_)), Vec2<T>(path_.at(last_)), low, knee_, high);
    const auto raise_floor = [&](double height) {
      if (height <= floor_ || height < low) return;
      floor_ = height;
      const auto nearest = static_cast<T>(height);
      sieve.raise_floor(nearest > height ? next_below(nearest) : nearest);
    };
    raise_floor(std::exchange(floor_, no_floor));
    stride_.ground.for_each_nearby(
        sieve.cylinder, stride_.filter.mask, [&](const Nearby<T>& nearby) {
          auto left = sieve.sift(nearby);
          for (raise_floor(sieve.floor); left != 0;) {
            const std::size_t i = take_lowest(left);
            if (sieve.tops[i] <= floor_) continue;
            const GroundTriangle<T> triangle = nearby[i];
            if (escape_.leaves_out(triangle)) continue;
            auto c = path_.cross(triangle, first_, last_);
            if (!c) continue;
            // A triangle's height under the foot is concave in t, so it is least at an end.
            if (!c->steep && c->enter.t <= first_ && c->leave.t >= last_) {
              const double at_first = path_.height(*c, first_);
              if (at_first > floor_ && at_first <= knee_)
                raise_floor(min_of(at_first, path_.height(*c, last_)));
            }
            if (c->peak.height <= floor_) continue;
            const double top = c->top = extreme(*c, c->peak, Extreme::highest);
            if (top > floor_ && top >= low &&
                (top <= high || extreme(*c, c->trough, Extreme::lowest) <= high))
              visit(*c);
          }
        });
  }

  /// The greatest or least height of a passage on this stretch. `station` has that of all of it.
  [[nodiscard]] double extreme(const Passage<T>& c, const Station& station,
                               Extreme wanted) const noexcept {
    const double t = clamp_to(station.t, first_, last_);
    return t == station.t ? station.height : path_.height(c, t, wanted);
  }

  const Stride<T>& stride_;
  const Path<T>& path_;
  const Escape<T>& escape_;
  double span_;  ///< The part of the path that it set out to cover.
  double first_ = 0, last_ = 0;
  double lowest_ = 0, highest_ = 0;  ///< Of the unit.
  T knee_ = 0;                       ///< The highest that the unit can step to at the start.
  double floor_ = no_floor;
  Passage<T> flat_floor_;
  StaticVector<Passage<T>, 64> kept_;
  Turn first_left_out_;
  /// Whether too many are under the foot at once to keep, so that they are looked up each time.
  bool crowded_ = false;
};

}  // namespace footing::detail::inline FOOTING_ISA
