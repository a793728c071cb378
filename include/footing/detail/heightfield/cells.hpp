// The triangles of a heightfield, read from its samples as they are now.
#pragma once

#include "../../core/boxes.hpp"
#include "../simd/lane_geometry.hpp"
#include "layout.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Calls `work` with a pointer to the samples, of their own type.
template <Scalar T, class Work>
FOOTING_INLINE decltype(auto) with_samples(const HeightfieldData<T>& data, Work work) noexcept {
  if (data.format == SampleFormat::u16)
    return work(static_cast<const std::uint16_t*>(data.samples));
  if (data.format == SampleFormat::f32) return work(static_cast<const float*>(data.samples));
  if (data.format == SampleFormat::u8) return work(static_cast<const std::uint8_t*>(data.samples));
  if (data.format == SampleFormat::i16) return work(static_cast<const std::int16_t*>(data.samples));
  return work(static_cast<const double*>(data.samples));
}

/// Stands for a sample that is not finite or is over the limit. Its triangles are left out.
template <Scalar T>
inline constexpr T bad_height = 0x1p62F;

/// The one way in which a grid line or a height is worked out, which is why all queries agree.
template <Scalar T, class V>
FOOTING_INLINE V scaled_from(T origin, T scale, V count) noexcept {
  return rounded(V(origin) + rounded(V(scale) * count));
}

template <Scalar T, class V>
FOOTING_INLINE V line_at(const GridAxis<T>& axis, V index) noexcept {
  return scaled_from(axis.origin, axis.scale, index);
}

template <Scalar T, class Sample>
FOOTING_INLINE T height_of(const HeightfieldData<T>& data, Sample sample) noexcept {
  if constexpr (std::floating_point<Sample>) {
    if (!is_within(sample, static_cast<Sample>(data.sample_limit))) return bad_height<T>;
  }
  const T height = scaled_from(data.height_origin, data.height_scale, static_cast<T>(sample));
  return std::integral<Sample> || in_range(height) ? height : bad_height<T>;
}

/// The (column, row) of a cell or of a sample.
using Cell = std::array<std::uint32_t, 2>;

template <Scalar T>
FOOTING_INLINE bool is_hole(const HeightfieldData<T>& data, Cell cell) noexcept {
  return !data.layout.holes.empty() &&
         data.layout.holes[std::size_t{cell[1]} * data.axes[0].cells + cell[0]] != 0;
}

/// 1 if a cell has the `anti` diagonal, and 0 if it has the `principal` one.
template <Scalar T>
FOOTING_INLINE std::uint32_t anti_bit(const HeightfieldData<T>& data, Cell cell) noexcept {
  return data.anti ^ ((cell[0] + cell[1]) & data.chequer);
}

/// (along the columns, along the rows, height) as a point.
template <class V>
FOOTING_INLINE Triple<V> grid_to_space(const V& column, const V& row, const V& height,
                                       Up up) noexcept {
  return up == Up::y ? Triple<V>{column, height, row} : Triple<V>{column, row, height};
}

/// The reverse, which is the same exchange.
template <Scalar T>
FOOTING_INLINE Triple<T> space_to_grid(const Vec3<T>& p, Up up) noexcept {
  return grid_to_space(p.x, p.y, p.z, up);
}

/// The samples at the corners of half a cell, in the order that faces up. The right-angled corner,
/// marked *, is first. Columns run to the right here, and rows downwards.
///
///     principal  +-----*      anti  *-----+
///                | \ 0 |            | 0 / |
///                | 1 \ |            | / 1 |
///                *-----+            +-----*
template <Scalar T>
FOOTING_INLINE Triple<Cell> corner_samples(const HeightfieldData<T>& data, Cell cell,
                                           std::uint32_t half) noexcept {
  const std::uint32_t right = half ^ anti_bit(data, cell) ^ 1;
  const Cell a{cell[0] + right, cell[1] + half};
  const Cell along_row{cell[0] + 1 - right, a[1]};
  const Cell along_column{a[0], cell[1] + 1 - half};
  const bool swapped = ((right != half) != (data.layout.up == Up::y)) !=
                       ((data.axes[0].scale < 0) != (data.axes[1].scale < 0));
  return {a, swapped ? along_column : along_row, swapped ? along_row : along_column};
}

template <Scalar T>
FOOTING_INLINE Vec3<T> sample_point(const HeightfieldData<T>& data, Cell sample,
                                    T height) noexcept {
  return to_vec3(grid_to_space(line_at(data.axes[0], static_cast<T>(sample[0])),
                               line_at(data.axes[1], static_cast<T>(sample[1])), height,
                               data.layout.up));
}

/// Calls `visit(triangle, id, tag)` for each triangle that a cell has, until it returns false.
template <Scalar T, class Visit>
FOOTING_INLINE bool visit_cell(const HeightfieldData<T>& data, Cell cell, const Visit& visit) {
  if (is_hole(data, cell)) return true;
  const auto heights = with_samples(data, [&](const auto* samples) FOOTING_LAMBDA {
    samples += cell[1] * data.stride + cell[0];
    return std::array{height_of(data, samples[0]), height_of(data, samples[1]),
                      height_of(data, samples[data.stride]),
                      height_of(data, samples[data.stride + 1])};
  });
  for (std::uint32_t half = 0; half < 2; ++half) {
    const Triple<Cell> samples = corner_samples(data, cell, half);
    const Triple<T> own = each_axis([&](std::size_t i) {
      return heights[samples[i][0] - cell[0] + 2 * (samples[i][1] - cell[1])];
    });
    if (max_component(own) < bad_height<T> &&
        !visit(BasicTriangle<T>{sample_point(data, samples[0], own[0]),
                                sample_point(data, samples[1], own[1]),
                                sample_point(data, samples[2], own[2])},
               2 * (cell[1] * data.axes[0].cells + cell[0]) + half, data.layout.tag))
      return false;
  }
  return true;
}

/// The normal at a sample, by central differences. At the border, or beside a bad sample, the
/// difference is one-sided.
template <Scalar T>
Vec3<T> normal_at(const HeightfieldData<T>& data, Cell sample) noexcept {
  const auto height_at = [&data](Cell at) {
    return with_samples(data, [&](const auto* samples) {
      return height_of(data, samples[at[1] * data.stride + at[0]]);
    });
  };
  const T own = height_at(sample);
  const auto slope = [&](std::size_t axis) {
    std::array ends{sample, sample};
    ends[0][axis] -= sample[axis] > 0 ? 1U : 0U;
    ends[1][axis] += sample[axis] < data.axes[axis].cells ? 1U : 0U;
    for (Cell& end : ends) end = height_at(end) < bad_height<T> ? end : sample;
    if (ends[0] == ends[1] || own == bad_height<T>) return 0.0;
    return ratio({double{height_at(ends[1])} - height_at(ends[0]), 0},
                 {double{data.axes[axis].scale} * (ends[1][axis] - ends[0][axis]), 0});
  };
  return Vec3<T>(unit_or_zero(to_vec3(grid_to_space(-slope(0), -slope(1), 1.0, data.layout.up))));
}

/// The first cell that meets low..high, and the one after the last.
template <Scalar T>
FOOTING_INLINE Cell cells_between(const GridAxis<T>& axis, T low, T high) noexcept {
  const T sign = axis.scale < 0 ? -1 : 1;
  // Counts the lines before `x`, and with `or_at` those on it too. Lines never change their order.
  const auto lines_before = [&](T x, bool or_at) FOOTING_LAMBDA {
    const auto before = [&](std::uint32_t i) {
      const T line = sign * line_at(axis, static_cast<T>(i));
      return or_at ? line <= x : line < x;
    };
    std::uint32_t first = 0;
    std::uint32_t end = axis.cells + 1;
    const double guess = (sign * clamp_to<double>(x, -1e13, 1e13) - axis.origin) * axis.inverse;
    std::uint32_t middle = static_cast<std::uint32_t>(clamp_to<double>(guess, 0, axis.cells));
    // The guess is nearly always right, or else one out.
    if (both(middle < axis.cells, both(before(middle), !before(middle + 1)))) [[likely]]
      return middle + 1;
    for (int step = 0; first < end; ++step) {
      const bool later = before(middle);
      (later ? first : end) = later ? middle + 1 : middle;
      middle = step > 1 ? (first + end) / 2 : later ? first : end - 1;
    }
    return first;
  };
  return {max_of(lines_before(sign > 0 ? low : -high, false), 1U) - 1,
          min_of(lines_before(sign > 0 ? high : -low, true), axis.cells)};
}

}  // namespace footing::detail::inline FOOTING_ISA
