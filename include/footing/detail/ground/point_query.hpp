// One point on a built Ground. grid.hpp draws the way from a point to its candidates.
#pragma once

#include "general_query.hpp"
#include "grid.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// `candidates` without those at the front that `mask` does not take.
template <Scalar T>
FOOTING_INLINE std::uint64_t skip_masked(const GroundData<T>& data, const Packet& packet,
                                         std::uint64_t candidates, std::uint32_t mask) noexcept {
  while (mask != all_tags && !packet.is_end(first_candidate(candidates)) &&
         !mask_takes(mask, tag_of(data.upward.tags, packet.slot(first_candidate(candidates))))) {
    candidates &= candidates - 1;
  }
  return candidates;
}

template <Scalar T>
FOOTING_NOINLINE bool is_too_steep(const PairStore<T>& store, std::uint32_t slot, std::size_t half,
                                   const ProbeFilter<T>& filter) noexcept {
  return filter.is_too_steep(stored_triangle(store, slot, half));
}

/// Offers a search the triangles of a pair. If it takes one, `winner` becomes twice the slot plus
/// that half.
template <Scalar T>
FOOTING_INLINE void offer_pair(const PairStore<T>& store, std::uint32_t slot,
                               const ProbeFilter<T>& filter, HeightSearch<T>& search,
                               std::uint32_t& winner) noexcept {
  if (filter.mask != all_tags && !mask_takes(filter.mask, tag_of(store.tags, slot))) return;
  const TrianglePair<T>& pair = store.pairs[slot];
  const auto offer = [&](std::size_t half, T height) FOOTING_LAMBDA {
    if (filter.limits_slope() && is_too_steep(store, slot, half, filter)) [[unlikely]]
      return;
    if (search.offer(height, code_of(pair, half) >> 3))
      winner = 2 * slot + static_cast<std::uint32_t>(half);
  };
  std::size_t own = 0;
  const PairHalf<T, T> side = half_at(pair, search.u, search.v, own);
  if (side.weights.inside()) return offer(own, side.weights.height(side.corners));
  // Weight c is the shared edge's function. Where its error bound holds and it is surely positive,
  // the point is on this half's side of that edge, so the other half misses too.
  if (side.weights.outside() && side.weights.c > 2 * weight_error_bound<T> &&
      in_bounding_rectangle(side.corners, search.u, search.v))
    return;
  for (std::size_t half = 0; half < halves_of(pair); ++half) {
    if (const auto sample = sample_at(stored_triangle(store, slot, half), search.u, search.v))
      offer(half, sample->height);
  }
}

template <Scalar T>
FOOTING_NOINLINE void search_crowded(const GroundData<T>& data, const ProbeFilter<T>& filter,
                                     HeightSearch<T>& search, std::uint32_t& winner) noexcept {
  BasicAabb<T> box = search.box();
  box.min.z = max_of(box.min.z, data.frame.low.h);
  box.max.z = min_of(box.max.z, data.frame.high.h);
  if (box.empty()) return;
  traverse_crowded(data.crowded, box, [&](std::uint32_t slot) {
    offer_pair(data.upward, slot, filter, search, winner);
    box.min.z = max_of(box.min.z, search.low);
  });
}

/// Finds the cell under a point, unless that is beside the ground or not finite.
template <Scalar T>
FOOTING_INLINE bool locate(const GroundData<T>& data, T point_u, T point_v,
                           CellPosition& at) noexcept {
  // Any float goes onto the grid with no overflow, and NaN ends up beside it.
  if (std::same_as<T, double> && (!in_range(point_u) || !in_range(point_v))) return false;
  const Grid grid(data);
  const auto [u, v] = grid.coordinates(point_u, point_v);
  if ((u | v) >> grid_bits != 0) [[unlikely]]
    return false;
  at = grid.position(grid.cell(grid.root_entry(u, v), u, v), u, v);
  // Which slot is read depends on the outlines, so without this its cache miss would wait for
  // theirs.
  prefetch(at.packet.words);
  return true;
}

/// Goes down through a cell until nothing that is left can beat the best hit. Returns the `winner`
/// of `offer_pair`.
template <Scalar T>
FOOTING_INLINE std::uint32_t search_cell(const GroundData<T>& data, HeightSearch<T>& search,
                                         const ProbeFilter<T>& filter) noexcept {
  std::uint32_t winner = 0;
  CellPosition at;
  if (!locate(data, search.u, search.v, at)) return winner;
  const int high = quantize_height(data.frame, search.high);
  int low = quantize_height(data.frame, search.low);
  const auto candidates_in = [&](const Packet& packet)
                                 FOOTING_LAMBDA { return packet.candidates(at.pixel, high); };
  const auto offer = [&](std::uint32_t slot) FOOTING_LAMBDA {
    offer_pair(data.upward, slot, filter, search, winner);
    low = quantize_height(data.frame, search.low);
  };
  if (for_each_candidate(at.packet, low, candidates_in, offer))
    search_crowded(data, filter, search, winner);
  return winner;
}

/// The whole search, for a point that is `in_range` and a probe that `is_simple`.
template <Scalar T>
FOOTING_NOINLINE std::optional<BasicGroundHit<T>> searched_hit(const GroundData<T>& data,
                                                               const ProbeFilter<T>& filter, T u,
                                                               T v, T low, T high) noexcept {
  HeightSearch<T> search{u, v, low, high};
  const std::uint32_t winner = search_cell(data, search, filter);
  if (!search.found()) return std::nullopt;
  const GroundTriangle<T> triangle = stored_triangle(data.upward, winner / 2, winner % 2);
  const Vec3<T> weights = sample_at(triangle, u, v).value_or(TriangleSample<T>{}).weights;
  return describe<T>({triangle, {u, v, search.low}, weights}, data.up);
}

/// The whole search for the height alone. Gives `no_height` for a miss.
template <Scalar T>
FOOTING_NOINLINE T searched_height(const GroundData<T>& data, const ProbeFilter<T>& filter, T u,
                                   T v, T low, T high) noexcept {
  HeightSearch<T> search{u, v, low, high};
  search_cell(data, search, filter);
  return search.height();
}

/// The fast path of a search. Most points are surely inside their first candidate, at a height over
/// the next one's top. That case is the first turn of `for_each_candidate`, written out so that its
/// few values stay in registers.
///
/// It returns `found(slot, half, weights, height)`, or `miss`, or else `search()`.
template <Scalar T, class Found, class Miss, std::invocable Search>
FOOTING_INLINE std::invoke_result_t<Search> try_first_candidate(const GroundData<T>& data,
                                                                const ProbeFilter<T>& filter, T u,
                                                                T v, T low, T high, Found found,
                                                                Miss miss, Search search) noexcept {
  CellPosition at;
  if (!locate(data, u, v, at)) return miss;
  const Packet packet = at.packet;
  const std::uint64_t candidates = skip_masked(
      data, packet, packet.candidates(at.pixel, quantize_height(data.frame, high)), filter.mask);
  const unsigned bit = first_candidate(candidates);
  if (!packet.is_end(bit)) [[likely]] {
    std::size_t half = 0;
    const PairHalf<T, T> side = half_at(data.upward.pairs[packet.slot(bit)], u, v, half);
    if (side.weights.inside()) [[likely]] {
      const T height = side.weights.height(side.corners);
      if (height >= low && height <= high &&
          packet.top(first_candidate(candidates & (candidates - 1))) <
              static_cast<int>(scaled_height(*opaque(&data.frame), height)) &&
          (!filter.limits_slope() || side.is_surely_within(filter.max_slope))) [[likely]]
        return found(packet.slot(bit), half, side.weights, height);
    }
  } else if (packet.top(bit) < 0) {
    return miss;
  }
  return search();
}

/// `searched_height`, by the fast path if it can. It is compiled apart for a filter that
/// takes everything.
template <bool TakesAll, Scalar T>
FOOTING_NOINLINE T filtered_height(const GroundData<T>& data, const ProbeFilter<T>& given, T u, T v,
                                   T low, T high) noexcept {
  const ProbeFilter<T>& filter = TakesAll ? no_filter<T> : given;
  return try_first_candidate(
      data, filter, u, v, low, high,
      [](std::uint32_t, std::size_t, const auto&, T height) FOOTING_LAMBDA { return height; },
      no_height<T>,
      [&]() FOOTING_LAMBDA { return searched_height(data, filter, u, v, low, high); });
}

/// The same for `searched_hit`.
template <Scalar T>
FOOTING_INLINE std::optional<BasicGroundHit<T>> filtered_hit(const GroundData<T>& data,
                                                             const ProbeFilter<T>& filter, T u, T v,
                                                             T low, T high) noexcept {
  using Answer = std::optional<BasicGroundHit<T>>;
  return try_first_candidate(
      data, filter, u, v, low, high,
      [&](std::uint32_t slot, std::size_t half, const auto& weights, T height) FOOTING_LAMBDA {
        return Answer(
            describe(sample_inside(data.upward, slot, half, weights, {u, v, height}), data.up));
      },
      std::nullopt, [&]() FOOTING_LAMBDA { return searched_hit(data, filter, u, v, low, high); });
}

}  // namespace footing::detail::inline FOOTING_ISA
