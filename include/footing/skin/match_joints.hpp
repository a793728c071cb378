// Matching the joints of meshes from different files.
#pragma once

#include "buffers.hpp"

namespace footing::inline FOOTING_ISA {

/// The mesh's joints with their nodes renumbered, by name, for another file's nodes.
///
/// `own_names` has the name of each node in the mesh's own file, and `target_names` in the other.
/// Assign the result to `mesh.joints` before merging. Gives an `Error` with the name if a joint's
/// name is empty, is not among the target's, or is on several nodes of either that could be meant.
template <Scalar T, NameBuffer OwnNames, NameBuffer TargetNames>
Result<std::vector<BasicJoint<T>>> match_joints(const BasicSkinnedMesh<T>& mesh,
                                                const OwnNames& own_names,
                                                const TargetNames& target_names) {
  return detail::MergeSetup<T>::match_joints(
      mesh, detail::size_of(own_names), detail::name_reader(own_names),
      detail::size_of(target_names), detail::name_reader(target_names));
}

}  // namespace footing::inline FOOTING_ISA
