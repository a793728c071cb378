// A Ground as a kind of ground, and as a receiver of decals.
#pragma once

#include <cstdint>

#include "batch.hpp"
#include "query.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Visits the floors that may touch a box in (u, v, h) through its cell, if it is no more than two
/// pixels wide there. Otherwise returns false.
template <Scalar T, class Visit>
FOOTING_INLINE bool for_each_in_cell(const GroundData<T>& data, const BasicAabb<double>& box,
                                     const Visit& visit) noexcept {
  const GridFrame<T>& frame = data.frame;
  const Grid grid(data);
  const auto place = [&](const Point3& p) FOOTING_LAMBDA {
    return grid.place(clamp_to<double>(p.x, frame.low.u, frame.high.u),
                      clamp_to<double>(p.y, frame.low.v, frame.high.v));
  };
  const auto [u, v] = place(box.min);
  const auto [last_u, last_v] = place(box.max);
  const GridEntry& cell = grid.cell(grid.root_entry(u, v), u, v);
  const Landing at = grid.landing(cell, u, v);
  prefetch(at.packet.words + packet_words(at.packet.count) - 1);
  const std::int64_t across = (last_u >> cell.shift_u) - (u >> cell.shift_u);
  const std::int64_t down = (last_v >> cell.shift_v) - (v >> cell.shift_v);
  if ((across | down) > 1 || (at.pixel & 255) + across > 255 || (at.pixel >> 8) + down > 255)
    return false;
  const auto level = [&frame](double height) {
    return height_level(frame, static_cast<T>(clamp_to<double>(height, frame.low.h, frame.high.h)));
  };
  const int low = level(box.min.z);
  const int high = level(box.max.z);
  for (Packet packet = at.packet;; packet = packet.next()) {
    std::uint64_t candidates = packet.candidates(at.pixel, low, high);
    if ((across | down) != 0) {
      for (const std::int64_t step : {across, 256 * down, across + 256 * down})
        candidates |= packet.candidates(at.pixel + static_cast<int>(step), low, high);
    }
    for (; !packet.is_end(first_place(candidates)); candidates &= candidates - 1)
      visit(floor_at(data.floors, packet.slot(first_place(candidates))));
    if (packet.top(first_place(candidates)) < low) return true;
  }
}

template <Scalar T>
struct GroundKind<BasicGround<T>> : OnePiece<T> {
  static Up up(const BasicGround<T>& ground) noexcept {
    return Access::data(ground) != nullptr ? Access::data(ground)->up : Up::y;
  }

  static void for_each(const BasicGround<T>& ground, const BasicAabb<T>& box, Sides sides,
                       const auto& visit) noexcept {
    const GroundData<T>* data = Access::data(ground);
    if (data == nullptr) return;
    if (!for_each_in_cell(*data, {Point3(box.min), Point3(box.max)}, visit))
      for_each_stored(data->floors, box, visit);
    if (sides == Sides::with_undersides) for_each_stored(data->undersides, box, visit);
  }

  static FOOTING_INLINE T height(const BasicGround<T>& ground, const Vec3<T>& point,
                                 const BasicProbe<T>& probe) noexcept {
    const GroundData<T>* data = Access::data(ground);
    return data != nullptr ? quick_height(*data, point, probe) : no_height<T>;
  }

  static std::optional<Found<T>> find(const BasicGround<T>& ground, const Vec3<T>& point,
                                      const BasicProbe<T>& probe) noexcept {
    const GroundData<T>* data = Access::data(ground);
    return data != nullptr ? find_ground(*data, point, probe) : std::nullopt;
  }

  static void heights(const BasicGround<T>& ground, PointBlock<T>& block) noexcept {
    if (const GroundData<T>* data = Access::data(ground)) GroundBatch<T>(*data, block).run();
  }
};

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// Calls `visit(triangle, id, tag)` for each triangle that is ground and whose box meets `box`.
template <Scalar T, TriangleVisitor<T> Visit>
void for_each_near(const BasicGround<T>& ground, const BasicAabb<T>& box, Visit&& visit) {
  using namespace detail;
  const GroundData<T>* data = Access::data(ground);
  if (data == nullptr || has_nan(box) || box.empty()) return;
  const Up up = data->up;
  for_each_stored(data->floors, to_spot_box(box, up), [&](const Floor<T>& floor) FOOTING_LAMBDA {
    visit(to_triangle(floor.upward, up), triangle_of(floor.rank), floor.tag);
  });
}

}  // namespace footing::inline FOOTING_ISA
