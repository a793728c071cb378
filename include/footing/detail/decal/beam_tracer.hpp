// Hidden surface removal by beam tracing (Heckbert and Hanrahan, "Beam Tracing Polygonal Objects",
// 1984), which lays what is lit of the contested faces.
//
// A beam has an owner, which covers all of it, and rivals that may be nearer somewhere. The first
// is a rectangle round the contested faces, owned by the far end of the box. Each step drops the
// rivals that miss the beam or are behind its owner, takes the one that the light meets in the
// middle, and cuts the beam along that face. The part inside gets it as its owner. A beam with no
// rivals left is lit.
//
// The beams tile the rectangle, so each point is lit once. A face that is wholly hidden is mostly
// dropped without a cut, so the work follows what is seen and not what lies behind it.
#pragma once

#include "rivals.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class BeamTracer {
 public:
  /// The outlines have been marked, and the faces that are not contested have been laid.
  FOOTING_NOINLINE static void trace(FaceLayer<T>& layer, const PreparedFaces<T>& faces,
                                     DecalScratch<T>& scratch) noexcept {
    const std::span rows(&scratch.outlines[0], layer.list.row_count());
    Aabb box = empty_child_box<float>();
    for (const OutlineRow& row : rows)
      box = enclose(box, RowBoxes(row).whole(row.contested & row.receiving));
    const Rivals<T> rivals(rows, box, faces, scratch);
    BeamTracer(layer, rivals, &scratch.beams[0]).run(box);
  }

 private:
  /// With more rivals than this, they are not all prepared. Their outlines are enough to bisect.
  static constexpr std::uint32_t many_rivals = 384;

  /// A face wins where all of these are positive: inside its three edges, before the owner, and
  /// past the start of the box.
  using Lines = std::array<Affine2, 5>;

  BeamTracer(FaceLayer<T>& layer, const Rivals<T>& rivals, Beam* stack) noexcept
      : layer_(layer), rivals_(rivals), stack_(stack) {}

  FOOTING_INLINE void run(const Aabb& box) noexcept {
    set_rectangle(push(Rival::far_end, rivals_.size(), false), box);
    while (waiting_ > 0 && !layer_.writer.truncated) {
      const Beam& top = stack_[--waiting_];
      Beam beam;
      beam.owner = top.owner, beam.rivals = top.rivals, beam.has_new_owner = top.has_new_owner;
      copy_corners(top, beam);
      if (waiting_ + 6 > max_beams) {
        layer_.writer.truncated = true;
      } else if (beam.size <= 4) {
        step<4>(beam);
      } else if (beam.size <= 8) {
        step<8>(beam);
      } else {
        halve(beam, push_like(beam), push_like(beam));
      }
    }
  }

  /// Leaves a beam waiting, and returns it for its corners to be set.
  FOOTING_INLINE Beam& push(std::uint32_t owner, std::uint32_t rivals,
                            bool has_new_owner) noexcept {
    Beam& beam = stack_[waiting_++];
    beam.owner = owner, beam.rivals = rivals, beam.has_new_owner = has_new_owner;
    return beam;
  }

  FOOTING_INLINE Beam& push_like(const Beam& beam) noexcept {
    return push(beam.owner, beam.rivals, beam.has_new_owner);
  }

  template <std::size_t Size>
  FOOTING_INLINE void step(Beam& beam) noexcept {
    const BeamLanes<Size> lanes(beam);
    if (const std::uint32_t inherited = beam.rivals; inherited > many_rivals) {
      rivals_.thin_out(beam, lanes);
      // Bisecting goes on only while it pays, which among slivers and in piles it does not.
      const bool pays = std::exchange(is_first_, false) || beam.rivals < inherited / 8 * 5;
      if (beam.rivals > many_rivals && pays && bisect(beam)) return;
    }
    const Opponent owner = beam.owner == Rival::far_end
                               ? Opponent{{0, 0, layer_.space.depth}, 0, no_rank}
                               : Opponent::of(rivals_.face_of(beam.owner));
    if (!rivals_.narrow(beam, lanes, owner)) return;
    beam.has_new_owner = false;
    if (beam.rivals == 0) return write(beam);
    const std::optional<std::uint32_t> rival = rivals_.take_best(beam, lanes, owner);
    if (!rival) return;

    const PreparedFace& face = rivals_.face_of(*rival);
    const Lines lines{face.edges[0], face.edges[1], face.edges[2], owner.lead_of(face),
                      Affine2{face.depth.by_x, face.depth.by_y,
                              face.depth.offset - face.bias + face.depth_tolerance}};
    unsigned crossing = face.starts_early ? 16 : 0;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 4; ++i)
      crossing |= (lanes.leaves(lines[i], i < 3 ? thinnest : 0) ? 1U : 0U) << i;
    cut(beam, *rival, lines, crossing);
  }

  /// Cuts a beam along those of a rival's lines that may cross it, and leaves the parts waiting.
  FOOTING_NOINLINE void cut(const Beam& beam, std::uint32_t rival, const Lines& lines,
                            unsigned crossing) noexcept {
    const std::size_t first = waiting_;
    std::array<Beam, 2> room;
    const Beam* inside = &beam;
    while (crossing != 0) {
      const BeamCut sides(*inside, lines[take_lowest(crossing)]);
      if (sides.inside == 0) [[unlikely]] {
        // It wins nothing after all, so the beam is better left whole.
        waiting_ = first;
        return copy_corners(beam, push_like(beam));
      }
      if (sides.outside == 0) continue;
      Beam& inner = room[inside == room.data() ? 1 : 0];
      sides.split(inner, push_like(beam));
      inside = &inner;
    }
    // What a face that has been laid wins is settled already.
    if (rival >= Rival::contested) copy_corners(*inside, push(rival, beam.rivals, true));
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

  /// Returns false if the beam is too small.
  FOOTING_NOINLINE bool bisect(const Beam& beam) noexcept {
    const BeamCut sides(beam, bisector_of(beam));
    if (sides.inside == 0 || sides.outside == 0) return false;
    sides.split(push_like(beam), push_like(beam));
    return true;
  }

  /// Writes a beam that is settled, if its owner is wanted.
  FOOTING_INLINE void write(const Beam& beam) noexcept {
    if (beam.owner >= Rival::wanted) write_on(rivals_.face_of(beam.owner), beam);
  }

  FOOTING_NOINLINE void write_on(const PreparedFace& face, const Beam& beam) noexcept {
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
  const Rivals<T>& rivals_;
  Beam* stack_;
  std::size_t waiting_ = 0;
  bool is_first_ = true;
};

}  // namespace footing::detail::inline FOOTING_ISA
