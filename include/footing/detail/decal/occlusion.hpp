// Cuts from each face what other faces hide from the light.
//
// The first face found over a fragment splits it into convex fragments round its shadow, and each
// of those goes on from the next face with its own, smaller box.
#pragma once

#include "face_tree.hpp"
#include "writer.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// An affine function of a point in the decal's space. Within `margin` of zero, it is zero.
struct Side {
  Point3 slope;
  double offset;
  double margin;

  FOOTING_INLINE double operator()(const DecalCorner& p) const noexcept {
    const double value = dot_of(slope, p.point()) + offset;
    return abs_of(value) > margin ? value : 0;
  }
};

template <Scalar T>
class Occlusion {
 public:
  Occlusion(DecalWriter<T>& writer, const DecalSpace& space,
            std::span<const DecalFace> faces) noexcept
      : writer_(writer),
        tree_(faces, writer.storage),
        fragments_(scratch_as<Fragment>(writer.storage.fragments)),
        corners_(scratch_as<DecalCorner>(writer.storage.corners)),
        space_(space),
        away_(largest_magnitude(space.origin)),
        across_(away_ / min_of(largest_magnitude(space.back[0].point()),
                               largest_magnitude(space.back[1].point()))) {}

  void run() noexcept {
    for (std::size_t place = 0; place < tree_.size() && !writer_.truncated; ++place) {
      const DecalFace& face = tree_.face(place);
      if (!face.receives) continue;
      std::array<DecalPolygon, 2> room;
      light(place, space_.clip(face.corners, room), {face.low, face.high}, 0);
      while (used_.fragments > 0) {
        const Fragment fragment = fragments_[--used_.fragments];
        used_.corners -= fragment.size;
        room[0].size = fragment.size;
        std::copy_n(&corners_[used_.corners], fragment.size, room[0].corners.data());
        light(place, room[0], box_of(room[0]), fragment.next);
      }
    }
  }

 private:
  /// Thinner than this, in halves of the box, a strip is rounding's and not the level's.
  static constexpr double thinnest = 0x1p-30;
  /// How far rounding may move a depth, as a share of the numbers that went into it.
  static constexpr double margin_share = 0x1p-44;

  /// The depth of a face's plane as a function of x and y, and how far rounding may have moved it.
  [[nodiscard]] Side depth_of(const DecalFace& face) const noexcept {
    const Point3 a = face.corners[0].point();
    const Point3 normal = lockstep_cross(face.corners[1].point() - a, face.corners[2].point() - a);
    const Point3 slope = Point3(normal.x, normal.y, 0) * (-1 / min_of(normal.z, -1e-250));
    const double size =
        (abs_of(slope.x) + abs_of(slope.y)) * (across_ + 1 + abs_of(a.x) + abs_of(a.y)) + away_ +
        abs_of(a.z) + face.high.z();
    return {slope, a.z - dot_of(slope, a), margin_share * size};
  }

  void light(std::size_t place, const DecalPolygon& polygon, const CornerBox& box,
             std::size_t next) noexcept {
    const Point3 high = box.high.point() + Point3(0, 0, 0x1p-20 * box.high.z() + 0x1p-40 * away_);
    const bool cut = tree_.find(
        tree_.face(place), box.low.point(), high, next,
        [&](std::size_t other) { return other != place && subtract(place, polygon, other); });
    if (!cut) writer_.write(tree_.face(place), polygon);
  }

  /// If the face at `other` hides some of the polygon, queues the rest and returns true.
  bool subtract(std::size_t place, const DecalPolygon& polygon, std::size_t other) noexcept {
    const DecalFace& over = tree_.face(other);
    std::array<Side, 5> sides;
    for (std::size_t i = 0; i < 3; ++i) {
      const Point3 from = over.corners[i].point();
      const Point3 to = over.corners[i == 2 ? 0 : i + 1].point();
      const Point3 slope(to.y - from.y, from.x - to.x, 0);
      sides[i] = {slope, -dot_of(slope, from), thinnest * (abs_of(slope.x) + abs_of(slope.y))};
      if (polygon.highest(sides[i]) <= 0) return false;
    }
    // Of two faces in one plane, the lower id is lit.
    const DecalFace& face = tree_.face(place);
    const Side own = depth_of(face);
    const Side its = depth_of(over);
    const double tie = std::tie(over.id, other) < std::tie(face.id, place) ? 1 : -1;
    // The back of a sheet may be triangulated otherwise than its front, and must not show through.
    const double behind =
        over.back_lit && !over.receives ? 4 * roundoff<T> / margin_share * its.margin : 0;
    sides[3] = {own.slope - its.slope,
                own.offset - (its.offset + behind) + tie * (own.margin + its.margin), 0};
    if (polygon.highest(sides[3]) <= 0) return false;
    // What lies before the start of the box hides nothing.
    sides[4] = {its.slope, its.offset + its.margin, 0};
    return split(polygon, std::span(sides).first(over.low.z() > 0 ? 4 : 5), other + 1);
  }

  bool split(const DecalPolygon& polygon, std::span<const Side> sides, std::size_t next) noexcept {
    const StackSizes before = used_;
    std::array<DecalPolygon, 3> room;
    const DecalPolygon* inside = &polygon;
    for (const Side& side : sides) {
      const auto beyond = [&side](const DecalCorner& p) { return -side(p); };
      if (inside->highest(side) <= 0) {
        used_ = before;
        return false;
      }
      if (inside->highest(beyond) <= 0) continue;
      inside->clip(beyond, room[2]);
      queue(std::span(room[2].corners)
                .first(lit_area(room[2]) > thinnest * thinnest ? room[2].size : 0),
            next);
      DecalPolygon& kept = room[inside == room.data() ? 1 : 0];
      inside->clip(side, kept);
      inside = &kept;
    }
    return true;
  }

  void queue(std::span<DecalCorner> corners, std::size_t next) noexcept {
    if (corners.size() <= 16) return push(corners, next);
    // Cut in two, so that five more cuts still fit in a polygon.
    push(corners.first(10), next);
    corners[8] = corners[0];
    push(corners.subspan(8), next);
  }

  void push(std::span<const DecalCorner> corners, std::size_t next) noexcept {
    if (corners.size() < 3) return;
    if (used_.fragments == fragments_.size() || corners_.size() - used_.corners < corners.size()) {
      writer_.truncated = true;
      return;
    }
    fragments_[used_.fragments++] = {static_cast<std::uint32_t>(corners.size()),
                                     static_cast<std::uint32_t>(next)};
    std::copy(corners.begin(), corners.end(), &corners_[used_.corners]);
    used_.corners += corners.size();
  }

  struct StackSizes {
    std::size_t fragments = 0, corners = 0;
  };

  DecalWriter<T>& writer_;
  FaceTree tree_;
  std::span<Fragment> fragments_;
  std::span<DecalCorner> corners_;
  StackSizes used_;
  const DecalSpace& space_;
  double away_;    ///< The origin's distance from the world's,
  double across_;  ///< and the same in halves of the box.
};

}  // namespace footing::detail::inline FOOTING_ISA
