// One beam's polygon: the SIMD tests of a face against it, and the ways to cut it in two.
#pragma once

#include "prepared.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Sets the size of a beam whose corners are in place.
FOOTING_INLINE void close_polygon(Beam& beam, std::size_t size) noexcept {
  beam.size = static_cast<std::uint32_t>(size);
  const Beam::Corner first = beam.corners[0];
  FOOTING_UNROLL
  for (std::size_t i = 0; i < 4; ++i) beam.corners[size + i] = first;
}

FOOTING_INLINE void copy_corners(const Beam& from, Beam& to) noexcept {
  to.size = from.size;
  FOOTING_UNROLL
  for (std::size_t i = 0; i < 7; ++i) to.corners[i] = from.corners[i];
  for (std::size_t i = 7; i < from.size + 4; ++i) to.corners[i] = from.corners[i];
}

/// Makes a beam of a box's x and y, widened for their rounding to float.
FOOTING_INLINE void set_rectangle(Beam& beam, const Aabb& box) noexcept {
  const auto side = [](float x, double outwards) {
    return clamp_to(x + outwards * 0x1p-20, -1.0, 1.0);
  };
  beam.corners[0] = {side(box.min.x, -1), side(box.min.y, -1)};
  beam.corners[1] = {side(box.min.x, -1), side(box.max.y, 1)};
  beam.corners[2] = {side(box.max.x, 1), side(box.max.y, 1)};
  beam.corners[3] = {side(box.max.x, 1), side(box.min.y, -1)};
  close_polygon(beam, 4);
}

/// A point well inside a beam. Uneven weights keep it off the diagonals of a grid.
FOOTING_INLINE Point2 middle_of(const Beam& beam) noexcept {
  const auto mean = [&](double Beam::Corner::*axis) {
    return 0.27 * beam.corners[0].*axis + 0.25 * beam.corners[1].*axis +
           0.26 * beam.corners[beam.size / 2].*axis + 0.22 * beam.corners[beam.size - 1].*axis;
  };
  return {mean(&Beam::Corner::x), mean(&Beam::Corner::y)};
}

/// The line across the middle of the longer side of a beam's box.
inline Affine2 bisector_of(const Beam& beam) noexcept {
  Point2 low(1);
  Point2 high(-1);
  for (const auto [x, y] : std::span(beam.corners).first(beam.size)) {
    low = {min_of(low.x, x), min_of(low.y, y)};
    high = {max_of(high.x, x), max_of(high.y, y)};
  }
  return high.x - low.x > high.y - low.y ? Affine2{2, 0, -low.x - high.x}
                                         : Affine2{0, 2, -low.y - high.y};
}

/// Cuts a beam along a diagonal.
inline void halve(const Beam& beam, Beam& first, Beam& second) noexcept {
  const std::size_t middle = beam.size / 2;
  std::copy_n(beam.corners.data(), middle + 1, first.corners.data());
  close_polygon(first, middle + 1);
  std::copy_n(&beam.corners[middle], beam.size - middle + 1, second.corners.data());
  close_polygon(second, beam.size - middle + 1);
}

inline double twice_area_of(const Beam& beam) noexcept {
  return twice_lit_area(beam.size, [&](std::size_t i) { return beam.corners[i]; });
}

/// A beam of up to `Size` corners, in registers.
template <std::size_t Size>
class BeamLanes {
 public:
  using V = Doubles;

  FOOTING_INLINE explicit BeamLanes(const Beam& beam) noexcept {
    FOOTING_UNROLL
    for (std::size_t i = 0; i < registers; ++i) {
      const auto [x, y] = V::unzipped(&beam.corners[i * V::width].x);
      const auto [next_x, next_y] = V::unzipped(&beam.corners[i * V::width + 1].x);
      Part& part = parts_[i];
      part.x = x, part.y = y;
      part.inward_x = next_y - y, part.inward_y = x - next_x;
      // The last term covers the rounding of the corners, which turns a very short edge any way.
      part.least = mul_add(abs_of(part.inward_x) + abs_of(part.inward_y), V(thinnest),
                           mul_add(part.inward_x, x, mul_add(part.inward_y, y, V(-0x1p-46))));
    }
  }

  /// Whether `face` has a corner inside each of the beam's edges.
  [[nodiscard]] FOOTING_INLINE bool is_entered_by(const PreparedFace& face) const noexcept {
    return any_lane([&](const Part& part) FOOTING_LAMBDA {
             return max_component(each_axis([&](std::size_t i) FOOTING_LAMBDA {
                      return mul_add(part.inward_x, V(face.corners[i][0]),
                                     part.inward_y * face.corners[i][1]);
                    })) < part.least;
           }) == 0;
  }

  /// The same test on a face's outline, which passes a little more.
  [[nodiscard]] FOOTING_INLINE bool may_be_entered_by(const OutlineRow& row,
                                                      std::size_t lane) const noexcept {
    const unsigned apart = any_lane([&](const Part& part) FOOTING_LAMBDA {
      const V reach = max_component(each_axis([&](std::size_t i) FOOTING_LAMBDA {
        return mul_add(part.inward_x, V(row.corners[i][0][lane]),
                       part.inward_y * row.corners[i][1][lane]);
      }));
      // A coordinate of up to 64 is off by 2^-19 as a float.
      return mul_add(abs_of(part.inward_x) + abs_of(part.inward_y), V(0x1p-18), reach) < part.least;
    });
    return either(apart == 0, (row.huge >> lane & 1) != 0);
  }

  /// Whether the beam has a corner where `f` is above `least`.
  [[nodiscard]] FOOTING_INLINE bool enters(const Affine2& f, double least) const noexcept {
    return any_lane([&](const Part& part)
                        FOOTING_LAMBDA { return value_at(f, part.x, part.y) > least; }) != 0;
  }

  /// Whether the beam has a corner inside each of a face's edges.
  [[nodiscard]] FOOTING_INLINE bool enters(const Triple<Affine2>& edges) const noexcept {
    return both(both(enters(edges[0], thinnest), enters(edges[1], thinnest)),
                enters(edges[2], thinnest));
  }

  /// Whether the beam has a corner where `f` is below minus `tolerance`.
  [[nodiscard]] FOOTING_INLINE bool leaves(const Affine2& f, double tolerance) const noexcept {
    return any_lane([&](const Part& part)
                        FOOTING_LAMBDA { return value_at(f, part.x, part.y) < -tolerance; }) != 0;
  }

 private:
  static constexpr std::size_t registers = Size / V::width;
  struct Part {
    V x, y;
    V inward_x, inward_y, least;  ///< A point p is inside an edge if inward · p is at least this.
  };

  template <class Test>
  [[nodiscard]] FOOTING_INLINE unsigned any_lane(Test test) const noexcept {
    V::Mask any = test(parts_[0]);
    FOOTING_UNROLL
    for (std::size_t i = 1; i < registers; ++i) any = either(any, test(parts_[i]));
    return any.bits();
  }

  std::array<Part, registers> parts_;
};

/// Where a beam's corners are, beside a line.
class BeamCut {
 public:
  /// The inside is where `line` is positive.
  FOOTING_INLINE BeamCut(const Beam& beam, const Affine2& line) noexcept : beam_(beam) {
    using V = Doubles;
    const double tolerance = thinnest * (abs_of(line.by_x) + abs_of(line.by_y));
    std::size_t i = 0;
    do {
      FOOTING_UNROLL
      for (std::size_t k = 0; k < 4; k += V::width, i += V::width) {
        const auto [x, y] = V::unzipped(&beam.corners[i].x);
        const V distance = value_at(line, x, y);
        distance.store(&distances_[i]);
        inside |= (distance > tolerance).bits() << i;
        outside |= (distance < -tolerance).bits() << i;
      }
    } while (i < beam.size);
  }

  /// A bit for each corner. Those on the line have neither.
  unsigned inside = 0, outside = 0;

  /// Writes the two parts of a beam that has corners on both sides. The corners of a convex polygon
  /// that are outside make one run, so only the edges at the two ends of that run are cut.
  FOOTING_INLINE void split(Beam& inner, Beam& outer) const noexcept {
    const std::size_t size = beam_.size;
    const unsigned all = (1U << size) - 1;
    // Each mask goes twice round the polygon, so that a run has no break.
    const unsigned outsides = (outside & all) * (all + 2);
    const unsigned insides = (inside & all) * (all + 2);
    const auto wrap = [size](std::size_t i) { return min_of(i, i - size); };
    const auto before = static_cast<std::size_t>(std::countr_zero(~outsides & outsides >> 1));
    const auto run = static_cast<std::size_t>(std::countr_one(outsides >> (before + 1)));
    const std::size_t after = wrap(before + run + 1);
    const std::size_t before_on = ~insides >> before & 1;
    const std::size_t after_on = ~insides >> after & 1;
    const Beam::Corner leaving = crossing(before, wrap(before + 1), before_on);
    const Beam::Corner returning = crossing(after, wrap(before + run), after_on);

    const auto fill = [&](Beam& part, Beam::Corner first, std::size_t from, std::size_t count,
                          Beam::Corner last) FOOTING_LAMBDA {
      part.corners[0] = first;
      FOOTING_UNROLL
      for (std::size_t i = 0; i < 3; ++i) part.corners[1 + i] = beam_.corners[wrap(from + i)];
      for (std::size_t i = 3; i < count; ++i) part.corners[1 + i] = beam_.corners[wrap(from + i)];
      part.corners[1 + count] = last;
      close_polygon(part, count + 2);
    };
    fill(outer, leaving, before + 1, run, returning);
    fill(inner, returning, after + after_on, size - run - before_on - after_on, leaving);
  }

 private:
  /// Where the edge from a corner that is not outside to one that is meets the line.
  [[nodiscard]] FOOTING_INLINE Beam::Corner crossing(std::size_t from, std::size_t to,
                                                     std::size_t is_on) const noexcept {
    const double distance = distances_[from] * static_cast<double>(1 - static_cast<int>(is_on));
    const double share = distance / (distance - distances_[to]);
    const Beam::Corner& a = beam_.corners[from];
    const Beam::Corner& b = beam_.corners[to];
    return {mul_add(b.x - a.x, share, a.x), mul_add(b.y - a.y, share, a.y)};
  }

  const Beam& beam_;
  std::array<double, Beam::max_corners + 3> distances_;
};

}  // namespace footing::detail::inline FOOTING_ISA
