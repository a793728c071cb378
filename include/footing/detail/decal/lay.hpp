// Lays whole faces: clips them to the box, and writes those that receive the light.
#pragma once

#include "coverage.hpp"
#include "writer.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Works on one batch of the list at a time. All of a batch is clipped before any is written, so
/// that the long chains of arithmetic overlap and no branch has to wait for one.
template <Scalar T>
class FaceLayer {
 public:
  static constexpr std::size_t batch_size = 32;
  /// A bit for each face of a batch.
  using Set = std::uint32_t;
  static constexpr Set all = ~Set{0};

  FOOTING_INLINE FaceLayer(const BasicDecal<T>& decal, bool both_sides, TriangleList<T>& its_list,
                           DecalStorage<T>& storage, const DecalExtras& extras) noexcept
      : space(decal),
        list(its_list),
        writer(storage, decal, space, list, extras),
        two_sided_(both_sides || decal.two_sided),
        occlusion_(decal.occlusion),
        has_blockers_(decal.occlusion && decal.blocker_mask != 0) {}

  const DecalSpace space;
  TriangleList<T>& list;
  DecalWriter<T> writer;
  double twice_area = 0;  ///< Of all that was laid, the faces that only stop the light too.

  /// A bit for each face of a row that receives the light, and does not only stop it.
  [[nodiscard]] FOOTING_INLINE unsigned receivers(std::size_t row,
                                                  unsigned back_lit) const noexcept {
    unsigned blockers = two_sided_ ? 0 : back_lit;
    for (std::size_t lane = 0; has_blockers_ && lane < min_of(row_size, list.size - row * row_size);
         ++lane)
      blockers |= list.rows[row].pieces[lane] / blocker_flag << lane;
    return ~blockers & all_lanes;
  }

  /// Takes in hand the batch from position `first` on, and clips its `wanted` faces.
  FOOTING_NOINLINE void clip(std::size_t first, Set wanted = all) noexcept {
    first_ = first;
    count_ = min_of(list.size - first, batch_size);
    clipped_ = too_deep_ = receiving_ = 0;
    for (std::size_t i = 0; i < count_; i += width) {
      Register& own = registers_[i / width];
      own.faces.load(space, list, first + i);
      const unsigned back_lit = own.faces.back_lit().bits();
      const unsigned useless = occlusion_ || two_sided_ ? 0 : back_lit;
      unsigned lanes = own.faces.is_near(space).bits() & wanted >> i & ~useless;
      if (lanes == 0) continue;
      too_deep_ |= own.clipped.clip(space, own.faces, lanes, occlusion_) << i;
      writer.shade(own.faces, own.shades);
      lanes &= own.clipped.in_square();
      clipped_ |= lanes << i;
      receiving_ |=
          (receivers((first + i) / row_size, back_lit << i % row_size) >> i % row_size & lanes)
          << i;
    }
  }

  /// The register of faces from position `first` on, which is in the batch in hand.
  [[nodiscard]] const Faces<Doubles>& faces_at(std::size_t first) const noexcept {
    return registers_[(first - first_) / width].faces;
  }

  /// Whether the batch in hand has only one face, or none that receives.
  [[nodiscard]] bool has_no_rivals() const noexcept {
    return receiving_ == 0 || (clipped_ & (clipped_ - 1)) == 0;
  }

  /// The faces of the batch in hand that lie before the first gap in depth: the nearest, those that
  /// start before it ends, and so on. Nothing behind the gap can hide any of them.
  [[nodiscard]] FOOTING_NOINLINE Set before_first_gap() const noexcept {
    using V = Doubles;
    const auto over = [&](Set faces, double start, auto fold) FOOTING_LAMBDA {
      V folded = start;
      for (std::size_t i = 0; i < count_; i += width)
        folded = select(mask_of_bits<double>(faces >> i), fold(folded, registers_[i / width].faces),
                        folded);
      return folded;
    };
    double reach = lowest(over(clipped_, space.depth, [](V least, const Faces<V>& faces) {
      return min_of(least, faces.high(2));
    }));
    for (Set before = 0;;) {
      Set grown = 0;
      const double limit = with_slack(space, reach);
      for (std::size_t i = 0; i < count_; i += width)
        grown |= (registers_[i / width].faces.low(2) <= limit).bits() << i;
      grown &= clipped_;
      if (grown == before || grown == clipped_) return grown;
      before = grown;
      reach = highest(over(
          before, 0, [](V most, const Faces<V>& faces) { return max_of(most, faces.high(2)); }));
    }
  }

  /// Adds the area of the `wanted` faces of the batch in hand.
  FOOTING_INLINE void add_area(Coverage& coverage, Set wanted = all) const noexcept {
    coverage.broken = coverage.broken || (too_deep_ & wanted) != 0;
    for (Set left = clipped_ & wanted; left != 0;) {
      const std::size_t i = take_lowest(left);
      const double own = registers_[i / width].clipped.twice_areas[i % width];
      coverage.twice_area += own;
      coverage.twice_largest = max_of(coverage.twice_largest, own);
    }
  }

  /// Adds their edges.
  FOOTING_NOINLINE void add_edges(Coverage& coverage, Set wanted = all) const noexcept {
    for (std::size_t i = 0; i < count_; i += width) {
      const unsigned lanes = (clipped_ & wanted) >> i & Doubles::every_lane;
      if (lanes != 0)
        coverage.add_edges(registers_[i / width].faces, registers_[i / width].clipped, lanes);
    }
  }

  /// Lays the `wanted` faces of the batch in hand.
  FOOTING_NOINLINE void lay(Set wanted = all) noexcept {
    wanted &= clipped_;
    const Set slow = writer.is_plain() ? too_deep_ : all;
    double area = 0;
    for (Set left = wanted & ~slow; left != 0;) {
      const std::size_t i = take_lowest(left);
      const Register& own = registers_[i / width];
      area += own.clipped.twice_areas[i % width];
      if ((receiving_ >> i & 1) != 0)
        writer.write_slots(own.clipped, lane_of(own.shades, i % width), i % width);
    }
    twice_area += area;
    for (Set left = wanted & slow; left != 0;) lay_polygon(take_lowest(left));
  }

  /// Takes back all that was laid.
  void start_again() noexcept {
    writer.rewind();
    twice_area = 0;
  }

 private:
  static constexpr std::size_t width = Doubles::width;

  struct Register {
    Faces<Doubles> faces;
    FlatShade<LaneValues> shades;
    ClippedFaces clipped;
  };

  FOOTING_NOINLINE void lay_polygon(std::size_t i) noexcept {
    const Register& own = registers_[i / width];
    DecalPolygon polygon;
    own.clipped.polygon(i % width, space.depth, polygon);
    if (polygon.size < 3) return;
    if (occlusion_) twice_area += twice_lit_area(polygon);
    if ((receiving_ >> i & 1) == 0) return;
    writer.write(first_ + i, lane_of(own.shades, i % width), polygon.size,
                 [&](std::size_t corner) { return polygon.corners[corner].point(); });
  }

  bool two_sided_, occlusion_, has_blockers_;

  // The batch in hand.
  std::size_t first_ = 0, count_ = 0;
  Set clipped_ = 0, too_deep_ = 0, receiving_ = 0;
  std::array<Register, batch_size / width> registers_;
};

}  // namespace footing::detail::inline FOOTING_ISA
