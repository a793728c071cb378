// Builds a BVH from the top down, by the surface area heuristic (SAH).
//
// The chance that a ray meets a box is in proportion to its surface area, so a split costs the sum,
// over its two sides, of area times work (MacDonald and Booth, "Heuristics for Ray Tracing Using
// Space Subdivision", 1990). Only the planes between 32 bins of centres are tried on each axis
// (Wald, "On Fast Construction of SAH-based Bounding Volume Hierarchies", 2007). A node gets its
// eight children by splitting the one with the largest area, again and again.
#pragma once

#include "../../core/boxes.hpp"
#include "../exact/predicates.hpp"
#include "bvh8.hpp"
#include "median_split.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A box, and the caller's number for what is in it.
template <Scalar T>
struct BvhItem {
  BasicAabb<T> box;
  std::uint32_t item;
};

/// Twice the middle of its box. It is the same every time, as bins and sorting need, also under
/// -ffast-math.
template <Scalar T>
FOOTING_INLINE Vec3<T> center(const BvhItem<T>& item) noexcept {
  return lockstep_difference(item.box.min, -item.box.max);
}

/// Half the surface of a box that is not empty.
template <Scalar T>
double half_area(const BasicAabb<T>& box) noexcept {
  const Point3 size = Point3(box.max) - Point3(box.min);
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

template <Scalar T>
class SahBuilder {
 public:
  /// Reorders `items`, of which there is at least one, so that each leaf is a run of up to
  /// `leaf_size`.
  SahBuilder(std::span<BvhItem<T>> items, std::size_t leaf_size)
      : items_(items), leaf_size_(leaf_size) {
    add_node(range(0, items.size()), 0);
  }

  std::vector<BvhNode<T>> nodes;  ///< The root is first.
  std::size_t depth = 0;  ///< The most nodes on a path from the root.

 private:
  static constexpr std::size_t bin_count = 32;
  /// The SAH may peel off one item at a time, so from this depth on ranges are split at the median.
  /// A level then divides them by eight, and 2^27 items end within ten more levels.
  static constexpr std::size_t max_sah_depth = max_tree_depth - 12;

  /// A run of items, and the box round them.
  struct Range {
    std::size_t first = 0, count = 0;
    BasicAabb<T> box{};

    void add(const Range& other) noexcept {
      count += other.count;
      box = enclose(box, other.box);
    }
  };

  [[nodiscard]] Range range(std::size_t first, std::size_t count) const noexcept {
    Range whole{first, count};
    for (const BvhItem<T>& item : items_.subspan(first, count))
      whole.box = enclose(whole.box, item.box);
    return whole;
  }

  /// The SAH cost. It counts leaves, not items, because SIMD tests all of a leaf at once.
  [[nodiscard]] double cost(const Range& part) const noexcept {
    const std::size_t leaves = (part.count + leaf_size_ - 1) / leaf_size_;
    return leaves == 0 ? 0 : half_area(part.box) * static_cast<double>(leaves);
  }

  /// Splits two or more items in two, moves the lower side to the front and returns its size. If
  /// no plane separates their centres, they are split at the median.
  std::size_t partition(std::span<BvhItem<T>> items, bool by_median) const {
    BasicAabb<T> centers;
    for (const BvhItem<T>& item : items) centers = enclose(centers, center(item));
    const Point3 size = Point3(centers.max) - Point3(centers.min);
    const Point3 scale = to_vec3(each_axis([&](std::size_t a) {
      return rounded((bin_count - 0.5) / max_of(size[static_cast<int>(a)], 1e-290));
    }));
    const auto bin_of = [&](const BvhItem<T>& item, int axis) {
      const double place = rounded(double{center(item)[axis]} - centers.min[axis]) * scale[axis];
      return static_cast<std::size_t>(static_cast<int>(min_of<double>(place, bin_count - 1)));
    };
    double best_cost = unlimited_v<double>;
    int best_axis = -1;
    std::size_t best_bin = 0;
    for (int axis = 0; axis < 3 && !by_median; ++axis) {
      std::array<Range, bin_count> bins{};
      for (const BvhItem<T>& item : items) bins[bin_of(item, axis)].add({0, 1, item.box});
      // `upper[bin]` is all from that bin on, and `lower` is all before it.
      std::array<Range, bin_count> upper = bins;
      for (std::size_t bin = bin_count - 1; bin > 0; --bin) upper[bin - 1].add(upper[bin]);
      Range lower;
      for (std::size_t bin = 1; bin < bin_count; ++bin) {
        lower.add(bins[bin - 1]);
        if (bins[bin - 1].count == 0 || upper[bin].count == 0) continue;
        const double total = cost(lower) + cost(upper[bin]);
        if (total >= best_cost) continue;
        best_cost = total;
        best_axis = axis;
        best_bin = bin;
      }
    }
    if (best_axis >= 0) {
      const auto middle = std::partition(items.begin(), items.end(), [&](const BvhItem<T>& item) {
        return bin_of(item, best_axis) < best_bin;
      });
      return static_cast<std::size_t>(middle - items.begin());
    }
    median_split<3>(items, items.size() / 2, [](const BvhItem<T>& item) { return center(item); });
    return items.size() / 2;
  }

  /// Builds the subtree of `whole`, and returns the index of its root.
  std::uint32_t add_node(const Range& whole, std::size_t level) {
    depth = max_of(depth, level + 1);
    const bool by_median = level >= max_sah_depth;
    std::array<Range, row_size> parts{whole};
    std::size_t count = 1;
    for (; count < row_size; ++count) {
      const auto priority = [&](const Range& part) {
        if (part.count <= leaf_size_) return -1.0;
        return by_median ? static_cast<double>(part.count) : half_area(part.box);
      };
      Range& largest = *std::max_element(
          parts.data(), parts.data() + count,
          [&](const Range& a, const Range& b) { return priority(a) < priority(b); });
      if (largest.count <= leaf_size_) break;
      const std::size_t lower = partition(items_.subspan(largest.first, largest.count), by_median);
      parts[count] = range(largest.first + lower, largest.count - lower);
      largest = range(largest.first, lower);
    }
    // Lanes that are left over cost nothing to test, so leaves are halved where that tightens them.
    for (std::size_t lane = 0; lane < count && count < row_size;) {
      const Range leaf = parts[lane];
      const std::size_t lower =
          leaf.count > 1 ? partition(items_.subspan(leaf.first, leaf.count), false) : 0;
      const std::array halves{range(leaf.first, lower),
                              range(leaf.first + lower, leaf.count - lower)};
      if (lower > 0 && cost(halves[0]) + cost(halves[1]) < 1.15 * cost(leaf)) {
        parts[lane] = halves[0];
        parts[count++] = halves[1];
      } else {
        ++lane;
      }
    }
    const std::size_t node = nodes.size();
    nodes.push_back(empty_node<T>());
    for (std::size_t lane = 0; lane < count; ++lane) {
      const Range& part = parts[lane];
      const std::uint32_t code = part.count <= leaf_size_ ? LeafRange{part.first, part.count}.code()
                                                          : add_node(part, level + 1);
      set_child(nodes[node], lane, code, part.box);
    }
    return static_cast<std::uint32_t>(node);
  }

  std::span<BvhItem<T>> items_;
  std::size_t leaf_size_;
};

}  // namespace footing::detail::inline FOOTING_ISA
