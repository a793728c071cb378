// Faces as the light sees them, in float, and the SIMD tests for which of them may hide which.
#pragma once

#include "../bvh/bvh8.hpp"
#include "extents.hpp"
#include "lay.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Fills `out` for row `row` of the list. `faces_from(position)` gives a register of faces.
template <Scalar T, std::invocable<std::size_t> FacesFrom>
FOOTING_INLINE void draw_outlines(const FaceLayer<T>& layer, std::size_t row, FacesFrom faces_from,
                                  OutlineRow& out) noexcept {
  using V = Doubles;
  const DecalSpace& space = layer.space;
  const std::size_t count = layer.list.size - row * row_size;
  if (count < row_size) {
    for (auto& corner : out.corners) corner[0].fill(0), corner[1].fill(0);
    out.nearest.fill(0), out.farthest.fill(0);
  }
  unsigned present = 0;
  unsigned huge = 0;
  unsigned back_lit = 0;
  for (std::size_t lane = 0; lane < min_of(count, row_size); lane += V::width) {
    const Faces<V>& faces = faces_from(row * row_size + lane);
    const FaceExtents extents(space, faces);
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 6; ++i)
      store_as(&out.corners[i / 2][i % 2][lane],
               clamp_to<V>(faces.corners[i / 2][i % 2], -1e6, 1e6));
    store_as(&out.nearest[lane], extents.nearest);
    store_as(&out.farthest[lane], with_slack(space, extents.farthest));
    present |= extents.present << lane;
    back_lit |= faces.back_lit().bits() << lane;
    huge |= (faces.reach() > 64.0).bits() << lane;
  }
  out.present = static_cast<std::uint8_t>(present);
  out.receiving = static_cast<std::uint8_t>(layer.receivers(row, back_lit));
  out.contested = out.involved = 0;
  out.huge = static_cast<std::uint8_t>(huge);
}

/// A register of outlines: those of a row, or one of them in every lane.
struct Outlines {
  using V = Lanes<float>;
  Outline<V> corners;

  static FOOTING_INLINE Outlines load(const OutlineRow& row, std::size_t lane) noexcept {
    return {each_axis([&](std::size_t c) FOOTING_LAMBDA {
      return std::array{V::load(&row.corners[c][0][lane]), V::load(&row.corners[c][1][lane])};
    })};
  }

  static FOOTING_INLINE Outlines splat(const OutlineRow& row, std::size_t lane) noexcept {
    return {each_axis([&](std::size_t c) FOOTING_LAMBDA {
      return std::array{V(row.corners[c][0][lane]), V(row.corners[c][1][lane])};
    })};
  }

  [[nodiscard]] FOOTING_INLINE V low(std::size_t axis) const noexcept {
    return min_of(min_of(corners[0][axis], corners[1][axis]), corners[2][axis]);
  }
  [[nodiscard]] FOOTING_INLINE V high(std::size_t axis) const noexcept {
    return max_of(max_of(corners[0][axis], corners[1][axis]), corners[2][axis]);
  }

  /// The separating axis test: two triangles are apart if one of them has an edge with all of the
  /// other outside it. A corner that the two share is exactly on its edges.
  ///
  /// The test has no tolerance, so that neighbours do not overlap, and it can miss a thin overlap.
  /// In half widths of the box, with u = 2^-24:
  ///  1. Rounding a coordinate of up to 64 moves it by at most 2^-19, and so a corner by 2.7e-6.
  ///     That is 5.4e-6 for the two triangles.
  ///  2. Each of the two products in an edge function has three roundings. Divided by the edge's
  ///     length, they err together by at most 3u times the corner's distance from the edge's start.
  ///     That distance is at most 128 * sqrt(2), which gives 3.3e-5.
  /// So what is missed is thinner than 4e-5 half widths, or 2e-5 of the decal's texture.
  [[nodiscard]] FOOTING_INLINE V::Mask overlap(const Outlines& other) const noexcept {
    return both(is_entered_by(other), other.is_entered_by(*this));
  }

 private:
  /// Whether `other` has a corner inside each edge.
  [[nodiscard]] FOOTING_INLINE V::Mask is_entered_by(const Outlines& other) const noexcept {
    const auto enters = each_axis([&](std::size_t edge) FOOTING_LAMBDA {
      const auto& from = corners[edge];
      const auto& to = corners[(edge + 1) % 3];
      const auto inside = each_axis([&](std::size_t c) FOOTING_LAMBDA {
        return (to[1] - from[1]) * (other.corners[c][0] - from[0]) >
               (to[0] - from[0]) * (other.corners[c][1] - from[1]);
      });
      return either(either(inside[0], inside[1]), inside[2]);
    });
    return both(both(enters[0], enters[1]), enters[2]);
  }
};

/// Whether boxes overlap as the light sees them, lane by lane. Those that only touch do not.
///
/// Rounding to float keeps the order of two numbers but can make them equal. So this can miss an
/// overlap of one step of a float below 1, which is 2^-24 of the box's half width.
template <class V>
FOOTING_INLINE auto boxes_meet(const LaneBox<V>& a, const LaneBox<V>& b) noexcept {
  return both(both(a.low[0] < b.high[0], b.low[0] < a.high[0]),
              both(a.low[1] < b.high[1], b.low[1] < a.high[1]));
}

/// The boxes of a register of a row's faces, within the square.
FOOTING_INLINE LaneBox<Lanes<float>> boxes_of(const OutlineRow& row, std::size_t lane) noexcept {
  using V = Lanes<float>;
  const Outlines outlines = Outlines::load(row, lane);
  return {
      {max_of(outlines.low(0), V(-1)), max_of(outlines.low(1), V(-1)), V::load(&row.nearest[lane])},
      {min_of(outlines.high(0), V(1)), min_of(outlines.high(1), V(1)),
       V::load(&row.farthest[lane])}};
}

/// The boxes of a row's faces, to be read one by one.
struct RowBoxes {
  using V = Lanes<float>;
  Triple<Row<float>> low, high;

  FOOTING_INLINE explicit RowBoxes(const OutlineRow& row) noexcept {
    for (std::size_t lane = 0; lane < row_size; lane += V::width) {
      const LaneBox<V> boxes = boxes_of(row, lane);
      FOOTING_UNROLL
      for (std::size_t a = 0; a < 3; ++a)
        boxes.low[a].store(&low[a][lane]), boxes.high[a].store(&high[a][lane]);
    }
  }

  [[nodiscard]] FOOTING_INLINE LaneBox<V> splat(std::size_t i) const noexcept {
    return {{low[0][i], low[1][i], low[2][i]}, {high[0][i], high[1][i], high[2][i]}};
  }

  /// The box round those in `lanes`.
  [[nodiscard]] FOOTING_INLINE Aabb whole(unsigned lanes) const noexcept {
    const auto none = LaneBox<V>::of(empty_child_box<float>());
    LaneBox<V> all = none;
    for (std::size_t lane = 0; lane < row_size; lane += V::width) {
      const auto wanted = mask_of_bits<float>(lanes >> lane);
      all.grow({each_axis([&](std::size_t a) {
                  return select(wanted, V::load(&low[a][lane]), none.low[a]);
                }),
                each_axis([&](std::size_t a) {
                  return select(wanted, V::load(&high[a][lane]), none.high[a]);
                })});
    }
    return union_of_lanes(all);
  }
};

/// A bit for each face of `row` that may overlap the face in lane `own` of `own_row`.
FOOTING_INLINE unsigned overlapping(const OutlineRow& own_row, std::size_t own,
                                    const OutlineRow& row) noexcept {
  const Outlines outline = Outlines::splat(own_row, own);
  return (0 - (own_row.huge >> own & 1U)) | row.huge |
         row_bits<float>([&](std::size_t lane)
                             FOOTING_LAMBDA { return outline.overlap(Outlines::load(row, lane)); });
}

}  // namespace footing::detail::inline FOOTING_ISA
