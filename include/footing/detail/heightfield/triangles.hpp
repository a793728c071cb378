// A heightfield as triangles: all of them, those near a box, and their smooth normals.
#pragma once

#include "../ground/queries.hpp"
#include "point_query.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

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

/// The normal at corner `corner % 3` of triangle `corner / 3`.
template <Scalar T>
Vec3<T> normal_at_corner(const HeightfieldData<T>& data, std::size_t corner) noexcept {
  const auto id = static_cast<std::uint32_t>(corner / 3);
  const Cell cell{id / 2 % data.axes[0].cells, id / 2 / data.axes[0].cells};
  return normal_at(data, corner_samples(data, cell, id % 2)[corner % 3]);
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
std::size_t HeightfieldSetup<T, Isa>::triangle_count(const HeightfieldHandle<T>& field) noexcept {
  const auto axes = Access::field(field, &HeightfieldData<T>::axes);
  return std::size_t{2} * axes[0].cells * axes[1].cells;
}

template <Scalar T, class Isa>
std::vector<BasicTriangle<T>> HeightfieldSetup<T, Isa>::triangles(
    const HeightfieldHandle<T>& field) {
  const HeightfieldData<T>* data = Access::data(field);
  if (data == nullptr) return {};
  const Vec3<T> nowhere = data->bounds.empty() ? data->layout.origin : data->bounds.min;
  std::vector<BasicTriangle<T>> all(triangle_count(field), {nowhere, nowhere, nowhere});
  for_each_in_box(*data, {Vec3<T>(-unlimited_v<T>), Vec3<T>(unlimited_v<T>)},
                  [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t /*tag*/) {
                    all[id] = triangle;
                  });
  return all;
}

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY void HeightfieldQueries<T, Isa>::for_each_near(const HeightfieldHandle<T>& field,
                                                                 const BasicAabb<T>& box,
                                                                 TriangleCallback<T> visit) {
  if (const HeightfieldData<T>* data = Access::data(field); data != nullptr && !has_nan(box))
    for_each_in_box(*data, box, visit);
}

template <Scalar T, class Isa>
std::optional<Vec3<T>> HeightfieldSetup<T, Isa>::sample_normal(const HeightfieldHandle<T>& field,
                                                               std::size_t column,
                                                               std::size_t row) noexcept {
  const HeightfieldData<T>* data = Access::data(field);
  if (data == nullptr || column >= data->layout.columns || row >= data->layout.rows)
    return std::nullopt;
  return normal_at(*data, {static_cast<std::uint32_t>(column), static_cast<std::uint32_t>(row)});
}

template <Scalar T, class Isa>
Vec3<T> HeightfieldSetup<T, Isa>::corner_normal(const HeightfieldData<T>& data,
                                                std::size_t corner) noexcept {
  return normal_at_corner(data, corner);
}

template <Scalar T, class Isa>
std::optional<Vec3<T>> HeightfieldQueries<T, Isa>::smooth_normal(const HeightfieldHandle<T>& field,
                                                                 const Vec3<T>& point) noexcept {
  const auto hit = GroundQueries<HeightfieldHandle<T>, Isa>::hit(field, point, {});
  if (!hit) return std::nullopt;
  Vec3<T> sum(0);
  for (std::size_t i = 0; i < 3; ++i) {
    sum = lockstep_step(sum,
                        normal_at_corner(*Access::data(field), 3 * std::size_t{hit->triangle} + i),
                        hit->barycentric[static_cast<int>(i)]);
  }
  return unit_or_zero(sum);
}

}  // namespace footing::detail
