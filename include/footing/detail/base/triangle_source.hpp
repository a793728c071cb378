// Any receiver behind one type, so that the engine is compiled once for all of them.
#pragma once

#include "../../core/shapes.hpp"
#include "function_ref.hpp"

namespace footing::detail {

/// Takes a triangle, its id and its tag.
template <Scalar T>
using TriangleCallback = FunctionRef<void(const BasicTriangle<T>&, std::uint32_t, std::uint32_t)>;

/// A receiver's `for_each_near`. On the library's own levels the callback goes from one part of the
/// engine to the other, so no triangle passes through code from the game's file.
template <Scalar T>
using TriangleSource = FunctionRef<void(const BasicAabb<T>&, TriangleCallback<T>)>;

/// A search for the triangles in a decal's box: see geometry/box_search.hpp.
template <Scalar T>
struct BoxSearch;
/// Runs such a search on a receiver.
template <Scalar T>
using BoxSource = FunctionRef<void(BoxSearch<T>&)>;

/// The normals at a triangle's three corners, of any length. Zeros stand for none.
using CornerNormals = BasicTriangle<double>;

inline namespace FOOTING_ISA {

inline CornerNormals no_normals() noexcept {
  return {Vec3<double>(0), Vec3<double>(0), Vec3<double>(0)};
}

/// What to pass for a `TriangleSource<T>`. It borrows `receiver`.
template <Scalar T, class R>
auto triangles_of(const R& receiver) noexcept {
  return [&receiver](const BasicAabb<T>& box, TriangleCallback<T> visit) {
    for_each_near(receiver, box, visit);
  };
}

/// Whether the backs of a receiver's triangles count as fronts.
template <class R>
bool is_two_sided([[maybe_unused]] const R& receiver) noexcept {
  if constexpr (requires { receiver.two_sided(); }) return receiver.two_sided();
  return false;
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
