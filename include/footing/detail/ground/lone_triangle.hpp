// The fastest path of a foot and of a step on a built Ground.
//
// Most triangles of a level are much larger than a foot. So most of the time one of them is all
// that a unit can touch, and the grid's outlines show that at little more than the cost of a
// height.
#pragma once

#include "cylinder_query.hpp"
#include "foot_query.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class LoneTriangle {
 public:
  /// For a foot that goes from `first` to where `search` is, and needs room up to `ceiling`.
  FOOTING_INLINE LoneTriangle(const GroundData<T>* data, Vec2<T> first,
                              const HeightSearch<T>& search, const ProbeFilter<T>& filter,
                              T ceiling) noexcept
      : data_(data), first_(first), search_(search), filter_(filter), ceiling_(ceiling) {}

  /// Whether one walkable triangle is under the foot all the way, within the search's heights, and
  /// nothing else is as high.
  [[nodiscard]] FOOTING_INLINE bool find() noexcept {
    CellPart part;
    if (data_ == nullptr || !locate(part)) return false;
    const Packet& packet = part.packet;
    const std::uint64_t candidates =
        packet.candidates(part.pixels, quantize_height(data_->frame, ceiling_));
    slot_ = packet.slot(first_candidate(candidates));
    if (slot_ == 0 || !mask_takes(filter_.mask, tag_of(data_->upward.tags, slot_))) return false;
    const TrianglePair<T>& pair = data_->upward.pairs[slot_];
    std::size_t first_half = 0;
    const PairHalf<T, T> start = half_at(pair, first_.x, first_.y, first_half);
    const PairHalf<T, T> end = half_at(pair, search_.u, search_.v, half_);
    if (!(start.weights.inside() && end.weights.inside() && first_half == half_)) return false;
    weights_ = end.weights;
    height_ = end.weights.height(end.corners);
    const T at_start = start.weights.height(start.corners);
    const T lowest = min_of(at_start, height_);
    const T room = search_.high - max_of(at_start, height_);
    if (lowest < search_.low || room < 0 ||
        packet.top(first_candidate(candidates & (candidates - 1))) >=
            static_cast<int>(scaled_height(data_->frame, lowest)))
      return false;
    if (filter_.radius == 0)
      return !filter_.limits_slope() || end.is_surely_within(filter_.max_slope);
    // The rim must be in reach too.
    const T most = min_of(room, T{0x1p40F}) / (2 * filter_.radius + T{0x1p-40F});
    return end.is_surely_within(min_of(filter_.max_slope, most)) &&
           (halves_of(pair) == 1 ||
            clears_shared_edge(end, min_of(start.weights.c, end.weights.c)));
  }

  /// The ground at the end, once it has been found.
  [[nodiscard]] FOOTING_INLINE GroundSample<T> sample() const noexcept {
    const GroundSample<T> center =
        sample_inside(data_->upward, slot_, half_, weights_, {search_.u, search_.v, height_});
    if (filter_.radius == 0 || height_ == highest_height(center.triangle)) return center;
    FootSearch<T> foot(search_, filter_, Ties::by_rank);
    return foot.raise(center);
  }

 private:
  /// Whether all of the way is in one cell.
  FOOTING_INLINE bool locate(CellPart& part) const noexcept {
    const GridFrame<T>& frame = data_->frame;
    const auto corner = [&](T u, T v, double side) FOOTING_LAMBDA {
      // The margin is for the sum's rounding.
      const auto beside = [&](double x) {
        return x + side * (filter_.radius + 0x1p-50 * (abs_of(x) + filter_.radius));
      };
      return Grid(*data_).coordinates(clamp_to<double>(beside(u), frame.low.u, frame.high.u),
                                      clamp_to<double>(beside(v), frame.low.v, frame.high.v));
    };
    const GridRectangle way{corner(min_of(first_.x, search_.u), min_of(first_.y, search_.v), -1),
                            corner(max_of(first_.x, search_.u), max_of(first_.y, search_.v), 1)};
    part = first_part(Grid(*data_), way);
    return part.last[0] == way.high[0] && part.last[1] == way.high[1];
  }

  /// `weight` is the foot's distance from that edge, times the edge's length and the scale.
  [[nodiscard]] FOOTING_INLINE bool clears_shared_edge(const PairHalf<T, T>& side,
                                                       T weight) const noexcept {
    const Point2 edge = horizontal_part(side.corners.b) - horizontal_part(side.corners.a);
    const double reach = double{filter_.radius} * side.scale;
    const double sure = double{weight - weight_error_bound<T>} * (1 - 0x1p-16);
    return sure * sure > reach * reach * (edge.x * edge.x + edge.y * edge.y);
  }

  const GroundData<T>* data_;  ///< Null for an empty Ground.
  Vec2<T> first_;
  HeightSearch<T> search_;
  ProbeFilter<T> filter_;
  T ceiling_;
  std::uint32_t slot_ = 0;
  std::size_t half_ = 0;
  FilteredWeights<T, T> weights_{};
  T height_ = 0;
};

}  // namespace footing::detail::inline FOOTING_ISA
