// Where built objects live.
#pragma once

#include "../detail/base/config.hpp"

namespace footing {

#if __has_include(<memory_resource>) || defined(DOXYGEN)

/// What builders take to allocate from. With a standard library that lacks it (libc++ before 16),
/// this is a type of which there are no objects, and all comes from the heap.
using MemoryResource = std::pmr::memory_resource;

namespace detail {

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

}  // namespace detail

#else

class MemoryResource;

namespace detail {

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

}  // namespace detail

#endif

}  // namespace footing
