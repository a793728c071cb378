// Anything that can list its triangles near a box.
#pragma once

#include "../detail/base/source.hpp"
#include "../detail/base/validate.hpp"
#include "../detail/exact/predicates.hpp"
#include "boxes.hpp"

namespace footing {

/// Takes a triangle, its id and its tag.
template <class F, class T>
concept TriangleVisitor = std::invocable < F&,
        const BasicTriangle<T>
&, std::uint32_t, std::uint32_t > ;

namespace detail {

template <Scalar T>
struct AnyTriangleVisitor {
  void operator()(const BasicTriangle<T>& /*triangle*/, std::uint32_t /*id*/,
                  std::uint32_t /*tag*/) const noexcept {}
};

template <class R>
bool is_two_sided([[maybe_unused]] const R& receiver) noexcept {
  if constexpr (requires { receiver.two_sided(); }) return receiver.two_sided();
  return false;
}

}  // namespace detail

inline namespace FOOTING_ISA {

/// Calls `visit(triangle, id, tag)` for each triangle of a buffer whose box meets `box`.
/// A triangle that is not finite or is over the limit is skipped.
template <Scalar T, TriangleBuffer Triangles, TriangleVisitor<T> Visit>
requires std::same_as<detail::TrianglesScalar<Triangles>, T>
void for_each_near(const Triangles& triangles, const BasicAabb<T>& box, Visit&& visit) {
  for (std::size_t id = 0; id < detail::size_of(triangles); ++id) {
    const BasicTriangle<T>& triangle = detail::element(triangles, id);
    if (detail::in_range(triangle) && overlaps(bounds(triangle), box))
      visit(triangle, static_cast<std::uint32_t>(id), all_tags);
  }
}

/// The triangle at this place in a buffer, if there is one and it is finite and within the limit.
template <TriangleBuffer Triangles>
[[nodiscard]] std::optional<detail::ElementOf<Triangles>> triangle_at(const Triangles& triangles,
                                                                      std::uint32_t id) noexcept {
  if (id >= detail::size_of(triangles) || !detail::in_range(detail::element(triangles, id)))
    return std::nullopt;
  return detail::element(triangles, id);
}

/// Calls the member function of that name, where the user's own type has one.
template <Scalar T, class Own, TriangleVisitor<T> Visit>
requires requires(const Own& own, const BasicAabb<T>& box, Visit& visit) {
  own.for_each_near(box, visit);
}
void for_each_near(const Own& own, const BasicAabb<T>& box, Visit&& visit) {
  own.for_each_near(box, visit);
}

/// A source of triangles, such as a decal can fall on.
///
/// It has `for_each_near(box, visit)`, as a member or as a free function that takes it first. That
/// calls `visit(triangle, id, tag)` once for each triangle that touches the box, and may do so for
/// others nearby. Buffers of triangles and all built levels are receivers.
template <class R, class T = float>
concept Receiver = requires(const R& receiver, const BasicAabb<T>& box,
                            detail::AnyTriangleVisitor<T> visit) {
  for_each_near(receiver, box, visit);
};

/// Whether a triangle and a box share a point. Exact: touching counts. A triangle with no area
/// never does.
template <Scalar T>
[[nodiscard]] bool overlaps(const BasicTriangle<T>& t, const BasicAabb<T>& box) noexcept {
  using namespace detail;
  if (!in_range(t) || !overlaps(bounds(t), box)) return false;
  const BasicAabb<T> own = bounds(t);
  Point3 ahead(0);
  Point3 behind(0);
  const auto clipped = [&](int axis, bool high) -> double {
    return high ? min_of(box.max[axis], own.max[axis]) : max_of(box.min[axis], own.min[axis]);
  };
  bool has_area = false;
  for (int axis = 0; axis < 3; ++axis) {
    const std::array corners{without_axis(t.a, axis), without_axis(t.b, axis),
                             without_axis(t.c, axis)};
    const double side = signed_area<T>(corners[0], corners[1], corners[2]).fraction;
    has_area = has_area || side != 0;
    ahead[axis] = clipped(axis, side > 0);
    behind[axis] = clipped(axis, side <= 0);
    for (std::size_t i = 0; i < 3; ++i) {
      const Point2 from = corners[side < 0 ? (i + 1) % 3 : i];
      const Point2 to = corners[side < 0 ? i : (i + 1) % 3];
      const Point2 innermost(clipped((axis + 1) % 3, to.y < from.y),
                             clipped((axis + 2) % 3, to.x > from.x));
      if (signed_area<T>(from, to, innermost).fraction < 0) return false;
    }
  }
  const auto height = [&t](const Point3& p) {
    return normal_along<T>(Point3(t.a), Point3(t.b), Point3(t.c), Point3(t.a), p).fraction;
  };
  return has_area && height(ahead) >= 0 && height(behind) <= 0;
}

/// Calls `visit(triangle, id, tag)` once for each triangle that shares a point with `box`, exactly.
template <Scalar T, Receiver<T> R, TriangleVisitor<T> Visit>
void for_each_touching(const R& receiver, const BasicAabb<T>& box, Visit&& visit,
                       std::uint32_t mask = all_tags) {
  if (detail::has_nan(box)) return;
  for_each_near(receiver, box,
                [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag) {
                  if (detail::mask_takes(mask, tag) && overlaps(triangle, box))
                    visit(triangle, id, tag);
                });
}

}  // namespace FOOTING_ISA
}  // namespace footing
