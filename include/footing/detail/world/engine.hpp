// Defines the entry points of `world`, or includes the files that do.
#pragma once

#include "../ground/gap.hpp"
#include "../ground/queries.hpp"
#include "edits.hpp"
#include "ground_kind.hpp"
#include "rider.hpp"
#include "sweep.hpp"

namespace footing::detail {

template <Scalar T, Scalar Local, class Isa>
auto WorldSetup<T, Local, Isa>::copy(const Handle& world) -> Handle {
  Handle other(options_of(world), memory_of(world));
  if (const auto* data = Access::data(world)) Access::create(other, memory_of(world)) = *data;
  return other;
}

template <Scalar T, Scalar Local, class Isa>
std::optional<Mat4<T>> WorldSetup<T, Local, Isa>::transform(const Handle& world,
                                                            PlacementId placement) noexcept {
  if (!holds(world, placement)) return std::nullopt;
  return Access::data(world)->pieces[placement.slot].placement.transform;
}

template <Scalar T, Scalar Local, class Isa>
std::size_t WorldSetup<T, Local, Isa>::size(const Handle& world) noexcept {
  return placement_count(world);
}

template <Scalar T, Scalar Local, class Isa>
BasicAabb<T> WorldSetup<T, Local, Isa>::bounds(const Handle& world) noexcept {
  BasicAabb<T> box;
  if (const auto* data = Access::data(world)) {
    for (const auto& piece : data->pieces) box = enclose(box, PieceView<T, Local>{piece}.box);
  }
  return box;
}

template <Scalar T, Scalar Local, class Isa>
std::size_t WorldSetup<T, Local, Isa>::memory_bytes(const Handle& world) noexcept {
  return Access::memory_bytes(world);
}

template <Scalar T, Scalar Local, class Isa>
FOOTING_HOT_ENTRY void WorldQueries<T, Local, Isa>::for_each_near(const Handle& world,
                                                                  const BasicAabb<T>& box,
                                                                  TriangleCallback<T> visit) {
  if (has_nan(box) || box.empty()) return;
  for_each_piece(world, within_limits(box),
                 [&](std::uint32_t /*slot*/, const auto& view, const BasicAabb<T>& part) {
                   view.for_each_in(part, [&](const BasicTriangle<Local>& own, std::uint32_t id,
                                              std::uint32_t tag) {
                     const BasicTriangle<T> placed = triangle_to_world(view.piece.placement, own);
                     if (in_range(placed)) visit(placed, id, tag);
                   });
                 });
}

}  // namespace footing::detail
