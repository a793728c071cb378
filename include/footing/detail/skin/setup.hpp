// Defines the entry points of `skin` that make a mesh, and that build and describe a Skin.
#pragma once

#include "build.hpp"
#include "entry.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
Result<BasicSkinnedMesh<T>> SkinSetup<T, Isa>::make_mesh(const VertexSource<T>& vertices,
                                                         const Source<Index>& indices,
                                                         std::span<const BasicJoint<T>> joints) {
  if (const Fault fault = buffers_fault(vertices)) return *fault;
  if (const Fault fault = index_count_fault(indices.size())) return *fault;
  BasicSkinnedMesh<T> mesh;
  mesh.joints.assign(joints.begin(), joints.end());
  if (const Fault fault = shape_fault(mesh)) return *fault;

  SkinVertex<T> vertex;
  std::size_t stride = 0;
  for (std::size_t i = 0; i < vertices.position_count; ++i) {
    if (const Fault fault = read_vertex(vertices, i, joint_limit(mesh), vertex)) return *fault;
    stride = max_of(stride, vertex.count);
  }
  mesh.positions.resize(vertices.position_count);
  mesh.influences.resize(vertices.position_count * stride);
  for (std::size_t i = 0; i < vertices.position_count; ++i) {
    if (const Fault fault = read_vertex(vertices, i, joint_limit(mesh), vertex)) return *fault;
    mesh.positions[i] = vertex.position;
    std::copy_n(vertex.slots.data(), min_of(vertex.count, stride),
                mesh.influences.data() + i * stride);
  }
  mesh.indices.resize(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::int64_t index = indices[i].value;
    if (const Fault fault = index_fault(index, i, vertices.position_count)) return *fault;
    mesh.indices[i] = static_cast<std::uint32_t>(index);
  }
  return mesh;
}

template <Scalar T, class Isa>
Result<SkinHandle<T>> SkinSetup<T, Isa>::build(const BasicSkinnedMesh<T>& mesh,
                                               const SkinOptions& options, MemoryResource* memory) {
  if (const Fault fault = options_fault(options)) return *fault;
  if (const Fault fault = mesh_fault(mesh)) return *fault;
  VertexTable<T> table;
  if (const Fault fault = table.read(mesh, options)) return *fault;
  SkinData<T> grown{heap(), options};
  SkinBuilder<T>(mesh, table, grown).build();

  // Arrays keep their own resource when assigned, so `memory` gets each once, at its final size.
  SkinHandle<T> skin;
  SkinData<T>& data = Access::create(skin, memory);
  grown.memory = data.memory;
  data = grown;
  return skin;
}

template <Scalar T, class Isa>
BasicAabb<T> SkinSetup<T, Isa>::bounds(const SkinHandle<T>& skin) noexcept {
  return Access::data(skin) != nullptr ? Access::data(skin)->rest_bounds : BasicAabb<T>{};
}

template <Scalar T, class Isa>
std::size_t SkinSetup<T, Isa>::palette_size(const SkinHandle<T>& skin) noexcept {
  return Access::data(skin) != nullptr ? Access::data(skin)->palette_size : 0;
}

template <Scalar T, class Isa>
std::size_t SkinSetup<T, Isa>::vertex_count(const SkinHandle<T>& skin) noexcept {
  return Access::data(skin) != nullptr ? Access::data(skin)->vertex_count : 0;
}

template <Scalar T, class Isa>
std::size_t SkinSetup<T, Isa>::memory_bytes(const SkinHandle<T>& skin) noexcept {
  return Access::memory_bytes(skin);
}

}  // namespace footing::detail
