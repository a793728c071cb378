// A spatial hash of a crowd, in the caller's scratch: one linked list for each slot.
#pragma once

#include "shape.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The column or the row of a coordinate. Those that are far out share the last.
FOOTING_INLINE std::int32_t cell_along(double coordinate, double cell_size) noexcept {
  constexpr double half = 0x1p29;
  return static_cast<std::int32_t>(clamp_to(coordinate / cell_size, -half, half) + half);
}

/// Cells repeat after this many, on each axis.
inline constexpr std::int32_t cell_period = 1 << 16;

constexpr std::uint32_t cell_code(std::int32_t column, std::int32_t row) noexcept {
  return static_cast<std::uint32_t>(column % cell_period) << 16 |
         static_cast<std::uint32_t>(row % cell_period);
}

/// Fibonacci hashing, scaled to the number of buckets.
constexpr std::size_t bucket_of(std::uint32_t cell, std::size_t buckets) noexcept {
  return static_cast<std::size_t>((cell * std::uint64_t{0x9E3779B97F4A7C15} >> 32) * buckets >> 32);
}

template <Scalar T>
BasicCrowdGrid<T> fill_grid(const BasicBody<T>& body, std::span<const BasicMover<T>> movers,
                            std::span<BasicCrowdSlot<T>> scratch) noexcept {
  // At a walk, the units that matter to one are in about two cells by two.
  const T cell_size = 6 * body.radius;
  std::fill(scratch.begin(), scratch.end(), BasicCrowdSlot<T>{});
  for (std::size_t i = movers.size(); i-- > 0;) {
    if (!in_range(movers[i].feet)) continue;
    const Point3 feet = to_upright(movers[i].feet, body.up);
    BasicCrowdSlot<T>& slot = scratch[i];
    slot.feet = movers[i].feet;
    slot.cell = cell_code(cell_along(feet.x, cell_size), cell_along(feet.z, cell_size));
    slot.next = std::exchange(scratch[bucket_of(slot.cell, scratch.size())].first,
                              static_cast<std::uint32_t>(i));
  }
  return {scratch, cell_size, body.up};
}

/// Calls `visit(unit)` for each that may be within `range` of `at`, as seen from above.
template <Scalar T, std::invocable<std::uint32_t> Visit>
FOOTING_INLINE void for_each_unit(const BasicCrowdGrid<T>& grid, const Point3& at, double range,
                                  Visit visit) noexcept {
  // More than this in a bucket are a pile, of which any few push a unit outwards.
  constexpr int most_in_bucket = 1024;
  const auto cell = [&](double coordinate) { return cell_along(coordinate, grid.cell_size); };
  const std::int32_t last_column = cell(at.x + range);
  const std::int32_t last_row = cell(at.z + range);
  for (std::int32_t column = cell(at.x - range); column <= last_column; ++column) {
    for (std::int32_t row = cell(at.z - range); row <= last_row; ++row) {
      const std::uint32_t code = cell_code(column, row);
      std::uint32_t unit = grid.units[bucket_of(code, grid.units.size())].first;
      for (int seen = 0; unit < grid.units.size() && seen < most_in_bucket; ++seen) {
        if (grid.units[unit].cell == code) visit(unit);
        unit = grid.units[unit].next;
      }
    }
  }
}

}  // namespace footing::detail::inline FOOTING_ISA
