// Arrays in the user's memory resource, also with a standard library that has none.
#pragma once

#include "../../core/memory.hpp"

namespace footing::detail {

#if __has_include(<memory_resource>)

template <class E>
using Allocator = std::pmr::polymorphic_allocator<E>;

inline MemoryResource* heap() noexcept { return std::pmr::new_delete_resource(); }
inline MemoryResource* or_default(MemoryResource* memory) noexcept {
  return memory != nullptr ? memory : std::pmr::get_default_resource();
}

/// For many small things that are freed together.
struct Pool {
  std::pmr::monotonic_buffer_resource resource{std::size_t{16384}, heap()};
  MemoryResource* memory = &resource;
};

#else

// The same names, on the heap.

template <class E>
struct Allocator {
  using value_type = E;

  Allocator() = default;
  Allocator(MemoryResource* /*memory*/) noexcept {}
  template <class Other>
  Allocator(const Allocator<Other>& /*other*/) noexcept {}

  E* allocate(std::size_t count) { return std::allocator<E>().allocate(count); }
  void deallocate(E* first, std::size_t count) noexcept {
    std::allocator<E>().deallocate(first, count);
  }
  bool operator==(const Allocator&) const = default;
};

inline MemoryResource* heap() noexcept { return nullptr; }
inline MemoryResource* or_default(MemoryResource* memory) noexcept { return memory; }

struct Pool {
  MemoryResource* memory = nullptr;
};

#endif

/// What a built object keeps its data in.
template <class E>
using Array = std::vector<E, Allocator<E>>;

/// The bytes that these arrays hold together.
template <class... E>
std::size_t bytes_of(const Array<E>&... arrays) noexcept {
  return (... + (arrays.capacity() * sizeof(E)));
}

}  // namespace footing::detail
