// Up to eight triangles, read a register at a time from where they are: a Surface's leaf, or a row.
#pragma once

#include "../level/search.hpp"
#include "../surface/layout.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
struct LeafPacket : SurfaceLeaf<T> {
  using SurfaceLeaf<T>::SurfaceLeaf;

  [[nodiscard]] FOOTING_INLINE Candidate<T> operator[](std::size_t lane) const noexcept {
    const std::size_t place = this->first + lane;
    return {this->triangle(lane), rank_of(0, this->data.ids[place]),
            tag_of(this->data.tags, place)};
  }

  /// Those of some lanes whose tags a mask takes.
  [[nodiscard]] FOOTING_INLINE unsigned taken(unsigned lanes, std::uint32_t mask) const noexcept {
    for (unsigned left = mask == all_tags ? 0 : lanes; left != 0;) {
      const std::size_t lane = take_lowest(left);
      if (!mask_takes(mask, tag_of(this->data.tags, this->first + lane))) lanes ^= 1U << lane;
    }
    return lanes;
  }
};

template <Scalar T>
struct RowPacket {
  using V = Lanes<T>;
  ListedRow<T>& rows;

  [[nodiscard]] FOOTING_INLINE V lanes(std::size_t lane, std::size_t corner,
                                       std::size_t axis) const noexcept {
    return V::load(&rows.row.coordinates[3 * corner + axis][lane]);
  }
  [[nodiscard]] FOOTING_INLINE Triple<Triple<V>> corners(std::size_t lane) const noexcept {
    return load_corners(rows.row, lane);
  }
  [[nodiscard]] FOOTING_INLINE LaneBox<V> boxes(std::size_t lane) const noexcept {
    return LaneBox<V>::of_triangles(corners(lane));
  }
  [[nodiscard]] FOOTING_INLINE Candidate<T> operator[](std::size_t lane) const noexcept {
    return candidate_at(rows, lane);
  }
};

/// Those of some lanes that pass. `test(lane)` tests the register that starts there, and is not
/// asked about one that holds none of them.
template <Scalar T, std::invocable<std::size_t> Test>
FOOTING_INLINE unsigned passing_lanes(unsigned lanes, Test test) noexcept {
  return lanes & row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
           const bool is_wanted =
               Lanes<T>::width == row_size || (lanes >> lane & Lanes<T>::every_lane) != 0;
           return is_wanted ? test(lane).bits() : 0U;
         });
}

}  // namespace footing::detail::inline FOOTING_ISA
