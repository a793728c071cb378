// What every kind of ground offers, so that each query is written once for all of them.
#pragma once

#include "../../ground/types.hpp"
#include "../base/function_ref.hpp"
#include "../geometry/projected_triangle.hpp"

namespace footing {
namespace detail {

enum class Sides { ground, with_undersides };

template <Scalar T>
using GroundCallback = FunctionRef<void(const GroundTriangle<T>&)>;

inline namespace FOOTING_ISA {

/// Each kind of ground specialises this, and has:
///
/// - `Scalar` and `Hit`, and `up(ground)`.
/// - `for_each(ground, box, sides, visit)`, which calls `visit(floor)` once for each floor that
///   touches a finite box in (u, v, h), and may for others nearby.
/// - `name(ground, hit, rank)`, which makes its `Hit` from a `BasicGroundHit`.
/// - If it has quicker ways, for probes that are `is_simple`: `height(ground, point, probe)`;
///   `find(ground, point, probe)`, for points that are `in_range`; and `heights(ground, block)`.
template <class G>
struct GroundKind {};

/// What kinds share whose hits name only a triangle.
template <footing::Scalar T>
struct OnePiece {
  using Scalar = T;
  using Hit = BasicGroundHit<T>;
  static const Hit& name(const auto& /*ground*/, const Hit& hit, Rank /*rank*/) noexcept {
    return hit;
  }
};

template <class G>
using GroundScalar = typename GroundKind<G>::Scalar;

/// Borrows a ground of any kind.
template <Scalar T>
class GroundRef {
 public:
  using Visit = FunctionRef<void(const GroundTriangle<T>&)>;

  template <class G>
  explicit GroundRef(const G& ground) noexcept
      : up(GroundKind<G>::up(ground)),
        ground_(&ground),
        for_each_([](const void* erased, const BasicAabb<T>& box, Sides sides, Visit visit) {
          GroundKind<G>::for_each(*static_cast<const G*>(erased), box, sides, visit);
        }) {}

  void for_each(const BasicAabb<T>& box, Sides sides, Visit visit) const noexcept {
    for_each_(ground_, box, sides, visit);
  }

  Up up;

 private:
  const void* ground_;
  void (*for_each_)(const void*, const BasicAabb<T>&, Sides, Visit);
};

}  // namespace FOOTING_ISA
}  // namespace detail

inline namespace FOOTING_ISA {

/// What ground queries take: a `Ground`, a `Heightfield`, a `World`, a buffer of triangles, or what
/// `as_ground` makes of one. `T` is its scalar.
template <class G, class T = detail::GroundScalar<G>>
concept AnyGround = std::same_as<detail::GroundScalar<G>, T>;

/// The hit that a ground gives: `BasicWorldGroundHit` for a world, and otherwise `BasicGroundHit`.
template <AnyGround G>
using GroundHitOf = typename detail::GroundKind<G>::Hit;

}  // namespace FOOTING_ISA
}  // namespace footing
