// Many points on a built Ground.
//
// A block of points goes through the query a stage at a time, and each stage prefetches what the
// next one reads, so the points' cache misses overlap. This is group prefetching (Chen, Ailamaki,
// Gibbons and Mowry, "Improving Hash Join Performance through Prefetching", 2004). Most points are
// settled by their first candidate; the rest finish as single queries do.
#pragma once

#include "point_block.hpp"
#include "point_query.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class GroundBatch {
 public:
  GroundBatch(const GroundData<T>& data, PointBlock<T>& block) noexcept
      : data_(data), block_(block) {}

  FOOTING_NOINLINE void run() noexcept {
    const std::size_t count = block_.lanes;
    prepare(count);
    data_.packets.size() > cached_words ? locate<true>(count) : locate<false>(count);
    block_.masked ? filter<true>(count) : filter<false>(count);
    auto [hits, unsettled] = block_.sloped ? test<true>(count) : test<false>(count);
    for (unsettled &= block_.open; unsettled != 0;) {
      const std::size_t i = take_lowest(unsettled);
      search(i);
      hits = (hits & ~(PointSet{1} << i)) | PointSet{block_.h[i] < no_height<T>} << i;
    }
    block_.hits = hits;
    block_.answered = block_.open;
  }

  /// The numbers of each point's pair: the one that it hit, if any.
  [[nodiscard]] const Column<const T*>& pairs() const noexcept { return pairs_; }

 private:
  using V = Lanes<T>;
  /// Packets of up to this many words stay in the nearer caches, and need no prefetching.
  static constexpr std::size_t cached_words = 100'000;

  /// Clamps each point into the frame, and works out its grid coordinates and the quantized top of
  /// its reach.
  FOOTING_NOINLINE void prepare(std::size_t count) noexcept {
    const GridFrame<T> frame = data_.frame;
    std::array<Column<T>, 2> inside;
    Column<T> scaled_high;
    for (std::size_t i = 0; i < count; i += V::width) {
      clamp_to<V>(V::load(&block_.u[i]), frame.low.u, frame.high.u).store(&inside[0][i]);
      clamp_to<V>(V::load(&block_.v[i]), frame.low.v, frame.high.v).store(&inside[1][i]);
      scaled_height(frame, clamp_to<V>(V::load(&block_.high[i]), frame.low.h, frame.high.h))
          .store(&scaled_high[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      highs_[i] = static_cast<std::int16_t>(scaled_high[i]);
      coordinates_[0][i] = inside[0][i];
      coordinates_[1][i] = inside[1][i];
    }
    using Wide = Lanes<double>;
    for (std::size_t i = 0; i < count; i += Wide::width) {
      grid_coordinate(frame.map, 0, Wide::load(&coordinates_[0][i])).store(&coordinates_[0][i]);
      grid_coordinate(frame.map, 1, Wide::load(&coordinates_[1][i])).store(&coordinates_[1][i]);
    }
  }

  /// Finds each point's first packet, and its pixel.
  template <bool Prefetch>
  FOOTING_NOINLINE void locate(std::size_t count) noexcept {
    const Grid grid(data_);
    Column<const GridEntry*> entries;
    for (std::size_t i = 0; i < count; ++i) {
      entries[i] =
          grid.root_entry(grid_integer(coordinates_[0][i]), grid_integer(coordinates_[1][i]));
      if (Prefetch) prefetch(entries[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      // These steps read only the low bits.
      const auto u = bit_cast<std::uint64_t>(coordinates_[0][i]);
      const auto v = bit_cast<std::uint64_t>(coordinates_[1][i]);
      const CellPosition at = grid.position(grid.cell(entries[i], u, v), u, v);
      words_[i] = at.packet.words;
      counts_[i] = static_cast<std::uint32_t>(at.packet.count);
      pixels_[i] = static_cast<std::uint16_t>(at.pixel);
      if (Prefetch) prefetch_lines<6>(reinterpret_cast<std::uintptr_t>(at.packet.words));
    }
  }

  /// Picks each point's first candidate, and notes how high the next one could be.
  template <bool Masked>
  FOOTING_NOINLINE void filter(std::size_t count) noexcept {
    const TrianglePair<T>* pairs = data_.upward.pairs.data();
    for (std::size_t i = 0; i < count; ++i) {
      const Packet packet{words_[i], counts_[i]};
      const std::uint64_t candidates =
          skip_masked(data_, packet, packet.candidates(pixels_[i], highs_[i]),
                      Masked ? block_.masks[i] : all_tags);
      pairs_[i] = pairs[packet.slot(first_candidate(candidates))].numbers.data();
      prefetch_lines<sizeof(TrianglePair<T>) / 64>(reinterpret_cast<std::uintptr_t>(pairs_[i]));
      next_tops_[i] = packet.top(first_candidate((candidates & (candidates - 1)) | packet.ends()));
    }
  }

  /// Writes the heights. Returns the points that hit, and those that must look further.
  template <bool Sloped>
  FOOTING_NOINLINE std::array<PointSet, 2> test(std::size_t count) noexcept {
    const GridFrame<T> frame = data_.frame;
    Column<T> above_next;
    for (std::size_t i = 0; i < count; ++i) above_next[i] = static_cast<T>(next_tops_[i] + 1);
    PointSet hits = 0;
    PointSet settled = 0;
    for (std::size_t i = 0; i < count; i += V::width) {
      const auto side = halves_at(&pairs_[i], V::load(&block_.u[i]), V::load(&block_.v[i]));
      const auto& [corners, weights, scale] = side;
      const V height = weights.clamped_to_inside().height(corners);
      const V low = V::load(&block_.low[i]);
      // Only the sentinel lies beyond the limit.
      const auto none = corners.a.u > static_cast<T>(max_coordinate);
      const auto hit =
          both(weights.inside(), both(height >= low, height <= V::load(&block_.high[i])));
      // A point is settled if the filter decided, and the next candidate's top is below the hit;
      // or, with no hit, below all that the probe reaches.
      const V to_beat =
          scaled_height(frame, clamp_to<V>(select(hit, height, low), frame.low.h, frame.high.h));
      height.store(&block_.h[i]);
      hits |= PointSet{hit.bits()} << i;
      auto decided = weights.inside();
      if (Sloped) decided = both(decided, side.is_surely_within(V::load(&block_.max_slopes[i])));
      settled |= PointSet{both(either(decided, none), V::load(&above_next[i]) <= to_beat).bits()}
                 << i;
    }
    return {hits, ~settled};
  }

  FOOTING_NOINLINE void search(std::size_t i) noexcept {
    HeightSearch<T> search{block_.u[i], block_.v[i], block_.low[i], block_.high[i]};
    const std::uint32_t winner = block_.masked || block_.sloped
                                     ? search_cell(data_, search, block_.filter(i))
                                     : search_cell(data_, search, no_filter<T>);
    pairs_[i] = data_.upward.pairs[winner / 2].numbers.data();
    block_.h[i] = search.height();
  }

  const GroundData<T>& data_;
  PointBlock<T>& block_;
  std::array<Column<double>, 2> coordinates_;
  Column<std::int16_t> highs_;
  Column<std::uint16_t> pixels_;
  Column<int> next_tops_;
  Column<const std::int16_t*> words_;
  Column<std::uint32_t> counts_;
  Column<const T*> pairs_;
};

}  // namespace footing::detail::inline FOOTING_ISA
