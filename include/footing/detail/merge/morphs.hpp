// The morph targets of a merge.
#pragma once

#include "joints.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Names the merged morphs, and fills each part's `morphs`.
///
/// Morphs with no name stay apart, and so do those of one part: its second "smile" joins the other
/// parts' second.
template <Scalar T>
Fault match_morphs(std::span<const BasicSkinnedMesh<T>* const> meshes, const MergeOptions& options,
                   BasicMergedMesh<T>& merged) {
  std::vector<BasicMorph<T>>& morphs = merged.mesh.morphs;
  std::map<std::pair<std::string_view, std::size_t>, std::uint32_t> places;
  for (std::size_t p = 0; p < meshes.size(); ++p) {
    std::map<std::string_view, std::size_t> seen;
    for (const BasicMorph<T>& morph : meshes[p]->morphs) {
      auto place = static_cast<std::uint32_t>(morphs.size());
      if (!options.keep_morphs_apart && !morph.name.empty())
        place = places.try_emplace({morph.name, seen[morph.name]++}, place).first->second;
      if (place == morphs.size()) morphs.push_back({morph.name});
      merged.parts[p].morphs.push_back(place);
    }
    if (morphs.size() > max_morphs) {
      return in_part(
          {ErrorCode::over_limit, max_morphs, static_cast<double>(morphs.size()), max_morphs,
           "it brings the morph targets to {value}, over the limit of {limit} (give those that "
           "belong together one name)"},
          p);
    }
  }
  return std::nullopt;
}

/// Copies one part's offsets. Parts must come in the order of their vertices.
template <Scalar T>
void copy_offsets(const BasicSkinnedMesh<T>& mesh, const BasicMergedPart<T>& part, bool sparse,
                  BasicSkinnedMesh<T>& out) {
  const bool moves = part.transform != Mat4<T>(1);
  for (std::size_t m = 0; m < mesh.morphs.size(); ++m) {
    const BasicMorph<T>& from = mesh.morphs[m];
    BasicMorph<T>& to = out.morphs[part.morphs[m]];
    if (!sparse) to.offsets.resize(out.positions.size(), Vec3<T>(0));
    if (all_within(from.offsets.data(), from.offsets.size(), 0)) continue;
    for (std::size_t k = 0; k < from.offsets.size(); ++k) {
      const std::size_t vertex = part.first_vertex + moved_vertex(from, k);
      const Vec3<T> offset =
          moves ? transform_direction(part.transform, from.offsets[k]) : from.offsets[k];
      if (!sparse) {
        to.offsets[vertex] = offset;
      } else if (offset != Vec3<T>(0)) {
        to.vertices.push_back(static_cast<std::uint32_t>(vertex));
        to.offsets.push_back(offset);
      }
    }
  }
}

}  // namespace footing::detail::inline FOOTING_ISA
