// The posed vertices themselves.
#pragma once

#include "../detail/skin/carriers.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Calls `write(vertex, position, transform)` for each vertex that is shown. `transform()` gives
/// the rows of the matrix that turned it.
template <Scalar T, class Write>
void for_each_posed_vertex(const Posed<T>& posed, Write write) noexcept {
  using V = Lanes<T>;
  const SkinData<T>& data = posed.data;
  for (std::size_t part = 0; part < data.parts.size(); ++part) {
    const Run blocks = data.parts[part].blocks;
    const std::size_t end =
        row_size * (std::size_t{blocks.first} + (is_shown(posed.pose, part) ? blocks.count : 0));
    for (std::size_t slot = row_size * std::size_t{blocks.first}; slot < end; slot += V::width) {
      const VertexBlock<T>& block = data.blocks[slot / row_size];
      const Affine<V> blend = posed.blend(block, slot % row_size);
      const Triple<V> points =
          posed.world.apply(blend.apply(posed.morphed(block, slot % row_size)));
      for (std::size_t i = 0; i < V::width; ++i) {
        const auto transform = [&] {
          const auto columns = each_axis(
              [&](std::size_t c) { return lane_of(posed.world.turn(blend.column(c)), i); });
          return each_axis([&](std::size_t r) {
            return Triple<T>{columns[0][r], columns[1][r], columns[2][r]};
          });
        };
        for (std::size_t k = data.slot_starts[slot + i]; k < data.slot_starts[slot + i + 1]; ++k) {
          write(data.slot_vertices[k], to_vec3(lane_of(points, i)), transform);
        }
      }
    }
  }
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// Writes the world position of each vertex that is shown, at its place in the mesh.
///
/// `positions` needs `skin.vertex_count()` elements; those of hidden parts are left alone. Returns
/// false, and writes nothing, if the pose is not finite.
template <Scalar T>
bool posed_vertices(const BasicSkin<T>& skin, const BasicPose<T>& pose,
                    std::span<Vec3<std::type_identity_t<T>>> positions) noexcept {
  return detail::expect(positions.size() >= skin.vertex_count(),
                        "posed_vertices: positions is shorter than the mesh") &&
         detail::with_pose<bool>(skin, pose, [&](const auto& posed, auto /*carrier*/) {
           detail::for_each_posed_vertex(
               posed, [&](std::size_t v, const Vec3<T>& point, const auto& /*transform*/) {
                 positions[v] = point;
               });
           return true;
         });
}

/// The same, and turns each of `rest_normals` into `normals`.
///
/// A normal goes through the inverse transpose of its vertex's transform, so it stays upright under
/// shear and uneven scale. It has unit length, or none where the surface has collapsed. Morphs do
/// not turn normals; morph `rest_normals` first if they should.
template <Scalar T, PointBufferOf<T> Normals>
bool posed_vertices(const BasicSkin<T>& skin, const BasicPose<T>& pose,
                    std::span<Vec3<std::type_identity_t<T>>> positions, const Normals& rest_normals,
                    std::span<Vec3<std::type_identity_t<T>>> normals) noexcept {
  using namespace detail;
  return expect(min_of(min_of(positions.size(), normals.size()), size_of(rest_normals)) >=
                    skin.vertex_count(),
                "posed_vertices: positions, rest_normals or normals is shorter than the mesh") &&
         with_pose<bool>(skin, pose, [&](const Posed<T>& posed, auto /*carrier*/) {
           for_each_posed_vertex(
               posed, [&](std::size_t v, const Vec3<T>& point, const auto& transform) {
                 positions[v] = point;
                 normals[v] = carry_normal<T>(transform(), element(rest_normals, v));
               });
           return true;
         });
}

}  // namespace footing::inline FOOTING_ISA
