// Faces one by one and in double, for deciding which of two is nearer to the light.
#pragma once

#include "lay.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A strip that is thinner than this, in half widths of the box, comes from rounding and not from
/// the level. A corner that near to a line counts as on it.
inline constexpr double thinnest = 0x1p-30;

template <class V>
FOOTING_INLINE V value_at(const Affine2& f, V x, V y) noexcept {
  return mul_add(V(f.by_x), x, mul_add(V(f.by_y), y, V(f.offset)));
}

/// What it takes to compare depths with a face.
struct Opponent {
  Affine2 depth;
  double tolerance;
  std::uint64_t rank;

  static FOOTING_INLINE Opponent of(const PreparedFace& face) noexcept {
    return {face.depth, face.depth_tolerance, face.rank};
  }

  /// How much nearer than it is `face` counts. Both tolerances go to the one that wins a tie.
  [[nodiscard]] FOOTING_INLINE double head_start(const PreparedFace& face) const noexcept {
    static constexpr std::array<double, 2> signs{-1, 1};  // A branch would often be mispredicted.
    return (face.depth_tolerance + tolerance) * signs[face.rank < rank ? 1 : 0];
  }

  /// Positive where the plane of `face` is the nearer.
  [[nodiscard]] FOOTING_INLINE Affine2 lead_of(const PreparedFace& face) const noexcept {
    return {depth.by_x - face.depth.by_x, depth.by_y - face.depth.by_y,
            depth.offset - face.depth.offset + head_start(face)};
  }

  /// Whether `face` has a corner before this plane, or with a `side` of -1, behind it. One that
  /// only touches the plane from the other side has none.
  [[nodiscard]] FOOTING_INLINE bool is_passed_by(const PreparedFace& face,
                                                 double side = 1) const noexcept {
    const auto leads = each_axis([&](std::size_t i) FOOTING_LAMBDA {
      const auto& [x, y, z] = face.corners[i];
      return side * (value_at(depth, x, y) - z);
    });
    return mul_add(min_component(leads), thinnest, max_component(leads)) + side * head_start(face) >
           0;
  }
};

/// Prepares faces when they are asked for, and keeps them in a direct-mapped cache. A long list is
/// in Morton order, so faces that are asked for together seldom push each other out.
template <Scalar T>
class PreparedFaces {
 public:
  FOOTING_INLINE PreparedFaces(const FaceLayer<T>& layer, DecalScratch<T>& scratch) noexcept
      : layer_(layer), cache_(&scratch.prepared[0]), mask_(scratch.prepared.capacity() - 1) {
    for (std::size_t i = 0; i < min_of(layer.list.size, mask_ + 1); ++i) cache_[i].position = ~0U;
  }

  /// The result is good until the next call.
  FOOTING_INLINE const PreparedFace& operator[](std::size_t position) const noexcept {
    PreparedFace& face = cache_[position & mask_];
    if (face.position != position) prepare(position, face);
    return face;
  }

  /// False if the plane of either has all of the other on the side that rules it out.
  [[nodiscard]] bool may_hide(std::size_t front, std::size_t back) const noexcept {
    const Opponent behind = Opponent::of((*this)[back]);
    if (!behind.is_passed_by((*this)[front])) return false;
    const Opponent before = Opponent::of((*this)[front]);
    return before.is_passed_by((*this)[back], -1);
  }

 private:
  /// The depth of a face's plane is z = a.z + g.x (x - a.x) + g.y (y - a.y). Its tolerance is 512
  /// roundings of `size`, which adds up the numbers whose rounding moves that depth:
  ///  1. In z they are a.z, the depth itself, and the world coordinates that the corners came from,
  ///     which are about as large as the origin's. An error in these moves the depth by as much.
  ///  2. In x and y they are a.x and a.y, the point in the box, which is within 1, and again the
  ///     origin. An error in these moves the depth by |g.x| + |g.y| times as much.
  /// This is an estimate and no strict bound: a sliver, or a face that is a thousand times the size
  /// of the box, can err by more. Then rounding, and not the ids, decides which of two faces in one
  /// plane is lit.
  FOOTING_NOINLINE void prepare(std::size_t position, PreparedFace& out) const noexcept {
    const DecalSpace& space = layer_.space;
    const Faces<double> face = faces_at<double>(space, layer_.list, position);
    const ListedTriangle<T> listed = layer_.list[position];
    out.position = static_cast<std::uint32_t>(position);
    const bool receives = (layer_.receivers(position / row_size, face.back_lit() ? all_lanes : 0) >>
                               position % row_size &
                           1) != 0;
    out.starts_early = face.low(2) < 0;
    out.meets_an_end = either(out.starts_early, face.high(2) > space.depth);
    layer_.writer.shade(face, out.shade);
    out.rank = rank_of(listed.id, out.position);

    const auto& [a, b, c] = face.corners;
    const Point3 normal = lockstep_cross({b[0] - a[0], b[1] - a[1], b[2] - a[2]},
                                         Point3(c[0] - a[0], c[1] - a[1], c[2] - a[2]));
    const double inverse = -1 / min_of(normal.z, -1e-150);
    const double by_x = normal.x * inverse;
    const double by_y = normal.y * inverse;
    const double size =
        (abs_of(by_x) + abs_of(by_y)) * (origin_in_half_widths_ + 1 + abs_of(a[0]) + abs_of(a[1])) +
        origin_size_ + 2 * abs_of(a[2]);
    out.depth_tolerance = 0x1p-44 * size + 1e-150;
    // The back of a sheet may be triangulated otherwise than its front, and must not show through.
    // The two differ by the rounding of their vertices to T, so the back is moved away by four such
    // roundings of `size`.
    out.bias = both(face.back_lit(), !receives) ? 4 * roundoff<T> * size : 0;
    out.depth = {by_x, by_y, a[2] + out.bias - by_x * a[0] - by_y * a[1]};
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      const Triple<double>& from = face.corners[i];
      const Triple<double>& to = face.corners[(i + 1) % 3];
      out.corners[i] = {from[0], from[1], from[2] + out.bias};
      const double scale = 1 / max_of(abs_of(to[0] - from[0]) + abs_of(to[1] - from[1]), 1e-150);
      const double inward_x = (to[1] - from[1]) * scale;
      const double inward_y = (from[0] - to[0]) * scale;
      out.edges[i] = {inward_x, inward_y, -(inward_x * from[0] + inward_y * from[1])};
    }
  }

  const FaceLayer<T>& layer_;
  PreparedFace* cache_;
  std::size_t mask_;
  // The largest coordinate of the decal's origin, in two units.
  double origin_size_ = largest_magnitude(layer_.space.origin);
  double origin_in_half_widths_ =
      origin_size_ / min_of(layer_.space.half_size[0], layer_.space.half_size[1]);
};

}  // namespace footing::detail::inline FOOTING_ISA
