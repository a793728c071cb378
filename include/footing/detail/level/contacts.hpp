// A shape that stays where it is: whether it touches a level, and the way out of each triangle.
#pragma once

#include "../base/best_few.hpp"
#include "../geometry/placement.hpp"
#include "sift.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

/// Calls `visit(candidate, pair, touch)` for each triangle that a capsule touches, until that
/// returns false. It may leave out those that are not `least_depth` deep, which a visit may raise.
template <Scalar T>
FOOTING_NOINLINE void for_each_touch(
    const LevelRef<T>& level, const BasicCapsule<T>& capsule, std::uint32_t mask, Copies copies,
    std::type_identity_t<FunctionRef<bool(const Candidate<T>&, const CapsuleTriangle<T>&, Touch&)>>
        visit,
    const T& least_depth = 0) noexcept {
  if (!is_valid(capsule)) return;
  T limit = 0;
  search_level(level, region_of(capsule), mask, copies, [&](LevelSearch<T>& search) {
    sift_by_gap(search, capsule, limit)
        .for_each(limit, [&](const Candidate<T>& candidate) FOOTING_LAMBDA {
          CapsuleTriangle<T> pair(capsule, candidate.triangle);
          Touch touch;
          if (!pair.has_area() || !pair.touches(touch)) return;
          search.done = !visit(candidate, pair, touch);
          // A triangle near the axis may count as pierced, and is then deeper than its gap says.
          limit = -min_of(least_depth, capsule.radius * T{0.875});
        });
    search.region.radius = capsule.radius * (1 + 4 * roundoff<T>)+limit;
  });
}

/// How far a capsule must move along a unit vector to be free of the whole level, from `depth` on.
/// It gives up at `enough`, and returns that.
template <Scalar T>
double depth_to_be_free(const LevelRef<T>& level, const BasicCapsule<T>& capsule,
                        std::uint32_t mask, const Point3& normal, double depth,
                        double enough) noexcept {
  constexpr int max_rounds = 4;
  for (int round = 0; round < max_rounds && depth < enough; ++round) {
    const auto moved = [&](const Vec3<T>& p) {
      return Vec3<T>(lockstep_step(Point3(p), normal, depth));
    };
    const BasicCapsule<T> there{moved(capsule.a), moved(capsule.b), capsule.radius};
    double more = 0;
    for_each_touch(level, there, mask, Copies::may_skip,
                   [&](const Candidate<T>&, const CapsuleTriangle<T>& pair, const Touch& touch) {
                     if (touch.depth > pair.slack(touch.normal))
                       more = max_of(more, pair.depth_along(normal));
                     return depth + more < enough;
                   });
    if (more == 0) return depth;
    depth += more;
  }
  return enough;
}

/// Gives a capsule whose axis pierces a triangle a way out across an edge, if that is shorter than
/// the way along the normal. Such a way must end in the open, as most edges are only seams.
template <Scalar T>
FOOTING_NOINLINE void shorten_way_out(const LevelRef<T>& level, const BasicCapsule<T>& capsule,
                                      std::uint32_t mask, const CapsuleTriangle<T>& pair,
                                      Touch& touch) noexcept {
  for (std::size_t i = 0; i < 3; ++i) {
    const Point3 normal = pair.across_edge(i);
    if (normal == Point3(0)) continue;
    const double enough = touch.depth - pair.slack(normal);
    const double depth = depth_to_be_free(level, capsule, mask, normal,
                                          max_of(pair.depth_along(normal), 0.0), enough);
    if (depth >= enough) continue;
    touch.depth = depth;
    touch.normal = normal;
  }
}

/// The order of `contacts`. Where they do not name a placement, ids may repeat, so all else counts.
template <class Contact>
bool deeper(const Contact& a, const Contact& b) noexcept {
  const auto key = [](const Contact& c) {
    std::uint32_t slot = 0;
    if constexpr (requires { c.placement; }) slot = c.placement.slot;
    return std::tuple(-c.depth, slot, c.triangle, c.tag, c.point.x, c.point.y, c.point.z,
                      c.normal.x, c.normal.y, c.normal.z);
  };
  return a.depth != b.depth ? a.depth > b.depth : key(a) < key(b);
}

}  // namespace FOOTING_ISA

template <class Names, class Isa>
Filled ShapeQueries<Names, Isa>::contacts(const LevelRef<T>& level, const BasicCapsule<T>& capsule,
                                          std::span<Contact> out, std::uint32_t mask) noexcept {
  BestFew best(out, [](const Contact& a, const Contact& b) { return deeper(a, b); });
  T least_depth = 0;
  for_each_touch(
      level, capsule, mask, Copies::wanted,
      [&](const Candidate<T>& candidate, const CapsuleTriangle<T>& pair, Touch& touch) {
        if (touch.pierced) shorten_way_out(level, capsule, mask, pair, touch);
        const BasicContact<T> contact{point_at(candidate.triangle, touch.weights),
                                      Vec3<T>(touch.normal), static_cast<T>(touch.depth),
                                      triangle_of(candidate.rank), candidate.tag};
        best.offer(name_as<Names>(level, contact, candidate.rank));
        if (out.empty()) return false;
        if (best.truncated()) least_depth = best.worst().depth;
        return true;
      },
      least_depth);
  return best.finish();
}

template <class Names, class Isa>
bool ShapeQueries<Names, Isa>::overlaps_capsule(const LevelRef<T>& level,
                                                const BasicCapsule<T>& capsule,
                                                std::uint32_t mask) noexcept {
  bool found = false;
  for_each_touch(level, capsule, mask, Copies::may_skip, [&found](const auto&... /*touch*/) {
    found = true;
    return false;
  });
  return found;
}

template <class Names, class Isa>
bool ShapeQueries<Names, Isa>::overlaps_box(const LevelRef<T>& level, const BasicAabb<T>& box,
                                            std::uint32_t mask) noexcept {
  if (has_nan(box) || box.empty()) return false;
  const BasicAabb<T> wanted = clamp_to_limits(box);
  bool found = false;
  search_level(level, {wanted}, mask, Copies::may_skip, [&](LevelSearch<T>& search) {
    for (std::size_t lane = 0; lane < search.size && !found; ++lane)
      found = ShapeTests<T>::overlaps(candidate_at(search, lane).triangle, wanted);
    search.done = found;
  });
  return found;
}

}  // namespace footing::detail
