// The faces that compete for the beams of beam_tracer.hpp, in one list that all beams share.
#pragma once

#include "beam.hpp"
#include "outlines.hpp"
#include "twins.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A rival, or a beam's owner, is a face's position in the low 28 bits, and above them:
///
///     1 1 0 0   wanted: a contested face that receives the light
///     1 0 0 0   a contested face that only stops it
///     0 c b a   a face that has been laid, with a bit for each edge that is on its sheet's rim
///
/// So the kinds can be told apart, and the largest of several taken, by comparing the numbers.
struct Rival {
  static constexpr std::uint32_t wanted = 12U << 28;
  static constexpr std::uint32_t contested = 8U << 28;
  static constexpr std::uint32_t all_rim = 7U << 28;
  static constexpr std::uint32_t first_edge = 1U << 28;
  static constexpr std::uint32_t position_bits = first_edge - 1;
  /// Stands for the far end of the box.
  static constexpr std::uint32_t far_end = position_bits;
};

/// A beam's rivals are the first so many of the list. It only ever reorders those, so they stay the
/// same set for the beams that wait with more.
template <Scalar T>
class Rivals {
 public:
  /// Lists the faces of `rows` that may matter in `box`.
  Rivals(std::span<const OutlineRow> rows, const Aabb& box, const PreparedFaces<T>& faces,
         DecalScratch<T>& scratch) noexcept
      : rows_(rows), faces_(faces), list_(&scratch.order[0]) {
    const auto wanted = LaneBox<Lanes<float>>::of(box);
    std::uint32_t laid = 0;
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const OutlineRow& row = rows[index];
      unsigned lanes = row_bits<float>([&](std::size_t lane) FOOTING_LAMBDA {
        const auto boxes = boxes_of(row, lane);
        return both(boxes_meet(boxes, wanted), boxes.low[2] <= wanted.high[2]);
      });
      for (lanes &= row.involved; lanes != 0;) {
        static constexpr std::array kinds{Rival::all_rim, Rival::all_rim, Rival::contested,
                                          Rival::wanted};
        const std::size_t lane = take_lowest(lanes);
        const unsigned contested = row.contested >> lane & 1U;
        list_[size_++] = static_cast<std::uint32_t>(index * row_size + lane) |
                         kinds[2 * contested + (row.receiving >> lane & 1U)];
        laid += 1 - contested;
      }
    }
    has_sheets_ = laid >= few_laid;
    if (has_sheets_) find_rims(TwinFinder<T>(faces, scratch.keys, laid));
  }

  [[nodiscard]] std::uint32_t size() const noexcept { return size_; }

  [[nodiscard]] FOOTING_INLINE const PreparedFace& face_of(std::uint32_t rival) const noexcept {
    return faces_[rival & Rival::position_bits];
  }

  /// Drops from a beam, by their outlines alone, most of the rivals that miss it.
  template <std::size_t Size>
  FOOTING_INLINE void thin_out(Beam& beam, const BeamLanes<Size>& lanes) const noexcept {
    keep(beam, [&](std::uint32_t rival) FOOTING_LAMBDA {
      return lanes.may_be_entered_by(rows_[(rival & Rival::position_bits) / row_size],
                                     rival % row_size);
    });
  }

  /// Drops from a beam the rivals that miss it, by the separating axis test, and those that are
  /// behind a new owner. Returns whether any that are left, or the owner, is wanted.
  template <std::size_t Size>
  FOOTING_INLINE bool narrow(Beam& beam, const BeamLanes<Size>& lanes,
                             const Opponent& owner) const noexcept {
    // For a long list, half of the test is worth a pass of its own.
    if (beam.rivals > 12)
      keep(beam,
           [&](std::uint32_t rival) FOOTING_LAMBDA { return lanes.is_entered_by(face_of(rival)); });
    if (beam.has_new_owner) {
      keep(beam, [&](std::uint32_t rival) FOOTING_LAMBDA {
        const PreparedFace& face = face_of(rival);
        return both(lanes.enters(owner.lead_of(face), 0), owner.is_passed_by(face));
      });
    }
    std::uint32_t highest = beam.owner;
    keep(beam, [&](std::uint32_t rival) FOOTING_LAMBDA {
      const PreparedFace& face = face_of(rival);
      const bool overlaps = both(lanes.is_entered_by(face), lanes.enters(face.edges));
      highest = max_of(highest, rival & (0U - overlaps));
      return overlaps;
    });
    return highest >= Rival::wanted;
  }

  /// Takes from a beam the rival that the light meets in its middle, or else the one that comes
  /// closest to that. Gives none if a sheet of laid faces covers the whole beam.
  template <std::size_t Size>
  FOOTING_INLINE std::optional<std::uint32_t> take_best(Beam& beam, const BeamLanes<Size>& lanes,
                                                        const Opponent& owner) const noexcept {
    if (beam.rivals == 1) return list_[--beam.rivals];
    const Point2 middle = middle_of(beam);
    const double x = middle.x;
    const double y = middle.y;
    const double limit = value_at(owner.depth, x, y);
    std::uint32_t best = 0;
    double least = unlimited_v<double>;
    for (std::uint32_t i = 0; i < beam.rivals; ++i) {
      const PreparedFace& face = face_of(list_[i]);
      const Triple<Affine2>& edges = face.edges;
      const double gap = -min_component<double>(
          {value_at(edges[0], x, y), value_at(edges[1], x, y), value_at(edges[2], x, y)});
      // It is positive just for the faces that miss the middle.
      const double score =
          select(gap > 0, gap, min_of(abs_of(value_at(face.depth, x, y)) - limit, 0.0));
      best = score < least ? i : best;
      least = min_of(score, least);
    }
    if (has_sheets_ && least <= 0 && list_[best] < Rival::contested &&
        !is_crossed_by_a_rim(beam, lanes))
      return std::nullopt;
    std::swap(list_[best], list_[--beam.rivals]);
    return list_[beam.rivals];
  }

 private:
  /// With fewer laid faces than this, finding their sheets does not pay.
  static constexpr std::uint32_t few_laid = 12;

  /// Leaves a beam those of its rivals that pass `test`.
  template <std::predicate<std::uint32_t> Test>
  FOOTING_INLINE void keep(Beam& beam, Test test) const noexcept {
    const std::uint32_t count = beam.rivals;
    std::uint32_t kept = 0;
    // The tests of a run come before its swaps, so that no load waits to learn where a store goes.
    for (std::uint32_t first = 0; first < count; first += 64) {
      std::uint64_t passed = 0;
      for (std::uint32_t i = min_of(count, first + 64); i-- > first;)
        passed = 2 * passed + (test(list_[i]) ? 1 : 0);
      while (passed != 0) std::swap(list_[kept++], list_[first + take_lowest(passed)]);
    }
    beam.rivals = kept;
  }

  /// A sheet's rim must stay among the rivals of every beam that it crosses. A sliver may be
  /// dropped as too thin to matter, so it joins no sheet. Nor does a face that an end of the box
  /// may cut.
  static bool may_join_a_sheet(const PreparedFace& face) noexcept {
    const Triple<double> widths = each_axis([&](std::size_t i) {
      const Triple<double>& opposite = face.corners[(i + 2) % 3];
      return value_at(face.edges[i], opposite[0], opposite[1]);
    });
    return !face.meets_an_end && min_component(widths) > 0x1p-12;
  }

  FOOTING_NOINLINE void find_rims(TwinFinder<T> twins) noexcept {
    const auto position_of = [this](std::uint32_t i) { return list_[i] & Rival::position_bits; };
    const auto close = [this](std::uint32_t i, std::size_t edge) {
      list_[i] &= ~(Rival::first_edge << edge);
    };
    for (std::uint32_t i = 0; i < size_; ++i) {
      if (list_[i] < Rival::contested && may_join_a_sheet(face_of(list_[i])))
        twins.add(i, position_of, close);
    }
  }

  /// If not, the beam is wholly inside the sheets or wholly outside them.
  template <std::size_t Size>
  [[nodiscard]] FOOTING_INLINE bool is_crossed_by_a_rim(
      const Beam& beam, const BeamLanes<Size>& lanes) const noexcept {
    for (const std::uint32_t rival : std::span(list_, beam.rivals)) {
      if (rival >= Rival::contested || (rival & Rival::all_rim) == 0) continue;
      const PreparedFace& face = face_of(rival);
      if (face.meets_an_end) return true;
      for (unsigned edges = rival / Rival::first_edge; edges != 0;) {
        if (lanes.leaves(face.edges[take_lowest(edges)], thinnest)) return true;
      }
    }
    return false;
  }

  std::span<const OutlineRow> rows_;
  const PreparedFaces<T>& faces_;
  std::uint32_t* list_;
  std::uint32_t size_ = 0;
  bool has_sheets_ = false;
};

}  // namespace footing::detail::inline FOOTING_ISA
