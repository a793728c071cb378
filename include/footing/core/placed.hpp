// A receiver where a transform puts it.
#pragma once

#include "../detail/geometry/placement.hpp"
#include "receiver.hpp"
#include "result.hpp"

namespace footing {
namespace detail {

template <class R, Scalar T>
struct PlacedReceiver {
  const R* receiver = nullptr;
  Placement<T> placement{};
  bool both_sides = false;

  [[nodiscard]] bool two_sided() const noexcept { return both_sides; }
};

inline namespace FOOTING_ISA {

template <class R, Scalar T, TriangleVisitor<T> Visit>
void for_each_near(const PlacedReceiver<R, T>& placed, const BasicAabb<T>& box, Visit&& visit) {
  if (placed.receiver == nullptr || has_nan(box) || box.empty()) return;
  const BasicAabb<T> wanted = within_limits(box);
  const double reach = largest_magnitude(box_to_local(placed.placement, wanted, Point3(0)));
  const auto [low, high] =
      box_to_local(placed.placement, wanted, 2.0 * placement_error_bound(placed.placement, reach));
  for_each_near(*placed.receiver, BasicAabb<T>{narrowed<T>(low), narrowed<T>(high)},
                [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
                  if (in_range(triangle))
                    visit(triangle_to_world(placed.placement, triangle), id, tag);
                });
}

}  // namespace FOOTING_ISA
}  // namespace detail

inline namespace FOOTING_ISA {

using detail::for_each_near;

/// A receiver that is `receiver` moved by `transform`, with no copy. It borrows `receiver`.
///
/// Its triangles are those that `extract_triangles` gives with that transform, so a mirror keeps
/// fronts in front. Gives an `Error` for a transform that is not finite or cannot be inverted.
template <Scalar T, Receiver<T> R>
Result<detail::PlacedReceiver<R, T>> place(const R& receiver, const Mat4<T>& transform) noexcept {
  const auto placement = detail::placement_of(transform);
  if (!placement) return placement.error();
  return detail::PlacedReceiver<R, T>{&receiver, *placement, detail::is_two_sided(receiver)};
}

/// Refused: the result would outlive the receiver.
template <Scalar T, Receiver<T> R>
void place(const R&&, const Mat4<T>&) = delete;

}  // namespace FOOTING_ISA
}  // namespace footing
