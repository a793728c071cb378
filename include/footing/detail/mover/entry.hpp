// The entry points of `mover`, and how a level reaches them.
#pragma once

#include "../../mover/types.hpp"
#include "../world/entry.hpp"

namespace footing::detail {

/// Borrows a level of any kind, with what a mover needs of a `Surface` or a world besides.
template <Scalar T>
struct MoverLevel : LevelRef<T> {
  template <IsLevel L, class Isa = ThisIsa>
  MoverLevel(const L& borrowed) noexcept : LevelRef<T>(borrowed) {
    if constexpr (std::derived_from<L, SurfaceHandle<T>>) surface = &borrowed;
    if constexpr (requires { LevelKind<L, Isa>::frame(borrowed, PlacementId{}); }) {
      frame = [](const void* erased, PlacementId placement) {
        return LevelKind<L, Isa>::frame(*static_cast<const L*>(erased), placement);
      };
    }
  }

  const SurfaceHandle<T>* surface = nullptr;
  /// Where a placement is now, or null if it is gone.
  const Placement<T>* (*frame)(const void*, PlacementId) = nullptr;
};

inline namespace FOOTING_ISA {

template <Scalar T>
BasicCapsule<T> whole_capsule(const BasicBody<T>& body, const Vec3<T>& feet) noexcept {
  const int up = body.up == Up::y ? 1 : 2;
  BasicCapsule<T> capsule{feet, feet, body.radius};
  capsule.a[up] += body.radius;
  capsule.b[up] += rounded(body.height - body.radius);
  return capsule;
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
struct MoverQueries {
  /// `obstacles` and `grid` may be null.
  static BasicMover<T> move(const MoverLevel<T>& level, const BasicBody<T>& body,
                            const BasicMover<T>& mover, const Vec3<T>& motion,
                            const Source<BasicCapsule<T>>* obstacles) noexcept;
  static void move_all(const MoverLevel<T>& level, const BasicBody<T>& body,
                       std::span<BasicMover<T>> movers, const Source<Vec3<T>>& motions,
                       const BasicCrowdGrid<T>* grid, std::size_t first) noexcept;
};

template <Scalar T, class Isa = Baseline>
struct MoverSetup {
  static BasicCrowdGrid<T> grid(const BasicBody<T>& body, std::span<const BasicMover<T>> movers,
                                std::span<BasicCrowdSlot<T>> scratch) noexcept;
};

}  // namespace footing::detail
