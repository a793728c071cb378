// A buffer of triangles as a kind of ground. Each query looks at every triangle.
#pragma once

#include "../../core/boxes.hpp"
#include "kind.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
struct GroundKind<PlainLevel<T>> {
  static Up up(const PlainLevel<T>& level) noexcept { return level.up; }

  static void for_each(const PlainLevel<T>& level, const BasicAabb<T>& box, Sides sides,
                       GroundCallback<T> visit) noexcept {
    const bool two_sided = level.two_sided || sides == Sides::with_undersides;
    const BasicAabb<T> wanted = box_to_world_space(box, level.up);
    for_each_triangle(level, [&](const BasicTriangle<T>& triangle, std::uint32_t id,
                                 std::uint32_t tag) FOOTING_LAMBDA {
      if (!overlaps(bounds(triangle), wanted)) return true;
      if (const auto upward = face_up(project_triangle(triangle, level.up), two_sided, id, tag))
        visit(*upward);
      return true;
    });
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
