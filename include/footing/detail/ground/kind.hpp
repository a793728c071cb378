// What every kind of ground offers, so that each query is written once for all of them.
#pragma once

#include "../../core/boxes.hpp"
#include "nearby.hpp"

namespace footing::detail {

/// Whether a search also wants the triangles that face down and are not ground, as for a ceiling.
enum class Sides { ground, with_undersides };

inline namespace FOOTING_ISA {

template <Scalar T>
using GroundCallback = FunctionRef<void(const GroundTriangle<T>&)>;

/// Each level that takes ground queries specialises this, with two static functions:
///
/// - `up(level)` gives the axis that points up.
/// - `for_each(level, box, sides, visit)` calls `visit(triangle)` once for each `GroundTriangle`
///   that touches a finite box in (u, v, h), and may do so for others nearby.
///
/// It may add `list(level, nearby)`, if it has a quicker way to fill a `Nearby` than `for_each`.
///
/// It may add fast paths for probes that are `is_simple`, which must give the same bits:
///
/// - `height(level, point, probe)` gives the height, or `no_height`.
/// - `hit(level, point, probe)` gives the optional hit, for a point that is `in_range`.
/// - `heights(level, block)` answers what it can of a `PointBlock`.
/// - `hits(level, block, out)` does too, and returns the points whose hits it has written.
template <class Level>
struct GroundKind;

/// A kind may also have `lone_triangle`, which sets up the fast path of lone_triangle.hpp.
template <class Level>
concept HasLoneTriangles = requires {
  &GroundKind<Level>::lone_triangle;
};

/// Borrows a level of any kind, so that the general queries are compiled once for each scalar.
template <Scalar T>
class GroundRef {
 public:
  template <class Level>
  explicit GroundRef(const Level& level) noexcept
      : up(GroundKind<Level>::up(level)),
        lists_itself(requires(Nearby<T> & nearby) { GroundKind<Level>::list(level, nearby); }),
        level_(&level),
        for_each_(
            [](const void* erased, const BasicAabb<T>& box, Sides sides, GroundCallback<T> visit) {
              GroundKind<Level>::for_each(*static_cast<const Level*>(erased), box, sides, visit);
            }),
        list_([](const void* erased, Nearby<T>& nearby) {
          const Level& own = *static_cast<const Level*>(erased);
          if constexpr (requires { GroundKind<Level>::list(own, nearby); }) {
            GroundKind<Level>::list(own, nearby);
          } else {
            const auto add = [&](const GroundTriangle<T>& triangle) { nearby.add(triangle); };
            GroundKind<Level>::for_each(own, nearby.cylinder().box(), Sides::ground,
                                        GroundCallback<T>(add));
          }
        }) {}

  void for_each(const BasicAabb<T>& box, Sides sides, GroundCallback<T> visit) const noexcept {
    for_each_(level_, box, sides, visit);
  }

  /// Calls `search` with each triangle that `mask` takes and that touches a cylinder, and maybe
  /// with others nearby.
  FOOTING_INLINE void for_each_nearby(const Cylinder<T>& cylinder, std::uint32_t mask,
                                      typename Nearby<T>::Search search) const noexcept {
    if (cylinder.empty()) return;
    Nearby<T> nearby(cylinder, mask, search);
    list_(level_, nearby);
    nearby.finish();
  }

  Up up;
  bool lists_itself;  ///< Whether the kind has `list`. If not, `for_each_nearby` copies triangles.

 private:
  const void* level_;
  void (*for_each_)(const void*, const BasicAabb<T>&, Sides, GroundCallback<T>);
  void (*list_)(const void*, Nearby<T>&);
};

/// A buffer of triangles has no structure to search, so each query looks at every triangle.
template <Scalar T>
struct GroundKind<PlainLevel<T>> {
  static Up up(const PlainLevel<T>& level) noexcept { return level.up; }

  static void for_each(const PlainLevel<T>& level, const BasicAabb<T>& box, Sides sides,
                       GroundCallback<T> visit) noexcept {
    const bool two_sided = level.two_sided || sides == Sides::with_undersides;
    const BasicAabb<T> wanted = box_to_world_space(box, level.up);
    for_each_triangle(level, [&](const BasicTriangle<T>& triangle, std::uint32_t id,
                                 std::uint32_t tag) FOOTING_LAMBDA {
      if (!overlaps(bounds(triangle), wanted)) return true;
      if (const auto upward = face_up(project_triangle(triangle, level.up), two_sided, id, tag))
        visit(*upward);
      return true;
    });
  }
};

}  // namespace FOOTING_ISA

}  // namespace footing::detail
