// Hidden surface removal by beam tracing (Heckbert and Hanrahan, "Beam Tracing Polygonal Objects",
// 1984), which lays what is lit of the contested faces.
//
// A beam has an owner, which covers all of it, and rivals that may be nearer somewhere. It starts
// as the whole square, owned by the far end of the box. Each step drops the rivals that miss the
// beam or are behind its owner, takes the one that the light meets in the middle, and cuts the beam
// along that face. The part inside gets it as its owner. A beam with no rivals left is lit.
//
// The beams tile the square, so each point is lit once. A face that is wholly hidden is mostly
// dropped without a cut, so the work follows what is seen and not what lies behind it.
#pragma once

#include "beam.hpp"
#include "outlines.hpp"
#include "twins.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class BeamTracer {
 public:
  /// The outlines have been marked, and the faces that are not contested have been laid.
  BeamTracer(FaceLayer<T>& layer, const PreparedFaces<T>& faces, DecalScratch<T>& scratch) noexcept
      : layer_(layer),
        faces_(faces),
        scratch_(scratch),
        rows_(&scratch.outlines[0]),
        rivals_(&scratch.order[0]),
        stack_(&scratch.beams[0]) {}

  FOOTING_NOINLINE void run() noexcept {
    const Aabb box = box_of_wanted();
    const auto side = [](float x, double outwards) {
      return clamp_to(x + outwards * 0x1p-20, -1.0, 1.0);
    };
    const Beam::Corner low{side(box.min.x, -1), side(box.min.y, -1)};
    const Beam::Corner high{side(box.max.x, 1), side(box.max.y, 1)};
    Beam& square = push(far_end, list_rivals(box));
    square.corners[0] = low, square.corners[1] = {low.x, high.y}, square.corners[2] = high,
    square.corners[3] = {high.x, low.y};
    close(square, 4);
    while (waiting_ > 0 && !layer_.writer.truncated) {
      const Beam& top = stack_[--waiting_];
      Beam beam;
      beam.owner = top.owner, beam.rivals = top.rivals, beam.has_new_owner = top.has_new_owner;
      copy_corners(top, beam);
      if (waiting_ + 6 > max_beams) {
        layer_.writer.truncated = true;
      } else if (beam.size <= 4) {
        trace<4>(beam);
      } else if (beam.size <= 8) {
        trace<8>(beam);
      } else {
        halve(beam);
      }
    }
  }

 private:
  using Lines = std::array<Affine2, 5>;
  // An entry of `rivals_`, and an owner, is a position in the low 28 bits, and above them:
  //
  //   1 1 0 0   a contested face that receives the light
  //   1 0 0 0   a contested face that only stops it
  //   0 c b a   a face that has been laid, with a bit for each edge that is on its sheet's rim
  static constexpr std::uint32_t contested = 8U << 28;
  static constexpr std::uint32_t wanted = 12U << 28;
  static constexpr std::uint32_t rim_edge = 1U << 28;
  static constexpr std::uint32_t all_rim = 7U << 28;
  static constexpr std::uint32_t position_bits = rim_edge - 1;
  static constexpr std::uint32_t far_end = position_bits;
  /// With more rivals than this, they are not all prepared. Their outlines are enough to bisect.
  static constexpr std::uint32_t many_rivals = 384;
  /// With fewer laid faces than this, finding their sheets does not pay.
  static constexpr std::uint32_t few_laid = 12;

  [[nodiscard]] FOOTING_INLINE const PreparedFace& face_of(std::uint32_t entry) const noexcept {
    return faces_[entry & position_bits];
  }

  [[nodiscard]] FOOTING_INLINE Aabb box_of_wanted() const noexcept {
    Aabb box = empty_child_box<float>();
    for (const OutlineRow& row : std::span(rows_, layer_.list.row_count()))
      box = enclose(box, RowBoxes(row).whole(row.contested & row.receiving));
    return box;
  }

  /// Lists the faces that may matter in `box`, and returns how many they are.
  std::uint32_t list_rivals(const Aabb& box) noexcept {
    const auto wanted_box = LaneBox<Lanes<float>>::of(box);
    std::uint32_t count = 0;
    std::uint32_t laid = 0;
    for (std::size_t row = 0; row < layer_.list.row_count(); ++row) {
      unsigned lanes =
          rows_[row].involved & row_bits<float>([&](std::size_t lane) FOOTING_LAMBDA {
            const auto boxes = boxes_of(rows_[row], lane);
            return both(boxes_meet(boxes, wanted_box), boxes.low[2] <= wanted_box.high[2]);
          });
      while (lanes != 0) {
        const std::size_t lane = take_lowest(lanes);
        const auto position = static_cast<std::uint32_t>(row * row_size + lane);
        const unsigned is_contested = rows_[row].contested >> lane & 1U;
        static constexpr std::array kinds{all_rim, all_rim, contested, wanted};
        rivals_[count++] = position | kinds[2 * is_contested + (rows_[row].receiving >> lane & 1U)];
        laid += 1 - is_contested;
      }
    }
    has_sheets_ = laid >= few_laid;
    if (has_sheets_) find_rims(count, laid);
    return count;
  }

  /// A face that an end of the box may cut joins no sheet.
  FOOTING_NOINLINE void find_rims(std::uint32_t count, std::uint32_t laid) noexcept {
    TwinFinder<T> twins(faces_, scratch_.keys, laid);
    for (std::uint32_t i = 0; i < count; ++i) {
      if (rivals_[i] >= contested || face_of(rivals_[i]).meets_an_end) continue;
      twins.add(
          i, [this](std::uint32_t index) { return rivals_[index] & position_bits; },
          [this](std::uint32_t index, std::size_t edge) { rivals_[index] &= ~(rim_edge << edge); });
    }
  }

  /// Whether a beam, which has a point in a sheet, lies wholly in it: no rim crosses it.
  template <std::size_t Size>
  [[nodiscard]] FOOTING_INLINE bool is_under_sheet(const Beam& beam,
                                                   const BeamLanes<Size>& lanes) const noexcept {
    for (std::uint32_t i = 0; i < beam.rivals; ++i) {
      const std::uint32_t entry = rivals_[i];
      if (entry >= contested || (entry & all_rim) == 0) continue;
      const PreparedFace& face = face_of(entry);
      if (face.meets_an_end) return false;
      for (unsigned edges = entry / rim_edge; edges != 0;) {
        if (lanes.leaves(face.edges[take_lowest(edges)], thinnest)) return false;
      }
    }
    return true;
  }

  /// Leaves a beam waiting, and returns it for its corners to be set.
  FOOTING_INLINE Beam& push(std::uint32_t owner, std::uint32_t rivals,
                            bool has_new_owner = false) noexcept {
    Beam& beam = stack_[waiting_++];
    beam.owner = owner, beam.rivals = rivals, beam.has_new_owner = has_new_owner;
    return beam;
  }

  static FOOTING_INLINE void copy_corners(const Beam& from, Beam& to) noexcept {
    to.size = from.size;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 7; ++i) to.corners[i] = from.corners[i];
    for (std::size_t i = 7; i < from.size + 4; ++i) to.corners[i] = from.corners[i];
  }

  /// Moves those of the first `count` rivals that pass `keep` to the front, and returns how many
  /// they are. The first `count` stay the same set, so the beams that wait can share the list.
  template <std::predicate<std::uint32_t> Keep>
  FOOTING_INLINE std::uint32_t partition(std::uint32_t count, Keep keep) const noexcept {
    std::uint32_t kept = 0;
    // The tests of a run come before its swaps, so that no load waits to learn where a store goes.
    for (std::uint32_t first = 0; first < count; first += 64) {
      std::uint64_t passed = 0;
      for (std::uint32_t i = min_of(count, first + 64); i-- > first;)
        passed = 2 * passed + (keep(rivals_[i]) ? 1 : 0);
      while (passed != 0) std::swap(rivals_[kept++], rivals_[first + take_lowest(passed)]);
    }
    return kept;
  }

  template <std::size_t Size>
  FOOTING_INLINE void trace(Beam& beam) noexcept {
    const Opponent owner = beam.owner == far_end ? Opponent{{0, 0, layer_.space.depth}, 0, no_rank}
                                                 : Opponent::of(face_of(beam.owner));
    const BeamLanes<Size> lanes(beam);
    if (beam.rivals > many_rivals) {
      const std::uint32_t inherited = beam.rivals;
      beam.rivals = partition(beam.rivals, [&](std::uint32_t entry) FOOTING_LAMBDA {
        return lanes.may_be_entered_by(rows_[(entry & position_bits) / row_size], entry % row_size);
      });
      // Bisecting goes on only while it pays, which among slivers and in piles it does not.
      const bool pays = std::exchange(is_first_, false) || beam.rivals < inherited / 8 * 5;
      if (beam.rivals > many_rivals && pays && bisect(beam)) return;
    }
    // The separating axis test. Its first half alone thins out a long list.
    if (beam.rivals > 12) {
      beam.rivals = partition(beam.rivals, [&](std::uint32_t entry) FOOTING_LAMBDA {
        return lanes.is_entered_by(face_of(entry));
      });
    }
    if (beam.has_new_owner) {
      beam.rivals = partition(beam.rivals, [&](std::uint32_t entry) FOOTING_LAMBDA {
        const PreparedFace& face = face_of(entry);
        return both(lanes.enters(owner.lead_of(face), 0), owner.is_passed_by(face));
      });
    }
    std::uint32_t highest = beam.owner;
    beam.rivals = partition(beam.rivals, [&](std::uint32_t entry) FOOTING_LAMBDA {
      const PreparedFace& face = face_of(entry);
      const bool overlaps = both(lanes.is_entered_by(face), lanes.enters(face.edges));
      highest = max_of(highest, entry & (0U - overlaps));
      return overlaps;
    });
    if (highest < wanted) return;
    if (beam.rivals == 0) return write(beam);
    if (beam.rivals > 1) {
      const auto [best, in_middle] = choose(beam, owner);
      if (has_sheets_ && in_middle && rivals_[best] < contested && is_under_sheet(beam, lanes))
        return;
      std::swap(rivals_[best], rivals_[beam.rivals - 1]);
    }
    --beam.rivals;
    const std::uint32_t rival = rivals_[beam.rivals];
    const PreparedFace& face = face_of(rival);
    // What lies before the start of the box hides nothing.
    const Lines lines{face.edges[0], face.edges[1], face.edges[2], owner.lead_of(face),
                      Affine2{face.depth.by_x, face.depth.by_y,
                              face.depth.offset - face.bias + face.depth_tolerance}};
    unsigned crossing = face.starts_early ? 16 : 0;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 4; ++i)
      crossing |= (lanes.leaves(lines[i], i < 3 ? thinnest : 0) ? 1U : 0U) << i;
    cut(beam, rival, lines, crossing);
  }

  /// The rival that the light meets in the middle of a beam, and true; or else the one that comes
  /// closest.
  [[nodiscard]] FOOTING_INLINE std::pair<std::uint32_t, bool> choose(
      const Beam& beam, const Opponent& owner) const noexcept {
    // Uneven weights keep the point off the diagonals of a grid.
    const auto& [a, b, c] =
        std::tie(beam.corners[0], beam.corners[beam.size / 2], beam.corners[beam.size - 1]);
    const Beam::Corner& d = beam.corners[1];
    const double x = 0.27 * a.x + 0.26 * b.x + 0.22 * c.x + 0.25 * d.x;
    const double y = 0.27 * a.y + 0.26 * b.y + 0.22 * c.y + 0.25 * d.y;
    const double limit = value_at(owner.depth, x, y);
    std::uint32_t best = 0;
    double least = unlimited_v<double>;
    for (std::uint32_t i = 0; i < beam.rivals; ++i) {
      const PreparedFace& face = face_of(rivals_[i]);
      const double gap =
          -min_component(each_axis([&](std::size_t e) { return value_at(face.edges[e], x, y); }));
      const double depth = value_at(face.depth, x, y);
      const double score = select(gap > 0, gap, min_of(abs_of(depth) - limit, 0.0));
      best = score < least ? i : best;
      least = min_of(score, least);
    }
    return {best, least <= 0};
  }

  /// Cuts a beam along the `crossing` ones of the lines round what `rival` wins of it, and leaves
  /// the
  /// parts waiting.
  FOOTING_NOINLINE void cut(const Beam& beam, std::uint32_t rival, const Lines& lines,
                            unsigned crossing) noexcept {
    const std::size_t first = waiting_;
    std::array<Beam, 2> room;
    const Beam* inside = &beam;
    while (crossing != 0) {
      const std::size_t i = take_lowest(crossing);
      const BeamCut sides(*inside, lines[i],
                          thinnest * (abs_of(lines[i].by_x) + abs_of(lines[i].by_y)));
      if (sides.inside == 0) [[unlikely]] {
        // It wins nothing after all, so the beam is better left whole.
        waiting_ = first;
        return copy_corners(beam, push(beam.owner, beam.rivals));
      }
      if (sides.outside == 0) continue;
      Beam& inner = room[inside == room.data() ? 1 : 0];
      sides.split(inner, push(beam.owner, beam.rivals));
      inside = &inner;
    }
    if (rival >= contested) copy_corners(*inside, push(rival, beam.rivals, true));
    while (beam.rivals == 0 && waiting_ > first) write(stack_[--waiting_]);
    if (waiting_ > max_beams / 4) [[unlikely]]
      put_largest_first(first);
  }

  /// If the largest part of each cut waits longest, the beam in hand halves with every five more
  /// that wait. So the stack has room for a beam of 2^-37 of the square in the worst case.
  void put_largest_first(std::size_t first) noexcept {
    for (std::size_t i = first + 1; i < waiting_; ++i) {
      if (twice_area_of(stack_[i]) > twice_area_of(stack_[first]))
        std::swap(stack_[i], stack_[first]);
    }
  }

  /// Cuts a beam across the middle of its box's longer side, unless it is too small for that.
  FOOTING_NOINLINE bool bisect(const Beam& beam) noexcept {
    Point2 low(1);
    Point2 high(-1);
    for (const auto [x, y] : std::span(beam.corners).first(beam.size)) {
      low = {min_of(low.x, x), min_of(low.y, y)};
      high = {max_of(high.x, x), max_of(high.y, y)};
    }
    const Affine2 line = high.x - low.x > high.y - low.y ? Affine2{2, 0, -low.x - high.x}
                                                         : Affine2{0, 2, -low.y - high.y};
    const BeamCut sides(beam, line, thinnest);
    if (sides.inside == 0 || sides.outside == 0) return false;
    Beam& first = push(beam.owner, beam.rivals, beam.has_new_owner);
    sides.split(first, push(beam.owner, beam.rivals, beam.has_new_owner));
    return true;
  }

  /// Cuts a beam in two along a diagonal.
  FOOTING_NOINLINE void halve(const Beam& beam) noexcept {
    const std::size_t middle = beam.size / 2;
    for (const auto& [from, count] :
         {std::pair{std::size_t{0}, middle + 1}, {middle, beam.size - middle + 1}}) {
      Beam& half = push(beam.owner, beam.rivals, beam.has_new_owner);
      std::copy_n(&beam.corners[from], count, half.corners.data());
      close(half, count);
    }
  }

  /// Writes a beam that is settled, if its owner wants it.
  FOOTING_INLINE void write(const Beam& beam) noexcept {
    if (beam.owner >= wanted) write_owned(beam);
  }

  FOOTING_NOINLINE void write_owned(const Beam& beam) noexcept {
    const PreparedFace& face = face_of(beam.owner);
    // On a face that is nearly edge on, a small error in x or y is a large one in depth.
    const auto depths = each_axis([&](std::size_t i) { return face.corners[i][2]; });
    const double low = max_of(min_component(depths), 0.0);
    const double high = min_of(max_component(depths), layer_.space.depth);
    layer_.writer.write(face.position, face.shade, beam.size, [&](std::size_t i) FOOTING_LAMBDA {
      const auto [x, y] = beam.corners[i];
      return Point3(x, y, clamp_to(value_at(face.depth, x, y), low, high));
    });
  }

  FaceLayer<T>& layer_;
  const PreparedFaces<T>& faces_;
  const DecalScratch<T>& scratch_;
  const OutlineRow* rows_;
  std::uint32_t* rivals_;
  Beam* stack_;
  std::size_t waiting_ = 0;
  bool has_sheets_ = false;
  bool is_first_ = true;
};

}  // namespace footing::detail::inline FOOTING_ISA
