// The triangles of a built Ground that are near a box.
//
// A very small box, such as a point with the error bound of a placement, goes through the grid as a
// point does. Any other goes through the BVH.
#pragma once

#include "../geometry/placement.hpp"
#include "grid.hpp"
#include "kind.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A box in (u, v, h) that lies in one cell, and is no more than two pixels wide there.
template <Scalar T>
struct PixelBox {
  BasicAabb<double> box;
  CellPosition at;
  int across, down;  ///< From its first pixel to its last: 0 or 1, and 0 or 256.

  /// Finds the cell and the pixels of `box`. Returns false if it is too wide to be a `PixelBox`.
  FOOTING_INLINE bool locate(const GroundData<T>& data) noexcept {
    const GridFrame<T>& frame = data.frame;
    const Grid grid(data);
    const auto on_grid = [&](const Point3& p) FOOTING_LAMBDA {
      return grid.coordinates(clamp_to<double>(p.x, frame.low.u, frame.high.u),
                              clamp_to<double>(p.y, frame.low.v, frame.high.v));
    };
    const auto [u, v] = on_grid(box.min);
    const auto [last_u, last_v] = on_grid(box.max);
    const GridEntry& cell = grid.cell(grid.root_entry(u, v), u, v);
    at = grid.position(cell, u, v);
    prefetch(at.packet.words);
    const std::uint64_t columns = (last_u >> cell.shift_u) - (u >> cell.shift_u);
    const std::uint64_t rows = (last_v >> cell.shift_v) - (v >> cell.shift_v);
    across = static_cast<int>(columns & 1);
    down = static_cast<int>(rows & 1) * 256;
    return (columns | rows) <= 1 && (at.pixel & 255) + across <= 255 && at.pixel + down <= 0xFFFF;
  }

  /// Calls `visit(slot)` for each pair that may touch it.
  template <class Visit>
  FOOTING_INLINE void for_each_pair(const GroundData<T>& data, const Visit& visit) const noexcept {
    const auto quantized = [&frame = data.frame](double height) {
      return quantize_height(frame,
                             static_cast<T>(clamp_to<double>(height, frame.low.h, frame.high.h)));
    };
    const int high = quantized(box.max.z);
    const auto candidates_in = [&](const Packet& packet) FOOTING_LAMBDA {
      std::uint64_t candidates = packet.candidates(at.pixel, high);
      if ((across | down) != 0) {
        for (const int step : {across, down, across + down})
          candidates |= packet.candidates(at.pixel + step, high);
      }
      return candidates;
    };
    if (for_each_candidate(at.packet, quantized(box.min.z), candidates_in, visit))
      for_each_crowded(data, visit);
  }

  /// Calls `visit(triangle)` for each half of a pair, unless the box is surely on the other side of
  /// the shared edge.
  template <class Visit>
  FOOTING_INLINE void for_each_triangle(const GroundData<T>& data, std::uint32_t slot,
                                        const Visit& visit) const noexcept {
    const TrianglePair<T>& pair = data.upward.pairs[slot];
    const Point2 along = horizontal_part(corner_of(pair, 1)) - horizontal_part(corner_of(pair, 0));
    const Point2 offset = Point2(box.min) - horizontal_part(corner_of(pair, 0));
    const double side = along.x * offset.y - along.y * offset.x;
    // `side` is the edge function at the box's lowest corner. Across the box it changes by at most
    // the sum of the box's sides, times |along.x| + |along.y|. Its four roundings add 2^-51 of the
    // offset, times the same. Doubling that covers the roundings of the bound itself.
    const double size = box.max.x - box.min.x + (box.max.y - box.min.y) +
                        0x1p-48 * (abs_of(offset.x) + abs_of(offset.y));
    const double error_bound =
        2 * size * (abs_of(along.x) + abs_of(along.y)) + underflow_guard<double>;
    // Which half it is cannot be predicted, so that takes no branch.
    const bool sure = abs_of(side) > error_bound;
    std::size_t half = sure ? bit_cast<std::uint64_t>(side) >> 63 : 0;
    const std::size_t end = min_of<std::size_t>(half + (sure ? 1 : 2), halves_of(pair));
    for (; half < end; ++half) visit(stored_triangle(data.upward, slot, half));
  }

 private:
  FOOTING_NOINLINE void for_each_crowded(const GroundData<T>& data,
                                         FunctionRef<void(std::uint32_t)> visit) const noexcept {
    const Point3 low(as_vector(data.frame.low));
    const Point3 high(as_vector(data.frame.high));
    // The margin of the tree's slabs allows for narrowing this box to `T`.
    const BasicAabb<double> inside = intersection(box, {low, high});
    if (!inside.empty())
      traverse_crowded(data.crowded, BasicAabb<T>{Vec3<T>(inside.min), Vec3<T>(inside.max)}, visit);
  }
};

/// Calls `visit(triangle)` for each triangle of a store whose box meets `box`, through its BVH.
template <Scalar T>
FOOTING_NOINLINE void for_each_in_bvh(const PairStore<T>& store, const BasicAabb<double>& box,
                                      std::type_identity_t<GroundCallback<T>> visit) noexcept {
  for_each_stored(store, BasicAabb<T>{narrowed<T>(box.min), narrowed<T>(box.max)}, visit);
}

/// Calls `visit(triangle)` for each triangle that touches `box`, in (u, v, h), and maybe others
/// nearby.
template <Scalar T, std::invocable<const GroundTriangle<T>&> Visit>
FOOTING_INLINE void for_each_in_box(const GroundData<T>& data, const BasicAabb<double>& box,
                                    Sides sides, const Visit& visit) noexcept {
  if (PixelBox<T> pixels{box, {}, 0, 0}; pixels.locate(data)) {
    pixels.for_each_pair(data, [&](std::uint32_t slot)
                                   FOOTING_LAMBDA { pixels.for_each_triangle(data, slot, visit); });
  } else {
    for_each_in_bvh(data.upward, box, visit);
  }
  if (sides == Sides::with_undersides) for_each_in_bvh(data.undersides, box, visit);
}

}  // namespace footing::detail::inline FOOTING_ISA
