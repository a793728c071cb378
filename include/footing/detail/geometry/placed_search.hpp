// A `BoxSearch` of triangles that a placement moves. They are listed as they are stored, and then
// placed a register at a time.
#pragma once

#include "box_search.hpp"
#include "placement.hpp"

namespace footing::detail::inline FOOTING_ISA {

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

}  // namespace footing::detail::inline FOOTING_ISA
