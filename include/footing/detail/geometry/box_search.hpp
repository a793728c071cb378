// A search of a receiver for the triangles in a box that may be turned any way, as a decal's is.
#pragma once

#include "../base/function_ref.hpp"
#include "../base/validate.hpp"
#include "triangle_list.hpp"

namespace footing::detail {

/// The points p for which `dot(normal, p)` is within `half_width` of `middle`.
struct Slab {
  Vec3<double> normal;
  double middle, half_width;
};

/// Set in a listed triangle's piece if it came in through `blocker_mask` alone.
inline constexpr std::uint32_t blocker_flag = 1U << 31;

/// Where a search looks.
template <Scalar T>
struct SearchedBox {
  BasicAabb<T> bounds;
  /// If not -1, the light runs along this axis, and no triangle that is parallel to it is needed.
  int light_axis = -1;
  bool slanted = false;       ///< Whether the box is enough smaller than its bounds to have slabs.
  std::array<Slab, 3> slabs;  ///< It is in all of these.
};

/// The receiver must `offer` each triangle that touches the box, once, and may offer others.
template <Scalar T>
struct BoxSearch {
  FOOTING_INLINE BoxSearch(TriangleRow<T>* rows, std::size_t its_capacity,
                           FunctionRef<void()> when_full) noexcept
      : list{rows}, capacity(its_capacity), make_room(when_full) {}

  TriangleList<T> list;
  std::size_t capacity;
  FunctionRef<void()> make_room;                    ///< Shortens the list, when it is full.
  std::uint32_t mask = all_tags, blocker_mask = 0;  ///< As in a decal.
  /// If not, it needs no triangle that has the corners and the tag of one with a lower id.
  bool with_copies = true;
  std::uint32_t piece = 0;  ///< A world sets this to the slot of the placement in hand.
  SearchedBox<T> box;
};

inline namespace FOOTING_ISA {

template <Scalar T>
std::span<const Slab> slabs_of(const BoxSearch<T>& search) noexcept {
  return std::span(search.box.slabs).first(search.box.slanted ? 3 : 0);
}

/// Lists a triangle that is `in_range`, if the masks take it.
template <Scalar T>
FOOTING_INLINE void offer(BoxSearch<T>& search, const BasicTriangle<T>& triangle, std::uint32_t id,
                          std::uint32_t tag) noexcept {
  std::uint32_t piece = search.piece;
  if (!mask_takes(search.mask, tag)) [[unlikely]] {
    if ((search.blocker_mask & tag) == 0) return;
    piece |= blocker_flag;
  }
  search.list.add({triangle, id, piece});
  if (search.list.size == search.capacity) [[unlikely]]
    search.make_room();
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
