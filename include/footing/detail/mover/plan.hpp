// A triangle as seen from above the feet: the kernel that decides, and the filters before it.
#pragma once

#include "nearby.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Level coordinates are from the place that is asked about. Heights are as they were.
struct Plan {
  Triple<Point3> corners;  ///< Anticlockwise.
  Point3 normal;           ///< On the upper side, and of any length.

  template <Scalar T>
  FOOTING_INLINE Plan(const BasicTriangle<T>& t, const Point3& at, Up up) noexcept {
    const auto corner = [&](const Vec3<T>& p)
                            FOOTING_LAMBDA { return to_upright(p, up) - level_part(at); };
    const Point3 a = corner(t.a);
    Point3 b = corner(t.b);
    Point3 c = corner(t.c);
    normal = to_upright(normal_direction(t), up);
    if (normal.y < 0) {
      normal = Point3(0) - normal;
      std::swap(b, c);
    }
    corners = {a, b, c};
  }

  /// Nothing else may be asked if this is true.
  [[nodiscard]] FOOTING_INLINE bool is_upright() const noexcept {
    return normal.y <= 0x1p-20 * largest_magnitude(normal) + 0x1p-400;
  }

  /// Its height at the place, if that is on it. The two triangles of an edge work out the same area
  /// with opposite signs, so nothing slips between them.
  [[nodiscard]] FOOTING_INLINE std::optional<double> height() const noexcept {
    const auto areas = each_axis([&](std::size_t i) FOOTING_LAMBDA {
      const Point3& from = corners[(i + 1) % 3];
      const Point3& to = corners[(i + 2) % 3];
      return rounded(from.z * to.x) - rounded(from.x * to.z);
    });
    const double whole = rounded(areas[0] + areas[1]) + areas[2];
    if (min_component(areas) < 0 || whole == 0) return std::nullopt;
    const double rise = rounded(areas[1] * (corners[1].y - corners[0].y)) +
                        rounded(areas[2] * (corners[2].y - corners[0].y));
    return within_heights(corners[0].y + rise / whole);
  }

  /// Its point that is nearest the place.
  [[nodiscard]] FOOTING_INLINE Point3 nearest() const noexcept {
    if (const std::optional<double> own = height()) return {0, *own, 0};
    Point3 best(0);
    double least = unlimited_v<double>;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
      const Point3 along = corners[(i + 1) % 3] - corners[i];
      const double share =
          -level_dot(corners[i], along) / max_of(level_dot(along, along), 0x1p-900);
      const Point3 own = lockstep_step(corners[i], along, clamp_to(share, 0.0, 1.0));
      const double square = level_dot(own, own);
      if (square >= least) continue;
      least = square;
      best = own;
    }
    return at_height(best, within_heights(best.y));
  }

  /// The height of that, if it is no further than `distance`.
  [[nodiscard]] FOOTING_INLINE std::optional<double> height_within(double distance) const noexcept {
    const Point3 point = nearest();
    return level_length(point) <= distance ? std::optional(point.y) : std::nullopt;
  }

 private:
  /// Rounding must not take a height out of the triangle's box, by which the filters judge it.
  [[nodiscard]] FOOTING_INLINE double within_heights(double y) const noexcept {
    const Triple<double> heights{corners[0].y, corners[1].y, corners[2].y};
    return clamp_to(y, min_component(heights), max_component(heights));
  }
};

/// A register of a packet's triangles, with the coordinates of a `Plan` from a prism's middle.
template <Scalar T>
struct LanePlan {
  using V = Lanes<T>;
  Triple<V> x, y, z;  ///< By corner.

  template <class Packet>
  FOOTING_INLINE LanePlan(const Packet& packet, std::size_t lane, const Prism& prism,
                          Up up) noexcept {
    const auto coordinates = [&](std::size_t axis, double origin) FOOTING_LAMBDA {
      return each_axis([&](std::size_t c) FOOTING_LAMBDA {
        return packet.lanes(lane, c, axis) - static_cast<T>(origin);
      });
    };
    x = coordinates(up == Up::y ? 0 : 1, prism.x);
    y = coordinates(up == Up::y ? 1 : 2, 0);
    z = coordinates(up == Up::y ? 2 : 0, prism.z);
  }

  /// Whether each one's box is within a prism's `side` of its middle, and between its heights.
  [[nodiscard]] FOOTING_INLINE LaneMask<T> is_near(const Prism& prism) const noexcept {
    const auto gap = [](const Triple<V>& c) FOOTING_LAMBDA {
      return max_of(max_of(min_component(c), -max_component(c)), V(0));
    };
    const auto side = static_cast<T>(prism.side);
    return both(mul_add(gap(x), gap(x), gap(z) * gap(z)) <= side * side + underflow_guard<T>,
                both(min_component(y) <= static_cast<T>(prism.high),
                     max_component(y) >= static_cast<T>(prism.low)));
  }

  [[nodiscard]] FOOTING_INLINE V size() const noexcept {
    return max_of(max_component(magnitudes_of(x)), max_component(magnitudes_of(z)));
  }
};

/// Those of some lanes whose triangles may be within a thin prism's `side` of its middle.
template <Scalar T, class Packet, class V = Lanes<T>>
FOOTING_INLINE unsigned may_cover(const Packet& packet, unsigned lanes, const Prism& prism,
                                  Up up) noexcept {
  return passing_lanes<T>(lanes, [&](std::size_t lane) FOOTING_LAMBDA {
    const LanePlan<T> plan(packet, lane, prism, up);
    const auto areas = each_axis([&](std::size_t i) FOOTING_LAMBDA {
      return mul_add(plan.z[i], plan.x[(i + 1) % 3], -(plan.x[i] * plan.z[(i + 1) % 3]));
    });
    // With coordinates within s, an area is off by 8u s^2. No edge is longer than 3s, and
    // the place may be `side` from the triangle.
    const V size = plan.size();
    const V error_bound =
        mul_add(size, mul_add(size, V(16 * roundoff<T>), V(static_cast<T>(4 * prism.side))),
                V(underflow_guard<T>));
    return both(plan.is_near(prism),
                either(min_component(areas) >= -error_bound, max_component(areas) <= error_bound));
  });
}

/// A bit for each triangle that may be walkable, and within a prism's `side` of its middle.
template <Scalar T, class V = Lanes<T>>
FOOTING_INLINE unsigned may_be_walkable(ListedRow<T>& rows, const Prism& prism,
                                        const Shape<T>& shape) noexcept {
  return passing_lanes<T>(listed_lanes(rows), [&](std::size_t lane) FOOTING_LAMBDA {
    const LanePlan<T> plan(RowPacket<T>{rows}, lane, prism, shape.body.up);
    const auto edge = [&](std::size_t c) FOOTING_LAMBDA {
      return Triple<V>{plan.x[c] - plan.x[0], plan.y[c] - plan.y[0], plan.z[c] - plan.z[0]};
    };
    const Triple<V> normal = magnitudes_of(cross_of(edge(1), edge(2)));
    // With edges within 2s, each is off by 4u s, and a component by 48u s^2.
    const V size = max_of(plan.size(), max_of(abs_of(edge(1)[1]), abs_of(edge(2)[1])));
    const V error_bound = mul_add(size * size, V(64 * roundoff<T>), V(underflow_guard<T>));
    const V most = (normal[1] + error_bound) * static_cast<T>(shape.max_slope * 1.01);
    return both(plan.is_near(prism), max_of(normal[0], normal[2]) - error_bound <= most);
  });
}

}  // namespace footing::detail::inline FOOTING_ISA
