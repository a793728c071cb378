// Choosing among the eight lanes of a row with no branch, which a search could seldom predict.
#pragma once

#include "../simd/lane_geometry.hpp"

namespace footing::detail {

/// For each set of a row's lanes, written as a bit for each: its lanes in rising order, and how
/// many they are.
struct LaneSets {
  alignas(32) std::array<Row<std::uint32_t>, 256> lanes{};
  std::array<std::uint8_t, 256> counts{};
};

inline constexpr LaneSets lane_sets = [] {
  LaneSets sets;
  for (std::size_t set = 0; set < 256; ++set) {
    for (std::uint32_t lane = 0; lane < row_size; ++lane) {
      if ((set >> lane & 1) != 0) sets.lanes[set][sets.counts[set]++] = lane;
    }
  }
  return sets;
}();

inline namespace FOOTING_ISA {

/// A row of numbers, a register at a time.
template <Scalar T>
using LaneRow = std::array<Lanes<T>, row_size / Lanes<T>::width>;

/// A bit for each lane that is above `limit`.
template <Scalar T>
FOOTING_INLINE unsigned lanes_above(const LaneRow<T>& row, T limit) noexcept {
  return row_bits<T>([&](std::size_t lane)
                         FOOTING_LAMBDA { return row[lane / Lanes<T>::width] > limit; });
}

/// The first lane that holds the row's highest number.
template <Scalar T>
FOOTING_INLINE std::uint32_t highest_lane(const LaneRow<T>& row) noexcept {
  Lanes<T> most = row[0];
  for (std::size_t i = 1; i < row.size(); ++i) most = max_of(most, row[i]);
  const T top = highest(most);
  const unsigned lanes = row_bits<T>(
      [&](std::size_t lane) FOOTING_LAMBDA { return row[lane / Lanes<T>::width] >= top; });
  return lane_sets.lanes[lanes][0];
}

/// Writes `first + lane` from `end` on, for each lane with a bit in `set`, and returns the new end.
/// It always writes a whole row, so there must be room for one.
FOOTING_INLINE std::uint32_t* append_lanes(std::uint32_t* end, std::uint32_t first,
                                           unsigned set) noexcept {
  Row<std::uint32_t> row;
  for (std::size_t i = 0; i < row_size; ++i) row[i] = first + lane_sets.lanes[set][i];
  std::memcpy(end, row.data(), sizeof(row));
  return end + lane_sets.counts[set];
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
