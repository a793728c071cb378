// Turns the corners of one face's polygons into vertices in the world.
#pragma once

#include "faces.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A vertex's first eight numbers are affine in the corner, so they are made as two vectors:
///
///   | position.x position.y position.z normal.x | normal.y normal.z u v | opacity |
template <Scalar T>
class VertexMaker {
 public:
  /// `base` is where the decal's origin goes.
  FOOTING_INLINE VertexMaker(const DecalSpace& space, const DecalCorner& base,
                             const FlatShade<double>& shade) noexcept
      : opacity_(static_cast<T>(shade.opacity)) {
    static constexpr std::array<double, 7> units{0, 0, 0, 1, 0, 0, 0};
    static constexpr std::array<double, 4> middle{0, 0, 0.5, 0.5};
    const auto normal = [&](std::size_t axis) { return V(shade.normal[axis]); };
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 4; i += V::width) {
      const auto unit = [i](std::size_t place) { return V::load(&units[3 - place + i]); };
      Part& part = parts_[i / V::width];
      FOOTING_UNROLL
      for (std::size_t a = 0; a < 3; ++a) part.axes[a] = V::load(&space.out_of[a].values[i]);
      part.first = mul_add(unit(3), normal(0), V::load(&base.values[i]));
      part.second = mul_add(unit(0), normal(1), mul_add(unit(1), normal(2), V::load(&middle[i])));
    }
  }

  FOOTING_INLINE void make(const Point3& p, BasicDecalVertex<T>& out) const noexcept {
    static constexpr std::array<double, 5> halves{0, 0, 0, 0.5, 0};
    std::array<T, 8> numbers;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 4; i += V::width) {
      const Part& part = parts_[i / V::width];
      store_as(&numbers[i], part.first + dot_of(part.axes, splat<V>(p)));
      store_as(&numbers[4 + i], mul_add(V::load(&halves[i]), V(p.y),
                                        mul_add(V::load(&halves[i + 1]), V(p.x), part.second)));
    }
    // glm can be set to pad its vectors.
    if constexpr (sizeof(out) == 9 * sizeof(T)) {
      std::memcpy(static_cast<void*>(&out), &numbers[0], 4 * sizeof(T));
      std::memcpy(reinterpret_cast<char*>(&out) + 4 * sizeof(T), &numbers[4], 4 * sizeof(T));
    } else {
      const auto& [x, y, z, normal_x, normal_y, normal_z, u, v] = numbers;
      out = {{x, y, z}, {normal_x, normal_y, normal_z}, {u, v}};
    }
    out.opacity = opacity_;
  }

 private:
  using V = Doubles;
  /// One register of the two vectors at the decal's origin, and of the axes.
  struct Part {
    V first, second;
    Triple<V> axes;
  };
  std::array<Part, 4 / V::width> parts_;
  T opacity_;
};

}  // namespace footing::detail::inline FOOTING_ISA
