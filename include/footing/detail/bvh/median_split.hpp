// The object median split, and the order of a k-d tree that comes from repeating it.
#pragma once

#include "../base/floats.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// An item to be ordered, and its centre: a `Vec3<T>`, or an array of any number of coordinates.
template <Scalar T, class Center = Vec3<T>>
struct CenteredItem {
  Center center;
  std::uint32_t item;
};

/// Moves the `count` items that are lowest, along the axis on which they spread most, to the front.
/// `center_of(item)` is a vector or an array of `Axes` numbers. Of two at one place, the lower
/// `item` is the lower, so the two sides are the same with every standard library.
template <std::size_t Axes, class Item, std::invocable<const Item&> CenterOf>
void median_split(std::span<Item> items, std::size_t count, CenterOf center_of) {
  const auto coordinate = [&center_of](const Item& item, std::size_t axis) {
    const auto& center = center_of(item);
    return (&center[0])[axis];
  };
  std::array<decltype(coordinate(items[0], 0)), Axes> low, high;
  for (std::size_t a = 0; a < Axes; ++a) low[a] = high[a] = coordinate(items[0], a);
  for (const Item& item : items) {
    FOOTING_UNROLL
    for (std::size_t a = 0; a < Axes; ++a) {
      low[a] = min_of(low[a], coordinate(item, a));
      high[a] = max_of(high[a], coordinate(item, a));
    }
  }
  std::size_t widest = 0;
  for (std::size_t a = 1; a < Axes; ++a)
    widest = high[a] - low[a] > high[widest] - low[widest] ? a : widest;
  std::nth_element(items.data(), items.data() + count, items.data() + items.size(),
                   [&](const Item& a, const Item& b) {
                     const auto first = coordinate(a, widest);
                     const auto second = coordinate(b, widest);
                     return first != second ? first < second : a.item < b.item;
                   });
}

/// Orders `items` as the leaves of a k-d tree (Bentley, "Multidimensional Binary Search Trees Used
/// for Associative Searching", 1975), so that each aligned run of `unit`, or of `unit` times a
/// power of two, is compact.
template <Scalar T, class Center = Vec3<T>>
void kd_order(std::span<CenteredItem<T, Center>> items, std::size_t unit) {
  constexpr std::size_t axes = std::same_as<Center, Vec3<T>> ? 3 : sizeof(Center) / sizeof(T);
  while (items.size() > unit) {
    const std::size_t half = unit * std::bit_floor((items.size() - 1) / unit);
    median_split<axes>(items, half, [](const CenteredItem<T, Center>& entry) -> const Center& {
      return entry.center;
    });
    kd_order(items.first(half), unit);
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
