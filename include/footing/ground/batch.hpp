// Many points on a built Ground.
//
// A block of points goes through the query a stage at a time. Each stage fetches what the next one
// reads, and none branches on the data. Most points are settled by their first candidate; the rest
// finish as single queries do.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "query.hpp"
#include "receiver.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class GroundBatch {
 public:
  static constexpr std::size_t capacity = 64;

  GroundBatch(const GroundData<T>& data, const Reach<T>& reach, std::uint32_t mask) noexcept
      : data_(data), reach_(reach), mask_(mask) {}

  /// Answers the points from `first`, one for each element of `out`, and counts the hits.
  template <class Points>
  std::size_t answer(const Points& points, std::size_t first,
                     std::span<std::optional<T>> out) noexcept {
    const auto read = [&](Up up) {
      for (std::size_t i = 0; i < out.size(); ++i) {
        const Spot<T> spot = to_spot<T>(element(points, first + i), up);
        u_[i] = spot.u;
        v_[i] = spot.v;
        h_[i] = spot.h;
      }
    };
    data_.up == Up::y ? read(Up::y) : read(Up::z);
    return run(out);
  }

 private:
  using V = Lanes<T>;
  template <class E>
  using Column = std::array<E, capacity>;
  /// A bit for each point.
  using Set = std::uint64_t;

  FOOTING_NOINLINE std::size_t run(std::span<std::optional<T>> out) noexcept {
    const std::size_t count = (out.size() + V::width - 1) / V::width * V::width;
    for (std::size_t i = out.size(); i < count; ++i) u_[i] = v_[i] = h_[i] = 0;
    const Set wanted = ~Set{0} >> (capacity - out.size());
    const Set valid = prepare(count) & wanted;
    locate(count);
    mask_ == all_tags ? filter<false>(count) : filter<true>(count);
    auto [hits, unsettled] = test(count);
    hits &= valid;
    for (unsettled &= valid; unsettled != 0; unsettled &= unsettled - 1) {
      const unsigned i = first_place(unsettled);
      h_[i] = finish_height(data_, words_[i], counts_[i], pixels_[i], candidates_[i], mask_, u_[i],
                            v_[i], low_[i], high_[i]);
      hits = (hits & ~(Set{1} << i)) | Set{h_[i] < no_height<T>} << i;
    }
    for (std::size_t i = 0; i < out.size(); ++i) out[i].emplace(h_[i]);
    for (Set misses = wanted & ~hits; misses != 0; misses &= misses - 1)
      out[first_place(misses)] = std::nullopt;
    return static_cast<std::size_t>(std::popcount(hits));
  }

  /// Works out each point's reach, and returns the points that can hit. The others become zero.
  Set prepare(std::size_t count) noexcept {
    const GridFrame<T> frame = data_.frame;
    Set valid = ~Set{0};
    for (std::size_t i = 0; i < count; i += V::width) {
      const auto unusual = [i](const Column<T>& column) {
        return is_beyond(V::load(&column[i]), static_cast<T>(max_coordinate));
      };
      if (either(either(unusual(u_), unusual(v_)), unusual(h_)).bits() != 0) [[unlikely]] {
        valid &= ~prepare_carefully(i);
      } else {
        (V::load(&h_[i]) - reach_.down).store(&low_[i]);
        (V::load(&h_[i]) + reach_.up).store(&high_[i]);
      }
      clamp_to<V>(V::load(&u_[i]), frame.low.u, frame.high.u).store(&inside_u_[i]);
      clamp_to<V>(V::load(&v_[i]), frame.low.v, frame.high.v).store(&inside_v_[i]);
      level_place(frame, clamp_to<V>(V::load(&low_[i]), frame.low.h, frame.high.h))
          .store(&floor_[i]);
      level_place(frame, clamp_to<V>(V::load(&high_[i]), frame.low.h, frame.high.h))
          .store(&ceiling_[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      floor_level_[i] = static_cast<int>(floor_[i]);
      ceiling_level_[i] = static_cast<int>(ceiling_[i]);
    }
    return valid;
  }

  FOOTING_NOINLINE Set prepare_carefully(std::size_t first) noexcept {
    Set invalid = 0;
    for (std::size_t i = first; i < first + V::width; ++i) {
      if (!in_range(u_[i]) || !in_range(v_[i]) || !is_finite(h_[i])) {
        invalid |= Set{1} << i;
        u_[i] = v_[i] = h_[i] = 0;
      }
      const auto search = Search<T>::from({u_[i], v_[i], h_[i]}, reach_);
      low_[i] = search.low;
      high_[i] = search.high;
    }
    return invalid;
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
      const Landing at = grid.descend(entries_[i], grid_u_[i], grid_v_[i]);
      words_[i] = at.packet.words;
      counts_[i] = static_cast<std::uint32_t>(at.packet.count);
      pixels_[i] = at.pixel;
      prefetch_lines<5>(reinterpret_cast<std::uintptr_t>(at.packet.words));
    }
  }

  /// Picks each point's first candidate, and notes how high the next one could be.
  template <bool Masked>
  FOOTING_NOINLINE void filter(std::size_t count) noexcept {
    const Plate<T>* plates = data_.plates.data();
    const auto nowhere = static_cast<std::uint32_t>(data_.codes.size());
    for (std::size_t i = 0; i < count; ++i) {
      const Packet packet{words_[i], counts_[i]};
      const std::uint64_t candidates = skip_masked(
          data_, packet, packet.candidates(pixels_[i], floor_level_[i], ceiling_level_[i]),
          Masked ? mask_ : all_tags);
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

  /// Writes heights to `h_`. Returns the points that hit, and those that must look further.
  FOOTING_NOINLINE std::array<Set, 2> test(std::size_t count) noexcept {
    const GridFrame<T> frame = data_.frame;
    Column<T> above_next;
    for (std::size_t i = 0; i < count; ++i) above_next[i] = static_cast<T>(next_level_[i] + 1);
    Set hits = 0;
    Set settled = 0;
    for (std::size_t i = 0; i < count; i += V::width) {
      const Plate<V> plate = load_plates(&plates_[i]);
      QuickWeights<T, V> quick(plate, V::load(&u_[i]), V::load(&v_[i]));
      // Far outside, the weights could make the height overflow.
      quick.b = select(quick.inside(), quick.b, V(0));
      quick.c = select(quick.inside(), quick.c, V(0));
      const V height = quick.height(plate.facet);
      const auto hit =
          both(quick.inside(), both(height >= V::load(&low_[i]), height <= V::load(&high_[i])));
      const V floor =
          select(hit, level_place(frame, select(hit, height, V(frame.low.h))), V::load(&floor_[i]));
      height.store(&h_[i]);
      hits |= Set{hit.bits()} << i;
      settled |= Set{both(either(quick.inside(), quick.outside()), V::load(&above_next[i]) <= floor)
                         .bits()}
                 << i;
    }
    return {hits, ~settled};
  }

  const GroundData<T>& data_;
  Reach<T> reach_;
  std::uint32_t mask_;
  Column<T> u_, v_, h_, low_, high_, inside_u_, inside_v_, floor_, ceiling_;
  Column<int> floor_level_, ceiling_level_, next_level_, pixels_;
  Column<std::int64_t> grid_u_, grid_v_;
  Column<const GridEntry*> entries_;
  Column<const std::int16_t*> words_;
  Column<std::uint32_t> counts_;
  Column<std::uint64_t> candidates_;
  Column<const T*> plates_;
};

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// `ground_height` for each of `points`, into `out`: the same bits, and faster.
///
/// Returns how many hit. `out` must be at least as long as `points`; the rest of it is left alone.
template <Scalar T, PointBufferOf<T> Points>
std::size_t ground_heights(const BasicGround<T>& ground, const Points& points,
                           std::span<std::optional<std::type_identity_t<T>>> out,
                           const BasicProbe<T>& probe = {}) noexcept {
  using namespace detail;
  const std::size_t count = size_of(points);
  if (!expect(out.size() >= count, short_heights)) return 0;
  const GroundData<T>* data = Access::data(ground);
  const auto reach = Reach<T>::of(probe);
  if (data == nullptr || !reach) {
    return answer_each(points, out, [](const auto& /*point*/) { return std::nullopt; });
  }
  GroundBatch<T> batch(*data, *reach, probe.mask);
  std::size_t hits = 0;
  for (std::size_t first = 0; first < count; first += batch.capacity) {
    hits += batch.answer(points, first, out.subspan(first, min_of(count - first, batch.capacity)));
  }
  return hits;
}

}  // namespace footing::inline FOOTING_ISA
