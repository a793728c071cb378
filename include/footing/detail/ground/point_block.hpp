// Up to 64 points of a batch, as a structure of arrays. Every kind of level takes its batches in
// this form.
#pragma once

#include "../simd/lane_geometry.hpp"
#include "sample.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A batch works on blocks of this many points.
inline constexpr std::size_t block_size = 64;
/// A bit for each point of a block.
using PointSet = std::uint64_t;
/// A value for each point of a block.
template <class E>
using Column = std::array<E, block_size>;

constexpr PointSet first_points(std::size_t count) noexcept {
  return ~PointSet{0} >> (block_size - count);
}

/// `read` fills a block, a `GroundKind` answers what it can, and `write` hands that back. Four sets
/// say how far each point has come:
///
///     wanted     it is one of the caller's points, and not padding
///     open       it is in range and its probe `is_simple`, so a fast path may take it
///     answered   the level has settled it
///     hits       it has ground, whose height has replaced its own in `h`
///
/// What is left `unanswered` goes to single queries.
template <Scalar T>
struct PointBlock {
  using V = Lanes<T>;

  Column<T> u, v, h, low, high;  ///< Finite up to `lanes`, also where a point is not open.
  Column<std::uint32_t> masks;   ///< Set only if `masked`.
  Column<T> max_slopes;          ///< Set only if `sloped`.
  bool masked, sloped;
  std::size_t lanes;  ///< The number of points, rounded up to whole registers.
  PointSet wanted, open, answered, hits;

  /// Takes `count` points from `first` on.
  FOOTING_INLINE void read(const Source<Vec3<T>>& points, const BatchProbes<T>& probes,
                           std::size_t first, std::size_t count, Up up) noexcept {
    Column<Vec3<T>> room;
    const Vec3<T>* run = points.read(first, count, room.data());
    const auto read_points = [&](Up known) FOOTING_LAMBDA {
      for (std::size_t i = 0; i < count; ++i) {
        const GroundPoint<T> point = to_ground_space(run[i], known);
        u[i] = point.u;
        v[i] = point.v;
        h[i] = point.h;
      }
    };
    up == Up::y ? read_points(Up::y) : read_points(Up::z);
    lanes = (count + V::width - 1) / V::width * V::width;
    for (std::size_t i = count; i < lanes; ++i) u[i] = v[i] = h[i] = 0;
    open = wanted = first_points(count);
    answered = hits = 0;
    probes.each != nullptr ? read_probes(*probes.each, first, count) : read_probe(probes.shared);
    find_intervals();
  }

  /// Writes what was answered, and counts the hits.
  std::size_t write(std::span<std::optional<T>> out) const noexcept {
    for (std::size_t i = 0; i < out.size(); ++i) out[i].emplace(h[i]);
    for (PointSet misses = wanted & ~(hits & open & answered); misses != 0;)
      out[take_lowest(misses)] = std::nullopt;
    return static_cast<std::size_t>(std::popcount(hits & open & answered));
  }

  [[nodiscard]] FOOTING_INLINE ProbeFilter<T> filter(std::size_t i) const noexcept {
    return {0, sloped ? max_slopes[i] : unlimited_v<T>, masked ? masks[i] : all_tags};
  }

  [[nodiscard]] PointSet unanswered() const noexcept { return wanted & ~(open & answered); }

 private:
  // These put `max_drop` in `low`, and `step_up` in `high`.
  void read_probe(const BasicProbe<T>& probe) noexcept {
    const bool simple = is_simple(probe);
    if (!simple) open = 0;
    low.fill(simple ? probe.max_drop : 0);
    high.fill(simple ? probe.step_up : 0);
    masked = probe.mask != all_tags;
    if (masked) masks.fill(probe.mask);
    sloped = simple && limits_slope(probe);
    if (sloped) max_slopes.fill(probe.max_slope);
  }

  void read_probes(const Source<BasicProbe<T>>& probes, std::size_t first,
                   std::size_t count) noexcept {
    masked = sloped = false;
    for (std::size_t i = 0; i < lanes; ++i) {
      BasicProbe<T> probe = i < count ? probes[first + i] : BasicProbe<T>{};
      if (!is_simple(probe)) [[unlikely]] {
        open &= ~(PointSet{1} << i);
        probe = {};
      }
      low[i] = probe.max_drop;
      high[i] = probe.step_up;
      masks[i] = probe.mask;
      max_slopes[i] = ProbeFilter<T>::simple(probe).max_slope;
      masked = masked || probe.mask != all_tags;
      sloped = sloped || limits_slope(probe);
    }
  }

  /// Closes the points that are out of range, and turns the probes' limits into heights.
  FOOTING_NOINLINE void find_intervals() noexcept {
    for (std::size_t i = 0; i < lanes; i += V::width) {
      const auto beyond = [i](const Column<T>& column) {
        return is_beyond(V::load(&column[i]), static_cast<T>(max_coordinate));
      };
      for (unsigned bad = either(either(beyond(u), beyond(v)), beyond(h)).bits(); bad != 0;) {
        const std::size_t at = i + take_lowest(bad);
        open &= ~(PointSet{1} << at);
        u[at] = v[at] = h[at] = 0;
      }
      (V::load(&h[i]) - V::load(&low[i])).store(&low[i]);
      (V::load(&h[i]) + V::load(&high[i])).store(&high[i]);
    }
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
