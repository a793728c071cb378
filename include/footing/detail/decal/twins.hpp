// Finds the edges that faces share. Faces that are joined so make one sheet, and only its rim can
// decide where the light gets past.
#pragma once

#include "prepared.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// An edge waits in a hash table for its twin, which has the same ends in the other order. Another
/// edge may push it out first. Then the two count as rim, which only costs time.
template <Scalar T>
class TwinFinder {
 public:
  /// For about `faces` faces.
  TwinFinder(const PreparedFaces<T>& prepared, const FixedStack<std::uint32_t>& room,
             std::size_t faces) noexcept
      : prepared_(prepared), table_(&room[0], std::bit_floor(min_of(8 * faces, room.capacity()))) {
    std::fill(table_.begin(), table_.end(), none);
  }

  /// Adds the edges of face `index`, whose position is `position_of(index)`. Calls `close(index,
  /// edge)` for each edge that is found to be no rim: both of two twins, and one outside the
  /// square.
  template <std::invocable<std::uint32_t> PositionOf,
            std::invocable<std::uint32_t, std::size_t> Close>
  void add(std::uint32_t index, PositionOf position_of, Close close) noexcept {
    const Triple<Triple<double>> corners = prepared_[position_of(index)].corners;
    for (std::uint32_t edge = 0; edge < 3; ++edge) {
      const Triple<double>& from = corners[edge];
      const Triple<double>& to = corners[(edge + 1) % 3];
      const auto is_outside = [&](std::size_t a) {
        return min_of(from[a], to[a]) >= 1 || max_of(from[a], to[a]) <= -1;
      };
      if (is_outside(0) || is_outside(1)) {
        close(index, edge);
        continue;
      }
      const std::uint64_t hash = corner_hash(from[0], from[1]) + corner_hash(to[0], to[1]);
      std::uint32_t& slot = table_[hash >> 32 & (table_.size() - 1)];
      const std::uint32_t waiting = std::exchange(slot, 4 * index + edge);
      if (waiting == none) continue;
      const auto& others = prepared_[position_of(waiting / 4)].corners;
      const auto same = [](const Triple<double>& a, const Triple<double>& b) {
        return a[0] == b[0] && a[1] == b[1];
      };
      if (!same(others[waiting % 4], to) || !same(others[(waiting % 4 + 1) % 3], from)) continue;
      close(index, edge);
      close(waiting / 4, waiting % 4);
      slot = none;
    }
  }

 private:
  static constexpr std::uint32_t none = ~0U;

  const PreparedFaces<T>& prepared_;
  std::span<std::uint32_t> table_;
};

}  // namespace footing::detail::inline FOOTING_ISA
