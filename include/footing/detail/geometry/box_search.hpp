// A search of a receiver for the triangles in a box that may be turned any way, as a decal's is.
#pragma once

#include "placement.hpp"
#include "triangle_list.hpp"

namespace footing::detail {

/// The points p for which `dot(normal, p)` is within `half_width` of `middle`.
struct Slab {
  Vec3<double> normal;
  double middle, half_width;
};

/// Set in a listed triangle's piece if it came in through `blocker_mask` alone.
inline constexpr std::uint32_t blocker_flag = 1U << 31;

/// Which triangles a search wants, wherever they are.
struct SearchWishes {
  std::uint32_t mask = all_tags, blocker_mask = 0;  ///< As in a decal.
  /// If not, it needs no triangle that has the corners and the tag of one with a lower id.
  bool with_copies = true;
};

/// The receiver must `offer` each triangle that touches the box, once, and may offer others.
template <Scalar T>
struct BoxSearch {
  FOOTING_INLINE BoxSearch(TriangleRow<T>* rows, std::size_t its_capacity,
                           FunctionRef<void()> when_full) noexcept
      : list{rows}, capacity(its_capacity), make_room(when_full) {}

  TriangleList<T> list;
  std::size_t capacity;
  FunctionRef<void()> make_room;  ///< Shortens the list, when it is full.
  SearchWishes wishes;
  std::uint32_t piece = 0;  ///< A world sets this to the slot of the placement in hand.

  /// If not -1, it needs no triangle that is parallel to this axis, as a wall is to a light from
  /// above.
  int light_axis = -1;
  BasicAabb<T> bounds;        ///< Round the box.
  bool slanted = false;       ///< Whether the box is enough smaller than that to have `slabs`.
  std::array<Slab, 3> slabs;  ///< The box is in all of these.
};

inline namespace FOOTING_ISA {

template <Scalar T>
std::span<const Slab> slabs_of(const BoxSearch<T>& search) noexcept {
  return std::span(search.slabs).first(search.slanted ? 3 : 0);
}

template <Scalar T>
FOOTING_INLINE void add_to(BoxSearch<T>& search, const ListedTriangle<T>& listed) noexcept {
  search.list.add(listed);
  if (search.list.size == search.capacity) [[unlikely]]
    search.make_room();
}

/// Lists a triangle that is `in_range`, if the masks take it.
template <Scalar T>
FOOTING_INLINE void offer(BoxSearch<T>& search, const BasicTriangle<T>& triangle, std::uint32_t id,
                          std::uint32_t tag) noexcept {
  std::uint32_t piece = search.piece;
  if (!mask_takes(search.wishes.mask, tag)) [[unlikely]] {
    if ((search.wishes.blocker_mask & tag) == 0) return;
    piece |= blocker_flag;
  }
  add_to(search, {triangle, id, piece});
}

/// A slab in local space that holds each vertex which, once placed, is in `slab`. `magnitude`
/// bounds the vertices' coordinates. Step 1 in placement.hpp gives the error of placing them.
template <Scalar T>
Slab slab_to_local(const Placement<T>& placement, const Slab& slab, double magnitude) noexcept {
  const auto column = [&](std::size_t c) {
    return Point3(placement.transform[static_cast<int>(c)]);
  };
  const auto size = [&](std::size_t c) {
    return dot_of(magnitudes(slab.normal), magnitudes(column(c)));
  };
  return {to_vec3(each_axis([&](std::size_t c) { return dot_of(slab.normal, column(c)); })),
          slab.middle - dot_of(slab.normal, column(3)),
          slab.half_width +
              16 * roundoff<T> *
                  ((size(0) + size(1) + size(2)) * magnitude + size(3) + abs_of(slab.middle))};
}

/// Tests registers of boxes and triangles against a slab.
template <Scalar T>
struct SlabTest {
  using V = Lanes<T>;
  Triple<T> normal;
  T middle, half_width;

  SlabTest() = default;

  /// For coordinates within `magnitude`. Narrowing the normal, finding a box's centre or extent,
  /// the dot product and the last sums take seven roundings on either side, and 16 are allowed.
  SlabTest(const Slab& slab, double magnitude) noexcept
      : normal(splat<T>(Vec3<T>(slab.normal))), middle(static_cast<T>(slab.middle)) {
    const double size = 3 * largest_magnitude(slab.normal) * magnitude + abs_of(slab.middle);
    half_width = static_cast<T>(slab.half_width + 16 * roundoff<T> * (size + slab.half_width)) +
                 underflow_guard<T>;
  }

  [[nodiscard]] FOOTING_INLINE V place(const Triple<V>& p) const noexcept {
    return mul_add(p[0], V(normal[0]),
                   mul_add(p[1], V(normal[1]), mul_add(p[2], V(normal[2]), V(-middle))));
  }

  [[nodiscard]] FOOTING_INLINE LaneMask<T> meets_boxes(const Triple<V>& center,
                                                       const Triple<V>& extent) const noexcept {
    return abs_of(place(center)) <=
           dot_of(extent, magnitudes_of<V>({normal[0], normal[1], normal[2]})) + half_width;
  }

  [[nodiscard]] FOOTING_INLINE LaneMask<T> meets_triangles(
      const Triple<Triple<V>>& corners) const noexcept {
    const Triple<V> places{place(corners[0]), place(corners[1]), place(corners[2])};
    return both(min_component(places) <= half_width, max_component(places) >= -half_width);
  }
};

}  // namespace FOOTING_ISA
}  // namespace footing::detail
