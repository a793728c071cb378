// A SkinnedMesh from vertex buffers.
#pragma once

#include "../detail/skin/mesh_checks.hpp"
#include "../detail/skin/vertex.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
Result<BasicSkinnedMesh<T>> copy_mesh(const VertexSource<T>& vertices, const Source<Index>& indices,
                                      std::span<const BasicJoint<T>> joints) {
  if (const Fault fault = index_count_fault(indices.size())) return *fault;
  BasicSkinnedMesh<T> mesh;
  mesh.joints.assign(joints.begin(), joints.end());
  if (const Fault fault = shape_fault(mesh)) return *fault;

  SkinVertex<T> vertex;
  std::size_t stride = 0;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (const Fault fault = vertices.read(i, joint_limit(mesh), vertex)) return *fault;
    stride = max_of(stride, vertex.count);
  }
  mesh.positions.resize(vertices.size());
  mesh.influences.resize(vertices.size() * stride);
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (const Fault fault = vertices.read(i, joint_limit(mesh), vertex)) return *fault;
    mesh.positions[i] = vertex.position;
    std::copy_n(vertex.slots.data(), min_of(vertex.count, stride),
                mesh.influences.data() + i * stride);
  }
  mesh.indices.resize(indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::int64_t index = indices[i].value;
    if (const Fault fault = index_fault(index, i, vertices.size())) return *fault;
    mesh.indices[i] = static_cast<std::uint32_t>(index);
  }
  return mesh;
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// Copies vertex buffers into a `SkinnedMesh` of one part.
///
/// `joint_indices` and `weights` have an element for each vertex, with up to 32 numbers in it.
/// `indices` is a triangle list, and may be empty. Gives an `Error` if lengths disagree, a number
/// is not finite or over its limit, an index is out of range, or a weight is on a joint beyond
/// `joints` where those are given.
template <PointBuffer Positions, JointBuffer Joints, WeightBuffer WeightRange, IndexBuffer Indices>
Result<BasicSkinnedMesh<detail::PointsScalar<Positions>>> make_skinned_mesh(
    const Positions& positions, const Joints& joint_indices, const WeightRange& weights,
    const Indices& indices,
    std::span<const BasicJoint<detail::PointsScalar<Positions>>> joints = {}) {
  const detail::VertexBuffers<Positions, Joints, WeightRange> buffers{positions, joint_indices,
                                                                      weights};
  if (const detail::Fault fault = buffers.fault()) return *fault;
  return detail::copy_mesh(detail::VertexSource<detail::PointsScalar<Positions>>(&buffers),
                           detail::index_source(indices), joints);
}

/// A `SkinnedMesh` that follows one joint rigidly, as a sword follows a hand.
///
/// The joint's `inverse_bind` takes `positions` to its node's space.
template <PointBuffer Positions, IndexBuffer Indices>
Result<BasicSkinnedMesh<detail::PointsScalar<Positions>>> make_rigid_mesh(
    const Positions& positions, const Indices& indices,
    const BasicJoint<detail::PointsScalar<Positions>>& joint) {
  const auto each = [&positions](auto value) {
    return view(positions, [value](const auto& /*position*/) { return value; });
  };
  return make_skinned_mesh(positions, each(0), each(1.0F), indices, {&joint, 1});
}

}  // namespace footing::inline FOOTING_ISA
