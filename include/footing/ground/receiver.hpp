// A Ground as a source of triangles, for decals.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "layout.hpp"

namespace footing::detail::inline FOOTING_ISA {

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

/// Calls `visit(slot)` for each plate whose box meets `box`, which is in (u, v, h).
template <Scalar T, class Visit>
FOOTING_INLINE void for_each_slot(const GroundData<T>& data, const BasicAabb<T>& box, Visit visit) {
  using V = Lanes<T>;
  const auto wanted = LaneBox<V>::of(box);
  walk_box(data.runs.data(), box, [&](std::uint32_t code) FOOTING_LAMBDA {
    const Leaf run = Leaf::of(code);
    prefetch(&data.codes[run.first]);
    unsigned lanes = row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
      std::array<const T*, V::width> plates;
      FOOTING_UNROLL
      for (std::size_t i = 0; i < V::width; ++i)
        plates[i] = &data.plates[run.first + lane + i].facet.a.u;
      const auto [a, b, c] = load_plates(plates.data()).facet;
      const std::array<Triple<V>, 3> axes{{{a.u, b.u, c.u}, {a.v, b.v, c.v}, {a.h, b.h, c.h}}};
      return boxes_meet(LaneBox<V>{{least_of(axes[0]), least_of(axes[1]), least_of(axes[2])},
                                   {most_of(axes[0]), most_of(axes[1]), most_of(axes[2])}},
                        wanted);
    });
    for (lanes &= (1U << run.count) - 1; lanes != 0;) visit(run.first + take_lowest(lanes));
  });
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// Calls `visit(triangle, id, tag)` for each triangle that is ground and whose box meets `box`.
template <Scalar T, TriangleVisitor<T> Visit>
void for_each_near(const BasicGround<T>& ground, const BasicAabb<T>& box, Visit&& visit) {
  using namespace detail;
  const GroundData<T>* data = Access::data(ground);
  if (data == nullptr || has_nan(box) || box.empty()) return;
  const Up up = data->up;
  for_each_slot(*data,
                BasicAabb<T>{as_vector(to_spot(box.min, up)), as_vector(to_spot(box.max, up))},
                [&](std::size_t slot) FOOTING_LAMBDA {
                  const Facet<T>& f = data->plates[slot].facet;
                  const bool turned = data->codes[slot] % 2 != 0;
                  visit(BasicTriangle<T>{to_point(f.a, up), to_point(turned ? f.c : f.b, up),
                                         to_point(turned ? f.b : f.c, up)},
                        data->codes[slot] / 2, tag_of(data->tags, slot));
                });
}

}  // namespace footing::inline FOOTING_ISA
