// An order in which neighbours in space are neighbours in memory.
#pragma once

#include "../../core/boxes.hpp"
#include "../geometry/nearest.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
struct Placed {
  Vec3<T> center;
  std::uint32_t item;
};

/// Orders `items` so that each aligned run of `unit`, or of twice or four times that, is compact.
template <Scalar T>
void order_in_space(std::span<Placed<T>> items, std::size_t unit) {
  while (items.size() > unit) {
    BasicAabb<T> box;
    for (const Placed<T>& placed : items) box = enclose(box, placed.center);
    const int axis = longest_axis(Point3(box.max - box.min));
    const std::size_t half = unit * std::bit_floor((items.size() - 1) / unit);
    std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                     [axis](const Placed<T>& a, const Placed<T>& b) {
                       return std::tie(a.center[axis], a.item) < std::tie(b.center[axis], b.item);
                     });
    order_in_space(items.first(half), unit);
    items = items.subspan(half);
  }
}

/// Calls `visit` with each run of `size` items; the last may be shorter.
template <class E, class Visit>
void for_each_run(std::span<E> items, std::size_t size, Visit visit) {
  for (std::size_t first = 0; first < items.size(); first += size) {
    visit(items.subspan(first, min_of(size, items.size() - first)));
  }
}

/// Calls `visit` with each run of items that have the same `key`.
template <class E, class Key, class Visit>
void for_each_group(std::span<E> items, Key key, Visit visit) {
  for (std::size_t first = 0, end = 0; first < items.size(); first = end) {
    while (end < items.size() && key(items[end]) == key(items[first])) ++end;
    visit(items.subspan(first, end - first));
  }
}

}  // namespace footing::detail::inline FOOTING_ISA
