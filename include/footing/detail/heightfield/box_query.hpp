// The triangles of a heightfield that are near a box.
#pragma once

#include "../geometry/box_search.hpp"
#include "cells.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Narrows `low..high` along the columns to what can be in `slab`, for points whose other two
/// coordinates, along the rows and up, are between those of `low` and `high`.
template <Scalar T>
void narrow_to_slab(const Slab& slab, Up up, Triple<T>& low, Triple<T>& high) noexcept {
  const Triple<double> normal = space_to_grid(slab.normal, up);
  if (abs_of(normal[0]) <= 0x1p-10 * largest_magnitude(slab.normal)) return;
  double middle = slab.middle;
  double reach = slab.half_width;
  for (std::size_t a = 1; a < 3; ++a) {
    middle -= normal[a] * (double{high[a]} + low[a]) / 2;
    reach += abs_of(normal[a]) *
             (double{high[a]} - low[a] + 0x1p-40 * (abs_of(high[a]) + abs_of(low[a]))) / 2;
  }
  // The last term covers the roundings here, and those to `T`.
  reach = (reach + 8 * roundoff<T> * (reach + abs_of(middle) + abs_of(slab.middle))) /
          abs_of(normal[0]);
  middle /= normal[0];
  low[0] = static_cast<T>(clamp_to<double>(middle - reach, low[0], high[0]));
  high[0] = static_cast<T>(clamp_to<double>(middle + reach, low[0], high[0]));
}

/// Calls `visit(triangle, id, tag)` for each triangle whose box meets `box`, which has no NaN. With
/// `slabs`, it may leave out those that have no point in the box and in all of them.
template <Scalar T, class Visit>
void for_each_in_box(const HeightfieldData<T>& data, const BasicAabb<T>& box, const Visit& visit,
                     std::span<const Slab> slabs = {}) {
  const Up up = data.layout.up;
  const Triple<T> low = space_to_grid(box.min, up);
  const Triple<T> high = space_to_grid(box.max, up);
  const Cell rows = cells_between(data.axes[1], low[1], high[1]);
  Cell columns = cells_between(data.axes[0], low[0], high[0]);
  // The corners of each half, by the parity of the cell.
  const std::array shapes{corner_samples(data, {0, 0}, 0), corner_samples(data, {0, 0}, 1),
                          corner_samples(data, {1, 0}, 0), corner_samples(data, {1, 0}, 1)};
  for (std::uint32_t row = rows[0]; row < rows[1]; ++row) {
    const std::array lines{line_at(data.axes[1], static_cast<T>(row)),
                           line_at(data.axes[1], static_cast<T>(row + 1))};
    if (!slabs.empty()) {
      Triple<T> first{low[0], min_of(lines[0], lines[1]), low[2]};
      Triple<T> last{high[0], max_of(lines[0], lines[1]), high[2]};
      for (const Slab& slab : slabs) narrow_to_slab(slab, up, first, last);
      columns = cells_between(data.axes[0], first[0], last[0]);
    }
    for (std::uint32_t column = columns[0]; column < columns[1]; ++column) {
      if (is_hole(data, {column, row})) continue;
      const std::array<T, 4> heights = cell_heights(data, {column, row});
      const std::array sides{line_at(data.axes[0], static_cast<T>(column)),
                             line_at(data.axes[0], static_cast<T>(column + 1))};
      const std::uint32_t parity = (column + row) & 1;
      FOOTING_UNROLL
      for (std::uint32_t half = 0; half < 2; ++half) {
        const Triple<Cell>& shape = shapes[2 * parity + half];
        const auto height = [&](std::size_t i) {
          return heights[shape[i][0] - parity + 2 * shape[i][1]];
        };
        const Triple<T> own{height(0), height(1), height(2)};
        const T top = max_component(own);
        if (top >= bad_height<T> || top < low[2] || min_component(own) > high[2]) continue;
        const auto corner = [&](std::size_t i) FOOTING_LAMBDA {
          const T along = lines[shape[i][1]];
          return Vec3<T>(sides[shape[i][0] - parity], up == Up::y ? own[i] : along,
                         up == Up::y ? along : own[i]);
        };
        visit(BasicTriangle<T>{corner(0), corner(1), corner(2)},
              2 * (row * data.axes[0].cells + column) + half, data.layout.tag);
      }
    }
  }
}

}  // namespace footing::detail::inline FOOTING_ISA
