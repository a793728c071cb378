// A heightfield as a kind of ground.
//
// A point that is well inside its triangle takes `FilteredWeights`, and so gets the bits that a
// Ground would give. The rest take the general search.
#pragma once

#include "../ground/general_query.hpp"
#include "../ground/point_block.hpp"
#include "cells.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Where a point, or a register of them, is along one axis of the grid. Rounding may pick the wrong
/// cell or half, but then the weights are not `inside`, and the general search takes over.
template <Scalar T, class V>
struct AxisPosition {
  V cell;
  V fraction;  ///< Of the way through the cell.

  FOOTING_INLINE AxisPosition(const GridAxis<T>& axis, V x) noexcept {
    const V in_cells = (x - axis.origin) * axis.inverse;
    cell = truncated_of(clamp_to<V>(in_cells, T{0}, axis.last_cell));
    fraction = in_cells - cell;
  }
};

/// A point's weights on the triangle that has its right angle at the grid lines `corner`, and its
/// other two corners one line along each axis, at `other`.
template <Scalar T, class V>
FOOTING_INLINE FilteredWeights<T, V> cell_weights(const HeightfieldData<T>& data,
                                                  const std::array<V, 2>& point,
                                                  const std::array<V, 2>& corner,
                                                  const std::array<V, 2>& other) noexcept {
  const std::array start{line_at(data.axes[0], corner[0]), line_at(data.axes[1], corner[1])};
  const std::array end{line_at(data.axes[0], other[0]), line_at(data.axes[1], other[1])};
  const V scale = rounded(V(1) / rounded(rounded(end[0] - start[0]) * rounded(end[1] - start[1])));
  const std::array square{rounded(point[0] - start[0]), rounded(point[1] - start[1])};
  return FilteredWeights<T, V>::of(
      {square, {rounded(point[0] - end[0]), square[1]}, {square[0], rounded(point[1] - end[1])}},
      scale);
}

/// The height at one point, or `no_height`.
template <Scalar T>
FOOTING_INLINE T filtered_height(const HeightfieldHandle<T>& field, const Vec3<T>& point,
                                 const BasicProbe<T>& probe) noexcept {
  const HeightfieldData<T>* data = Access::data(field);
  if (data != nullptr && data->axes[0].inverse != 0 && in_range(point)) [[likely]] {
    const auto [x, y, height_from] = space_to_grid(point, data->layout.up);
    const AxisPosition<T, T> column(data->axes[0], x);
    const AxisPosition<T, T> row(data->axes[1], y);
    const Cell cell{static_cast<std::uint32_t>(static_cast<int>(column.cell)),
                    static_cast<std::uint32_t>(static_cast<int>(row.cell))};
    const std::uint32_t anti = anti_bit(*data, cell);
    const std::uint32_t half = (anti & (column.fraction + row.fraction > 1 ? 1U : 0U)) |
                               (~anti & (row.fraction > column.fraction ? 1U : 0U));
    const std::uint32_t right = half ^ anti ^ 1;
    const Triple<T> heights = with_samples(*data, [&](const auto* samples) FOOTING_LAMBDA {
      const auto* own_row = samples + (cell[1] + half) * data->stride + cell[0];
      const auto* other_row = samples + (cell[1] + 1 - half) * data->stride + cell[0];
      return Triple<T>{height_of(*data, own_row[right]), height_of(*data, own_row[1 - right]),
                       height_of(*data, other_row[right])};
    });
    const auto line = [](std::uint32_t i) { return static_cast<T>(static_cast<int>(i)); };
    const auto weights =
        cell_weights<T, T>(*data, {x, y}, {line(cell[0] + right), line(cell[1] + half)},
                           {line(cell[0] + 1 - right), line(cell[1] + 1 - half)});
    if (weights.inside() && max_component(heights) < bad_height<T>) [[likely]] {
      const T height = weights.height(heights[0], heights[1], heights[2]);
      const bool counts = height >= height_from - probe.max_drop &&
                          height <= height_from + probe.step_up && !is_hole(*data, cell) &&
                          mask_takes(probe.mask, data->layout.tag);
      return counts ? height : no_height<T>;
    }
  }
  return find_height(field, point, probe);
}

/// `filtered_height` for a block, a stage at a time: the weights in SIMD, then all the reads of
/// samples, so that their cache misses overlap, then the heights in SIMD.
template <Scalar T>
FOOTING_NOINLINE void filtered_heights(const HeightfieldData<T>& data,
                                       PointBlock<T>& block) noexcept {
  using V = Lanes<T>;
  const std::size_t count = block.lanes;
  const bool y_up = data.layout.up == Up::y;
  const Column<T>& xs = y_up ? block.v : block.u;
  const Column<T>& ys = y_up ? block.u : block.v;
  std::array<Column<T>, 2> corners;
  std::array<Column<T>, 2> others;
  Triple<Column<T>> corner_weights;
  PointSet inside = 0;
  for (std::size_t i = 0; i < count; i += V::width) {
    const std::array point{V::load(&xs[i]), V::load(&ys[i])};
    const AxisPosition<T, V> column(data.axes[0], point[0]);
    const AxisPosition<T, V> row(data.axes[1], point[1]);
    // This has a fraction just where `anti_bit` is 1.
    const V turns = mul_add(column.cell + row.cell, V(T{0.5} * static_cast<T>(data.chequer)),
                            V(T{0.5} * static_cast<T>(data.anti)));
    const auto anti = turns > truncated_of(turns);
    const V half =
        select(row.fraction > select(anti, V(1) - column.fraction, column.fraction), V(1), V(0));
    const V right = select(anti, half, V(1) - half);
    const std::array corner{column.cell + right, row.cell + half};
    const std::array other{column.cell + (V(1) - right), row.cell + (V(1) - half)};
    const auto weights = cell_weights<T, V>(data, point, corner, other);
    inside |= PointSet{weights.inside().bits()} << i;
    FOOTING_UNROLL
    for (std::size_t a = 0; a < 2; ++a) {
      corner[a].store(&corners[a][i]);
      other[a].store(&others[a][i]);
    }
    const auto [a, b, c] = weights.clamped_to_inside();
    a.store(&corner_weights[0][i]);
    b.store(&corner_weights[1][i]);
    c.store(&corner_weights[2][i]);
  }
  std::array<Column<int>, 4> lines;
  for (std::size_t i = 0; i < count; ++i) {
    lines[0][i] = static_cast<int>(corners[0][i]);
    lines[1][i] = static_cast<int>(corners[1][i]);
    lines[2][i] = static_cast<int>(others[0][i]);
    lines[3][i] = static_cast<int>(others[1][i]);
  }
  Triple<Column<T>> heights;
  with_samples(data, [&](const auto* samples) FOOTING_LAMBDA {
    using Sample = std::remove_cvref_t<decltype(*samples)>;
    Triple<Column<Sample>> values;
    const auto stride = static_cast<std::ptrdiff_t>(data.stride);
    for (std::size_t i = 0; i < count; ++i) {
      values[0][i] = samples[lines[1][i] * stride + lines[0][i]];
      values[1][i] = samples[lines[1][i] * stride + lines[2][i]];
      values[2][i] = samples[lines[3][i] * stride + lines[0][i]];
    }
    for (std::size_t c = 0; c < 3; ++c) {
      if constexpr (std::floating_point<Sample>) {
        if (!all_within<Sample, Sample>(values[c].data(), count,
                                        static_cast<Sample>(data.sample_limit))) {
          inside = 0;
          values[c].fill(0);
        }
      }
      for (std::size_t i = 0; i < count; ++i) heights[c][i] = static_cast<T>(values[c][i]);
    }
  });
  PointSet hits = 0;
  PointSet good = 0;
  for (std::size_t i = 0; i < count; i += V::width) {
    const Triple<V> h = each_axis([&](std::size_t c) FOOTING_LAMBDA {
      return scaled_from(data.height_origin, data.height_scale, V::load(&heights[c][i]));
    });
    const V height =
        FilteredWeights<T, V>{V::load(&corner_weights[0][i]), V::load(&corner_weights[1][i]),
                              V::load(&corner_weights[2][i])}
            .height(h[0], h[1], h[2]);
    height.store(&block.h[i]);
    hits |=
        PointSet{both(height >= V::load(&block.low[i]), height <= V::load(&block.high[i])).bits()}
        << i;
    good |= PointSet{(max_component(magnitudes_of(h)) <= static_cast<T>(max_coordinate)).bits()}
            << i;
  }
  for (std::size_t i = 0; i < count && (block.masked || !data.layout.holes.empty()); ++i) {
    const Cell cell{static_cast<std::uint32_t>(min_of(lines[0][i], lines[2][i])),
                    static_cast<std::uint32_t>(min_of(lines[1][i], lines[3][i]))};
    if (is_hole(data, cell) || (block.masked && !mask_takes(block.masks[i], data.layout.tag)))
      hits &= ~(PointSet{1} << i);
  }
  block.answered = inside & good;
  block.hits = hits;
}

template <Scalar T>
struct GroundKind<HeightfieldHandle<T>> {
  static Up up(const HeightfieldHandle<T>& field) noexcept {
    return Access::data(field) != nullptr ? Access::data(field)->layout.up : Up::y;
  }

  static void for_each(const HeightfieldHandle<T>& field, const BasicAabb<T>& box, Sides /*sides*/,
                       const auto& visit) noexcept {
    const HeightfieldData<T>* data = Access::data(field);
    if (data == nullptr) return;
    const Up axis = data->layout.up;
    for_each_in_box(
        *data, box_to_world_space(box, axis),
        [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
          if (const auto upward = face_up(project_triangle(triangle, axis), false, id, tag))
            visit(*upward);
        });
  }

  static FOOTING_INLINE T height(const HeightfieldHandle<T>& field, const Vec3<T>& point,
                                 const BasicProbe<T>& probe) noexcept {
    return filtered_height(field, point, probe);
  }

  static void heights(const HeightfieldHandle<T>& field, PointBlock<T>& block) noexcept {
    const HeightfieldData<T>* data = Access::data(field);
    if (data != nullptr && data->axes[0].inverse != 0) filtered_heights(*data, block);
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
