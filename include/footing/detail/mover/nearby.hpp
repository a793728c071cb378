// The triangles round a unit, listed once for all the questions of a stride.
//
// There are two lists: what is in a box round the trunk, which on open ground is nothing, and what
// is in a thin prism round the legs. A question that reaches beyond its list searches the level,
// as all do where the triangles are too many to list. Either way it gets the same answer.
#pragma once

#include "../surface/traverse.hpp"
#include "shape.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
FOOTING_INLINE Triple<Lanes<T>> corner_of(const TriangleRow<T>& row, std::size_t lane,
                                          std::size_t corner) noexcept {
  return each_axis([&](std::size_t a) FOOTING_LAMBDA {
    return Lanes<T>::load(&row.coordinates[3 * corner + a][lane]);
  });
}

template <Scalar T>
FOOTING_INLINE LaneBox<Lanes<T>> boxes_of(const TriangleRow<T>& row, std::size_t lane) noexcept {
  LaneBox<Lanes<T>> boxes{corner_of(row, lane, 0), corner_of(row, lane, 0)};
  boxes.grow({corner_of(row, lane, 1), corner_of(row, lane, 1)});
  boxes.grow({corner_of(row, lane, 2), corner_of(row, lane, 2)});
  return boxes;
}

/// An upright box: the places within `side` of a point as seen from above, between two heights.
struct Prism {
  Point3 at;
  double side, low, high;

  [[nodiscard]] FOOTING_INLINE bool holds(const Prism& other) const noexcept {
    const double away = max_of(abs_of(other.at.x - at.x), abs_of(other.at.z - at.z));
    return away + other.side <= side && other.low >= low && other.high <= high;
  }

  /// Rounding keeps order, so the box meets each triangle that the prism does.
  template <Scalar T>
  [[nodiscard]] FOOTING_INLINE BasicAabb<T> box(Up up) const noexcept {
    return {from_upright<T>({at.x - side, low, at.z - side}, up),
            from_upright<T>({at.x + side, high, at.z + side}, up)};
  }
};

/// All the triangles that may touch a prism, if they fit.
template <Scalar T, std::size_t Rows>
class PrismList {
 public:
  FOOTING_INLINE void open(const Prism& prism) noexcept {
    column_ = prism;
    size_ = 0;
  }
  FOOTING_INLINE void discard() noexcept { column_.side = -1; }

  /// Returns whether there was room.
  FOOTING_INLINE bool add(const ListedTriangle<T>& listed, std::uint32_t tag) noexcept {
    if (size_ == Rows * row_size) return false;
    set_lane(rows_[size_ / row_size], size_ % row_size, listed, tag);
    ++size_;
    return true;
  }

  [[nodiscard]] FOOTING_INLINE bool covers(const Prism& prism) const noexcept {
    return column_.holds(prism);
  }
  [[nodiscard]] FOOTING_INLINE bool has_nothing_in(const Prism& prism) const noexcept {
    return size_ == 0 && covers(prism);
  }

  template <std::invocable<ListedRow<T>&> Visit>
  FOOTING_INLINE void for_each_row(Visit visit) noexcept {
    for (std::size_t first = 0; first < size_; first += row_size) {
      ListedRow<T>& row = rows_[first / row_size];
      row.size = min_of(size_ - first, row_size);
      row.done = false;
      visit(row);
    }
  }

 private:
  Prism column_{Point3(0), -1, 0, 0};
  std::size_t size_ = 0;
  std::array<ListedRow<T>, Rows> rows_;
};

template <Scalar T>
class Surroundings {
 public:
  using V = Lanes<T>;

  FOOTING_INLINE Surroundings(const MoverLevel<T>& its_level, std::uint32_t mask, Up up) noexcept
      : level(its_level), mask_(mask), up_(up) {}

  FOOTING_INLINE void list(const Prism& round_trunk, const Prism& round_legs) noexcept {
    trunk.open(round_trunk);
    legs.open(round_legs);
    const BasicAabb<T> wide = round_trunk.box<T>(up_);
    const BasicAabb<T> thin = round_legs.box<T>(up_);
    const SurfaceData<T>* surface = level.surface ? Access::data(*level.surface) : nullptr;
    if (!(surface != nullptr ? list_surface(*surface, wide, thin) : list_level(wide, thin)))
      discard();
  }

  FOOTING_INLINE void discard() noexcept {
    trunk.discard();
    legs.discard();
  }

  /// Calls `sift` with each row of the level's triangles that may touch `region`.
  FOOTING_NOINLINE void search(const Region<T>& region,
                               FunctionRef<void(LevelSearch<T>&)> sift) const noexcept {
    search_level<T>(level, region, mask_, Copies::may_skip, sift);
  }

  const MoverLevel<T>& level;
  PrismList<T, 8> trunk;
  PrismList<T, 4> legs;

 private:
  /// Bits for the trunk's list, and `row_size` higher for the legs'.
  static FOOTING_INLINE unsigned wanted(const LaneBox<V>& boxes, const LaneBox<V>& wide,
                                        const LaneBox<V>& thin) noexcept {
    return boxes_overlap(boxes, wide).bits() | boxes_overlap(boxes, thin).bits() << row_size;
  }

  /// One walk of the BVH serves both lists, and passes by the floor round the feet.
  FOOTING_INLINE bool list_surface(const SurfaceData<T>& data, const BasicAabb<T>& wide_box,
                                   const BasicAabb<T>& thin_box) noexcept {
    const auto wide = LaneBox<V>::of(wide_box);
    const auto thin = LaneBox<V>::of(thin_box);
    const auto children = [&](const BvhNode<T>& node) FOOTING_LAMBDA {
      return row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
        const LaneBox<V> boxes = boxes_of(node, lane);
        return either(boxes_overlap(boxes, wide), boxes_overlap(boxes, thin));
      });
    };
    return traverse(data.nodes.data(), children, [&](std::uint32_t code) FOOTING_LAMBDA {
      const SurfaceLeaf<T> leaf(data, code);
      const unsigned found =
          leaf.passing([&](const SurfaceLeaf<T>&, std::size_t lane)
                           FOOTING_LAMBDA { return wanted(leaf.boxes(lane), wide, thin); });
      const auto copy = [&](unsigned lanes, auto& to) FOOTING_LAMBDA {
        return leaf.for_each(lanes, [&](const BasicTriangle<T>& triangle, std::uint32_t id,
                                        std::uint32_t tag) FOOTING_LAMBDA {
          return !mask_takes(mask_, tag) || to.add({triangle, id, 0}, tag);
        });
      };
      return copy(found & all_lanes, trunk) && copy(found >> row_size, legs);
    });
  }

  FOOTING_NOINLINE bool list_level(const BasicAabb<T>& wide_box,
                                   const BasicAabb<T>& thin_box) noexcept {
    bool fits = true;
    search({enclose(wide_box, thin_box)}, [&](LevelSearch<T>& rows) {
      const unsigned found = row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
        return wanted(boxes_of(rows.row, lane), LaneBox<V>::of(wide_box), LaneBox<V>::of(thin_box));
      });
      const auto copy = [&](unsigned lanes, auto& to) FOOTING_LAMBDA {
        for (lanes &= listed_lanes(rows); lanes != 0 && fits;) {
          const std::size_t lane = take_lowest(lanes);
          fits = to.add(TriangleList<T>{&rows.row}[lane], rows.tags[lane]);
        }
      };
      copy(found, trunk);
      copy(found >> row_size, legs);
      rows.done = !fits;
    });
    return fits;
  }

  std::uint32_t mask_;
  Up up_;
};

}  // namespace footing::detail::inline FOOTING_ISA
