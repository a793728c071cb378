// Keeps a rider on its platform.
//
// Each move rounds the rider's position and the platform's corners apart. A unit that has walked to
// the ledge has no room for that, so it is nudged by a few roundings until it is no further from
// the platform's ground than it was. This needs no word of how wide its foot is.
#pragma once

#include "ground_triangles.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T, Scalar Local>
class Foothold {
 public:
  /// For a rider that a move of its piece has taken to `position`.
  Foothold(const PlacedPiece<T, Local>& piece, const WorldOptions& options,
           const Vec3<T>& position) noexcept
      : view_{piece},
        options_(options),
        at_(to_ground_space(Vec3<T>(rounded(position.x), rounded(position.y), rounded(position.z)),
                            options.up)),
        rounding_(rounded(roundoff<T> * max_of<double>(largest_magnitude(position),
                                                       largest_magnitude(view_.box)))) {}

  /// The position, nudged if it has slipped. `before` is where the rider was under `then`.
  [[nodiscard]] Vec3<T> hold(const Placement<T>& then, const Vec3<T>& before) noexcept {
    if (is_over_ground()) return to_world_space(at_, options_.up);
    const Vec2<T> carried(at_.u, at_.v);
    const Gap now = nearest_ground(Point2(carried));
    if (now.length == 0 || now.length > reach_) return to_world_space(at_, options_.up);
    const double allowed = gap(then, horizontal_part(to_ground_space(before, options_.up))).length;
    for (int roundings = 1; roundings <= 32 && now.length > allowed; roundings *= 2) {
      for (const Point2& way : now.inwards) {
        const Vec2<T> moved(lockstep_step(Point2(carried), way, roundings * rounding_));
        // Without the barriers, GCC 12 leaves out the rounding of two doubles to floats and back.
        const Vec2<T> nudged(rounded(moved.x), rounded(moved.y));
        if (gap(view_.piece.placement, Point2(nudged)).length <= allowed)
          return ground_to_world(Vec3<T>(nudged, at_.h), options_.up);
      }
    }
    return to_world_space(at_, options_.up);
  }

 private:
  /// From a point to the nearest ground, as seen from above.
  struct Gap {
    double length = unlimited_v<double>;
    std::uint32_t triangle = 0;
    /// Straight across its edge, and to its middle, which is the way in near a corner.
    std::array<Point2, 2> inwards{};
  };

  /// What the piece has of the box that reaches this far round the rider, at about its height.
  [[nodiscard]] BasicAabb<T> part_within(double reach) const noexcept {
    const Point3 middle(as_vector(at_));
    const Point3 half(reach, reach, 4096 * rounding_);
    return intersection(
        view_.box, box_to_world_space<T>({narrowed<T>(middle - half), narrowed<T>(middle + half)},
                                         options_.up));
  }

  /// The quick answer for most riders.
  [[nodiscard]] bool is_over_ground() const noexcept {
    const BasicAabb<T> part = part_within(0);
    if (part.empty()) return false;
    const BasicAabb<T> heights = box_to_ground_space(part, options_.up);
    HeightSearch<T> search{at_.u, at_.v, heights.min.z, heights.max.z};
    TrianglePlacer<T, Local>{view_.piece, 0, options_.up, options_.two_sided}.for_each(
        view_, part,
        [&](const GroundTriangle<T>& triangle) { offer_height(search, no_filter<T>, triangle); });
    return search.found();
  }

  /// Widens `reach_` until it takes in some ground, or all of the piece.
  Gap nearest_ground(Point2 p) noexcept {
    for (reach_ = 256 * rounding_ + underflow_guard<T>;; reach_ *= 4) {
      const Gap found = gap(view_.piece.placement, p);
      if (found.length <= reach_ / 2 || rounded(reach_ * roundoff<T>) >= 8 * rounding_)
        return found;
    }
  }

  /// Among the triangles that are now within `reach_`, and at about the rider's height.
  [[nodiscard]] FOOTING_NOINLINE Gap gap(const Placement<T>& placement, Point2 p) const noexcept {
    const BasicAabb<T> part = part_within(reach_);
    Gap best;
    if (part.empty()) return best;
    view_.for_each_in(part, [&](const BasicTriangle<Local>& own, std::uint32_t id, std::uint32_t) {
      if (!overlaps(bounds(triangle_to_world(view_.piece.placement, own)), part)) return;
      const auto ground = face_up(project_triangle(triangle_to_world(placement, own), options_.up),
                                  options_.two_sided);
      if (!ground) return;
      const Gap next = gap_to(corners_2d(*ground), id, p);
      if (std::pair(next.length, id) < std::pair(best.length, best.triangle)) best = next;
    });
    return best;
  }

  static Gap gap_to(const Triple<Point2>& corners, std::uint32_t id, Point2 p) noexcept {
    if (exact_weights<T>(corners, p)) return {0, id};
    Gap best;
    for (std::size_t i = 0; i < 3; ++i) {
      const Point2 start = corners[i] - p;
      const Point2 along = corners[(i + 1) % 3] - corners[i];
      const double share = nearest_on_segment(Point3(start, 0), Point3(along, 0));
      const Point2 to = lockstep_step(start, along, share);
      const double length = max_of(sqrt_of(lockstep_dot(to, to)), underflow_guard<double>);
      if (length >= best.length) continue;
      const auto unit = [](Point2 way) { return Point2(unit_or_zero(Point3(way, 0))); };
      best = {length,
              id,
              {unit({-along.y, along.x}),
               unit((corners[0] - p) + (corners[1] - p) + (corners[2] - p))}};
    }
    return best;
  }

  PieceView<T, Local> view_;
  WorldOptions options_;
  GroundPoint<T> at_;
  double rounding_;
  double reach_ = 0;
};

}  // namespace footing::detail::inline FOOTING_ISA
