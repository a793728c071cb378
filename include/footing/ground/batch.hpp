// Many points on a built Ground.
//
// A block of points goes through the query a stage at a time. Each stage fetches what the next one
// reads, and none branches on the data. Most points are settled by their first candidate; the rest
// finish as single queries do.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "block.hpp"
#include "query.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class GroundBatch {
 public:
  GroundBatch(const GroundData<T>& data, PointBlock<T>& block) noexcept
      : data_(data), block_(block) {}

  FOOTING_NOINLINE void run() noexcept {
    const std::size_t count = block_.lanes;
    prepare(count);
    locate(count);
    block_.masked ? filter<true>(count) : filter<false>(count);
    auto [hits, unsettled] = test(count);
    for (unsettled &= block_.open; unsettled != 0;) {
      const std::size_t i = take_lowest(unsettled);
      block_.h[i] = finish_height(data_, words_[i], counts_[i], pixels_[i], candidates_[i],
                                  block_.masked ? block_.masks[i] : all_tags, block_.u[i],
                                  block_.v[i], block_.low[i], block_.high[i]);
      hits = (hits & ~(Set{1} << i)) | Set{block_.h[i] < no_height<T>} << i;
    }
    block_.hits = hits;
    block_.answered = block_.open;
  }

 private:
  using V = Lanes<T>;
  using Set = PointSet;
  template <class E>
  using Column = std::array<E, PointBlock<T>::capacity>;

  /// Moves each point and its reach into the frame.
  void prepare(std::size_t count) noexcept {
    const GridFrame<T> frame = data_.frame;
    for (std::size_t i = 0; i < count; i += V::width) {
      clamp_to<V>(V::load(&block_.u[i]), frame.low.u, frame.high.u).store(&inside_u_[i]);
      clamp_to<V>(V::load(&block_.v[i]), frame.low.v, frame.high.v).store(&inside_v_[i]);
      level_place(frame, clamp_to<V>(V::load(&block_.low[i]), frame.low.h, frame.high.h))
          .store(&floor_[i]);
      level_place(frame, clamp_to<V>(V::load(&block_.high[i]), frame.low.h, frame.high.h))
          .store(&ceiling_[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      floor_level_[i] = static_cast<int>(floor_[i]);
      ceiling_level_[i] = static_cast<int>(ceiling_[i]);
    }
  }

  FOOTING_NOINLINE void locate(std::size_t count) noexcept {
    const Grid grid(data_);
    for (std::size_t i = 0; i < count; ++i) {
      const auto [u, v] = grid.place(inside_u_[i], inside_v_[i]);
      grid_u_[i] = u;
      grid_v_[i] = v;
      entries_[i] = grid.root_entry(u, v);
      prefetch(entries_[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Landing at =
          grid.landing(grid.cell(entries_[i], grid_u_[i], grid_v_[i]), grid_u_[i], grid_v_[i]);
      words_[i] = at.packet.words;
      counts_[i] = static_cast<std::uint32_t>(at.packet.count);
      pixels_[i] = at.pixel;
      prefetch_lines<5>(reinterpret_cast<std::uintptr_t>(at.packet.words));
    }
  }

  /// Picks each point's first candidate, and notes how high the next one could be.
  template <bool Masked>
  FOOTING_NOINLINE void filter(std::size_t count) noexcept {
    const Plate<T>* plates = data_.floors.plates.data();
    const auto nowhere = static_cast<std::uint32_t>(data_.floors.codes.size());
    for (std::size_t i = 0; i < count; ++i) {
      const Packet packet{words_[i], counts_[i]};
      const std::uint64_t candidates = skip_masked(
          data_, packet, packet.candidates(pixels_[i], floor_level_[i], ceiling_level_[i]),
          Masked ? block_.masks[i] : all_tags);
      candidates_[i] = candidates;
      const unsigned place = first_place(candidates);
      const std::uint32_t slot =
          min_of(packet.slot(place) | (packet.is_end(place) ? ~0U : 0U), nowhere);
      plates_[i] = &plates[slot].facet.a.u;
      prefetch(&plates[slot]);
      prefetch(&plates[slot].scale);
      next_level_[i] = packet.top(first_place((candidates & (candidates - 1)) | packet.end_bit()));
    }
  }

  /// Writes the heights. Returns the points that hit, and those that must look further.
  FOOTING_NOINLINE std::array<Set, 2> test(std::size_t count) noexcept {
    const GridFrame<T> frame = data_.frame;
    Column<T> above_next;
    for (std::size_t i = 0; i < count; ++i) above_next[i] = static_cast<T>(next_level_[i] + 1);
    Set hits = 0;
    Set settled = 0;
    for (std::size_t i = 0; i < count; i += V::width) {
      const Plate<V> plate = load_plates(&plates_[i]);
      QuickWeights<T, V> quick(plate, V::load(&block_.u[i]), V::load(&block_.v[i]));
      // Far outside, the weights could make the height overflow.
      quick.b = select(quick.inside(), quick.b, V(0));
      quick.c = select(quick.inside(), quick.c, V(0));
      const V height = quick.height(plate.facet);
      const auto hit = both(quick.inside(), both(height >= V::load(&block_.low[i]),
                                                 height <= V::load(&block_.high[i])));
      const V floor =
          select(hit, level_place(frame, select(hit, height, V(frame.low.h))), V::load(&floor_[i]));
      height.store(&block_.h[i]);
      hits |= Set{hit.bits()} << i;
      settled |= Set{both(either(quick.inside(), quick.outside()), V::load(&above_next[i]) <= floor)
                         .bits()}
                 << i;
    }
    return {hits, ~settled};
  }

  const GroundData<T>& data_;
  PointBlock<T>& block_;
  Column<T> inside_u_, inside_v_, floor_, ceiling_;
  Column<int> floor_level_, ceiling_level_, next_level_, pixels_;
  Column<std::int64_t> grid_u_, grid_v_;
  Column<const GridEntry*> entries_;
  Column<const std::int16_t*> words_;
  Column<std::uint32_t> counts_;
  Column<std::uint64_t> candidates_;
  Column<const T*> plates_;
};

}  // namespace footing::detail::inline FOOTING_ISA
