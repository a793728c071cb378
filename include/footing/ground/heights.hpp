// The ground under one point, or under many, on any kind of ground.
#pragma once

#include "../detail/ground/general_query.hpp"
#include "../detail/ground/point_block.hpp"

namespace footing::inline FOOTING_ISA {

/// Height of the highest ground under or over `point` that `probe` can reach.
///
/// A point on an edge or a corner is on the ground, so nothing falls between neighbours.
/// Gives no value over a hole, outside the level, or if `point` is not finite. Every kind of ground
/// gives the same bits for the same triangles.
template <class G, Scalar T = detail::GroundScalar<G>>
requires AnyGround<G, T>
[[nodiscard]] FOOTING_INLINE std::optional<T> ground_height(
    const G& ground, const Vec3<T>& point, const BasicProbe<T>& probe = {}) noexcept {
  using namespace detail;
  if constexpr (requires { GroundKind<G>::height(ground, point, probe); }) {
    if (is_simple(probe)) [[likely]]
      return as_optional(GroundKind<G>::height(ground, point, probe));
  }
  return as_optional(find_height(ground, point, probe));
}

/// The ground that `ground_height` finds, with its triangle, normal and tag.
///
/// Of two triangles at one height, the lower id wins.
template <class G, Scalar T = detail::GroundScalar<G>>
requires AnyGround<G, T>
[[nodiscard]] std::optional<GroundHitOf<G>> ground_hit(const G& ground, const Vec3<T>& point,
                                                       const BasicProbe<T>& probe = {}) noexcept {
  using namespace detail;
  if constexpr (requires { GroundKind<G>::find(ground, point, probe); }) {
    if (in_range(point) && is_simple(probe))
      return hit_on(ground, GroundKind<G>::find(ground, point, probe));
  }
  return hit_on(ground, find_ground(GroundRef<T>(ground), point, probe));
}

/// A buffer of `BasicProbe<T>`.
template <class R, class T>
concept ProbeBufferOf = Buffer<R> && std::same_as<detail::ElementOf<R>, BasicProbe<T>>;

}  // namespace footing::inline FOOTING_ISA

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
const BasicProbe<T>& probe_at(const BasicProbe<T>& shared, std::size_t /*i*/) noexcept {
  return shared;
}

template <Buffer Probes>
decltype(auto) probe_at(const Probes& probes, std::size_t i) noexcept {
  return element(probes, i);
}

template <class Probes>
bool batch_fits(std::size_t points, std::size_t out,
                [[maybe_unused]] const Probes& probes) noexcept {
  if constexpr (Buffer<Probes>) {
    if (!expect(size_of(probes) >= points, "ground batch: probes is shorter than points"))
      return false;
  }
  return expect(out >= points, "ground batch: out is shorter than points");
}

template <class G, class Points, Scalar T, class Probes>
std::size_t each_height(const G& ground, const Points& points, std::span<std::optional<T>> out,
                        const Probes& probes) noexcept {
  const std::size_t count = size_of(points);
  if (!batch_fits(count, out.size(), probes)) return 0;
  std::size_t hits = 0;
  const auto singly = [&](std::size_t i) {
    out[i] = ground_height(ground, Vec3<T>(element(points, i)), probe_at(probes, i));
    hits += out[i] ? 1U : 0U;
  };
  if constexpr (PointBlock<T> block; requires { GroundKind<G>::heights(ground, block); }) {
    for (std::size_t first = 0; first < count; first += block_size) {
      const std::span part = out.subspan(first, min_of(count - first, block_size));
      block.read(points, probes, first, part.size(), GroundKind<G>::up(ground));
      if (block.open != 0) GroundKind<G>::heights(ground, block);
      hits += block.write(part);
      for (PointSet left = block.unanswered(); left != 0;) singly(first + take_lowest(left));
    }
  } else {
    for (std::size_t i = 0; i < count; ++i) singly(i);
  }
  return hits;
}

template <class G, class Points, class Probes>
std::size_t each_hit(const G& ground, const Points& points,
                     std::span<std::optional<GroundHitOf<G>>> out, const Probes& probes) noexcept {
  if (!batch_fits(size_of(points), out.size(), probes)) return 0;
  std::size_t hits = 0;
  for (std::size_t i = 0; i < size_of(points); ++i) {
    out[i] = ground_hit(ground, Vec3<GroundScalar<G>>(element(points, i)), probe_at(probes, i));
    hits += out[i] ? 1U : 0U;
  }
  return hits;
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// `ground_height` for each of `points`, into `out`: the same bits, and faster.
///
/// Returns how many hit. `out` must be at least as long as `points`; the rest of it is left alone.
template <AnyGround G, PointBufferOf<detail::GroundScalar<G>> Points>
std::size_t ground_heights(const G& ground, const Points& points,
                           std::span<std::optional<detail::GroundScalar<G>>> out,
                           const BasicProbe<detail::GroundScalar<G>>& probe = {}) noexcept {
  return detail::each_height(ground, points, out, probe);
}

/// The same with a probe for each point, such as `view(units, &Unit::probe)`.
template <AnyGround G, PointBufferOf<detail::GroundScalar<G>> Points,
          ProbeBufferOf<detail::GroundScalar<G>> Probes>
std::size_t ground_heights(const G& ground, const Points& points,
                           std::span<std::optional<detail::GroundScalar<G>>> out,
                           const Probes& probes) noexcept {
  return detail::each_height(ground, points, out, probes);
}

/// `ground_hit` for each of `points`, into `out`, which must be as long. Returns how many hit.
template <AnyGround G, PointBufferOf<detail::GroundScalar<G>> Points>
std::size_t ground_hits(const G& ground, const Points& points,
                        std::span<std::optional<GroundHitOf<G>>> out,
                        const BasicProbe<detail::GroundScalar<G>>& probe = {}) noexcept {
  return detail::each_hit(ground, points, out, probe);
}

/// The same with a probe for each point.
template <AnyGround G, PointBufferOf<detail::GroundScalar<G>> Points,
          ProbeBufferOf<detail::GroundScalar<G>> Probes>
std::size_t ground_hits(const G& ground, const Points& points,
                        std::span<std::optional<GroundHitOf<G>>> out,
                        const Probes& probes) noexcept {
  return detail::each_hit(ground, points, out, probes);
}

}  // namespace footing::inline FOOTING_ISA
