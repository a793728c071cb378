// The triangles that a Ground keeps, with a tree over them for queries that are not points.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "../detail/box_tree.hpp"
#include "../detail/built.hpp"
#include "kinds.hpp"

namespace footing::detail {

/// A triangle's place here is its slot. Neighbours are together.
template <Scalar T>
struct PlateStore {
  std::pmr::memory_resource* memory;
  Array<Plate<T>> plates{memory};
  Array<std::uint32_t> codes{memory};  ///< Twice the id, plus one if b and c changed places.
  Array<std::uint32_t> tags{memory};   ///< Or none.
  Array<BoxNode<T>> runs{memory};      ///< Over runs of slots, in (u, v, h).

  [[nodiscard]] std::size_t array_bytes() const noexcept {
    return bytes_of(plates, codes, tags, runs);
  }
};

inline namespace FOOTING_ISA {

template <Scalar T>
FOOTING_INLINE Floor<T> floor_at(const PlateStore<T>& store, std::size_t slot) noexcept {
  return {{store.plates[slot], store.codes[slot] % 2 != 0},
          store.codes[slot] / 2,
          tag_of(store.tags, slot)};
}

/// A register of plates.
template <Scalar T>
FOOTING_INLINE Plate<Lanes<T>> load_plates(const T* const* plates) noexcept {
  const auto first = Lanes<T>::transposed(plates, 0);
  const auto second = Lanes<T>::transposed(plates, 4);
  const auto third = Lanes<T>::transposed(plates, 8);
  return {{{first[0], first[1], first[2]},
           {first[3], second[0], second[1]},
           {second[2], second[3], third[0]}},
          third[1]};
}

/// Calls `visit(floor)` for each triangle whose box meets `box`, which is in (u, v, h).
template <Scalar T, class Visit>
FOOTING_INLINE void for_each_stored(const PlateStore<T>& store, const BasicAabb<T>& box,
                                    const Visit& visit) {
  using V = Lanes<T>;
  if (store.runs.empty()) return;
  const auto wanted = LaneBox<V>::of(box);
  walk_box(store.runs.data(), box, [&](std::uint32_t code) FOOTING_LAMBDA {
    const Leaf run = Leaf::of(code);
    prefetch(&store.codes[run.first]);
    unsigned lanes = row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
      std::array<const T*, V::width> plates;
      FOOTING_UNROLL
      for (std::size_t i = 0; i < V::width; ++i)
        plates[i] = &store.plates[run.first + lane + i].facet.a.u;
      const auto [a, b, c] = load_plates(plates.data()).facet;
      const std::array<Triple<V>, 3> axes{{{a.u, b.u, c.u}, {a.v, b.v, c.v}, {a.h, b.h, c.h}}};
      return boxes_meet(LaneBox<V>{{least_of(axes[0]), least_of(axes[1]), least_of(axes[2])},
                                   {most_of(axes[0]), most_of(axes[1]), most_of(axes[2])}},
                        wanted);
    });
    for (lanes &= (1U << run.count) - 1; lanes != 0;)
      visit(floor_at(store, run.first + take_lowest(lanes)));
  });
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
