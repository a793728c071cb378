// A mesh in pieces that each fit a shader's palette.
#pragma once

#include "../skin/mesh_checks.hpp"
#include "entry.hpp"

namespace footing::detail {

inline namespace FOOTING_ISA {

inline void sort_unique(std::vector<std::uint32_t>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

inline std::uint32_t place_in(const std::vector<std::uint32_t>& sorted,
                              std::uint32_t value) noexcept {
  return static_cast<std::uint32_t>(std::lower_bound(sorted.begin(), sorted.end(), value) -
                                    sorted.begin());
}

/// Fills in a piece whose `triangles` and `joints` are set.
template <Scalar T>
void fill_piece(const BasicSkinnedMesh<T>& mesh, BasicMeshPiece<T>& piece) {
  std::sort(piece.triangles.begin(), piece.triangles.end());
  BasicSkinnedMesh<T>& out = piece.mesh;
  for (const std::size_t t : piece.triangles)
    out.indices.insert(out.indices.end(), &mesh.indices[3 * t], &mesh.indices[3 * t] + 3);
  piece.vertices = out.indices;
  sort_unique(piece.vertices);
  for (std::uint32_t& index : out.indices) index = place_in(piece.vertices, index);
  const std::size_t stride = mesh.influences_per_vertex();
  for (const std::size_t v : piece.vertices) {
    out.positions.push_back(mesh.positions[v]);
    for (const auto& [joint, weight] : std::span(mesh.influences).subspan(v * stride, stride)) {
      out.influences.push_back({weight != 0 ? place_in(piece.joints, joint) : 0, weight});
    }
  }
  for (std::size_t j = 0; !mesh.joints.empty() && j < piece.joints.size(); ++j)
    out.joints.push_back(mesh.joints[piece.joints[j]]);
  for (const BasicMorph<T>& morph : mesh.morphs) {
    BasicMorph<T>& to = out.morphs.emplace_back(BasicMorph<T>{morph.name});
    for (std::uint32_t v = 0; !morph.offsets.empty() && v < piece.vertices.size(); ++v) {
      const Vec3<T> offset = offset_of(morph, piece.vertices[v]);
      if (!morph.vertices.empty() && offset == Vec3<T>(0)) continue;
      to.offsets.push_back(offset);
      if (!morph.vertices.empty()) to.vertices.push_back(v);
    }
  }
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
Result<std::vector<BasicMeshPiece<T>>> MergeSetup<T, Isa>::split(const BasicSkinnedMesh<T>& mesh,
                                                                 std::size_t joint_limit) {
  if (const Fault fault = mesh_fault(mesh)) return *fault;
  // In this order, sets of joints that are alike come together.
  std::map<std::vector<std::uint32_t>, std::vector<std::uint32_t>> by_joints;
  SkinVertex<T> vertex;
  std::vector<std::uint32_t> joints;
  for (std::uint32_t t = 0; t < mesh.indices.size() / 3; ++t) {
    joints.clear();
    for (const std::uint32_t v : std::span(mesh.indices).subspan(3 * std::size_t{t}, 3)) {
      if (const Fault fault = MeshVertices<T>{mesh}.read(v, vertex)) return *fault;
      for (const auto& [joint, weight] : vertex.influences()) {
        if (weight != 0) joints.push_back(joint);
      }
    }
    sort_unique(joints);
    if (joints.size() > joint_limit) {
      return Error{ErrorCode::does_not_fit, t, static_cast<double>(joints.size()), joint_limit,
                   "triangle {index} alone uses {value} joints, over the limit of {limit} a piece "
                   "(raise it, or drop influences)"};
    }
    by_joints[joints].push_back(t);
  }
  // Greedy bin packing: each set goes to the piece to which it adds the fewest joints. Looking back
  // over only the last few pieces keeps the time linear.
  constexpr std::size_t open_pieces = 16;
  std::vector<BasicMeshPiece<T>> pieces;
  for (const auto& [needed, triangles] : by_joints) {
    std::size_t best = pieces.size();
    std::size_t fewest = max_joints + 1;
    for (std::size_t p = pieces.size() - min_of(pieces.size(), open_pieces); p < pieces.size();
         ++p) {
      const auto added = static_cast<std::size_t>(
          std::count_if(needed.begin(), needed.end(), [&](std::uint32_t j) {
            return !std::binary_search(pieces[p].joints.begin(), pieces[p].joints.end(), j);
          }));
      if (added >= fewest || pieces[p].joints.size() + added > joint_limit) continue;
      best = p;
      fewest = added;
    }
    BasicMeshPiece<T>& piece = best < pieces.size() ? pieces[best] : pieces.emplace_back();
    piece.triangles.insert(piece.triangles.end(), triangles.begin(), triangles.end());
    for (const std::uint32_t joint : needed) {
      const auto at = std::lower_bound(piece.joints.begin(), piece.joints.end(), joint);
      if (at == piece.joints.end() || *at != joint) piece.joints.insert(at, joint);
    }
  }
  for (BasicMeshPiece<T>& piece : pieces) fill_piece(mesh, piece);
  return pieces;
}

}  // namespace footing::detail
