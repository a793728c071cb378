// Hidden surface removal in object space: cuts from each face what others hide from the light.
//
// What one face hides of another is convex: it is inside the occluder's three edges and behind its
// plane. The first occluder that is found cuts the face along each of those half-spaces in turn.
// What falls outside one is a convex fragment, which goes on from the next occluder with its own,
// smaller box. A fragment that no occluder cuts is lit, and is written.
#pragma once

#include "face_tree.hpp"
#include "writer.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// An affine function of a point in the decal's space. Within `tolerance` of zero, it is zero.
struct AffineFunction {
  Point3 gradient;
  double offset, tolerance;

  FOOTING_INLINE double operator()(const DecalCorner& p) const noexcept {
    const double value = dot_of(gradient, p.point()) + offset;
    return abs_of(value) > tolerance ? value : 0;
  }
};

template <Scalar T>
class Occlusion {
 public:
  /// `scratch` holds the faces, of which there is at least one.
  Occlusion(DecalWriter<T>& writer, const DecalSpace& space, DecalScratch& scratch) noexcept
      : writer_(writer),
        space_(space),
        tree_(scratch),
        fragments_(scratch.fragments),
        corners_(scratch.corners),
        origin_size_(largest_magnitude(space.origin)),
        origin_in_half_widths_(origin_size_ / min_of(largest_magnitude(space.out_of[0].point()),
                                                     largest_magnitude(space.out_of[1].point()))) {}

  /// Writes the lit parts of all faces. It leaves the two stacks empty, as it finds them.
  void run() noexcept {
    for (std::uint32_t own = 0; own < tree_.size() && !writer_.truncated; ++own) {
      const DecalFace& face = tree_.face(own);
      if (!face.receives) continue;
      std::array<DecalPolygon, 2> room;
      write_or_cut(own, space_.clip(face.corners, room), face.box, 0);
      while (fragments_.size() > 0) {
        const auto [size, next] = *fragments_.shrink(1);
        room[0].size = size;
        std::copy_n(corners_.shrink(size), size, room[0].corners.data());
        write_or_cut(own, room[0], box_of(room[0]), next);
      }
    }
  }

 private:
  /// A strip that is thinner than this, in half widths of the box, comes from rounding and not from
  /// the level. A corner that near to an occluder's edge counts as on it.
  static constexpr double thinnest = 0x1p-30;
  /// The tolerance of a depth, as a fraction of the sizes that went into it. It is 512 roundings.
  static constexpr double depth_tolerance = 0x1p-44;

  /// The depth of a face's plane, z = a.z + g.x (x - a.x) + g.y (y - a.y), as a function of x and
  /// y.
  ///
  /// Its tolerance decides which faces count as lying in one plane. `size` adds up the numbers
  /// whose rounding moves the depth:
  ///  1. In z they are a.z, the depth itself, and the world coordinates that the corners came from,
  ///     which are about as large as the origin's. An error in these moves the depth by as much.
  ///  2. In x and y they are a.x and a.y, the point in the box, which is within 1, and again the
  ///     origin. An error in these moves the depth by |g.x| + |g.y| times as much.
  /// This is an estimate and no strict bound: a sliver, or a face that is a thousand times the size
  /// of the box, can err by more. Then rounding, and not the ids, decides which of two faces in one
  /// plane is lit.
  [[nodiscard]] AffineFunction depth_of(const DecalFace& face) const noexcept {
    const Point3 a = face.corners[0].point();
    const Point3 normal = lockstep_cross(face.corners[1].point() - a, face.corners[2].point() - a);
    const Point3 g = Point3(normal.x, normal.y, 0) * (-1 / min_of(normal.z, -1e-250));
    const double sideways = origin_in_half_widths_ + 1 + abs_of(a.x) + abs_of(a.y);
    const double size =
        (abs_of(g.x) + abs_of(g.y)) * sideways + origin_size_ + abs_of(a.z) + face.box.high.z();
    return {g, a.z - dot_of(g, a), depth_tolerance * size};
  }

  /// Tests a part of the face at position `own` against the faces from position `next` on.
  void write_or_cut(std::uint32_t own, const DecalPolygon& polygon, const CornerBox& box,
                    std::uint32_t next) noexcept {
    // A face in the same plane may seem a little deeper, and must still be found.
    const Point3 slack(0, 0, 0x1p-20 * box.high.z() + 0x1p-40 * origin_size_);
    const auto cuts = [&](std::uint32_t other) {
      return other != own && subtract(own, polygon, other);
    };
    if (!tree_.find(tree_.face(own), box.low.point(), box.high.point() + slack, next, cuts))
      writer_.write(tree_.face(own), polygon);
  }

  /// If the face at `other` hides some of the polygon, pushes the rest and returns true.
  bool subtract(std::uint32_t own, const DecalPolygon& polygon, std::uint32_t other) noexcept {
    const DecalFace& occluder = tree_.face(other);
    std::array<AffineFunction, 5> hidden;  // A point is hidden where all of these are positive.
    for (std::size_t i = 0; i < 3; ++i) {
      const Point3 from = occluder.corners[i].point();
      const Point3 to = occluder.corners[i == 2 ? 0 : i + 1].point();
      const Point3 inward(to.y - from.y, from.x - to.x, 0);
      hidden[i] = {inward, -dot_of(inward, from), thinnest * (abs_of(inward.x) + abs_of(inward.y))};
      if (polygon.highest(hidden[i]) <= 0) return false;
    }
    // Of two faces in one plane, the lower id is lit: both tolerances count in its favour.
    const DecalFace& face = tree_.face(own);
    const AffineFunction depth = depth_of(face);
    const AffineFunction its = depth_of(occluder);
    const double tie = std::tie(occluder.id, other) < std::tie(face.id, own) ? 1 : -1;
    // The back of a sheet may be triangulated otherwise than its front, and must not show through.
    // The two differ by the rounding of their vertices to T, so the back is moved away by four such
    // roundings of the `size` in `depth_of`.
    const bool is_back = occluder.back_lit && !occluder.receives;
    const double bias = is_back ? 4 * roundoff<T> / depth_tolerance * its.tolerance : 0;
    hidden[3] = {depth.gradient - its.gradient,
                 depth.offset - (its.offset + bias) + tie * (depth.tolerance + its.tolerance), 0};
    if (polygon.highest(hidden[3]) <= 0) return false;
    // What lies before the start of the box hides nothing.
    hidden[4] = {its.gradient, its.offset + its.tolerance, 0};
    return split(polygon, std::span(hidden).first(occluder.box.low.z() > 0 ? 4 : 5), other + 1);
  }

  /// Pushes what lies outside each half-space in turn. If nothing is inside them all, the polygon
  /// is better left whole, so it takes the fragments back and returns false.
  bool split(const DecalPolygon& polygon, std::span<const AffineFunction> half_spaces,
             std::uint32_t next) noexcept {
    const std::array sizes_before{fragments_.size(), corners_.size()};
    std::array<DecalPolygon, 3> room;
    const DecalPolygon* inside = &polygon;
    for (const AffineFunction& within : half_spaces) {
      const auto beyond = [&within](const DecalCorner& p) { return -within(p); };
      if (inside->highest(within) <= 0) {
        fragments_.resize(sizes_before[0]);
        corners_.resize(sizes_before[1]);
        return false;
      }
      if (inside->highest(beyond) <= 0) continue;
      inside->clip(beyond, room[2]);
      if (twice_lit_area(room[2]) > thinnest * thinnest)
        push({room[2].corners.data(), room[2].size}, next);
      DecalPolygon& kept = room[inside == room.data() ? 1 : 0];
      inside->clip(within, kept);
      inside = &kept;
    }
    return true;
  }

  void push(std::span<DecalCorner> corners, std::uint32_t next) noexcept {
    if (corners.size() > 16) {
      // Cut it in two along a diagonal, so that five more cuts still fit in a `DecalPolygon`.
      push(corners.first(10), next);
      corners[8] = corners[0];
      corners = corners.subspan(8);
    }
    if (fragments_.room() == 0 || corners_.room() < corners.size()) {
      writer_.truncated = true;
      return;
    }
    *fragments_.grow(1) = {static_cast<std::uint32_t>(corners.size()), next};
    std::copy(corners.begin(), corners.end(), corners_.grow(corners.size()));
  }

  DecalWriter<T>& writer_;
  const DecalSpace& space_;
  FaceTree tree_;
  FixedStack<Fragment>& fragments_;
  FixedStack<DecalCorner>& corners_;
  double origin_size_, origin_in_half_widths_;  ///< Its largest coordinate, in two units.
};

}  // namespace footing::detail::inline FOOTING_ISA
