// A receiver where a transform puts it.
#pragma once

#include "receiver.hpp"

namespace footing::inline FOOTING_ISA {

/// A receiver that is `receiver` moved by `transform`, with no copy. It borrows `receiver`.
///
/// Its triangles are those that `extract_triangles` gives with that transform, so a mirror keeps
/// fronts in front. Gives an `Error` for a transform that is not finite or cannot be inverted.
template <Scalar T, Receiver<T> R>
Result<detail::PlacedReceiver<R, T>> place(const R& receiver, const Mat4<T>& transform) noexcept {
  const auto placement = detail::ShapeTests<T>::placement(transform);
  if (!placement) return placement.error();
  return detail::PlacedReceiver<R, T>{&receiver, *placement, detail::is_two_sided(receiver)};
}

/// Refused: the result would outlive the receiver.
template <Scalar T, Receiver<T> R>
void place(const R&&, const Mat4<T>&) = delete;

/// Calls `visit(triangle, id, tag)` for each triangle of what `place` returned that touches `box`,
/// and maybe for others nearby. The box and the triangles are in world space.
template <class R, Scalar T, TriangleVisitor<T> Visit>
void for_each_near(const detail::PlacedReceiver<R, T>& placed, const BasicAabb<T>& box,
                   Visit&& visit) {
  if (placed.receiver == nullptr) return;
  detail::ShapeTests<T>::for_each_placed(detail::triangles_of<T>(*placed.receiver),
                                         placed.placement, box, visit);
}

}  // namespace footing::inline FOOTING_ISA
