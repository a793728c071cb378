// A vector with its room inside it, for scratch on the stack.
#pragma once

#include "config.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Elements beyond `size` are not set. Callers see to it that there is room before they add one.
template <class E, std::size_t Capacity>
struct StaticVector {
  std::array<E, Capacity> items;
  std::size_t size = 0;

  [[nodiscard]] bool full() const noexcept { return size == Capacity; }
  [[nodiscard]] std::span<const E> all() const noexcept { return {items.data(), size}; }
  FOOTING_INLINE void push_back(const E& item) noexcept { items[size++] = item; }
};

}  // namespace footing::detail::inline FOOTING_ISA
