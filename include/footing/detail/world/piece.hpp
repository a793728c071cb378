// One placed piece, and the triangles of it that a query in world space needs.
//
// A search goes back into the piece's own space, widened by all that rounding could do. What it
// finds is placed, and tested in world space. So the answers are those of the placed triangles,
// exactly.
#pragma once

#include "../geometry/placement.hpp"
#include "../ground/box_query.hpp"
#include "../heightfield/pyramid.hpp"
#include "../surface/traverse.hpp"
#include "entry.hpp"

namespace footing::detail {

template <Scalar T, Scalar Local>
struct PlacedPiece {
  Placement<T> placement{};
  /// The piece's axis that is placed straight up, with the other two level; or -1.
  int upright_axis = -1;
  std::uint32_t generation = 0;                       ///< Odd while the slot is in use.
  const GroundData<Local>* upright_ground = nullptr;  ///< `ground`, if its up axis is that one.
  BasicAabb<T> box{};                                 ///< Of a surface; a heightfield's may change.
  double magnitude = 0;                               ///< Likewise; before it is placed.
  SurfaceHandle<Local> surface{};
  GroundHandle<Local> ground{};
  HeightfieldHandle<Local> field{};
  std::uint32_t next_free = 0;
};

inline namespace FOOTING_ISA {

constexpr int axis_of(Up up) noexcept { return up == Up::y ? 1 : 2; }

template <Scalar T>
int upright_axis_of(const Mat4<T>& m, Up up) noexcept {
  const int above = axis_of(up);
  for (int own = 0; own < 3; ++own) {
    if (m[own][above] > 0 && m[own][(above + 1) % 3] == 0 && m[own][(above + 2) % 3] == 0 &&
        m[(own + 1) % 3][above] == 0 && m[(own + 2) % 3][above] == 0)
      return own;
  }
  return -1;
}

/// A piece as it is now.
template <Scalar T, Scalar Local>
struct PieceView {
  const PlacedPiece<T, Local>& piece;
  const HeightfieldData<Local>* field = Access::data(piece.field);
  BasicAabb<T> box = field != nullptr ? box_to_world(piece.placement, field->bounds) : piece.box;
  double magnitude =
      field != nullptr && !box.empty() ? largest_magnitude(field->bounds) : piece.magnitude;

  [[nodiscard]] FOOTING_INLINE BasicAabb<double> local_box(
      const BasicAabb<T>& part) const noexcept {
    return box_to_local(piece.placement, part, placement_error_bound(piece.placement, magnitude));
  }

  /// Calls `visit(triangle, id, tag)` for each of the piece's own triangles that, once placed, may
  /// touch a part of its box that is not empty.
  template <class Visit>
  void for_each_in(const BasicAabb<T>& part, const Visit& visit) const {
    const auto [low, high] = local_box(part);
    const BasicAabb<Local> own{narrowed<Local>(low), narrowed<Local>(high)};
    field != nullptr ? for_each_in_box(*field, own, visit)
                     : for_each_in_box(*Access::data(piece.surface), own, visit);
  }

  /// The same for those that a box of this half size may touch on its way along `ray`.
  ///
  /// `visit` returns how far the ray still matters, or a negative number to stop. Then this returns
  /// false.
  FOOTING_NOINLINE bool for_each_along(
      const BasicRay<T>& ray, const Vec3<T>& half_size,
      FunctionRef<T(const BasicTriangle<Local>&, std::uint32_t, std::uint32_t)> visit)
      const noexcept {
    const SurfaceData<Local>* surface = Access::data(piece.surface);
    if (box.empty()) return true;
    const Placement<T>& placement = piece.placement;
    const double step = largest_magnitude(ray.direction);
    const Point3 direction = direction_to_local(placement, Point3(ray.direction) / step);
    const double local_step = largest_magnitude(direction);
    const Point3 origin = point_to_local(placement, Point3(ray.origin));
    // The ray is rounded too, at its start and all along its way.
    const double travel_bound = 2 * (largest_magnitude(origin) + magnitude);
    const Point3 padding = extent_to_local(placement, Point3(half_size)) * (1 + 0x1p-20) +
                           placement_error_bound(placement, travel_bound) +
                           8 * roundoff<Local> * travel_bound;
    RayFilter<Local> filter(narrowed<Local>(origin), Vec3<Local>(direction / local_step),
                            static_cast<Local>(magnitude));
    filter.pad(narrowed<Local>(padding));
    T max_distance = unlimited_v<T>;
    const auto shorten = [&](T distance) {
      if (distance < 0 || distance >= min_of(max_distance, T{unlimited})) return;
      const double own = (distance + double{(std::numeric_limits<T>::min)()}) * step * local_step;
      if (own < 1e30) filter.shorten(static_cast<Local>(own * (1 + 0x1p-20)));
    };
    shorten(ray.max_distance);
    max_distance = ray.max_distance;
    const auto each = [&](const BasicTriangle<Local>& triangle, std::uint32_t id,
                          std::uint32_t tag) {
      const T distance = visit(triangle, id, tag);
      shorten(distance);
      max_distance = distance;
      return distance >= 0;
    };
    field != nullptr ? traverse_cells(*field, filter, each)
                     : traverse_boxes(*surface, RayNodeTest<Local>{filter}, each);
    return max_distance >= 0;
  }
};

}  // namespace FOOTING_ISA
}  // namespace footing::detail
