// Matching the joints of meshes from different files.
#pragma once

#include "types.hpp"

namespace footing {

/// A buffer of strings, string views or C strings.
template <class R>
concept NameBuffer = Buffer<R> && std::convertible_to<detail::ElementOf<R>, std::string_view>;

inline namespace FOOTING_ISA {

/// The mesh's joints with their nodes renumbered, by name, for another file's nodes.
///
/// `own_names` has the name of each node in the mesh's own file, and `target_names` in the other.
/// Assign the result to `mesh.joints` before merging. Gives an `Error` with the name if a joint's
/// name is empty, is not among the target's, or is on several nodes of either that could be meant.
template <Scalar T, NameBuffer OwnNames, NameBuffer TargetNames>
Result<std::vector<BasicJoint<T>>> match_joints(const BasicSkinnedMesh<T>& mesh,
                                                const OwnNames& own_names,
                                                const TargetNames& target_names) {
  struct Match {
    std::uint32_t target = 0;
    std::size_t count = 0;
    std::optional<std::uint32_t> own{};
  };
  const auto name_of = [](const auto& names, std::size_t node) {
    return std::string(std::string_view(detail::element(names, node)));
  };
  std::map<std::string, Match> matches;
  for (std::uint32_t node = 0; node < detail::size_of(target_names); ++node) {
    Match& match = matches[name_of(target_names, node)];
    match = {node, match.count + 1};
  }
  std::vector<BasicJoint<T>> joints = mesh.joints;
  for (std::size_t j = 0; j < joints.size(); ++j) {
    const std::uint32_t node = joints[j].node;
    if (node >= detail::size_of(own_names)) {
      return Error{ErrorCode::joint_out_of_range, j, static_cast<double>(node),
                   detail::size_of(own_names),
                   "joint {index} follows node {value}, but there are {limit} names (give one for "
                   "each node, not for each joint)"};
    }
    const std::string name = name_of(own_names, node);
    Match& match = matches[name];
    if (name.empty() || match.count != 1 || match.own.value_or(node) != node) {
      Error error = name.empty() || match.count == 0
                        ? Error{ErrorCode::name_not_found, j, 0, 0,
                                "joint {index} is named \"{name}\", and no node of the target is "
                                "(rename it, or drop it if unused)"}
                        : Error{ErrorCode::ambiguous_name, j, 0, 0,
                                "joint {index} is named \"{name}\", and so is more than one node "
                                "(give each its own name)"};
      name.copy(error.name.data(), error.name.size() - 1);
      return error;
    }
    match.own = node;
    joints[j].node = match.target;
  }
  return joints;
}

}  // namespace FOOTING_ISA
}  // namespace footing
