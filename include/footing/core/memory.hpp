// Where built objects live.
#pragma once

#include "../detail/base/config.hpp"

namespace footing {

#if __has_include(<memory_resource>) || defined(DOXYGEN)
/// What builders take to allocate from. With a standard library that lacks it (libc++ before 16),
/// this is a type of which there are no objects, and all comes from the heap.
using MemoryResource = std::pmr::memory_resource;
#else
class MemoryResource;
#endif

}  // namespace footing
