// Every floor under a point, and the ceiling over it.
#pragma once

#include "../detail/ground/general_query.hpp"

namespace footing {

/// Asks for the lowest surface that is more than `min_height` and at most `max_height` above a
/// point. +infinity means `unlimited`, and NaN gives a miss.
template <Scalar T>
struct BasicCeilingProbe {
  T min_height = 0;               ///< What is no higher than this is passed over, as the floor is.
  T max_height = unlimited_v<T>;  ///< How far up to look.
  std::uint32_t mask = all_tags;  ///< As `Probe::mask`.
};
using CeilingProbe = BasicCeilingProbe<float>;  ///< In `float`.

namespace detail::inline FOOTING_ISA {

template <Scalar T>
FOOTING_NOINLINE std::optional<FoundGround<T>> find_ceiling(
    const GroundRef<T>& floors, const Vec3<T>& point, const BasicCeilingProbe<T>& probe) noexcept {
  const auto reach = HeightSearch<T>::of(point, {probe.max_height, -probe.min_height}, floors.up);
  if (!reach || reach->low >= reach->high) return std::nullopt;
  // Upside down, the lowest is the highest.
  HeightSearch<T> search{reach->u, reach->v, -reach->high, next_below(-reach->low)};
  FoundGround<T> best{};
  floors.for_each({{search.u, search.v, reach->low}, {search.u, search.v, reach->high}},
                  Sides::with_undersides, [&](const GroundTriangle<T>& floor) {
                    if (!mask_takes(probe.mask, floor.tag)) return;
                    const auto sample = sample_at(floor, search.u, search.v);
                    if (sample && search.offer(-sample->height, floor.rank))
                      best = {floor, {search.u, search.v, sample->height}, sample->weights};
                  });
  return search.found() ? std::optional(best) : std::nullopt;
}

}  // namespace detail::inline FOOTING_ISA

inline namespace FOOTING_ISA {

/// Writes every floor under or over `point` that `probe` can reach, from top to bottom; or the
/// highest that fit in `out`. The first is what `ground_hit` gives for a probe with no radius.
///
/// Triangles whose heights there differ only by rounding, as on a shared edge, are one floor.
/// `probe.radius` is not used.
template <class G, Scalar T = detail::GroundScalar<G>>
requires AnyGround<G, T> Filled ground_floors(const G& ground, const Vec3<T>& point,
                                              std::span<GroundHitOf<G>> out,
                                              const BasicProbe<T>& probe = {})
noexcept {
  using namespace detail;
  const GroundRef<T> floors(ground);
  auto search = HeightSearch<T>::of(point, probe, floors.up);
  const auto foot = Foot<T>::of({.mask = probe.mask, .max_slope = probe.max_slope});
  Filled filled;
  if (!search || !foot) return filled;
  while (const auto found = find_ground(floors, *search, *foot)) {
    filled.truncated = filled.count == out.size();
    if (filled.truncated) break;
    out[filled.count++] = *hit_on(ground, found);
    search->high = next_below(found->point.h - height_error_bound(found->triangle));
  }
  return filled;
}

/// The lowest triangle above `point`, whichever way it faces: the underside of a bridge, or its
/// deck if it has none. The hit's normal points down. Of two at one height, the lower id wins.
///
/// Gives no value under the open sky, or if `point` is not finite.
template <class G, Scalar T = detail::GroundScalar<G>>
requires AnyGround<G, T>
[[nodiscard]] std::optional<GroundHitOf<G>> ceiling_hit(
    const G& ground, const Vec3<T>& point, const BasicCeilingProbe<T>& probe = {}) noexcept {
  auto hit =
      detail::hit_on(ground, detail::find_ceiling(detail::GroundRef<T>(ground), point, probe));
  if (hit) hit->normal = -hit->normal;
  return hit;
}

/// The height of `ceiling_hit` alone. Less the point's own, that is the headroom.
template <class G, Scalar T = detail::GroundScalar<G>>
requires AnyGround<G, T>
[[nodiscard]] std::optional<T> ceiling_height(const G& ground, const Vec3<T>& point,
                                              const BasicCeilingProbe<T>& probe = {}) noexcept {
  const auto found = detail::find_ceiling(detail::GroundRef<T>(ground), point, probe);
  return found ? std::optional(found->point.h) : std::nullopt;
}

}  // namespace FOOTING_ISA
}  // namespace footing
