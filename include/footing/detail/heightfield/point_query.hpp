// A heightfield as a kind of ground.
//
// A point that is well inside its triangle takes `FilteredWeights`, and so gets the bits that a
// Ground would give. The rest take the general search.
#pragma once

#include "../ground/general_query.hpp"
#include "../ground/point_block.hpp"
#include "box_query.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Where a register of points is along one axis of the grid. Rounding may pick the wrong
/// cell or half, but then the weights are not `inside`, and the general search takes over.
template <Scalar T>
struct AxisPosition {
  using V = Lanes<T>;

  V cell;
  V fraction;  ///< Of the way through the cell.

  FOOTING_INLINE AxisPosition(const GridAxis<T>& axis, V x) noexcept {
    const V in_cells = (x - axis.origin) * axis.inverse;
    cell = truncated_of(clamp_to<V>(in_cells, T{0}, axis.last_cell));
    fraction = in_cells - cell;
  }
};

/// Half a cell, or a register of them.
template <Scalar T, class V>
struct HalfCell {
  std::array<V, 2> start, end;
  V scale;

  /// Its right angle is at the grid lines `corner`, and its other two corners are one line along
  /// each axis, at `other`.
  FOOTING_INLINE HalfCell(const HeightfieldData<T>& data, const std::array<V, 2>& corner,
                          const std::array<V, 2>& other) noexcept
      : start{line_at(data.axes[0], corner[0]), line_at(data.axes[1], corner[1])},
        end{line_at(data.axes[0], other[0]), line_at(data.axes[1], other[1])},
        scale(rounded(V(1) / rounded(rounded(end[0] - start[0]) * rounded(end[1] - start[1])))) {}

  [[nodiscard]] FOOTING_INLINE FilteredWeights<T, V> weights(
      const std::array<V, 2>& point) const noexcept {
    const std::array square{rounded(point[0] - start[0]), rounded(point[1] - start[1])};
    return FilteredWeights<T, V>::of(
        {square, {rounded(point[0] - end[0]), square[1]}, {square[0], rounded(point[1] - end[1])}},
        scale);
  }

  [[nodiscard]] FOOTING_INLINE auto is_surely_within(const Triple<V>& heights,
                                                     V max_slope) const noexcept {
    const ProjectedTriangle<V> t{{start[0], start[1], heights[0]},
                                 {end[0], start[1], heights[1]},
                                 {start[0], end[1], heights[2]}};
    return is_surely_walkable<T>(t, scale, max_slope);
  }
};

template <Scalar T>
inline constexpr std::array<T, 2> cell_signs{1, -1};
template <Scalar T>
inline constexpr std::array<T, 3> cell_steps{0, 1, 0};

/// The cell whose middle is nearest one point along one axis, with no conversion and no branch.
template <Scalar T>
struct NearestCell {
  T cell;
  T offset;       ///< From its middle, in cells.
  Bits<T> index;  ///< Beyond the last cell for a point that is off the grid, on either side.

  FOOTING_INLINE NearestCell(const GridAxis<T>& axis, T x) noexcept {
    // Adding this rounds to an integer, and leaves that in the low bits of the sum.
    constexpr T bias = std::same_as<T, float> ? 0x1.8p23F : 0x1.8p52F;
    const T in_cells = rounded(mul_add(x - axis.origin, axis.inverse, T{-0.5}));
    const T biased = rounded(in_cells + bias);
    cell = rounded(biased - bias);
    offset = in_cells - cell;
    index = bit_cast<Bits<T>>(biased) - bit_cast<Bits<T>>(bias);
  }
};

/// The height at one point, or `no_height`.
template <Scalar T>
FOOTING_INLINE T filtered_height(const HeightfieldHandle<T>& field, const Vec3<T>& point,
                                 const BasicProbe<T>& probe) noexcept {
  const HeightfieldData<T>* data = Access::data(field);
  if (data == nullptr || !in_range(point)) [[unlikely]]
    return find_height(field, point, probe);
  const auto [x, y, height_from] = space_to_grid(point, data->layout.up);
  const NearestCell<T> column(data->axes[0], x);
  const NearestCell<T> row(data->axes[1], y);
  if (column.index < data->filtered_columns && row.index < data->axes[1].cells) [[likely]] {
    const Cell cell{static_cast<std::uint32_t>(column.index),
                    static_cast<std::uint32_t>(row.index)};
    // Tables stand in for choices, which a compiler would make with branches that cannot be
    // predicted.
    const std::size_t anti = anti_bit(*data, cell);
    const T side = mul_add(column.offset, cell_signs<T>[anti], -row.offset);
    const std::size_t half = bit_cast<Bits<T>>(side) >> (8 * sizeof(T) - 1);
    const std::size_t left = half ^ anti;
    const Triple<T> heights = with_samples(*data, [&](const auto* samples) FOOTING_LAMBDA {
      samples += row.index * data->stride + column.index;
      const std::size_t own_row = half * data->stride;
      return Triple<T>{height_of(*data, samples[own_row + 1 - left]),
                       height_of(*data, samples[own_row + left]),
                       height_of(*data, samples[data->stride - own_row + 1 - left])};
    });
    const HalfCell<T, T> triangle(
        *data, {column.cell + cell_steps<T>[left + 1], row.cell + cell_steps<T>[half]},
        {column.cell + cell_steps<T>[left], row.cell + cell_steps<T>[half + 1]});
    const auto weights = triangle.weights({x, y});
    if (weights.inside() && max_component(heights) < bad_height<T> &&
        (!limits_slope(probe) || triangle.is_surely_within(heights, probe.max_slope))) [[likely]] {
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
    const AxisPosition<T> column(data.axes[0], point[0]);
    const AxisPosition<T> row(data.axes[1], point[1]);
    // This has a fraction just where `anti_bit` is 1.
    const V turns = mul_add(column.cell + row.cell, V(T{0.5} * static_cast<T>(data.chequer)),
                            V(T{0.5} * static_cast<T>(data.anti)));
    const auto anti = turns > truncated_of(turns);
    const V half =
        select(row.fraction > select(anti, V(1) - column.fraction, column.fraction), V(1), V(0));
    const V right = select(anti, half, V(1) - half);
    const std::array corner{column.cell + right, row.cell + half};
    const std::array other{column.cell + (V(1) - right), row.cell + (V(1) - half)};
    const auto weights = HalfCell<T, V>(data, corner, other).weights(point);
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
    auto sure = max_component(magnitudes_of(h)) <= static_cast<T>(max_coordinate);
    if (block.sloped) {
      const HalfCell<T, V> triangle(data, {V::load(&corners[0][i]), V::load(&corners[1][i])},
                                    {V::load(&others[0][i]), V::load(&others[1][i])});
      sure = both(sure, triangle.is_surely_within(h, V::load(&block.max_slopes[i])));
    }
    good |= PointSet{sure.bits()} << i;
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

  static std::optional<BasicGroundHit<T>> hit(const HeightfieldHandle<T>& field,
                                              const Vec3<T>& point,
                                              const BasicProbe<T>& probe) noexcept {
    return listed_hit(field, point, probe);
  }

  static void heights(const HeightfieldHandle<T>& field, PointBlock<T>& block) noexcept {
    const HeightfieldData<T>* data = Access::data(field);
    if (data != nullptr && data->axes[0].inverse != 0) filtered_heights(*data, block);
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
