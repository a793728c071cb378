// A character that is prepared once, for fast queries in any pose.
#pragma once

#include "../detail/skin/entry.hpp"

namespace footing {

/// A character, prepared for bounds and picks in any pose. Made by `build_skin`.
///
/// It owns its data and never changes, so it serves any number of instances and threads. Copies are
/// cheap and share the data. A default or moved-from `Skin` gives empty boxes and misses.
template <Scalar T>
class BasicSkin : public detail::SkinHandle<T> {
 public:
  /// The box of the mesh's positions as they were given, with no pose.
  [[nodiscard]] BasicAabb<T> bounds() const noexcept { return detail::SkinSetup<T>::bounds(*this); }
  /// The shortest palette that will do: one more than the highest joint that has weight.
  [[nodiscard]] std::size_t palette_size() const noexcept {
    return detail::SkinSetup<T>::palette_size(*this);
  }
  /// The number of vertices in the mesh.
  [[nodiscard]] std::size_t vertex_count() const noexcept {
    return detail::SkinSetup<T>::vertex_count(*this);
  }
  /// The bytes that it and its copies hold together.
  [[nodiscard]] std::size_t memory_bytes() const noexcept {
    return detail::SkinSetup<T>::memory_bytes(*this);
  }
};
using Skin = BasicSkin<float>;  ///< In `float`.

inline namespace FOOTING_ISA {

/// Prepares `mesh` for bounds and picks in any pose, and keeps a copy of what those need. `options`
/// says how your shader skins. The result lives in `memory`, if given, which must outlive it and
/// its copies.
///
/// Gives an `Error` if the mesh's sizes disagree, a number is not finite or over its limit, or an
/// index, joint or part is out of range. Under `Weights::normalize`, a negative weight and a vertex
/// with no weight are errors too. So are dual quaternions together with `Weights::as_given`.
template <Scalar T>
Result<BasicSkin<T>> build_skin(const BasicSkinnedMesh<T>& mesh, const SkinOptions& options = {},
                                MemoryResource* memory = nullptr) {
  return detail::Access::adopt<BasicSkin<T>>(detail::SkinSetup<T>::build(mesh, options, memory));
}

}  // namespace FOOTING_ISA
}  // namespace footing
