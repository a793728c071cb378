// The triangles that a Ground keeps, in pairs that share an edge, and a BVH over them.
#pragma once

#include "../base/built.hpp"
#include "../bvh/ray_node_test.hpp"
#include "sample.hpp"

namespace footing::detail {

/// Two triangles of one tag that share an edge and are convex together, seen from above. A pair is
/// one cache line of 64 bytes in float, and two in double.
///
///          2         numbers   0 to 3    u of corners 0 to 3
///        /   \                 4 to 7    v
///      0 ----- 1               8 to 11   h
///        \   /                 12, 13    the `filter_scale` of halves 0 and 1
///          3                   14, 15    their codes, as bits
///
/// Half 0 has corners 0, 1 and 2. Half 1 has 0, 1 and 3, and since those turn the other way its
/// scale is negated. A triangle with no partner is in both halves, and its second code is
/// `no_half`.
///
/// A code holds what is needed to give the triangle back as it came:
///
///     bits 3 to 29   its id
///     bit 2          whether b and c changed places
///     bits 0, 1      which corner is a, counted anticlockwise from the start of the shared edge
template <Scalar T>
struct alignas(64) TrianglePair {
  static constexpr std::size_t u = 0, v = 4, h = 8, scales = 12, codes = 14;
  std::array<T, 16> numbers;
};
static_assert(sizeof(TrianglePair<float>) == 64);

/// The code of a half that only repeats the other.
inline constexpr std::uint32_t no_half = 1U << 30;

/// A pair's index here is its slot, and pairs that are near in space have slots that are near. Slot
/// 0 is a sentinel that covers no point, and padding at the end lets eight pairs be read from any
/// slot.
template <Scalar T>
struct PairStore {
  MemoryResource* memory;
  Array<TrianglePair<T>> pairs{memory};
  Array<std::uint32_t> tags{memory};  ///< By slot, or none.
  Array<BvhNode<T>> bvh{memory};      ///< In (u, v, h). A leaf is a run of up to eight slots.

  [[nodiscard]] std::size_t array_bytes() const noexcept { return bytes_of(pairs, tags, bvh); }
};

inline namespace FOOTING_ISA {

template <Scalar T>
FOOTING_INLINE GroundPoint<T> corner_of(const TrianglePair<T>& pair, std::size_t corner) noexcept {
  const T* numbers = pair.numbers.data() + corner;
  return {numbers[pair.u], numbers[pair.v], numbers[pair.h]};
}

template <Scalar T>
FOOTING_INLINE std::uint32_t code_of(const TrianglePair<T>& pair, std::size_t half) noexcept {
  return static_cast<std::uint32_t>(bit_cast<Bits<T>>(pair.numbers[pair.codes + half]));
}

template <Scalar T>
FOOTING_INLINE std::size_t halves_of(const TrianglePair<T>& pair) noexcept {
  return code_of(pair, 1) == no_half ? 1 : 2;
}

/// A pair's box, in (u, v, h).
template <Scalar T>
FOOTING_INLINE BasicAabb<T> box_of(const TrianglePair<T>& pair) noexcept {
  return enclose(
      bounds(as_triangle<T>({corner_of(pair, 0), corner_of(pair, 1), corner_of(pair, 2)})),
      as_vector(corner_of(pair, 3)));
}

/// Which corners of a pair are a half's a, b and c.
FOOTING_INLINE constexpr Triple<std::size_t> own_order(std::uint32_t code,
                                                       std::size_t half) noexcept {
  // Two bits for each corner, anticlockwise from the shared edge and round again.
  const unsigned order = (half == 0 ? 0b01'00'10'01'00U : 0b00'01'11'00'01U) >> (2 * (code & 3));
  return {order & 3, order >> 2 & 3, order >> 4 & 3};
}

/// A half with its corners in their own order, which a hit's weights and `exact_sample` need.
template <Scalar T>
FOOTING_INLINE GroundTriangle<T> stored_triangle(const PairStore<T>& store, std::size_t slot,
                                                 std::size_t half) noexcept {
  const TrianglePair<T>& pair = store.pairs[slot];
  const std::uint32_t code = code_of(pair, half);
  const auto [a, b, c] = own_order(code, half);
  return {{corner_of(pair, a), corner_of(pair, b), corner_of(pair, c)},
          abs_of(pair.numbers[pair.scales + half]),
          (code & 4) != 0,
          code >> 3,
          tag_of(store.tags, slot)};
}

/// The half of a pair that is on a point's side of the shared edge, with the point's weights on it.
/// Its corners are in the stored order: the shared edge, then its own corner.
template <Scalar T, class V>
struct PairHalf {
  ProjectedTriangle<V> corners;
  FilteredWeights<T, V> weights;
  V scale;  ///< As it is stored: negative for half 1.

  [[nodiscard]] FOOTING_INLINE auto is_surely_within(V max_slope) const noexcept {
    return is_surely_walkable<T>(corners, scale, max_slope);
  }
};

/// Picks the half by the sign of the shared edge's function, and writes which `half` that is.
template <Scalar T>
FOOTING_INLINE PairHalf<T, T> half_at(const TrianglePair<T>& pair, T u, T v,
                                      std::size_t& half) noexcept {
  const std::array first = offset_from(corner_of(pair, 0), u, v);
  const std::array second = offset_from(corner_of(pair, 1), u, v);
  const T across = spanned_area(first, second);
  half = bit_cast<Bits<T>>(across) >> (8 * sizeof(T) - 1);
  const T scale = pair.numbers[pair.scales + half];
  // These are the steps of `FilteredWeights::of`, which would work `across` out again.
  const std::array third = offset_from(corner_of(pair, 2 + half), u, v);
  return {{corner_of(pair, 0), corner_of(pair, 1), corner_of(pair, 2 + half)},
          {rounded(spanned_area(second, third) * scale),
           rounded(spanned_area(third, first) * scale), rounded(across * scale)},
          scale};
}

/// The sample of a point that is `inside` a half, with the bits that `sample_at` gives.
template <Scalar T>
FOOTING_INLINE GroundSample<T> sample_inside(const PairStore<T>& store, std::size_t slot,
                                             std::size_t half, const FilteredWeights<T, T>& weights,
                                             const GroundPoint<T>& point) noexcept {
  const std::array by_corner{weights.a, weights.b, weights.c, weights.c};
  const auto [a, b, c] = own_order(code_of(store.pairs[slot], half), half);
  return {stored_triangle(store, slot, half),
          point,
          {1 - by_corner[b] - by_corner[c], by_corner[b], by_corner[c]}};
}

/// `half_at` for a register of points, each with the numbers of its own pair.
template <Scalar T>
FOOTING_INLINE PairHalf<T, Lanes<T>> halves_at(const T* const* pairs, Lanes<T> u,
                                               Lanes<T> v) noexcept {
  using V = Lanes<T>;
  const auto us = V::transposed(pairs, TrianglePair<T>::u);
  const auto vs = V::transposed(pairs, TrianglePair<T>::v);
  const auto second = (u - us[0]) * (v - vs[1]) < (v - vs[0]) * (u - us[1]);
  const auto hs = V::transposed(pairs, TrianglePair<T>::h);
  const auto scales = V::transposed(pairs, TrianglePair<T>::scales);
  // The corners are made in place, since GCC would copy them through memory.
  PairHalf<T, V> side{
      {{us[0], vs[0], hs[0]},
       {us[1], vs[1], hs[1]},
       {select(second, us[3], us[2]), select(second, vs[3], vs[2]), select(second, hs[3], hs[2])}},
      {},
      select(second, scales[1], scales[0])};
  side.weights = FilteredWeights<T, V>::of(side.corners, side.scale, u, v);
  return side;
}

/// Calls `visit(slot, half)` for each triangle of a leaf whose box meets `wanted`. Both halves of
/// its pairs are tested in SIMD, into one byte of `halves` for each.
template <Scalar T, std::invocable<std::size_t, std::size_t> Visit>
FOOTING_INLINE void for_each_half(const PairStore<T>& store, LeafRange run,
                                  const LaneBox<Lanes<T>>& wanted, const Visit& visit) {
  using V = Lanes<T>;
  unsigned halves = 0;
  for (std::size_t lane = 0; lane < run.count; lane += V::width) {
    std::array<const T*, V::width> pairs;
    FOOTING_UNROLL
    for (std::size_t i = 0; i < V::width; ++i)
      pairs[i] = store.pairs[run.first + lane + i].numbers.data();
    const auto axes =
        each_axis([&](std::size_t a) FOOTING_LAMBDA { return V::transposed(pairs.data(), 4 * a); });
    // A triangle with no partner has its third corner again in the second half.
    const auto paired = either(differ(axes[0][2], axes[0][3]), differ(axes[1][2], axes[1][3]));
    FOOTING_UNROLL
    for (std::size_t half = 0; half < 2; ++half) {
      const auto own = [&](std::size_t a) {
        return Triple<V>{axes[a][0], axes[a][1], axes[a][2 + half]};
      };
      const LaneBox<V> boxes{{min_component(own(0)), min_component(own(1)), min_component(own(2))},
                             {max_component(own(0)), max_component(own(1)), max_component(own(2))}};
      const auto meets = boxes_overlap(boxes, wanted);
      halves |= (half == 0 ? meets : both(meets, paired)).bits() << (row_size * half + lane);
    }
  }
  for (halves &= ((1U << run.count) - 1) * 0x101; halves != 0;) {
    const std::size_t bit = take_lowest(halves);
    visit(run.first + bit % row_size, bit / row_size);
  }
}

/// Calls `visit(triangle)` for each triangle whose box meets `box`, which is in (u, v, h).
template <Scalar T, class Visit>
FOOTING_INLINE void for_each_stored(const PairStore<T>& store, const BasicAabb<T>& box,
                                    const Visit& visit) {
  if (store.bvh.empty()) return;
  const auto wanted = LaneBox<Lanes<T>>::of(box);
  traverse_box(store.bvh.data(), box, [&](std::uint32_t code) FOOTING_LAMBDA {
    for_each_half(store, LeafRange::of(code), wanted,
                  [&](std::size_t slot, std::size_t half)
                      FOOTING_LAMBDA { visit(stored_triangle(store, slot, half)); });
  });
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
