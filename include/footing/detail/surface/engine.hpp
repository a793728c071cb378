// Defines the entry points of `surface`, or includes the files that do.
#pragma once

#include "../level/cast.hpp"
#include "../level/engine.hpp"
#include "../level/opposing.hpp"
#include "../level/rays.hpp"
#include "box_search.hpp"
#include "build.hpp"
#include "level_search.hpp"
#include "ray_batch.hpp"
#include "screen.hpp"
#include "sight_batch.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
BasicAabb<T> SurfaceSetup<T, Isa>::bounds(const SurfaceHandle<T>& surface) noexcept {
  return Access::field(surface, &SurfaceData<T>::bounds);
}

template <Scalar T, class Isa>
std::size_t SurfaceSetup<T, Isa>::memory_bytes(const SurfaceHandle<T>& surface) noexcept {
  return Access::memory_bytes(surface);
}

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY void SurfaceQueries<T, Isa>::for_each_near(const SurfaceHandle<T>& surface,
                                                             const BasicAabb<T>& box,
                                                             TriangleCallback<T> visit) {
  const SurfaceData<T>* data = Access::data(surface);
  if (data == nullptr || has_nan(box) || box.empty()) return;
  for_each_in_box(*data, box, visit);
}

template <Scalar T, class Isa>
void SurfaceQueries<T, Isa>::search(const SurfaceHandle<T>& surface,
                                    BoxSearch<T>& search) noexcept {
  const SurfaceData<T>* data = Access::data(surface);
  if (data == nullptr) return;
  search_surface(*data, search.box.bounds, slabs_of(search), search.with_copies,
                 search.box.light_axis,
                 [&](const BasicTriangle<T>& triangle, std::uint32_t id, std::uint32_t tag)
                     FOOTING_LAMBDA { offer(search, triangle, id, tag); });
}

template <Scalar T, class Isa>
void SurfaceQueries<T, Isa>::level_search(const SurfaceHandle<T>& surface,
                                          LevelSearch<T>& search) noexcept {
  if (const SurfaceData<T>* data = Access::data(surface)) run_search(*data, search);
}

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY bool SurfaceQueries<T, Isa>::is_clear(const SurfaceHandle<T>& surface,
                                                        const Vec3<T>& point, T distance) noexcept {
  const SurfaceData<T>* data = Access::data(surface);
  return data != nullptr && in_range(distance) && in_range(point) &&
         has_no_box_within(*data, point, distance);
}

}  // namespace footing::detail
