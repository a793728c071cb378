// A heightfield as triangles: all of them, those near a box, and their smooth normals.
#pragma once

#include "../../ground/heights.hpp"
#include "point_query.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// From the slope between a sample's neighbours; at the border, or beside a bad sample, from its
/// own.
template <Scalar T>
Vec3<T> normal_at(const HeightfieldData<T>& data, Cell sample) noexcept {
  const T own = height_at(data, sample);
  const auto slope = [&](std::size_t axis) {
    std::array ends{sample, sample};
    ends[0][axis] -= sample[axis] > 0 ? 1U : 0U;
    ends[1][axis] += sample[axis] < data.axes[axis].cells ? 1U : 0U;
    for (Cell& end : ends) end = height_at(data, end) < bad_height<T> ? end : sample;
    if (ends[0] == ends[1] || own == bad_height<T>) return 0.0;
    return ratio({double{height_at(data, ends[1])} - height_at(data, ends[0]), 0},
                 {double{data.axes[axis].scale} * (ends[1][axis] - ends[0][axis]), 0});
  };
  return Vec3<T>(unit_or_zero(to_vec3(grid_to_space(-slope(0), -slope(1), 1.0, data.layout.up))));
}

template <Scalar T>
Triple<Cell> corner_samples(const HeightfieldData<T>& data, std::uint32_t id) noexcept {
  return corner_samples(data, {id / 2 % data.axes[0].cells, id / 2 / data.axes[0].cells}, id % 2);
}

template <Scalar T>
std::size_t triangle_count(const HeightfieldData<T>* data) noexcept {
  return data != nullptr ? std::size_t{2} * data->axes[0].cells * data->axes[1].cells : 0;
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// The triangles of a heightfield as it is now: two for each cell, row by row, all facing up.
///
/// A hit's id is a place in this list, so a hole keeps its two triangles, with no area.
template <Scalar T>
Result<std::vector<BasicTriangle<T>>> extract_triangles(const BasicHeightfield<T>& field) {
  using namespace detail;
  const HeightfieldData<T>* data = Access::data(field);
  if (data == nullptr) return std::vector<BasicTriangle<T>>();
  const Vec3<T> nowhere = data->bounds.empty() ? data->layout.origin : data->bounds.min;
  std::vector<BasicTriangle<T>> triangles(triangle_count(data), {nowhere, nowhere, nowhere});
  for_each_in_box(*data, {Vec3<T>(-unlimited_v<T>), Vec3<T>(unlimited_v<T>)},
                  [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t /*tag*/) {
                    triangles[id] = triangle;
                  });
  return triangles;
}

/// Calls `visit(triangle, id, tag)` for each triangle whose box meets `box`.
template <Scalar T, TriangleVisitor<T> Visit>
void for_each_near(const BasicHeightfield<T>& field, const BasicAabb<T>& box, Visit&& visit) {
  using namespace detail;
  if (const HeightfieldData<T>* data = Access::data(field); data != nullptr && !has_nan(box))
    for_each_in_box(*data, box, [&visit](const auto&... found) { visit(found...); });
}

/// The unit normal at a sample, from the slope between its neighbours; none beyond the sides.
template <Scalar T>
[[nodiscard]] std::optional<Vec3<T>> sample_normal(const BasicHeightfield<T>& field,
                                                   std::size_t column, std::size_t row) noexcept {
  if (column >= field.layout().columns || row >= field.layout().rows) return std::nullopt;
  return detail::normal_at(*detail::Access::data(field),
                           {static_cast<std::uint32_t>(column), static_cast<std::uint32_t>(row)});
}

/// A buffer of each triangle's three sample normals, as `project_decal` takes them. It borrows
/// `field`, and works each out as it is read.
template <Scalar T>
[[nodiscard]] auto corner_normals(const BasicHeightfield<T>& field) noexcept {
  using namespace detail;
  const HeightfieldData<T>* data = Access::data(field);
  const auto read = [data](std::size_t i) {
    return normal_at(*data, corner_samples(*data, static_cast<std::uint32_t>(i / 3))[i % 3]);
  };
  return ComputedRange(read, 3 * triangle_count(data));
}

/// Refused: the buffer would outlive the heightfield.
template <Scalar T>
void corner_normals(const BasicHeightfield<T>&&) = delete;

/// The unit normal under or over `point`, blended from its triangle's sample normals as a shader
/// does, so it does not jump at edges. Gives no value over a hole or beyond the sides.
template <Scalar T>
[[nodiscard]] std::optional<Vec3<T>> smooth_normal(const BasicHeightfield<T>& field,
                                                   const Vec3<T>& point) noexcept {
  const auto hit = ground_hit(field, point);
  if (!hit) return std::nullopt;
  const auto normals = corner_normals(field);
  Vec3<T> sum(0);
  for (std::size_t i = 0; i < 3; ++i) {
    sum = detail::lockstep_step(sum, normals[3 * std::size_t{hit->triangle} + i],
                                hit->barycentric[static_cast<int>(i)]);
  }
  return detail::unit_or_zero(sum);
}

}  // namespace footing::inline FOOTING_ISA
