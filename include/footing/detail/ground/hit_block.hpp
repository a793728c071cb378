// The hits of a block of points, once `GroundBatch` has found their pairs.
//
// This is `sample_inside` and `describe` for a register of points at a time, with the same bits. A
// point near an edge, or on a triangle whose normal needs the exact stage, is left for a single
// query.
#pragma once

#include "grid.hpp"
#include "point_block.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class HitBlock {
 public:
  HitBlock(const GroundData<T>& data, const PointBlock<T>& block,
           const Column<const T*>& pairs) noexcept
      : data_(data), block_(block), pairs_(pairs) {}

  /// Returns the points whose hits it has written. What it writes for the others has no meaning.
  FOOTING_NOINLINE PointSet write(std::span<std::optional<BasicGroundHit<T>>> out) noexcept {
    const PointSet inside = read_halves();
    turn_to_own_order();
    const PointSet accurate = find_normals();
    data_.up == Up::y ? write_hits<Up::y>(out) : write_hits<Up::z>(out);
    if (!data_.upward.tags.empty()) write_tags(out);
    return block_.answered & block_.hits & inside & accurate;
  }

 private:
  using V = Lanes<T>;
  /// What is kept of each corner.
  enum Part : std::size_t { u, v, h, weight, part_count };

  /// Puts each point's corners anticlockwise from the shared edge. Returns the points `inside`.
  FOOTING_INLINE PointSet read_halves() noexcept {
    PointSet inside = 0;
    for (std::size_t i = 0; i < block_.lanes; i += V::width) {
      const auto [t, weights, scale] =
          halves_at(&pairs_[i], V::load(&block_.u[i]), V::load(&block_.v[i]));
      const auto second = scale < T{0};
      const auto store = [&](Part part, V first, V next, V own) FOOTING_LAMBDA {
        select(second, next, first).store(&corners_[part][0][i]);
        select(second, first, next).store(&corners_[part][1][i]);
        own.store(&corners_[part][2][i]);
      };
      store(u, t.a.u, t.b.u, t.c.u);
      store(v, t.a.v, t.b.v, t.c.v);
      store(h, t.a.h, t.b.h, t.c.h);
      store(weight, weights.a, weights.b, weights.c);
      const auto last = V::transposed(&pairs_[i], TrianglePair<T>::scales);
      select(second, last[3], last[2]).store(&codes_[i]);
      inside |= PointSet{weights.inside().bits()} << i;
    }
    return inside;
  }

  [[nodiscard]] FOOTING_INLINE std::int32_t code(std::size_t i) const noexcept {
    return static_cast<std::int32_t>(bit_cast<Bits<T>>(codes_[i]));
  }

  FOOTING_INLINE void turn_to_own_order() noexcept {
    Column<T> turns;
    Column<T> flips;
    for (std::size_t i = 0; i < block_.lanes; ++i) {
      turns[i] = static_cast<T>(code(i) & 3);
      flips[i] = static_cast<T>(code(i) & 4);
    }
    for (std::size_t i = 0; i < block_.lanes; i += V::width) {
      const auto once = V::load(&turns[i]) > T{0};
      const auto twice = V::load(&turns[i]) > T{1};
      const auto turned = [&](std::size_t part) FOOTING_LAMBDA {
        const auto old = each_axis([&](std::size_t c) { return V::load(&corners_[part][c][i]); });
        return each_axis([&](std::size_t c) FOOTING_LAMBDA {
          return select(twice, old[(c + 2) % 3], select(once, old[(c + 1) % 3], old[c]));
        });
      };
      const auto store = [&](std::size_t part, const Triple<V>& values) FOOTING_LAMBDA {
        values[0].store(&corners_[part][0][i]);
        values[1].store(&corners_[part][1][i]);
        values[2].store(&corners_[part][2][i]);
      };
      store(u, turned(u));
      store(v, turned(v));
      store(h, turned(h));
      const auto [a, b, c] = turned(weight);
      const auto flipped = V::load(&flips[i]) > T{0};
      store(weight, {rounded(V(1) - b) - c, select(flipped, c, b), select(flipped, b, c)});
    }
  }

  /// `unit_normal`, without its exact stage. Returns the points that do not need that.
  FOOTING_INLINE PointSet find_normals() noexcept {
    using Wide = Lanes<double>;
    PointSet accurate = 0;
    for (std::size_t i = 0; i < block_.lanes; i += Wide::width) {
      const auto edge = [&](std::size_t to) FOOTING_LAMBDA {
        return each_axis([&](std::size_t part) FOOTING_LAMBDA {
          return rounded(widened(&corners_[part][to][i]) - widened(&corners_[part][0][i]));
        });
      };
      const Triple<Wide> p = edge(1);
      const Triple<Wide> q = edge(2);
      Wide magnitude = 0;
      const Triple<Wide> normal = each_axis([&](std::size_t a) FOOTING_LAMBDA {
        const Wide left = rounded(p[(a + 1) % 3] * q[(a + 2) % 3]);
        const Wide right = rounded(p[(a + 2) % 3] * q[(a + 1) % 3]);
        magnitude = max_of(magnitude, abs_of(left) + abs_of(right));
        return rounded(left - right);
      });
      // A triangle that a point is `inside` has an area of over 2^-36, so nothing underflows.
      accurate |=
          PointSet{(magnitude < max_component(magnitudes_of(normal)) * cancellation_2d<T>).bits()}
          << i;
      const auto square = [&](std::size_t a)
                              FOOTING_LAMBDA { return rounded(normal[a] * normal[a]); };
      const Wide length =
          sqrt_of(max_of(rounded(square(0) + square(1)) + square(2), Wide(0x1p-100)));
      const Wide inverse = rounded(Wide(1) / length);
      FOOTING_UNROLL
      for (std::size_t a = 0; a < 3; ++a)
        (std::same_as<T, float> ? normal[a] * inverse : normal[a] / length).store(&normals_[a][i]);
    }
    return accurate;
  }

  template <Up Axis>
  FOOTING_INLINE void write_hits(std::span<std::optional<BasicGroundHit<T>>> out) const noexcept {
    Triple<Column<T>> normals;
    for (std::size_t a = 0; a < 3; ++a) {
      for (std::size_t i = 0; i < block_.lanes; ++i) normals[a][i] = static_cast<T>(normals_[a][i]);
    }
    const Triple<Column<T>>& weights = corners_[weight];
    for (std::size_t i = 0; i < out.size(); ++i) {
      BasicGroundHit<T>& hit = out[i].emplace();
      hit.height = block_.h[i];
      hit.normal = to_world_space<T>({normals[0][i], normals[1][i], normals[2][i]}, Axis);
      hit.barycentric = {weights[0][i], weights[1][i], weights[2][i]};
      hit.triangle = static_cast<std::uint32_t>(code(i) >> 3);
      hit.point = to_world_space<T>({block_.u[i], block_.v[i], block_.h[i]}, Axis);
    }
  }

  FOOTING_INLINE void write_tags(std::span<std::optional<BasicGroundHit<T>>> out) const noexcept {
    const auto address = [](const void* pointer) {
      return reinterpret_cast<std::uintptr_t>(pointer);
    };
    const std::uintptr_t first = address(data_.upward.pairs.data());
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i]->tag = data_.upward.tags[(address(pairs_[i]) - first) / sizeof(TrianglePair<T>)];
  }

  const GroundData<T>& data_;
  const PointBlock<T>& block_;
  const Column<const T*>& pairs_;
  std::array<Triple<Column<T>>, part_count> corners_;
  Column<T> codes_;  ///< As bits.
  Triple<Column<double>> normals_;
};

}  // namespace footing::detail::inline FOOTING_ISA
