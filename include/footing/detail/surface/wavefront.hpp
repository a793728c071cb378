// What the two batches of rays on a Surface share.
//
// One ray spends most of its time waiting: for a node to load, for its test, and after each branch
// on the result that was guessed wrong. In a batch some rays are under way together, each as a
// "walk" that waits for its next step. A step runs over all that wait for it and has no branch, so
// the processor overlaps the rays. This is wavefront tracing (Laine, Karras and Aila, "Megakernels
// Considered Harmful", 2013) on one core.
#pragma once

#include "rays.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A bit for each walk. A list in memory would make each step wait for the address of the last.
using WalkSet = std::uint64_t;
template <Scalar T>
inline constexpr std::size_t walk_count = 128 / sizeof(T);
template <Scalar T>
inline constexpr WalkSet all_walks = ~WalkSet{0} >> (64 - walk_count<T>);

FOOTING_INLINE WalkSet walk_if(bool wanted, std::size_t i) noexcept { return WalkSet{wanted} << i; }

/// With fewer rays, too little overlaps.
template <Scalar T>
bool wavefront_pays(const SurfaceData<T>* data, std::size_t ray_count) noexcept {
  return data != nullptr && data->slabs.empty() && ray_count >= 8;
}

/// A wavefront hides most cache misses by itself, so it prefetches only in a tree this large.
template <Scalar T>
bool outgrows_cache(const SurfaceData<T>& data) noexcept {
  return data.nodes.size() > 4096;
}

}  // namespace footing::detail::inline FOOTING_ISA
