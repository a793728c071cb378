// The triangles of a heightfield that are near a box.
#pragma once

#include "../geometry/box_search.hpp"
#include "cells.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// What a slab leaves of a box, seen from above: a strip along which the coordinate of the columns
/// is within `reach` of `middle` plus `slope` times that of the rows.
struct Strip {
  double middle, slope, reach;

  /// The box is in the grid's order of axes. A slab that runs along the rows leaves all of it.
  template <Scalar T>
  static Strip of(const Slab& slab, Up up, const Triple<T>& low, const Triple<T>& high) noexcept {
    const auto [across, along, upwards] = space_to_grid(slab.normal, up);
    if (abs_of(across) <= 0x1p-10 * largest_magnitude(slab.normal)) return {0, 0, 1e30};
    const double inverse = 1 / across;
    const auto size = [&](std::size_t a) {
      return max_of<double>(abs_of(low[a]), abs_of(high[a]));
    };
    // The last term covers the roundings here and in `for_each_in_box`, and those to `T`.
    const double reach = slab.half_width + abs_of(upwards) * (double{high[2]} - low[2]) / 2 +
                         16 * roundoff<T> *
                             (slab.half_width + abs_of(slab.middle) + abs_of(along) * size(1) +
                              abs_of(upwards) * size(2));
    return {(slab.middle - upwards * (double{high[2]} + low[2]) / 2) * inverse, -along * inverse,
            reach * abs_of(inverse)};
  }
};

/// Calls `visit(triangle, id, tag)` for the triangles of some cells of one row whose heights meet
/// `low..high`.
template <Scalar T, class Visit>
FOOTING_INLINE void visit_row(const HeightfieldData<T>& data, std::uint32_t row, Cell columns,
                              T low, T high, const Visit& visit) {
  // A cell's corners, row by row. Those of even columns are in places 0 and 2.
  Triple<std::array<T, 4>> corners;
  const bool y_is_up = data.layout.up == Up::y;
  std::array<T, 4>& heights = corners[y_is_up ? 1 : 2];
  std::array<T, 4>& lines = corners[y_is_up ? 2 : 1];
  lines[0] = lines[1] = line_at(data.axes[1], static_cast<T>(row));
  lines[2] = lines[3] = line_at(data.axes[1], static_cast<T>(row + 1));

  const auto read = [&](std::uint32_t column) FOOTING_LAMBDA {
    corners[0][column % 2] = corners[0][column % 2 + 2] =
        line_at(data.axes[0], static_cast<T>(column));
    with_samples(data, [&](const auto* samples) FOOTING_LAMBDA {
      heights[column % 2] = height_of(data, samples[row * data.stride + column]);
      heights[column % 2 + 2] = height_of(data, samples[(row + 1) * data.stride + column]);
    });
  };
  if (columns[0] < columns[1]) read(columns[0]);
  for (std::uint32_t column = columns[0]; column < columns[1]; ++column) {
    read(column + 1);
    if (is_hole(data, {column, row})) continue;
    FOOTING_UNROLL
    for (std::uint32_t half = 0; half < 2; ++half) {
      const Triple<std::uint8_t>& shape = data.shapes[2 * ((column + row) % 2) + half];
      const auto places =
          each_axis([&](std::size_t i) { return std::size_t{shape[i] ^ column % 2}; });
      const Triple<T> own{heights[places[0]], heights[places[1]], heights[places[2]]};
      const T top = max_component(own);
      if (top >= bad_height<T> || top < low || min_component(own) > high) continue;
      const auto corner = [&](std::size_t i) FOOTING_LAMBDA {
        return Vec3<T>(corners[0][places[i]], corners[1][places[i]], corners[2][places[i]]);
      };
      visit(BasicTriangle<T>{corner(0), corner(1), corner(2)},
            2 * (row * data.axes[0].cells + column) + half, data.layout.tag);
    }
  }
}

/// Calls `visit(triangle, id, tag)` for each triangle whose box meets `box`, which has no NaN. With
/// `slabs`, at most three, it may leave out those that have no point in the box and in all of them.
template <Scalar T, class Visit>
void for_each_in_box(const HeightfieldData<T>& data, const BasicAabb<T>& box, const Visit& visit,
                     std::span<const Slab> slabs = {}) {
  const Triple<T> low = space_to_grid(box.min, data.layout.up);
  const Triple<T> high = space_to_grid(box.max, data.layout.up);
  const Cell rows = cells_between(data.axes[1], low[1], high[1]);
  Cell columns = cells_between(data.axes[0], low[0], high[0]);
  // On a few cells, slabs cost more than they save.
  const bool narrows =
      !slabs.empty() &&
      (std::size_t{rows[1]} - rows[0]) * (std::size_t{columns[1]} - columns[0]) > 12;
  Triple<Strip> strips;
  for (std::size_t i = 0; narrows && i < slabs.size(); ++i)
    strips[i] = Strip::of(slabs[i], data.layout.up, low, high);
  for (std::uint32_t row = rows[0]; row < rows[1]; ++row) {
    if (narrows) {
      const auto line = [&](std::uint32_t i) {
        return clamp_to<double>(line_at(data.axes[1], static_cast<T>(i)), low[1], high[1]);
      };
      double first = low[0];
      double last = high[0];
      for (const auto& [middle, slope, reach] : std::span(strips).first(slabs.size())) {
        first = max_of(first, middle + min_of(slope * line(row), slope * line(row + 1)) - reach);
        last = min_of(last, middle + max_of(slope * line(row), slope * line(row + 1)) + reach);
      }
      if (first > last) continue;
      columns = cells_between(data.axes[0], static_cast<T>(first), static_cast<T>(last));
    }
    visit_row(data, row, columns, low[2], high[2], visit);
  }
}

}  // namespace footing::detail::inline FOOTING_ISA
