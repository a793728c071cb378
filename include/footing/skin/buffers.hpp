// What the user's buffers of joints, weights, instances, meshes and names must be.
#pragma once

#include "../core/ranges.hpp"
#include "../detail/merge/entry.hpp"
#include "../detail/skin/entry.hpp"

namespace footing {

/// A buffer with, for each vertex, a glm vector or a range of integers, or a single one.
template <class R>
concept JointBuffer = Buffer<R> && std::integral<detail::NumberOf<R>>;

/// A buffer with, for each vertex, a glm vector or a range of weights, or a single one.
/// Integer weights are fractions of their type's largest value.
template <class R>
concept WeightBuffer = Buffer<R> && std::is_arithmetic_v<detail::NumberOf<R>>;

/// A buffer of `BasicInstance<T>`. Use `view` to make them from the game's own units.
template <class R, class T>
concept InstanceBuffer = Buffer<R> && std::same_as<detail::ElementOf<R>, BasicInstance<T>>;

/// A buffer of `BasicSkinnedMesh`, or of plain or smart pointers to them.
template <class R>
concept MeshBuffer = Buffer<R> && Scalar<detail::MeshesScalar<R>>;

/// A buffer that has, for each part of a merge, a buffer with an element for each vertex, or none.
template <class R>
concept PartBuffers = Buffer<R> && Buffer<detail::ElementOf<R>>;

/// A buffer of strings, string views or C strings.
template <class R>
concept NameBuffer = Buffer<R> && std::convertible_to<detail::ElementOf<R>, std::string_view>;

}  // namespace footing
