// One point on a built Ground.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "find.hpp"
#include "layout.hpp"

namespace footing::detail::inline FOOTING_ISA {

FOOTING_INLINE unsigned first_place(std::uint64_t candidates) noexcept {
  return static_cast<unsigned>(std::countr_zero(candidates));
}

/// `candidates` without those at the front that `mask` does not take.
template <Scalar T>
FOOTING_INLINE std::uint64_t skip_masked(const GroundData<T>& data, const Packet& packet,
                                         std::uint64_t candidates, std::uint32_t mask) noexcept {
  while (mask != all_tags && !packet.is_end(first_place(candidates)) &&
         !mask_takes(mask, tag_of(data.floors.tags, packet.slot(first_place(candidates))))) {
    candidates &= candidates - 1;
  }
  return candidates;
}

/// Goes down through a cell, from the `candidates` of its first packet, until nothing that is left
/// can beat the best hit. Returns the slot of the last triangle that `search` took.
template <Scalar T>
FOOTING_INLINE std::uint32_t search_cell(const GroundData<T>& data, Landing at,
                                         std::uint64_t candidates, std::uint32_t mask,
                                         Search<T>& search) noexcept {
  std::uint32_t winner = 0;
  for (int floor = height_level(data.frame, search.low);;) {
    candidates = skip_masked(data, at.packet, candidates, mask);
    const unsigned place = first_place(candidates);
    if (at.packet.top(place) < floor) return winner;
    if (at.packet.is_end(place)) [[unlikely]] {
      at.packet = at.packet.next();
      candidates = at.packet.candidates(at.pixel, floor, height_level(data.frame, search.high));
      continue;
    }
    candidates &= candidates - 1;
    const std::uint32_t slot = at.packet.slot(place);
    const Plate<T>& plate = data.floors.plates[slot];
    const QuickWeights<T, T> quick(plate, search.u, search.v);
    if (quick.outside()) continue;
    const T height = quick.inside() ? quick.height(plate.facet)
                                    : careful_footing(plate.facet, search.u, search.v)
                                          .value_or(Footing<T>{no_height<T>, {}})
                                          .height;
    if (height == no_height<T> || !search.offer(height, data.floors.codes[slot] / 2)) continue;
    winner = slot;
    floor = static_cast<int>(level_place(data.frame, height));
  }
}

/// The cell under a search, or the nearest if it is beside the ground.
template <Scalar T>
FOOTING_INLINE Landing land(const GroundData<T>& data, const Search<T>& search) noexcept {
  const GridFrame<T>& frame = data.frame;
  const Grid grid(data);
  const auto [u, v] = grid.place(clamp_to(search.u, frame.low.u, frame.high.u),
                                 clamp_to(search.v, frame.low.v, frame.high.v));
  const Landing at = grid.landing(grid.cell(grid.root_entry(u, v), u, v), u, v);
  // Which slot is read depends on the outlines, so without this its cache miss would wait for
  // theirs.
  prefetch(at.packet.words + packet_words(at.packet.count) - 1);
  return at;
}

/// The whole search, for a point that is `in_range` and a probe that `is_simple`.
template <Scalar T>
FOOTING_NOINLINE std::optional<Found<T>> find_ground(const GroundData<T>& data,
                                                     const Vec3<T>& point,
                                                     const BasicProbe<T>& probe) noexcept {
  auto search = Search<T>::simple(to_spot(point, data.up), probe);
  const Landing at = land(data, search);
  const std::uint64_t candidates = at.packet.candidates(
      at.pixel, height_level(data.frame, search.low), height_level(data.frame, search.high));
  const std::uint32_t slot = search_cell(data, at, candidates, probe.mask, search);
  if (!search.found()) return std::nullopt;
  const Floor<T> floor = floor_at(data.floors, slot);
  const auto footing = footing_on(floor.upward.plate, search.u, search.v);
  return Found<T>{floor, {search.u, search.v, search.low}, footing.value_or(Footing<T>{}).weights};
}

/// The rest of a search that its first candidate did not settle.
template <Scalar T>
FOOTING_NOINLINE T finish_height(const GroundData<T>& data, const std::int16_t* words,
                                 std::size_t count, int pixel, std::uint64_t candidates,
                                 std::uint32_t mask, T u, T v, T low, T high) noexcept {
  Search<T> search{u, v, low, high};
  search_cell(data, {{words, count}, pixel}, candidates, mask, search);
  return search.height();
}

/// The height, or `no_height`. Most points need only their first candidate, so that case runs
/// straight through, with few enough values alive to stay in registers.
template <Scalar T>
FOOTING_INLINE T quick_height(const GroundData<T>& data, const Vec3<T>& point,
                              const BasicProbe<T>& probe) noexcept {
  const auto search = Search<T>::simple(to_spot(point, data.up), probe);
  const int floor = height_level(data.frame, search.low);
  const int ceiling = height_level(data.frame, search.high);
  const auto [packet, pixel] = land(data, search);
  const std::uint64_t candidates =
      skip_masked(data, packet, packet.candidates(pixel, floor, ceiling), probe.mask);
  const unsigned place = first_place(candidates);
  if (!packet.is_end(place)) {
    const Plate<T>& plate = data.floors.plates[packet.slot(place)];
    const QuickWeights<T, T> quick(plate, search.u, search.v);
    if (quick.inside()) [[likely]] {
      const T height = quick.height(plate.facet);
      const auto above_next =
          static_cast<T>(packet.top(first_place(candidates & (candidates - 1))) + 1);
      if (height >= search.low && height <= search.high &&
          above_next <= level_place(data.frame, height)) [[likely]]
        return height;
    }
  } else if (packet.top(place) < floor) {
    return no_height<T>;
  }
  return finish_height(data, packet.words, packet.count, pixel, candidates, probe.mask, search.u,
                       search.v, search.low, search.high);
}

}  // namespace footing::detail::inline FOOTING_ISA
