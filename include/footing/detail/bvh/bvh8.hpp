// A tree of boxes, eight children a node, and the walks over it.
#pragma once

#include "../geometry/ray_filter.hpp"

namespace footing::detail {

/// Lanes that have no child hold a box that is inside out.
template <Scalar T>
struct alignas(32) BvhNode {
  std::array<std::array<Row<T>, 2>, 3> faces;  ///< By axis, then low and high.
  Row<std::uint32_t> children;                 ///< A node's place, or a leaf's code.
};

/// No tree is deeper than this, so a walk's stack has a fixed size.
inline constexpr std::size_t max_tree_depth = 40;

inline namespace FOOTING_ISA {

/// A leaf is a run of one to eight items, in the tree's order.
struct LeafRange {
  std::size_t first, count;

  static constexpr LeafRange of(std::uint32_t code) noexcept {
    return {(code & ~leaf_flag) >> 3, (code & 7) + std::size_t{1}};
  }
  [[nodiscard]] constexpr std::uint32_t code() const noexcept {
    return leaf_flag | static_cast<std::uint32_t>(first << 3 | (count - 1));
  }
};

inline constexpr std::uint32_t no_child = ~0U;

template <Scalar T>
void set_child(BvhNode<T>& node, std::size_t lane, std::uint32_t code,
               const BasicAabb<T>& box) noexcept {
  node.children[lane] = code;
  for (std::size_t a = 0; a < 3; ++a) {
    node.faces[a][0][lane] = box.min[static_cast<int>(a)];
    node.faces[a][1][lane] = box.max[static_cast<int>(a)];
  }
}

template <Scalar T>
BasicAabb<T> child_box(const BvhNode<T>& node, std::size_t lane) noexcept {
  const auto corner = [&](std::size_t side) {
    return Vec3<T>(node.faces[0][side][lane], node.faces[1][side][lane], node.faces[2][side][lane]);
  };
  return {corner(0), corner(1)};
}

/// The box of a lane with no child. It is finite enough for a ray's arithmetic.
template <Scalar T>
constexpr BasicAabb<T> empty_child_box() noexcept {
  return {Vec3<T>(0x1p62F), Vec3<T>(-0x1p62F)};
}

template <Scalar T>
BvhNode<T> empty_node() noexcept {
  BvhNode<T> node;
  for (std::size_t lane = 0; lane < row_size; ++lane)
    set_child(node, lane, no_child, empty_child_box<T>());
  return node;
}

template <Scalar T>
FOOTING_INLINE LaneBox<Lanes<T>> boxes_of(const BvhNode<T>& node, std::size_t lane) noexcept {
  return {each_axis([&](std::size_t a) { return Lanes<T>::load(&node.faces[a][0][lane]); }),
          each_axis([&](std::size_t a) { return Lanes<T>::load(&node.faces[a][1][lane]); })};
}

template <class V>
FOOTING_INLINE auto boxes_meet(const LaneBox<V>& a, const LaneBox<V>& b) noexcept {
  const auto meet = [&](std::size_t axis) {
    return both(a.low[axis] <= b.high[axis], b.low[axis] <= a.high[axis]);
  };
  return both(both(meet(0), meet(1)), meet(2));
}

/// The box round all of a node's children.
template <Scalar T>
BasicAabb<T> node_box(const BvhNode<T>& node) noexcept {
  auto box = boxes_of(node, 0);
  for (std::size_t lane = Lanes<T>::width; lane < row_size; lane += Lanes<T>::width)
    box.grow(boxes_of(node, lane));
  return whole_box(box);
}

/// Calls `visit(code)` for each leaf whose box meets `box`.
template <Scalar T, class Visit>
FOOTING_INLINE void traverse_box(const BvhNode<T>* nodes, const BasicAabb<T>& box, Visit visit) {
  const auto wanted = LaneBox<Lanes<T>>::of(box);
  std::array<std::uint32_t, max_tree_depth * row_size> stack;
  stack[0] = 0;
  for (std::size_t size = 1; size > 0;) {
    const std::uint32_t code = stack[--size];
    if ((code & leaf_flag) != 0) {
      if (code != no_child) visit(code);
      continue;
    }
    const BvhNode<T>& node = nodes[code];
    unsigned lanes = row_bits<T>(
        [&](std::size_t lane) FOOTING_LAMBDA { return boxes_meet(boxes_of(node, lane), wanted); });
    while (lanes != 0) stack[size++] = node.children[take_lowest(lanes)];
  }
}

/// Visits leaves, roughly nearest first, until `visit(code)` returns false.
///
/// `node_test.enters(node, lane, depth)` says which children matter and how near they are, and
/// nothing beyond `node_test.last_depth()` matters any more. `fetch(code)` hears of a child that
/// may come next. `nodes[code]` may make its node as it is asked.
template <Scalar T, class Nodes, class NodeTest, class Fetch, class Visit>
FOOTING_INLINE void traverse_nearest(const Nodes& nodes, const NodeTest& node_test, Fetch fetch,
                                     Visit visit) noexcept {
  // An entry has the leading bits of its depth above its code, so it sorts as one integer.
  const auto entry = [](T depth, std::uint32_t code) {
    return std::uint64_t{magnitude_bits(depth)} >> (8 * sizeof(T) - 32) << 32 | code;
  };
  std::array<std::uint64_t, max_tree_depth * row_size> stack;
  std::size_t size = 0;
  for (std::uint32_t code = 0;;) {
    while ((code & leaf_flag) == 0) {
      const BvhNode<T>& node = nodes[code];
      Row<T> depths;
      unsigned lanes = row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
        Lanes<T> depth;
        const auto entered = node_test.enters(node, lane, depth);
        depth.store(&depths[lane]);
        return entered;
      });
      code = no_child;
      if (lanes == 0) break;
      const auto next = [&](unsigned& left) FOOTING_LAMBDA {
        const std::size_t lane = take_lowest(left);
        fetch(node.children[lane]);
        return entry(depths[lane], node.children[lane]);
      };
      if ((lanes & (lanes - 1)) == 0) {
        code = node.children[take_lowest(lanes)];
        continue;
      }
      std::uint64_t nearest = next(lanes);
      std::uint64_t second = next(lanes);
      const auto order = [](std::uint64_t& low, std::uint64_t& high) {
        const std::uint64_t swap = (low ^ high) & (low > high ? ~std::uint64_t{0} : 0);
        low ^= swap;
        high ^= swap;
      };
      order(nearest, second);
      // The two nearest are kept in order, which is nearly as good as sorting all.
      while (lanes != 0) {
        std::uint64_t other = next(lanes);
        order(second, other);
        order(nearest, second);
        stack[size++] = other;
      }
      stack[size++] = second;
      code = static_cast<std::uint32_t>(nearest);
    }
    if (code != no_child && !visit(code)) return;
    const std::uint64_t last = entry(node_test.last_depth(), no_child);
    do {
      if (size == 0) return;
    } while (stack[--size] > last);
    code = static_cast<std::uint32_t>(stack[size]);
  }
}

/// Measures a tree's boxes along a ray.
template <Scalar T>
struct RayNodeTest {
  const RayFilter<T>& filter;
  Triple<std::size_t> first = each_axis(
      [this](std::size_t a) { return filter.backwards(a) ? sizeof(Row<T>) : 0; });  ///< In bytes.

  static constexpr std::size_t other = sizeof(Row<T>);

  static FOOTING_INLINE Lanes<T> face(const BvhNode<T>& node, std::size_t axis, std::size_t offset,
                                      std::size_t lane) noexcept {
    return Lanes<T>::load(
        reinterpret_cast<const T*>(reinterpret_cast<const char*>(&node.faces[axis]) + offset) +
        lane);
  }
  FOOTING_INLINE LaneMask<T> enters(const BvhNode<T>& node, std::size_t lane,
                                    Lanes<T>& depth) const noexcept {
    return filter.enters(
        {face(node, 0, first[0], lane), face(node, 1, first[1], lane),
         face(node, 2, first[2], lane)},
        {face(node, 0, first[0] ^ other, lane), face(node, 1, first[1] ^ other, lane),
         face(node, 2, first[2] ^ other, lane)},
        depth);
  }
  FOOTING_INLINE LaneMask<T> enters(const LaneBox<Lanes<T>>& boxes,
                                    Lanes<T>& depth) const noexcept {
    return filter.enters(boxes, depth);
  }
  [[nodiscard]] T last_depth() const noexcept { return filter.last_depth(); }
};

}  // namespace FOOTING_ISA
}  // namespace footing::detail
