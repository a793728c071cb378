// Puts a list of triangles in Morton order, so that each row of eight lies close together as the
// light sees it.
#pragma once

#include "sift.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Sorts a list that was sifted, and that has more than a row. A counting sort on the keys' leading
/// bits takes linear time, and leaves a few triangles in each bin. Only a crowded bin is sorted
/// further.
template <Scalar T>
class MortonSort {
 public:
  MortonSort(const DecalSpace& space, TriangleList<T>& list, DecalScratch<T>& scratch) noexcept
      : space_(space),
        list_(list),
        keys_(&scratch.keys[0]),
        order_(&scratch.order[0]),
        bins_(&scratch.bins[0]) {}

  void run() noexcept {
    const auto size = static_cast<std::uint32_t>(list_.size);
    const auto bits = static_cast<unsigned>(std::bit_width(size)) - 2;
    const std::size_t bin_count = std::size_t{1} << bits;
    const auto bin_of = [&](std::uint32_t i) { return keys_[i] >> (32 - bits); };
    std::fill_n(bins_, bin_count + 1, 0U);
    for (std::uint32_t i = 0; i < size; ++i) ++bins_[bin_of(i) + 1];
    for (std::size_t bin = 1; bin < bin_count; ++bin) bins_[bin] += bins_[bin - 1];
    for (std::uint32_t i = 0; i < size; ++i) order_[bins_[bin_of(i)]++] = i;
    for (std::size_t bin = 0, first = 0; bin < bin_count; first = bins_[bin++]) {
      if (bins_[bin] - first > 2 * row_size) sort_crowded({order_ + first, order_ + bins_[bin]});
    }
    permute();
  }

 private:
  /// Triangles with one key lie over each other, and go nearest first. A copy of another is wholly
  /// hidden by the one with the lowest id, so it is wiped out.
  void sort_crowded(std::span<std::uint32_t> bin) noexcept {
    const auto shape = [this](std::uint32_t i) {
      const auto [triangle, id, piece] = list_[i];
      return std::tuple(dot_of(Point3(triangle.a), space_.direction), splat<T>(triangle.a),
                        splat<T>(triangle.b), splat<T>(triangle.c), piece & blocker_flag);
    };
    std::sort(bin.begin(), bin.end(), [&](std::uint32_t a, std::uint32_t b) {
      if (keys_[a] != keys_[b]) return keys_[a] < keys_[b];
      return std::tuple(shape(a), list_[a].id, list_[a].piece) <
             std::tuple(shape(b), list_[b].id, list_[b].piece);
    });
    for (std::size_t i = bin.size() - 1; i > 0; --i) {
      if (keys_[bin[i]] == keys_[bin[i - 1]] && shape(bin[i]) == shape(bin[i - 1]))
        list_.set(bin[i], {});
    }
  }

  /// Moves the triangle at `order_[i]` to i, one cycle of the permutation after another.
  void permute() noexcept {
    for (std::uint32_t start = 0; start < list_.size; ++start) {
      if (order_[start] == start) continue;
      const ListedTriangle<T> first = list_[start];
      std::uint32_t to = start;
      for (; order_[to] != start; to = std::exchange(order_[to], to))
        list_.set(to, list_[order_[to]]);
      list_.set(to, first);
      order_[to] = to;
    }
  }

  const DecalSpace& space_;
  TriangleList<T>& list_;
  std::uint32_t *keys_, *order_, *bins_;
};

}  // namespace footing::detail::inline FOOTING_ISA
