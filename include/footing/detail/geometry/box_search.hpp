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

/// Places the triangles of `list` from `first` on, with the bits that `triangle_to_world` gives.
/// One that goes beyond the limit is left with no area.
template <Scalar T>
FOOTING_NOINLINE void place_listed(const Placement<T>& placement, const TriangleList<T>& list,
                                   std::size_t first) noexcept {
  using V = Lanes<T>;
  const auto m = Affine<V>::of(placement.transform);
  const std::array<std::size_t, 3> order{0, placement.mirrored ? 6U : 3U,
                                         placement.mirrored ? 3U : 6U};
  for (std::size_t at = first - first % V::width; at < list.size; at += V::width) {
    const auto row = [&](std::size_t i) FOOTING_LAMBDA {
      return &list.rows[at / row_size].coordinates[i][at % row_size];
    };
    // Other lanes may hold anything, so they are left out of the arithmetic.
    const auto own = mask_of_bits<T>(~0U << (max_of(first, at) - at) &
                                     ~(~0U << min_of(list.size - at, V::width)));
    std::array<V, 9> placed;
    V reach = 0;
    FOOTING_UNROLL
    for (std::size_t c = 0; c < 3; ++c) {
      const auto p =
          each_axis([&](std::size_t a) { return select(own, V::load(row(order[c] + a)), V(0)); });
      FOOTING_UNROLL
      for (std::size_t a = 0; a < 3; ++a) {
        const Triple<V>& r = m.rows[a];
        placed[3 * c + a] =
            rounded(rounded(rounded(r[0] * p[0]) + rounded(r[1] * p[1])) + rounded(r[2] * p[2])) +
            m.move[a];
        reach = max_of(reach, abs_of(placed[3 * c + a]));
      }
    }
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 9; ++i) select(own, placed[i], V::load(row(i))).store(row(i));
    for (unsigned beyond = both(own, reach > static_cast<T>(max_coordinate)).bits(); beyond != 0;)
      list.set(at + take_lowest(beyond), {});
  }
}

/// Calls `search_locally()`, which offers triangles in a placement's own space, and places them.
template <Scalar T, std::invocable SearchLocally>
FOOTING_INLINE void search_through(const Placement<T>& placement, BoxSearch<T>& search,
                                   SearchLocally search_locally) {
  std::size_t first = search.list.size;
  const FunctionRef<void()> make_room = search.make_room;
  const auto place_and_make_room = [&] {
    place_listed(placement, search.list, first);
    make_room();
    first = search.list.size;
  };
  search.make_room = place_and_make_room;
  search_locally();
  search.make_room = make_room;
  if (first < search.list.size) place_listed(placement, search.list, first);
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
