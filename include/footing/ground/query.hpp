// One point on a built Ground.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "layout.hpp"
#include "search.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Stands for a miss where an optional would go through memory. No ground is this high.
template <Scalar T>
inline constexpr T no_height = unlimited_v<T>;

FOOTING_INLINE unsigned first_place(std::uint64_t candidates) noexcept {
  return static_cast<unsigned>(std::countr_zero(candidates));
}

/// `candidates` without those at the front that `mask` does not take.
template <Scalar T>
FOOTING_INLINE std::uint64_t skip_masked(const GroundData<T>& data, const Packet& packet,
                                         std::uint64_t candidates, std::uint32_t mask) noexcept {
  while (mask != all_tags && !packet.is_end(first_place(candidates)) &&
         !mask_takes(mask, tag_of(data.tags, packet.slot(first_place(candidates))))) {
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
    const Plate<T>& plate = data.plates[slot];
    const QuickWeights<T, T> quick(plate, search.u, search.v);
    if (quick.outside()) continue;
    const T height = quick.inside() ? quick.height(plate.facet)
                                    : careful_footing(plate.facet, search.u, search.v)
                                          .value_or(Footing<T>{no_height<T>, {}})
                                          .height;
    if (height == no_height<T> || !search.offer(height, data.codes[slot] / 2)) continue;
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
  const Landing at = grid.descend(grid.root_entry(u, v), u, v);
  // Which slot is read depends on the outlines, so without this its cache miss would wait for
  // theirs.
  prefetch(at.packet.words + packet_words(at.packet.count) - 1);
  return at;
}

template <Scalar T>
struct GroundFind {
  Search<T> search;
  std::uint32_t slot;
};

/// The whole search, for any point and probe.
template <Scalar T>
FOOTING_NOINLINE GroundFind<T> find_ground(const GroundData<T>& data, const Vec3<T>& point,
                                           const BasicProbe<T>& probe) noexcept {
  const Spot<T> spot = to_spot(point, data.up);
  const auto reach = Reach<T>::of(probe);
  if (!reach || !in_range(spot.u) || !in_range(spot.v) || !is_finite(spot.h)) return {};
  auto search = Search<T>::from(spot, *reach);
  const Landing at = land(data, search);
  const std::uint64_t candidates = at.packet.candidates(
      at.pixel, height_level(data.frame, search.low), height_level(data.frame, search.high));
  const std::uint32_t slot = search_cell(data, at, candidates, probe.mask, search);
  return {search, slot};
}

/// The rest of a search that its first candidate did not settle.
template <Scalar T>
FOOTING_NOINLINE T finish_height(const GroundData<T>& data, const std::int16_t* words,
                                 std::size_t count, int pixel, std::uint64_t candidates,
                                 std::uint32_t mask, T u, T v, T low, T high) noexcept {
  Search<T> search{u, v, low, high};
  search_cell(data, {{words, count}, pixel}, candidates, mask, search);
  return search.found() ? search.low : no_height<T>;
}

/// The height, or `no_height`. Most points need only their first candidate, so that case runs
/// straight through, with few enough values alive to stay in registers.
template <Scalar T>
FOOTING_INLINE T quick_height(const GroundData<T>& data, const Vec3<T>& point,
                              const BasicProbe<T>& probe) noexcept {
  if (!in_range(point) || !is_finite(probe.step_up) || !is_finite(probe.max_drop)) [[unlikely]] {
    return find_ground(data, point, probe).search.height().value_or(no_height<T>);
  }
  const Spot<T> spot = to_spot(point, data.up);
  const Search<T> search{spot.u, spot.v, spot.h - probe.max_drop, spot.h + probe.step_up};
  const int floor = height_level(data.frame, search.low);
  const int ceiling = height_level(data.frame, search.high);
  const auto [packet, pixel] = land(data, search);
  const std::uint64_t candidates =
      skip_masked(data, packet, packet.candidates(pixel, floor, ceiling), probe.mask);
  const unsigned place = first_place(candidates);
  if (!packet.is_end(place)) {
    const Plate<T>& plate = data.plates[packet.slot(place)];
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

namespace footing::inline FOOTING_ISA {

/// Height of the highest ground under or over `point` that `probe` can reach.
///
/// A point on an edge or a corner is on the ground, so nothing falls between neighbours.
/// Gives no value over a hole, outside the level, or if `point` is not finite.
template <Scalar T>
[[nodiscard]] FOOTING_INLINE std::optional<T> ground_height(
    const BasicGround<T>& ground, const Vec3<T>& point, const BasicProbe<T>& probe = {}) noexcept {
  using namespace detail;
  const GroundData<T>* data = Access::data(ground);
  if (data == nullptr) return std::nullopt;
  const T height = quick_height(*data, point, probe);
  return height < no_height<T> ? std::optional(height) : std::nullopt;
}

/// The ground that `ground_height` finds, with its triangle, normal and tag.
///
/// Of two triangles at one height, the lower id wins.
template <Scalar T>
[[nodiscard]] std::optional<BasicGroundHit<T>> ground_hit(
    const BasicGround<T>& ground, const Vec3<T>& point, const BasicProbe<T>& probe = {}) noexcept {
  using namespace detail;
  const GroundData<T>* data = Access::data(ground);
  if (data == nullptr) return std::nullopt;
  const auto [search, slot] = find_ground(*data, point, probe);
  if (!search.found()) return std::nullopt;
  return describe_hit(search, {data->plates[slot], data->codes[slot] % 2 != 0},
                      tag_of(data->tags, slot), data->up);
}

}  // namespace footing::inline FOOTING_ISA
