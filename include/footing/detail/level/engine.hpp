// Defines the searches of what has no tree of its own.
#pragma once

#include "collector.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
void SearchQueries<T, Isa>::in_buffer(const PlainLevel<T>& level, LevelSearch<T>& search) noexcept {
  // The collector's margin grows with the coordinates, so a first pass finds the largest.
  T magnitude = 0;
  for_each_triangle(level, [&](const BasicTriangle<T>& t, std::uint32_t, std::uint32_t) {
    magnitude = max_of(magnitude, largest_magnitude(bounds(t)));
    return true;
  });
  if (magnitude == 0) return;
  Collector<T> collector(search, magnitude);
  for_each_triangle(level, [&](const BasicTriangle<T>& t, std::uint32_t id, std::uint32_t tag) {
    return collector.add_if_near(t, id, tag);
  });
}

template <Scalar T, class Isa>
void SearchQueries<T, Isa>::in_receiver(TriangleSource<T> receiver,
                                        LevelSearch<T>& search) noexcept {
  Collector<T> collector(search, max_coordinate);
  receiver(collector.own_bounds(), [&](const BasicTriangle<T>& t, std::uint32_t id,
                                       std::uint32_t tag) { collector.add_if_near(t, id, tag); });
}

template <Scalar T, class Isa>
void SearchQueries<T, Isa>::in_placed(const Placement<T>& placement,
                                      FunctionRef<void()> search_inside,
                                      LevelSearch<T>& search) noexcept {
  search_placed(search, placement, search_inside);
}

}  // namespace footing::detail
