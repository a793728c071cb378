// Room for many decals, allocated once.
#pragma once

#include "../detail/base/fixed_stack.hpp"
#include "../detail/bvh/bvh8.hpp"
#include "../detail/decal/corner.hpp"
#include "types.hpp"

namespace footing {
namespace detail {

/// What a polygon adds to the count of layers.
struct LayerShare {
  std::uint64_t edges = 0;
  double twice_area = 0;
};

/// Eight faces as the light sees them: by corner, then x and y.
using FaceRow = std::array<std::array<Row<float>, 2>, 3>;

/// A triangle that reaches into a decal's box, in the decal's space.
struct DecalFace {
  std::array<DecalCorner, 3> corners;
  Vec3<double> normal;    ///< In the world, on the lit side.
  DecalCorner low, high;  ///< The box of the part that is inside.
  LayerShare share;
  std::uint32_t id;
  bool turned;    ///< Whether the light meets its back.
  bool receives;  ///< If not, it only stops the light.
};

/// A part of a face that waits to be tested against the faces from `next` on.
struct Fragment {
  std::uint32_t size;
  std::uint32_t next;
};

template <Scalar T>
struct DecalStorage {
  FixedStack<BasicDecalVertex<T>> vertices;
  FixedStack<std::uint32_t> indices;
  FixedStack<DecalFace> faces;
  FixedStack<std::uint32_t> order, bins;
  FixedStack<BvhNode<float>> nodes;
  FixedStack<FaceRow> rows;
  FixedStack<Fragment> fragments;
  FixedStack<DecalCorner> corners;
};

struct DecalAccess {
  template <class Buffer>
  static auto& storage(Buffer& buffer) noexcept {
    return buffer.storage_;
  }
};

}  // namespace detail

/// The meshes of any number of decals, for one draw call. It never allocates after it is made.
///
/// One thread may use a buffer at a time. It can be moved but not copied.
template <Scalar T>
class BasicDecalBuffer {
 public:
  /// A buffer with no room.
  BasicDecalBuffer() = default;

  /// Allocates room for `max_vertices`, their indices, and scratch, from `memory` if that is given.
  ///
  /// The scratch holds `max_triangles` in the box of one decal with occlusion, the hidden ones too.
  /// Zero means half of `max_vertices`, and at least 1,024. Either beyond `max_elements` is misuse.
  explicit BasicDecalBuffer(std::size_t max_vertices, std::size_t max_triangles = 0,
                            MemoryResource* memory = nullptr) {
    if (!detail::expect(max_vertices <= max_elements && max_triangles <= max_elements,
                        "DecalBuffer: the size is over max_elements"))
      return;
    const std::size_t faces =
        max_triangles != 0 ? max_triangles : detail::max_of<std::size_t>(max_vertices / 2, 1024);
    storage_ = {{max_vertices, memory},
                {3 * max_vertices, memory},
                {faces, memory},
                {faces, memory},
                {faces + 2, memory},
                {faces / 7 + 16, memory},
                {faces / detail::row_size + 1, memory},
                {faces + 64, memory},
                {4 * faces + 512, memory}};
  }

  /// The vertices of every decal since `clear`.
  [[nodiscard]] std::span<const BasicDecalVertex<T>> vertices() const noexcept {
    return storage_.vertices.span();
  }
  /// Their triangles, as a list. Fronts face the light.
  [[nodiscard]] std::span<const std::uint32_t> indices() const noexcept {
    return storage_.indices.span();
  }

  /// Forgets every decal, and keeps the room.
  void clear() noexcept {
    storage_.vertices.resize(0);
    storage_.indices.resize(0);
  }

  /// The bytes that it holds.
  [[nodiscard]] std::size_t memory_bytes() const noexcept {
    const auto& [vertices, indices, faces, order, bins, nodes, rows, fragments, corners] = storage_;
    return vertices.bytes() + indices.bytes() + faces.bytes() + order.bytes() + bins.bytes() +
           nodes.bytes() + rows.bytes() + fragments.bytes() + corners.bytes();
  }

 private:
  friend struct detail::DecalAccess;
  detail::DecalStorage<T> storage_;
};
using DecalBuffer = BasicDecalBuffer<float>;  ///< In `float`.

}  // namespace footing
