// A receiver's triangles: listed in rows, and taken into a decal's space a register at a time.
#pragma once

#include "scratch.hpp"
#include "space.hpp"

namespace footing::detail::inline FOOTING_ISA {

using Doubles = Lanes<double>;

/// A register's lanes, to be read one by one.
struct LaneValues : std::array<double, Doubles::width> {
  LaneValues() = default;
  FOOTING_INLINE LaneValues(Doubles lanes) noexcept { lanes.store(data()); }
};

/// One lane of a register that lies in memory.
FOOTING_INLINE double lane_of(const Doubles& lanes, std::size_t lane) noexcept {
  double value = 0;
  std::memcpy(&value, reinterpret_cast<const char*>(&lanes) + lane * sizeof value, sizeof value);
  return value;
}

/// A face is a triangle in a decal's space, turned so that the light sees its front. `V` is
/// `Doubles` for a register of them, or `double` for one, which gets the same bits.
template <class V>
struct Faces {
  Triple<Triple<V>> corners;  ///< If the light meets the back, b and c have changed places.
  Triple<V> normal;           ///< In the world, on the triangle's front, of any length.
  V facing;                   ///< The normal's part towards the light.

  /// Takes those from `position` on, which for a register is a multiple of its width.
  template <Scalar T>
  FOOTING_INLINE void load(const DecalSpace& space, const TriangleList<T>& list,
                           std::size_t position) noexcept {
    const auto coordinate = [&](std::size_t i) FOOTING_LAMBDA {
      const T* first = &list.rows[position / row_size].coordinates[i][position % row_size];
      if constexpr (Scalar<V>) {
        return double{*first};
      } else {
        return widened(first);
      }
    };
    const auto world = each_axis([&](std::size_t c) FOOTING_LAMBDA {
      return each_axis([&](std::size_t a) FOOTING_LAMBDA { return coordinate(3 * c + a); });
    });
    const auto p = each_axis([&](std::size_t a) { return world[1][a] - world[0][a]; });
    const auto q = each_axis([&](std::size_t a) { return world[2][a] - world[0][a]; });
    // Not fused, so that a triangle with two equal corners gets no normal.
    FOOTING_UNROLL
    for (std::size_t a = 0; a < 3; ++a)
      normal[a] =
          rounded(p[(a + 1) % 3] * q[(a + 2) % 3]) - rounded(p[(a + 2) % 3] * q[(a + 1) % 3]);
    facing = -dot_of(normal, splat<V>(space.direction));
    const auto turned = back_lit();
    const Triple<V> origin = splat<V>(space.origin);
    FOOTING_UNROLL
    for (std::size_t c = 0; c < 3; ++c) {
      const auto offset = each_axis([&](std::size_t a) FOOTING_LAMBDA {
        return (c == 0 ? world[0][a] : select(turned, world[3 - c][a], world[c][a])) - origin[a];
      });
      FOOTING_UNROLL
      for (std::size_t a = 0; a < 3; ++a) corners[c][a] = dot_of(offset, splat<V>(space.into[a]));
    }
  }

  [[nodiscard]] FOOTING_INLINE auto back_lit() const noexcept { return facing < V(0); }

  [[nodiscard]] FOOTING_INLINE V low(std::size_t axis) const noexcept {
    return min_of(min_of(corners[0][axis], corners[1][axis]), corners[2][axis]);
  }
  [[nodiscard]] FOOTING_INLINE V high(std::size_t axis) const noexcept {
    return max_of(max_of(corners[0][axis], corners[1][axis]), corners[2][axis]);
  }
  /// The largest magnitude of a corner's x or y.
  [[nodiscard]] FOOTING_INLINE V reach() const noexcept {
    return max_of(max_of(high(0), high(1)), -min_of(low(0), low(1)));
  }

  /// Whether a face's box meets the decal's. Within about 2^-40 radians of edge on, it neither
  /// receives nor hides anything; nor if it is so small that its normal's square underflows.
  [[nodiscard]] FOOTING_INLINE auto is_near(const DecalSpace& space) const noexcept {
    const V least = mul_add(max_component(magnitudes_of(normal)), V(0x1p-40), V(1e-140));
    return both(both(abs_of(facing) > least, both(high(2) >= V(0), low(2) <= V(space.depth))),
                both(max_of(low(0), low(1)) < V(1), min_of(high(0), high(1)) > V(-1)));
  }
};

/// For a register of faces, three affine functions of x and y that are positive inside. Function i
/// is zero along the edge opposite corner i.
struct EdgeFunctions {
  using V = Doubles;
  Triple<V> by_x, by_y, offset;

  FOOTING_INLINE explicit EdgeFunctions(const Faces<V>& faces) noexcept {
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      const Triple<V>& from = faces.corners[(i + 1) % 3];
      const Triple<V>& to = faces.corners[(i + 2) % 3];
      by_x[i] = to[1] - from[1];
      by_y[i] = from[0] - to[0];
      offset[i] = rounded(from[1] * to[0]) - rounded(from[0] * to[1]);
    }
  }

  /// It is twice the face's area at any point. Over it, the functions are barycentric weights.
  [[nodiscard]] FOOTING_INLINE V sum() const noexcept { return offset[0] + offset[1] + offset[2]; }

  /// Whether each edge has on its inner side some of the square from -`half` to `half`.
  [[nodiscard]] FOOTING_INLINE V::Mask meet(double half) const noexcept {
    return min_component(each_axis([&](std::size_t i) FOOTING_LAMBDA {
             return mul_add(abs_of(by_x[i]) + abs_of(by_y[i]), V(half), offset[i]);
           })) > 0.0;
  }

  /// Whether each edge has all of that square on its inner side.
  [[nodiscard]] FOOTING_INLINE V::Mask cover(double half) const noexcept { return meet(-half); }
};

template <class V, Scalar T>
FOOTING_INLINE Faces<V> faces_at(const DecalSpace& space, const TriangleList<T>& list,
                                 std::size_t position) noexcept {
  Faces<V> faces;
  faces.load(space, list, position);
  return faces;
}

}  // namespace footing::detail::inline FOOTING_ISA
