// Every posed vertex of a Skin.
#pragma once

#include "posed.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Calls `write(vertex, position, transform)` for each vertex that is shown. `transform()` gives
/// the rows of the matrix that turned it.
template <Scalar T, class Write>
void for_each_posed_vertex(const Skinner<T>& posed, Write write) noexcept {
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
