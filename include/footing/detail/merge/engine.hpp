// Defines the entry points that merge, split and pack meshes.
#pragma once

#include "../skin/blend.hpp"
#include "entry.hpp"
#include "merge.hpp"
#include "pack.hpp"
#include "split.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
Result<std::vector<BasicJoint<T>>> MergeSetup<T, Isa>::match_joints(const BasicSkinnedMesh<T>& mesh,
                                                                    std::size_t own_count,
                                                                    NameReader own_name,
                                                                    std::size_t target_count,
                                                                    NameReader target_name) {
  struct Match {
    std::uint32_t target = 0;
    std::size_t count = 0;
    std::optional<std::uint32_t> own{};
  };
  std::map<std::string, Match> matches;
  for (std::uint32_t node = 0; node < target_count; ++node) {
    Match& match = matches[target_name(node)];
    match = {node, match.count + 1};
  }
  std::vector<BasicJoint<T>> joints = mesh.joints;
  for (std::size_t j = 0; j < joints.size(); ++j) {
    const std::uint32_t node = joints[j].node;
    if (node >= own_count) {
      return Error{ErrorCode::joint_out_of_range, j, static_cast<double>(node), own_count,
                   "joint {index} follows node {value}, but there are {limit} names (give one for "
                   "each node, not for each joint)"};
    }
    const std::string name = own_name(node);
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

template <Scalar T, class Isa>
Fault MergeSetup<T, Isa>::attribute_count_fault(const BasicMergedMesh<T>& merged,
                                                std::size_t buffers) noexcept {
  if (buffers == merged.parts.size()) return std::nullopt;
  return Error{ErrorCode::size_mismatch, 0, static_cast<double>(buffers), merged.parts.size(),
               "there are {value} attribute buffers for {limit} parts (give an empty one for a "
               "part that has none)"};
}

template <Scalar T, class Isa>
Fault MergeSetup<T, Isa>::attribute_length_fault(const BasicMergedMesh<T>& merged, std::size_t part,
                                                 std::size_t values) noexcept {
  const std::size_t count = merged.parts[part].vertex_count;
  if (values == 0 || values == count) return std::nullopt;
  return in_part(
      {ErrorCode::size_mismatch, 0, static_cast<double>(values), count,
       "there are {value} attribute values for {limit} vertices (give one for each, or none)"},
      part);
}

template <Scalar T, class Isa>
void MergeSetup<T, Isa>::rebake_normals(const Mat4<T>& transform,
                                        std::span<Vec3<T>> normals) noexcept {
  if (transform == Mat4<T>(1)) return;
  for (Vec3<T>& normal : normals) normal = transform_normal(Affine<T>::of(transform).rows, normal);
}

template <Scalar T, class Isa>
template <class Tangent>
void MergeSetup<T, Isa>::rebake_tangents(const Mat4<T>& transform,
                                         std::span<Tangent> tangents) noexcept {
  if (transform == Mat4<T>(1)) return;
  for (Tangent& tangent : tangents) {
    if (!in_range(Vec3<T>(tangent))) continue;
    const Vec3<T> unit = unit_or_zero(transform_direction(transform, Vec3<T>(tangent)));
    for (int axis = 0; axis < 3; ++axis) tangent[axis] = unit[axis];
  }
}

template <Scalar T, class Isa>
Result<std::vector<Vec2<T>>> MergeSetup<T, Isa>::to_atlas(const BasicMergedMesh<T>& merged,
                                                          std::span<const BasicAtlasRect<T>> rects,
                                                          Result<std::vector<Vec2<T>>> uvs) {
  if (rects.size() != merged.parts.size()) {
    return Error{ErrorCode::size_mismatch, 0, static_cast<double>(rects.size()),
                 merged.parts.size(),
                 "there are {value} atlas rectangles for {limit} parts (give one for each)"};
  }
  for (std::size_t p = 0; uvs && p < rects.size(); ++p) {
    const auto [origin, size] = rects[p];
    if (!in_range(Vec3<T>(origin, 0)) || !in_range(Vec3<T>(size, 0))) {
      return in_part({ErrorCode::not_finite, p, 0, 0,
                      "its atlas rectangle holds a NaN or an infinity (has the atlas no size?)"},
                     p);
    }
    if (origin == Vec2<T>(0) && size == Vec2<T>(1)) continue;
    for (std::size_t v = 0; v < merged.parts[p].vertex_count; ++v) {
      Vec2<T>& uv = (*uvs)[merged.parts[p].first_vertex + v];
      if (!is_within(Vec3<T>(uv - T{0.5}, 0), T{0.5} + T{1} / 256)) {
        return in_part({ErrorCode::does_not_fit, v, 0, 0,
                        "the uv of vertex {index} is outside 0..1, and would read a neighbour in "
                        "the atlas (keep a repeating texture apart)"},
                       p);
      }
      uv = origin + uv * size;
    }
  }
  return uvs;
}

}  // namespace footing::detail
