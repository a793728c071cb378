// A ray against a posed character.
#pragma once

#include "../detail/geometry/ray_filter.hpp"
#include "../detail/geometry/ray_triangle.hpp"
#include "../detail/skin/triangle_walk.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
struct PickVisitor {
  RaySearch<T> search;
  RayFilter<T> filter;

  FOOTING_INLINE LaneMask<T> reaches(const LaneBox<Lanes<T>>& box, Lanes<T>& depth) const noexcept {
    return filter.enters(box, depth);
  }
  [[nodiscard]] T last_depth() const noexcept { return filter.last_depth(); }

  void visit(const PosedLeaf<T>& posed) noexcept {
    unsigned lanes = 0;
    for (std::size_t first = 0; first < posed.leaf.count; first += Lanes<T>::width) {
      lanes |= filter.may_hit(posed, first) << first;
    }
    for (lanes &= (1U << posed.leaf.count) - 1; lanes != 0;) {
      const std::size_t i = take_lowest(lanes);
      if (search.offer(posed.triangle(i), posed.leaf.ids[i])) filter.shorten(search.most);
    }
  }
};

/// The three slots of a triangle, if the skin has it.
template <Scalar T>
std::optional<Triple<std::uint32_t>> slots_of(const SkinData<T>* data,
                                              std::size_t triangle) noexcept {
  if (data == nullptr || triangle >= data->corner_slots.size() / 3 ||
      data->corner_slots[3 * triangle] == no_joint)
    return std::nullopt;
  return each_axis([&](std::size_t c) { return data->corner_slots[3 * triangle + c]; });
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// The nearest posed triangle that `ray` hits, on either side, among the parts that are shown.
///
/// Exact and watertight on the vertices that `posed_vertices` gives. Everything in the hit is in
/// world space, and its front is that of the posed corners, so a mirroring pose turns it over.
template <Scalar T>
[[nodiscard]] std::optional<BasicRayHit<T>> raycast(
    const BasicSkin<T>& skin, const BasicPose<T>& pose, const BasicRay<T>& ray,
    const BasicRayOptions<T>& options = {}) noexcept {
  using namespace detail;
  using Answer = std::optional<BasicRayHit<T>>;
  return with_pose<Answer>(
      skin, pose, [&]<class Carrier>(const Posed<T>& posed, std::type_identity<Carrier>) -> Answer {
        if (!can_cast(ray, options) || options.mask == 0) return std::nullopt;
        // Dual quaternions can swing a vertex further out than any of its joints takes it.
        const double reach =
            std::same_as<Carrier, LinearCarrier<T>> ? posed.limits.reach : max_posed;
        const T extent = static_cast<T>(reach) + largest_magnitude(Vec3<T>(pose.to_world[3]));
        PickVisitor<T> visitor{{ray, options}, {ray.origin, ray.direction, extent}};
        visitor.filter.shorten(visitor.search.most);
        walk_triangles<Carrier>(posed, visitor);
        return visitor.search.hit();
      });
}

/// The palette entry with the most weight at a hit on `skin`, for hit zones. The lower wins a tie.
///
/// Gives no value if the hit's triangle is not the skin's, or if no joint has weight there.
template <Scalar T>
[[nodiscard]] std::optional<std::uint32_t> dominant_joint(const BasicSkin<T>& skin,
                                                          const BasicRayHit<T>& hit) noexcept {
  using namespace detail;
  const SkinData<T>* data = Access::data(skin);
  const auto slots = slots_of(data, hit.triangle);
  if (!slots || !in_range(hit.barycentric)) return std::nullopt;
  const auto pulls = each_axis(
      [&](std::size_t c) { return data->blocks[(*slots)[c] / row_size].pulls.of(data->pulls); });
  BasicInfluence<T> best;
  for (const auto& candidates : pulls) {
    for (const Pull<T>& candidate : candidates) {
      const auto weights = each_axis([&](std::size_t c) {
        const auto found = std::find_if(pulls[c].begin(), pulls[c].end(), [&](const Pull<T>& pull) {
          return pull.joint == candidate.joint;
        });
        return found != pulls[c].end() ? found->weights[(*slots)[c] % row_size] : T{0};
      });
      const T weight = dot_of(weights, splat<T>(hit.barycentric));
      if (weight > best.weight || (weight == best.weight && candidate.joint < best.joint))
        best = {candidate.joint, weight};
    }
  }
  return best.weight > 0 ? std::optional(best.joint) : std::nullopt;
}

}  // namespace footing::inline FOOTING_ISA
