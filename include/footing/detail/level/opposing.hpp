// Of the faces that meet where a cast has stopped, the one that most opposes its motion.
#pragma once

#include "closest.hpp"
#include "contacts.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

/// Where the body of a corner lies: the sum of the directions from it to the middles of its faces,
/// or zero if that is not behind the contact. They are summed as integers, so in any order.
template <Scalar T>
Point3 body_behind(const LevelRef<T>& level, const BasicCapsule<T>& corner, const Point3& normal,
                   std::uint32_t mask) noexcept {
  glm::vec<3, std::int64_t> sum(0);
  for_each_touch(level, corner, mask, Copies::wanted,
                 [&](const Candidate<T>&, const CapsuleTriangle<T>& pair, const Touch&) {
                   const auto& [a, b, c] = pair.corners();
                   sum += glm::vec<3, std::int64_t>(unit_or_zero(a + b + c) * 0x1p20);
                   return true;
                 });
  return lockstep_dot(Point3(sum), normal) < 0 ? unit_or_zero(Point3(sum)) : Point3(0);
}

/// Writes that face's point to `best` and returns its rank, or returns `no_rank`.
template <Scalar T>
FOOTING_NOINLINE Rank find_opposing(const LevelRef<T>& level, const BasicCastHit<T>& hit,
                                    const Point3& way, std::uint32_t mask,
                                    BasicSurfacePoint<T>& best) noexcept {
  // The faces that meet there may be apart by the rounding of the one that was hit.
  T distance = unlimited_v<T>;
  const Candidate<T> touched = find_closest(level, hit.point, mask, distance).candidate;
  if (touched.rank == no_rank) return no_rank;
  const BasicCapsule<T> corner{hit.point, hit.point,
                               16 * roundoff<T> * largest_magnitude(bounds(touched.triangle))};
  const Point3 body = body_behind(level, corner, Point3(hit.normal), mask);
  std::pair<int, Rank> least{0, no_rank};
  const auto offer = [&](const Candidate<T>& candidate, const CapsuleTriangle<T>& pair,
                         const Touch& touch) {
    // However it is wound, a face looks away from the body. A sheet has none, and looks at the
    // shape; or keeps its front, if it was hit edge on.
    const double inwards = lockstep_dot(pair.front(), body);
    const bool turned = abs_of(inwards) > 0x1p-6
                            ? inwards > 0
                            : lockstep_dot(pair.front(), Point3(hit.normal)) < -0x1p-10;
    const Point3 face = turned ? Point3(0) - pair.front() : pair.front();
    // Cosines count in steps, so that faces which differ by rounding alone go by rank.
    const std::pair key{static_cast<int>(lockstep_dot(face, way) * 0x1p12 + 4096.5),
                        candidate.rank};
    if (least.second != no_rank && least < key) return true;
    least = key;
    best = {0,
            point_at(candidate.triangle, touch.weights),
            Vec3<T>(face),
            Vec3<T>(touch.weights),
            triangle_of(candidate.rank),
            candidate.tag};
    return true;
  };
  for_each_touch(level, corner, mask, Copies::may_skip, offer);
  return least.second;
}

}  // namespace FOOTING_ISA

template <class Names, class Isa>
auto ShapeQueries<Names, Isa>::opposing_face(const LevelRef<T>& level, const BasicCastHit<T>& hit,
                                             const Vec3<T>& direction, std::uint32_t mask) noexcept
    -> std::optional<SurfacePoint> {
  if (!in_range(hit.point) || !in_range(hit.normal) || !is_within(direction, T{unlimited}) ||
      direction == Vec3<T>(0))
    return std::nullopt;
  BasicSurfacePoint<T> best;
  const Rank rank = find_opposing(level, hit, unit_or_zero(Point3(direction)), mask, best);
  if (rank == no_rank) return std::nullopt;
  return name_as<Names>(level, best, rank);
}

}  // namespace footing::detail
