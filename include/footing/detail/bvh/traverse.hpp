// The ways to walk a tree that has eight children a node.
//
// `nodes[code]` gives a node, by reference or made on the spot, whose `children` is a row of codes.
// The root is a node or a leaf. `visit(code)` gets each leaf and returns whether to go on, and a
// traversal returns whether it came to its end.
#pragma once

#include "bvh8.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Visits leaves depth first. `test(node)` gives a bit for each child that matters, and the child
/// in the highest lane is visited first.
template <class Nodes, class Test, std::predicate<std::uint32_t> Visit>
FOOTING_INLINE bool traverse(const Nodes& nodes, Test test, Visit visit, std::uint32_t root = 0) {
  std::array<std::uint32_t, max_tree_depth * row_size> stack;
  std::size_t size = 0;
  for (std::uint32_t code = root;; code = stack[--size]) {
    while ((code & leaf_flag) == 0) {
      const auto& node = nodes[code];
      unsigned lanes = test(node);
      while ((lanes & (lanes - 1)) != 0) stack[size++] = node.children[take_lowest(lanes)];
      code = lanes != 0 ? node.children[take_lowest(lanes)] : no_child;
    }
    if (code != no_child && !visit(code)) return false;
    if (size == 0) return true;
  }
}

/// Calls `visit(code)` for each leaf whose box meets `box`.
template <Scalar T, std::invocable<std::uint32_t> Visit>
FOOTING_INLINE void traverse_box(const BvhNode<T>* nodes, const BasicAabb<T>& box, Visit visit) {
  const auto wanted = LaneBox<Lanes<T>>::of(box);
  traverse(
      nodes,
      [&](const BvhNode<T>& node) FOOTING_LAMBDA { return overlapping_children(node, wanted); },
      [&](std::uint32_t code) FOOTING_LAMBDA { return visit(code), true; });
}

/// Prefetches the first cache lines of a child: its node, or its items if it is a leaf.
template <std::size_t Lines, Scalar T>
FOOTING_INLINE void prefetch_node_or_leaf(const BvhNode<T>* nodes, const void* items,
                                          std::size_t item_size, std::uint32_t code) noexcept {
  const auto node = reinterpret_cast<std::uintptr_t>(nodes) + sizeof(BvhNode<T>) * code;
  const auto leaf = reinterpret_cast<std::uintptr_t>(items) + item_size * LeafRange::of(code).first;
  // The address is selected by a mask, because a branch would often be mispredicted.
  prefetch_lines<Lines>(node ^ ((node ^ leaf) & (0 - std::uintptr_t{code / leaf_flag})));
}

/// Visits every leaf that `test` leads to, for searches that never stop early. Leaves are gathered
/// and then visited in runs, so that their cache misses overlap, and no branch has to guess whether
/// a node or a leaf comes next. `prefetch_child(code)` hears of each child that may come.
template <class Nodes, class Test, std::invocable<std::uint32_t> Prefetch,
          std::invocable<std::uint32_t> Visit>
FOOTING_INLINE void traverse_all(const Nodes& nodes, Test test, Prefetch prefetch_child,
                                 Visit visit) {
  // A smaller tree mostly stays in the cache, where prefetching only costs time.
  const bool is_large = nodes.size() > 2048;
  constexpr std::size_t run = 16;
  constexpr std::size_t long_queue = 8;
  std::array<std::uint32_t, run + row_size + 1> leaves;
  // Nodes go level by level. When many wait, the newest is taken, which needs no more room than
  // `traverse` does.
  std::array<std::uint32_t, 512> ring;
  static_assert(long_queue + (max_tree_depth + 1) * row_size < ring.size());
  ring[0] = 0;
  for (std::size_t first = 0, end = 1; first != end;) {
    std::size_t count = 0;
    do {
      const auto& node = nodes[ring[(end - first > long_queue ? --end : first++) % ring.size()]];
      unsigned lanes = test(node);
      const auto take = [&]() FOOTING_LAMBDA {
        const std::size_t found = lanes != 0 ? 1 : 0;
        const std::uint32_t child =
            node.children[static_cast<std::size_t>(std::countr_zero(lanes | 1U << (row_size - 1)))];
        lanes &= lanes - 1;
        if (is_large) prefetch_child(child);
        leaves[count] = ring[end % ring.size()] = child;
        count += found & child / leaf_flag;
        end += found & ~child / leaf_flag;
      };
      // Most nodes pass on one or two children, which takes no branch.
      take();
      take();
      while (lanes != 0) take();  // NOLINT(bugprone-infinite-loop): `take` clears a lane.
    } while (first != end && count < run);
    for (std::size_t i = 0; i < count; ++i) visit(leaves[i]);
  }
}

/// The default for a traversal that prefetches nothing.
struct NoPrefetch {
  void operator()(std::uint32_t /*code*/) const noexcept {}
};

/// Visits leaves roughly nearest first, and leaves out those that a visit has put out of range.
///
/// `node_test.enters(node, lane, depth)` tests one register of children, from `lane` on. It returns
/// a bit for each that matters, and writes how near each is, as a `depth` that is not negative.
/// Nothing deeper than `node_test.last_depth()` matters any more. `prefetch_child(code)` hears of
/// each child that may come soon.
template <Scalar T, class Nodes, class NodeTest, std::predicate<std::uint32_t> Visit,
          class Prefetch = NoPrefetch>
FOOTING_INLINE bool traverse_nearest(const Nodes& nodes, const NodeTest& node_test, Visit visit,
                                     std::uint32_t root = 0, Prefetch prefetch_child = {}) {
  // A stack entry is | the depth's leading 32 bits | the code's 32 |, so it sorts as one integer.
  // Cutting a double short keeps its order, so it never drops a child that is within range.
  const auto entry = [](T depth, std::uint32_t code) {
    return std::uint64_t{magnitude_bits(depth)} >> (8 * sizeof(T) - 32) << 32 | code;
  };
  std::array<std::uint64_t, max_tree_depth * row_size> stack;
  std::size_t size = 0;
  for (std::uint32_t code = root;;) {
    while ((code & leaf_flag) == 0) {
      const auto& node = nodes[code];
      // One more lane stands for a child that is not there, and sorts last.
      std::array<T, row_size + 1> depths;
      depths.back() = unlimited_v<T>;
      unsigned lanes = row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
        Lanes<T> depth;
        const unsigned entered = node_test.enters(node, lane, depth);
        depth.store(&depths[lane]);
        return entered;
      });
      code = no_child;
      if (lanes == 0) break;
      if ((lanes & (lanes - 1)) == 0) {
        code = node.children[take_lowest(lanes)];
        continue;
      }
      const auto next = [&]() FOOTING_LAMBDA {
        const auto lane = static_cast<std::size_t>(std::countr_zero(lanes | 1U << row_size));
        lanes &= lanes - 1;
        prefetch_child(node.children[lane % row_size]);
        return entry(depths[lane], node.children[lane % row_size]);
      };
      // A compare-and-swap with no branch.
      const auto order = [](std::uint64_t& low, std::uint64_t& high) FOOTING_LAMBDA {
        const std::uint64_t least = min_of(low, high);
        high ^= low ^ least;
        low = least;
      };
      // The three nearest are kept in order, which is nearly as good as sorting all. Two children
      // take the path of three, since a branch between them would often be mispredicted.
      std::uint64_t nearest = next();
      std::uint64_t second = next();
      const bool has_third = lanes != 0;
      std::uint64_t third = next();
      order(nearest, second);
      order(second, third);
      order(nearest, second);
      while (lanes != 0) {  // NOLINT(bugprone-infinite-loop): `next` clears a lane.
        std::uint64_t other = next();
        order(third, other);
        order(second, third);
        order(nearest, second);
        stack[size++] = other;
      }
      stack[size] = third;
      size += has_third ? 1 : 0;
      stack[size++] = second;
      code = static_cast<std::uint32_t>(nearest);
    }
    if (code != no_child && !visit(code)) return false;
    const std::uint64_t last = entry(node_test.last_depth(), no_child);
    do {
      if (size == 0) return true;
    } while (stack[--size] > last);
    code = static_cast<std::uint32_t>(stack[size]);
  }
}

}  // namespace footing::detail::inline FOOTING_ISA
