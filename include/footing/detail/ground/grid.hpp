// How a Ground lies in memory.
//
// Seen from above, the level is cut in halves until each cell holds a few pairs of triangles.
// Nested tables lead from a point to its cell, mostly in one step. A cell's packet holds a coarse
// outline of each pair, 16 to a round of SIMD, which leaves one or two for the exact test.
#pragma once

#include "crowded.hpp"
#include "pairs.hpp"

namespace footing::detail {

/// Level coordinates are mapped to integers of this many bits.
inline constexpr int grid_bits = 48;
/// The smallest cell is 2^min_cell_bits of them wide.
inline constexpr int min_cell_bits = 16;
/// An outline sees its cell as 2^pixel_bits pixels a side.
inline constexpr int pixel_bits = 8;
inline constexpr std::size_t packet_size = 16;

/// An entry of a table: a cell, or another table.
struct GridEntry {
  std::uint32_t first;   ///< A cell's packet, in pairs of words; a table's first entry.
  std::uint8_t shift_u;  ///< The width, as a power of two, of a cell's pixels or a table's entries.
  std::uint8_t shift_v;
  std::uint8_t count;  ///< The pairs in a cell's first packet; a table's low four `bits` again.
  std::uint8_t bits;   ///< Zero for a cell. A table has 2^(bits >> 4) by 2^(bits & 15) entries.
};

/// A packet of n pairs, highest first, has three parts.
///
/// - n top levels. Then the next packet's highest top, or -1 at the end of the cell; and its n, or
/// zero
///   if the cell goes on in the tangle.
/// - n 32-bit slots. Then slot zero, where a pair lies beyond every point.
/// - These rows of n words.
enum PacketRow : std::size_t {
  bottom_row = 0,  // The level under the bottom.
  edge_rows = 1,   // For each edge, bytes (a, b) and a word c: pixels inside have a*i + b*j > c.
  row_count = 9,
};

constexpr std::size_t first_slot_word(std::size_t count) noexcept { return count + 2; }
constexpr std::size_t first_row_word(std::size_t count) noexcept { return 3 * count + 4; }
constexpr std::size_t packet_words(std::size_t count) noexcept {
  return first_row_word(count) + row_count * count;
}

struct GridMap {
  std::array<double, 2> low, scale;
};

/// The maps to grid coordinates and to 15-bit height levels. Neither ever reverses an order.
template <Scalar T>
struct GridFrame {
  GroundPoint<T> low, high;  ///< The box of the ground.
  GridMap map;
  T scale_h;
};

template <Scalar T>
struct GroundData {
  MemoryResource* memory;
  GridFrame<T> frame{};
  GridEntry root{};
  Up up = Up::y;
  bool two_sided = false;
  Array<GridEntry> entries{memory};
  Array<std::int16_t> packets{memory};
  PairStore<T> upward{memory};
  CrowdedTree<T> crowded{memory};   ///< The floors of the cells that are too crowded for packets.
  PairStore<T> undersides{memory};  ///< What faces down and is not ground, for ceilings.
  BasicAabb<T> bounds{};
  std::uint64_t fingerprint = 0;  ///< Of the input.

  [[nodiscard]] std::size_t array_bytes() const noexcept {
    return bytes_of(entries, packets, crowded.nodes, crowded.slots) + upward.array_bytes() +
           undersides.array_bytes();
  }
};

inline namespace FOOTING_ISA {

/// Added to a place on the grid, this rounds it to the integer in the sum's low bits.
inline constexpr double rounding_bias = 0x1p52;

/// For a coordinate inside the frame, or a register of them: `rounding_bias` plus its place on the
/// grid, off by less than 2/3.
template <class V>
FOOTING_INLINE V grid_coordinate(const GridMap& map, std::size_t axis, V x) noexcept {
  return rounded(rounded(rounded(x - map.low[axis]) * map.scale[axis]) + rounding_bias);
}

/// It has more than `grid_bits` for a place beyond the grid.
FOOTING_INLINE std::uint64_t grid_integer(double biased) noexcept {
  return bit_cast<std::uint64_t>(biased) ^ bit_cast<std::uint64_t>(rounding_bias);
}

/// The level of a height inside the frame, or of a register of them, before its fraction is cut.
template <Scalar T, class V>
FOOTING_INLINE V scaled_height(const GridFrame<T>& frame, V height) noexcept {
  return rounded(height - V(frame.low.h)) * V(frame.scale_h);
}

template <Scalar T>
FOOTING_INLINE int quantize_height(const GridFrame<T>& frame, T height) noexcept {
  return static_cast<int>(scaled_height(frame, clamp_to(height, frame.low.h, frame.high.h)));
}

/// Reads one packet. Pairs are named by `bit`: twice their position, as `Int16Lanes::bits`
/// counts.
struct Packet {
  const std::int16_t* words;
  std::size_t count;

  /// The pairs whose outline holds the pixel and whose bottom is not over the level `high`, and
  /// `ends`.
  [[nodiscard]] FOOTING_INLINE std::uint64_t candidates(int pixel, int high) const noexcept {
#if defined(FOOTING_DETAIL_SSSE3_AT_RUN_TIME)
    if (Ssse3Int16Lanes::usable()) [[likely]]
      return candidates_by<Ssse3Int16Lanes>(pixel, high);
#endif
    return candidates_by<Int16Lanes>(pixel, high);
  }

  template <class S>
  [[nodiscard]] FOOTING_INLINE std::uint64_t candidates_by(int pixel, int high) const noexcept {
    const std::array rows{opaque(words + first_row_word(count)),
                          opaque(words + first_row_word(count) + 3 * count),
                          opaque(words + first_row_word(count) + 6 * count)};
    std::uint32_t passed = 0;
    FOOTING_UNROLL
    for (std::size_t lane = 0; lane < packet_size; lane += S::width) {
      const auto row = [&](std::size_t r)
                           FOOTING_LAMBDA { return S::load(rows[r / 3] + r % 3 * count + lane); };
      const auto inside = [&](std::size_t edge) FOOTING_LAMBDA {
        return S::above(S::dot_bytes(row(edge_rows + 2 * edge), pixel),
                        row(edge_rows + 2 * edge + 1));
      };
      const auto reached = S::above(S::splat(high), row(bottom_row));
      passed |= S::bits(S::both(S::both(S::both(reached, inside(0)), inside(1)),
                                S::both(inside(2), inside(3))))
                << (2 * lane);
    }
    return (passed & 0x55555555) | ends();
  }

  /// The places after the last pair. The first stands for the next packet.
  [[nodiscard]] FOOTING_INLINE std::uint64_t ends() const noexcept {
    return ~std::uint64_t{0} << (2 * count);
  }

  [[nodiscard]] FOOTING_INLINE int top(unsigned bit) const noexcept {
    std::int16_t level = 0;
    std::memcpy(&level, reinterpret_cast<const char*>(words) + bit, sizeof level);
    return level;
  }

  [[nodiscard]] FOOTING_INLINE std::uint32_t slot(unsigned bit) const noexcept {
    std::uint32_t value = 0;
    std::memcpy(&value, words + first_slot_word(count) + bit, sizeof value);
    return value;
  }

  [[nodiscard]] bool is_end(unsigned bit) const noexcept { return bit == 2 * count; }

  [[nodiscard]] Packet next() const noexcept {
    return {words + packet_words(count), static_cast<std::size_t>(words[count + 1])};
  }
};

FOOTING_INLINE unsigned first_candidate(std::uint64_t candidates) noexcept {
  return static_cast<unsigned>(std::countr_zero(candidates));
}

/// Calls `visit(slot)` for the candidates of a cell, from the highest top down to the level `low`,
/// which a visit may raise. `candidates_in(packet)` picks them. Returns whether the search must go
/// on in the tree of crowded cells.
template <std::invocable<const Packet&> CandidatesIn, std::invocable<std::uint32_t> Visit>
FOOTING_INLINE bool for_each_candidate(Packet packet, const int& low,
                                       const CandidatesIn& candidates_in,
                                       const Visit& visit) noexcept {
  do {
    for (std::uint64_t candidates = candidates_in(packet);; candidates &= candidates - 1) {
      const unsigned bit = first_candidate(candidates);
      if (packet.top(bit) < low) return false;
      if (packet.is_end(bit)) break;
      visit(packet.slot(bit));
    }
    packet = packet.next();
  } while (packet.count != 0);
  return true;
}

/// A cell's first packet, and a point's pixel in that cell.
struct CellPosition {
  Packet packet;
  int pixel;  ///< i + 256 j.
};

/// The steps from a point inside the frame to its cell.
class Grid {
 public:
  template <Scalar T>
  explicit FOOTING_INLINE Grid(const GroundData<T>& data) noexcept
      : map_(&data.frame.map),
        entries_(data.entries.data()),
        packets_(data.packets.data()),
        shift_u_(data.root.shift_u),
        shift_v_(data.root.shift_v),
        pitch_bits_(data.root.count) {}

  [[nodiscard]] FOOTING_INLINE std::array<std::uint64_t, 2> coordinates(double u,
                                                                        double v) const noexcept {
    return {grid_integer(grid_coordinate(*map_, 0, u)), grid_integer(grid_coordinate(*map_, 1, v))};
  }

  [[nodiscard]] FOOTING_INLINE const GridEntry* root_entry(std::uint64_t u,
                                                           std::uint64_t v) const noexcept {
    return entries_ + ((u >> shift_u_) << pitch_bits_ | v >> shift_v_);
  }

  [[nodiscard]] FOOTING_INLINE const GridEntry& cell(const GridEntry* entry, std::uint64_t u,
                                                     std::uint64_t v) const noexcept {
    while (entry->bits != 0) [[unlikely]] {
        const int bits_v = entry->count;
        const std::uint64_t column = (u >> entry->shift_u) & ((1U << (entry->bits >> 4)) - 1);
        const std::uint64_t row = (v >> entry->shift_v) & ((1U << bits_v) - 1);
        entry = entries_ + entry->first + (column << bits_v | row);
      }
    return *entry;
  }

  [[nodiscard]] FOOTING_INLINE CellPosition position(const GridEntry& cell, std::uint64_t u,
                                                     std::uint64_t v) const noexcept {
    return {{packets_ + 2 * std::size_t{cell.first}, cell.count},
            static_cast<int>((u >> cell.shift_u & 255) | (v >> cell.shift_v & 255) << 8)};
  }

 private:
  const GridMap* map_;
  const GridEntry* entries_;
  const std::int16_t* packets_;
  int shift_u_, shift_v_, pitch_bits_;
};

}  // namespace FOOTING_ISA
}  // namespace footing::detail
