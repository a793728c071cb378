// Defines the entry points of `ground`, or includes the files that do.
#pragma once

#include "build.hpp"
#include "built_kind.hpp"
#include "gap.hpp"
#include "plain.hpp"
#include "queries.hpp"
#include "stance.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
BasicAabb<T> GroundSetup<T, Isa>::bounds(const GroundHandle<T>& ground) noexcept {
  return Access::field(ground, &GroundData<T>::bounds);
}

template <Scalar T, class Isa>
bool GroundSetup<T, Isa>::two_sided(const GroundHandle<T>& ground) noexcept {
  return Access::field(ground, &GroundData<T>::two_sided);
}

template <Scalar T, class Isa>
std::size_t GroundSetup<T, Isa>::memory_bytes(const GroundHandle<T>& ground) noexcept {
  return Access::memory_bytes(ground);
}

}  // namespace footing::detail
