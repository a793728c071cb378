// The ground of a level that was not built as ground: a Surface, or what `place` or `posed`
// returns.
#pragma once

#include "../geometry/placement.hpp"
#include "../level/search.hpp"
#include "general_query.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
struct GroundKind<LevelRef<T>> {
  static Up up(const LevelRef<T>& level) noexcept { return level.up; }

  static void for_each(const LevelRef<T>& level, const BasicAabb<T>& box, Sides sides,
                       GroundCallback<T> visit) noexcept {
    const bool two_sided = level.two_sided || sides == Sides::with_undersides;
    const Region<T> region{clamp_to_limits(box_to_world_space(box, level.up))};
    search_level(level, region, all_tags, Copies::may_skip, [&](LevelSearch<T>& search) {
      for (std::size_t lane = 0; lane < search.size; ++lane) {
        const auto [triangle, rank, tag] = candidate_at(search, lane);
        if (const auto upward = face_up(project_triangle(triangle, level.up), two_sided, rank, tag))
          visit(*upward);
      }
    });
  }
};

}  // namespace footing::detail::inline FOOTING_ISA
