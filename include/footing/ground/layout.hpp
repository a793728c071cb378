// How a Ground lies in memory.
//
// Seen from above, the level is cut in halves until each cell holds a few triangles. Nested tables
// lead from a point to its cell, mostly in one step. A cell's packet holds a coarse outline of each
// triangle, 16 to a round of SIMD, which leaves one or two for the exact test.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "plates.hpp"

namespace footing {
namespace detail {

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
  std::uint8_t count;  ///< The triangles in a cell's first packet.
  std::uint8_t bits;   ///< Zero for a cell. A table has 2^(bits >> 4) by 2^(bits & 15) entries.
};

/// A packet of n triangles, highest first, is these rows of n words, then two words, then n 32-bit
/// slots. The two words are the next packet's highest top, or -1 at the end of the cell, and its n.
enum PacketRow : std::size_t {
  edge_rows =
      0,  // For each edge, bytes (a, b) and a word c: pixels with a*i + b*j < c are outside.
  bottom_row = 6,
  top_row = 7,
  row_count = 8,
};

constexpr std::size_t packet_words(std::size_t count) noexcept {
  return (row_count + 2) * count + 2;
}

struct GridMap {
  double low_u, low_v, scale_u, scale_v;
};

/// The maps to grid coordinates and to 15-bit height levels. Neither ever reverses an order.
template <Scalar T>
struct GridFrame {
  Spot<T> low, high;  ///< The box of the ground.
  GridMap map;
  T scale_h;
};

template <Scalar T>
struct GroundData {
  std::pmr::memory_resource* memory;
  GridFrame<T> frame{};
  GridEntry root{};
  Up up = Up::y;
  bool two_sided = false;
  Array<GridEntry> entries{memory};
  Array<std::int16_t> packets{memory};
  PlateStore<T> floors{memory};
  PlateStore<T> undersides{memory};  ///< What faces down and is not ground, for ceilings.
  BasicAabb<T> bounds{};
  std::uint64_t fingerprint = 0;  ///< Of the input.

  [[nodiscard]] std::size_t array_bytes() const noexcept {
    return bytes_of(entries, packets) + floors.array_bytes() + undersides.array_bytes();
  }
};

inline namespace FOOTING_ISA {

/// For a point inside the frame: its place on the grid, off by less than 1/8.
FOOTING_INLINE Point2 grid_place(const GridMap& map, double u, double v) noexcept {
  return {rounded(rounded(u - map.low_u) * map.scale_u),
          rounded(rounded(v - map.low_v) * map.scale_v)};
}

/// The level of a height inside the frame, or of a register of them, before its fraction is cut.
template <Scalar T, class V>
FOOTING_INLINE V level_place(const GridFrame<T>& frame, V height) noexcept {
  return rounded(height - V(frame.low.h)) * V(frame.scale_h);
}

template <Scalar T>
FOOTING_INLINE int height_level(const GridFrame<T>& frame, T height) noexcept {
  return static_cast<int>(level_place(frame, clamp_to(height, frame.low.h, frame.high.h)));
}

/// Reads one packet. Triangles are named by `place`: twice their position, as `Shorts::bits`
/// counts.
struct Packet {
  const std::int16_t* words;
  std::size_t count;

  /// The triangles whose outline holds the pixel and whose heights meet the levels low..high.
  /// The bit after the last triangle is always set, and stands for the next packet.
  [[nodiscard]] FOOTING_INLINE std::uint64_t candidates(int pixel, int low,
                                                        int high) const noexcept {
    using S = Shorts;
    std::uint64_t ruled_out = 0;
    FOOTING_UNROLL
    for (std::size_t lane = 0; lane < packet_size; lane += S::width) {
      const auto row = [&](std::size_t r) {
        return S::load(words + r / 2 * 2 * count + r % 2 * count + lane);
      };
      const auto outside = [&](std::size_t edge) {
        return S::above(row(edge_rows + 2 * edge + 1),
                        S::dot_bytes(row(edge_rows + 2 * edge), pixel));
      };
      const auto beyond = S::either(S::above(row(bottom_row), S::splat(high)),
                                    S::above(S::splat(low), row(top_row)));
      ruled_out |= std::uint64_t{S::bits(
                       S::either(S::either(outside(0), outside(1)), S::either(outside(2), beyond)))}
                   << (2 * lane);
    }
    return (~ruled_out & 0x55555555 & (end_bit() - 1)) | end_bit();
  }

  [[nodiscard]] FOOTING_INLINE std::uint64_t end_bit() const noexcept {
    return std::uint64_t{1} << (2 * count);
  }

  [[nodiscard]] FOOTING_INLINE int top(unsigned place) const noexcept {
    std::int16_t level = 0;
    std::memcpy(&level, reinterpret_cast<const char*>(words + top_row * count) + place,
                sizeof level);
    return level;
  }

  [[nodiscard]] FOOTING_INLINE std::uint32_t slot(unsigned place) const noexcept {
    std::uint32_t value = 0;
    std::memcpy(&value, words + row_count * count + 2 + place, sizeof value);
    return value;
  }

  [[nodiscard]] bool is_end(unsigned place) const noexcept { return place == 2 * count; }

  [[nodiscard]] Packet next() const noexcept {
    return {words + packet_words(count), static_cast<std::size_t>(words[row_count * count + 1])};
  }
};

/// A cell's first packet, and a point's pixel in that cell.
struct Landing {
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
        shift_v_(data.root.shift_v) {}

  [[nodiscard]] FOOTING_INLINE std::array<std::int64_t, 2> place(double u,
                                                                 double v) const noexcept {
    const Point2 on_grid = grid_place(*map_, u, v);
    return {static_cast<std::int64_t>(on_grid.x), static_cast<std::int64_t>(on_grid.y)};
  }

  [[nodiscard]] FOOTING_INLINE const GridEntry* root_entry(std::int64_t u,
                                                           std::int64_t v) const noexcept {
    return entries_ + ((u >> shift_u_) << (grid_bits - shift_v_) | v >> shift_v_);
  }

  [[nodiscard]] FOOTING_INLINE const GridEntry& cell(const GridEntry* entry, std::int64_t u,
                                                     std::int64_t v) const noexcept {
    while (entry->bits != 0) [[unlikely]] {
        const int bits_v = entry->bits & 15;
        const std::int64_t column = (u >> entry->shift_u) & ((1 << (entry->bits >> 4)) - 1);
        const std::int64_t row = (v >> entry->shift_v) & ((1 << bits_v) - 1);
        entry = entries_ + entry->first + (column << bits_v | row);
      }
    return *entry;
  }

  [[nodiscard]] FOOTING_INLINE Landing landing(const GridEntry& cell, std::int64_t u,
                                               std::int64_t v) const noexcept {
    return {{packets_ + 2 * std::size_t{cell.first}, cell.count},
            static_cast<int>((u >> cell.shift_u & 255) | (v >> cell.shift_v & 255) << 8)};
  }

 private:
  const GridMap* map_;
  const GridEntry* entries_;
  const std::int16_t* packets_;
  int shift_u_, shift_v_;
};

}  // namespace FOOTING_ISA
}  // namespace detail

/// A level, prepared for ground queries. Made by `build_ground`.
///
/// It owns its data and never changes, so any number of threads may query it. Copies are cheap and
/// share the data. A default or moved-from `Ground` is empty, and every query on it misses.
template <Scalar T>
class BasicGround : public detail::Built<detail::GroundData<T>> {
 public:
  /// The box of the triangles that are ground; walls and ceilings are not in it.
  [[nodiscard]] BasicAabb<T> bounds() const noexcept {
    const auto* data = detail::Access::data(*this);
    return data != nullptr ? data->bounds : BasicAabb<T>{};
  }

  /// Whether it was built with `GroundOptions::two_sided`.
  [[nodiscard]] bool two_sided() const noexcept {
    const auto* data = detail::Access::data(*this);
    return data != nullptr && data->two_sided;
  }
};
using Ground = BasicGround<float>;  ///< In `float`.

}  // namespace footing
