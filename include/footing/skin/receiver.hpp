// A posed character as a source of triangles, for decals on it and shadows of it.
#pragma once

#include "../detail/bvh/bvh8.hpp"
#include "pick.hpp"

namespace footing {
namespace detail {

template <Scalar T>
struct PosedSkin {
  const SkinData<T>* data = nullptr;  ///< Null if the skin is empty or the pose cannot be used.
  BasicPose<T> pose{};
  PoseLimits<T> limits{};
};

inline namespace FOOTING_ISA {

template <Scalar T, class Visit>
struct BoxVisitor {
  const BasicAabb<T>& box;
  Visit& take;

  FOOTING_INLINE LaneMask<T> reaches(const LaneBox<Lanes<T>>& boxes,
                                     Lanes<T>& /*depth*/) const noexcept {
    return boxes_meet(boxes, LaneBox<Lanes<T>>::of(box));
  }
  static T last_depth() noexcept { return 0; }
  void visit(const PosedLeaf<T>& posed) const {
    for (std::size_t i = 0; i < posed.leaf.count; ++i) {
      const BasicTriangle<T> triangle = posed.triangle(i);
      if (overlaps(bounds(triangle), box)) take(triangle, posed.leaf.ids[i], all_tags);
    }
  }
};

/// Calls `visit(triangle, id, tag)` for each posed triangle that is shown and whose box meets
/// `box`.
template <Scalar T, TriangleVisitor<T> Visit>
void for_each_near(const PosedSkin<T>& skin, const BasicAabb<T>& box, Visit&& visit) {
  if (skin.data == nullptr || has_nan(box)) return;
  const Posed<T> posed(*skin.data, skin.pose, skin.limits);
  BoxVisitor<T, Visit> visitor{box, visit};
  if (skin.data->options.blending == Blending::linear)
    return walk_triangles<LinearCarrier<T>>(posed, visitor);
  walk_triangles<DualCarrier<T>>(posed, visitor);
}

/// The posed triangle with this id, if it is shown.
template <Scalar T>
std::optional<BasicTriangle<T>> triangle_at(const PosedSkin<T>& skin, std::uint32_t id) noexcept {
  const auto slots = slots_of(skin.data, id);
  if (!slots) return std::nullopt;
  const auto& parts = skin.data->parts;
  const auto part = std::partition_point(parts.begin(), parts.end(), [&](const PartData& p) {
    return p.blocks.first + p.blocks.count <= (*slots)[0] / row_size;
  });
  if (!is_shown(skin.pose, static_cast<std::size_t>(part - parts.begin()))) return std::nullopt;
  const Posed<T> posed(*skin.data, skin.pose, skin.limits);
  const auto corner = [&](std::uint32_t slot) {
    const std::size_t lane = slot % Lanes<T>::width;
    return to_vec3(lane_of(
        posed.moved(posed.turned(skin.data->blocks[slot / row_size], slot % row_size - lane)),
        lane));
  };
  return BasicTriangle<T>{corner((*slots)[0]), corner((*slots)[1]), corner((*slots)[2])};
}

}  // namespace FOOTING_ISA
}  // namespace detail

inline namespace FOOTING_ISA {

using detail::for_each_near;
using detail::triangle_at;

/// A character in one pose as a `Receiver`, and for `triangle_at`. It borrows the skin and the
/// pose's spans.
///
/// It has no triangles if the pose is not finite.
template <Scalar T>
[[nodiscard]] detail::PosedSkin<T> posed(const BasicSkin<T>& skin,
                                         const BasicPose<T>& pose) noexcept {
  return detail::with_pose<detail::PosedSkin<T>>(
      skin, pose, [](const auto& checked, auto /*carrier*/) {
        return detail::PosedSkin<T>{&checked.data, checked.pose, checked.limits};
      });
}

/// Refused: the result would outlive the skin.
template <Scalar T>
void posed(const BasicSkin<T>&&, const BasicPose<T>&) = delete;

}  // namespace FOOTING_ISA
}  // namespace footing
