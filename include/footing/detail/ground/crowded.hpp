// A tree for what no cell can part: slivers, fans, and floors stacked by the hundred.
//
// Its boxes are turned to lie along what they hold, so it stays thin where a grid cannot.
#pragma once

#include "pairs.hpp"

namespace footing::detail {

/// The faces are along each child's own direction, across it, and in height.
template <Scalar T>
struct TangleNode {
  BvhNode<T> boxes;
  std::array<Row<T>, 2> directions;
};

template <Scalar T>
struct Tangle {
  MemoryResource* memory;
  Array<TangleNode<T>> nodes{memory};
  Array<std::uint32_t> slots{memory};  ///< A leaf is a run of these.
};

inline namespace FOOTING_ISA {

/// Calls `visit(slot)` for each pair that may meet `box`, highest first. That may raise its bottom.
template <Scalar T, class Visit>
FOOTING_INLINE void walk_tangle(const Tangle<T>& tangle, const BasicAabb<T>& box,
                                const Visit& visit) noexcept {
  using V = Lanes<T>;
  struct Walk {
    const TangleNode<T>* nodes;
    const BasicAabb<T>& box;

    const BvhNode<T>& operator[](std::uint32_t code) const noexcept { return nodes[code].boxes; }
    [[nodiscard]] T last_depth() const noexcept { return box.max.z - box.min.z; }

    FOOTING_INLINE unsigned enters(const BvhNode<T>& node, std::size_t lane,
                                   V& depth) const noexcept {
      const auto& directions = reinterpret_cast<const TangleNode<T>&>(node).directions;
      const V u = V::load(&directions[0][lane]);
      const V v = V::load(&directions[1][lane]);
      const V along = u * box.min.x + v * box.min.y;
      const V across = u * box.min.y - v * box.min.x;
      const T size = box.max.x - box.min.x + (box.max.y - box.min.y);
      const LaneBox<V> boxes = boxes_of(node, lane);
      depth = max_of(V(box.max.z) - boxes.high[2], V(0));
      return boxes_meet(boxes, {{along - size, across - size, box.min.z},
                                {along + size, across + size, box.max.z}})
          .bits();
    }
  };
  const Walk walk{tangle.nodes.data(), box};
  traverse_nearest<T>(walk, walk, [&](std::uint32_t code) {
    const LeafRange leaf = LeafRange::of(code);
    for (std::size_t i = 0; i < leaf.count; ++i) visit(tangle.slots[leaf.first + i]);
    return true;
  });
}

template <Scalar T>
class TangleBuilder {
 public:
  explicit TangleBuilder(const PairStore<T>& store) noexcept : store_(store) {}

  /// Fills `out` with these slots of the store.
  void build(std::vector<std::uint32_t> slots, Tangle<T>& out) {
    if (slots.empty()) return;
    drop_copies(slots);
    std::vector<Item> items(slots.size());
    for (std::size_t i = 0; i < slots.size(); ++i) items[i] = item(slots[i]);
    add_node(items, 0);
    out.nodes.assign(nodes_.begin(), nodes_.end());
    out.slots.reserve(items.size());
    for (const Item& one : items) out.slots.push_back(one.slot);
  }

 private:
  /// A box for each pair is quickest, but in `double` takes too much memory.
  static constexpr std::size_t leaf_size = std::same_as<T, float> ? 1 : 4;

  struct Item {
    std::array<T, 5> key;  ///< The ends of its pair's shared edge, and its height.
    std::uint32_t slot;
  };

  [[nodiscard]] Item item(std::uint32_t slot) const noexcept {
    GroundPoint<T> from = corner_of(store_.pairs[slot], 0);
    GroundPoint<T> to = corner_of(store_.pairs[slot], 1);
    if (to.u < from.u || (to.u == from.u && to.v < from.v)) std::swap(from, to);
    return {{from.u, from.v, to.u, to.v, from.h + to.h}, slot};
  }

  /// A copy with higher ids never wins.
  void drop_copies(std::vector<std::uint32_t>& slots) const {
    const auto key = [this](std::uint32_t slot) {
      auto bits = bit_cast<std::array<Bits<T>, 16>>(store_.pairs[slot].numbers);
      const auto kind = [&bits](std::size_t half) {
        return bits[TrianglePair<T>::codes + half] & (no_code | 7);
      };
      bits[TrianglePair<T>::codes] = kind(0) << 3 | kind(1);
      bits[TrianglePair<T>::codes + 1] = tag_of(store_.tags, slot);
      return bits;
    };
    const auto code = [this](std::uint32_t slot, std::size_t half) {
      return code_of(store_.pairs[slot], half);
    };
    std::sort(slots.begin(), slots.end(), [&](std::uint32_t a, std::uint32_t b) {
      const T first = store_.pairs[a].numbers[0];
      const T second = store_.pairs[b].numbers[0];
      return first != second ? first < second
                             : std::pair(key(a), code(a, 0)) < std::pair(key(b), code(b, 0));
    });
    std::size_t kept = 1;
    for (const std::uint32_t slot : std::span(slots).subspan(1)) {
      if (key(slot) != key(slots[kept - 1]) || code(slot, 1) < code(slots[kept - 1], 1))
        slots[kept++] = slot;
    }
    slots.resize(kept);
  }

  /// Orders `items` so that each aligned run of `unit` is alike.
  static void order(std::span<Item> items, std::size_t unit) {
    if (items.size() <= unit) return;
    std::array low = items[0].key;
    std::array high = low;
    for (const Item& one : items) {
      for (std::size_t k = 0; k < low.size(); ++k) {
        low[k] = min_of(low[k], one.key[k]);
        high[k] = max_of(high[k], one.key[k]);
      }
    }
    // Parting by height helps only searches that stop early, so it comes last.
    std::size_t widest = 0;
    const auto spread = [&](std::size_t k) { return (high[k] - low[k]) / (k == 4 ? 8 : 1); };
    for (std::size_t k = 1; k < low.size(); ++k) widest = spread(k) > spread(widest) ? k : widest;
    const std::size_t half = ((items.size() - 1) / unit + 1) / 2 * unit;
    std::nth_element(
        items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
        [widest](const Item& a, const Item& b) { return a.key[widest] < b.key[widest]; });
    order(items.first(half), unit);
    order(items.subspan(half), unit);
  }

  /// `first` is the place of `items` among all.
  std::uint32_t add_node(std::span<Item> items, std::size_t first) {
    const auto node = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({empty_node<T>(), {}});
    std::size_t unit = leaf_size;
    while (unit * row_size < items.size()) unit *= row_size;
    order(items, unit);
    for (std::size_t lane = 0; lane * unit < items.size(); ++lane) {
      const auto own = items.subspan(lane * unit, min_of(unit, items.size() - lane * unit));
      const LeafRange run{first + lane * unit, own.size()};
      const std::uint32_t code = run.count <= leaf_size ? run.code() : add_node(own, run.first);
      set_lane(nodes_[node], lane, code, own);
    }
    return node;
  }

  void set_lane(TangleNode<T>& node, std::size_t lane, std::uint32_t code,
                std::span<const Item> items) const noexcept {
    Point3 sum(0);
    for (const Item& one : items) {
      const Point3 way(one.key[2] - one.key[0], one.key[3] - one.key[1], 0);
      sum += lockstep_dot(sum, way) < 0 ? -way : way;
    }
    const Vec3<T> way(unit_or_zero(sum));
    BasicAabb<T> box;
    T size = 0;
    for (const Item& one : items) {
      for (std::size_t corner = 0; corner < 4; ++corner) {
        const auto [u, v, h] = corner_of(store_.pairs[one.slot], corner);
        box = enclose(box, Vec3<T>(way.x * u + way.y * v, way.x * v - way.y * u, h));
        size = max_of(size, abs_of(u) + abs_of(v));
      }
    }
    // Turning a corner, and a point between corners, each take a few roundings.
    const T error_bound = 10 * roundoff<T> * size + underflow_guard<T>;
    set_child<T>(node.boxes, lane, code,
                 {box.min - Vec3<T>(error_bound, error_bound, 0),
                  box.max + Vec3<T>(error_bound, error_bound, 0)});
    node.directions[0][lane] = way.x;
    node.directions[1][lane] = way.y;
  }

  const PairStore<T>& store_;
  std::vector<TangleNode<T>> nodes_;
};

}  // namespace FOOTING_ISA
}  // namespace footing::detail
