// A heightfield as triangles: all of them, those near a box, and their smooth normals.
#pragma once

#include "../core/ranges.hpp"
#include "heightfield.hpp"

namespace footing::inline FOOTING_ISA {

/// The triangles of a heightfield as it is now: two for each cell, row by row, all facing up.
///
/// A hit's id is an index into this list, so a hole keeps its two triangles, with no area.
template <Scalar T>
Result<std::vector<BasicTriangle<T>>> extract_triangles(const BasicHeightfield<T>& field) {
  return detail::HeightfieldSetup<T>::triangles(field);
}

/// Calls `visit(triangle, id, tag)` for each triangle whose box meets `box`, leaving out holes.
/// This makes a `Heightfield` a `Receiver` of decals.
template <Scalar T, TriangleVisitor<T> Visit>
void for_each_near(const BasicHeightfield<T>& field, const BasicAabb<T>& box, Visit&& visit) {
  FOOTING_DISPATCH(HeightfieldQueries, for_each_near, T)(field, box, visit);
}

/// The unit normal at a sample, from the slope between its neighbours; none beyond the sides.
template <Scalar T>
[[nodiscard]] std::optional<Vec3<T>> sample_normal(const BasicHeightfield<T>& field,
                                                   std::size_t column, std::size_t row) noexcept {
  return detail::HeightfieldSetup<T>::sample_normal(field, column, row);
}

/// A buffer of each triangle's three sample normals, as `project_decal` takes them. It borrows
/// `field`, and works each out as it is read.
template <Scalar T>
[[nodiscard]] auto corner_normals(const BasicHeightfield<T>& field) noexcept {
  const auto read = [data = detail::Access::data(field)](std::size_t corner) {
    return detail::HeightfieldSetup<T>::corner_normal(*data, corner);
  };
  return detail::ComputedRange(read, 3 * detail::HeightfieldSetup<T>::triangle_count(field));
}

/// Refused: the buffer would outlive the heightfield.
template <Scalar T>
void corner_normals(const BasicHeightfield<T>&&) = delete;

/// The unit normal under or over `point`, blended from its triangle's sample normals as a shader
/// does, so it does not jump at edges. Gives no value over a hole or beyond the sides.
template <Scalar T>
[[nodiscard]] std::optional<Vec3<T>> smooth_normal(const BasicHeightfield<T>& field,
                                                   const Vec3<T>& point) noexcept {
  return FOOTING_DISPATCH(HeightfieldQueries, smooth_normal, T)(field, point);
}

}  // namespace footing::inline FOOTING_ISA
