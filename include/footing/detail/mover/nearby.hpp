// The triangles round a unit, listed once for all the questions of a stride.
//
// There are two lists: what is near the trunk, which on open ground is nothing, and what is in a
// thin prism round the legs. A question that reaches beyond its list searches the level, as all do
// where the triangles are too many to list. Either way it gets the same answer.
#pragma once

#include "../bvh/traverse.hpp"
#include "../level/box_gap.hpp"

#include "packets.hpp"
#include "shape.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// An upright box: the places within `side` of a point as seen from above, between two heights.
struct Prism {
  double x, z, side, low, high;

  /// Round a straight motion from a point.
  static FOOTING_INLINE Prism along(const Point3& from, const Point3& motion) noexcept {
    return {from.x + motion.x / 2, from.z + motion.z / 2,
            max_of(abs_of(motion.x), abs_of(motion.z)) / 2, from.y + min_of(motion.y, 0.0),
            from.y + max_of(motion.y, 0.0)};
  }

  [[nodiscard]] FOOTING_INLINE bool holds(const Prism& other) const noexcept {
    const double away = max_of(abs_of(other.x - x), abs_of(other.z - z));
    return max_of(away + other.side - side, max_of(low - other.low, other.high - high)) <= 0;
  }

  /// Rounding keeps order, so the box meets each triangle that the prism does.
  template <Scalar T>
  [[nodiscard]] FOOTING_INLINE BasicAabb<T> box(Up up) const noexcept {
    return {from_upright<T>({x - side, low, z - side}, up),
            from_upright<T>({x + side, high, z + side}, up)};
  }
};

/// The triangles for the questions whose own prism is within `covered`.
template <Scalar T, std::size_t Rows>
class PrismList {
 public:
  static constexpr std::size_t max_rows = Rows;

  FOOTING_INLINE void open(const Prism& prism) noexcept {
    covered_ = prism;
    size_ = 0;
  }
  FOOTING_INLINE void discard() noexcept { open({0, 0, -1, 0, 0}); }

  /// Copies some lanes of a packet. Returns whether there was room.
  template <class Packet>
  FOOTING_INLINE bool add(const Packet& packet, unsigned lanes) noexcept {
    for (; lanes != 0; ++size_) {
      if (size_ == Rows * row_size) return false;
      const auto [triangle, rank, tag] = packet[take_lowest(lanes)];
      set_lane<T>(rows_[size_ / row_size], size_ % row_size,
                  {triangle, triangle_of(rank), slot_of(rank)}, tag);
    }
    return true;
  }

  [[nodiscard]] bool is_empty() const noexcept { return size_ == 0; }
  [[nodiscard]] FOOTING_INLINE bool covers(const Prism& prism) const noexcept {
    return covered_.holds(prism);
  }
  [[nodiscard]] FOOTING_INLINE bool has_nothing_for(const Prism& prism) const noexcept {
    return size_ == 0 && covers(prism);
  }

  /// Calls `visit(row, its number)`.
  template <std::invocable<ListedRow<T>&, std::size_t> Visit>
  FOOTING_INLINE void for_each_row(Visit visit) noexcept {
    for (std::size_t first = 0; first < size_; first += row_size) {
      ListedRow<T>& row = rows_[first / row_size];
      row.size = min_of(size_ - first, row_size);
      row.done = false;
      visit(row, first / row_size);
    }
  }

 private:
  Prism covered_{0, 0, -1, 0, 0};
  std::size_t size_ = 0;
  std::array<ListedRow<T>, Rows> rows_;
};

/// What is within `radius` of a box round the trunk's axis, and what is in a box round the legs.
template <Scalar T>
struct Wanted {
  BasicAabb<T> axes, legs;
  T radius;  ///< It must have room for rounding the box, and for that of a distance.
};

template <Scalar T>
class Surroundings {
 public:
  using V = Lanes<T>;
  using TrunkList = PrismList<T, 32>;

  FOOTING_INLINE Surroundings(const MoverLevel<T>& its_level, const Shape<T>& shape) noexcept
      : level(its_level), shape_(shape) {}

  /// What the trunk may touch while the feet are in `places`, and what is in `round_legs`.
  [[nodiscard]] FOOTING_INLINE Wanted<T> wanted_for(const Prism& places,
                                                    const Prism& round_legs) const noexcept {
    const Prism axes{places.x, places.z, places.side, places.low + shape_.bottom,
                     places.high + shape_.top};
    return {axes.box<T>(shape_.body.up), round_legs.box<T>(shape_.body.up),
            static_cast<T>(shape_.reach + 2 * shape_.give)};
  }

  /// Lists all of that.
  FOOTING_INLINE void list(const Prism& places, const Prism& round_legs) noexcept {
    trunk.open(places);
    legs.open(round_legs);
    const bool fits = for_each_packet(
        wanted_for(places, round_legs),
        [&](const auto& packet, unsigned near_trunk, unsigned near_legs) FOOTING_LAMBDA {
          return trunk.add(packet, near_trunk) && legs.add(packet, near_legs);
        });
    if (!fits) discard();
  }

  FOOTING_INLINE void discard() noexcept {
    trunk.discard();
    legs.discard();
  }

  /// Calls `sift` with each row of the level's triangles that may touch `region`.
  FOOTING_NOINLINE void search(const Region<T>& region,
                               FunctionRef<void(LevelSearch<T>&)> sift) const noexcept {
    search_level<T>(level, region, shape_.body.mask, Copies::may_skip, sift);
  }

  /// Calls `visit(packet, near_trunk, near_legs)` with a bit for each triangle whose box is wanted,
  /// until that returns false. Returns whether it came to the end, which it may not among very
  /// many.
  template <class Visit>
  FOOTING_INLINE bool for_each_packet(const Wanted<T>& wanted, Visit visit) const noexcept {
    const SurfaceData<T>* surface = level.surface ? Access::data(*level.surface) : nullptr;
    return surface != nullptr ? for_each_leaf(*surface, wanted, visit)
                              : for_each_row(wanted, visit);
  }

  const MoverLevel<T>& level;
  TrunkList trunk;  ///< Its prism is that of the feet.
  PrismList<T, 4> legs;

 private:
  struct BoxTest {
    LaneBox<V> axes, legs;
    V square_radius;

    FOOTING_INLINE explicit BoxTest(const Wanted<T>& wanted) noexcept
        : axes(LaneBox<V>::of(wanted.axes)),
          legs(LaneBox<V>::of(wanted.legs)),
          square_radius(wanted.radius * wanted.radius) {}

    [[nodiscard]] FOOTING_INLINE LaneMask<T> for_trunk(const LaneBox<V>& boxes) const noexcept {
      return square_gap<T>(axes, boxes) <= square_radius;
    }
    /// Bits for the trunk, and `row_size` higher for the legs.
    [[nodiscard]] FOOTING_INLINE unsigned bits(const LaneBox<V>& boxes) const noexcept {
      return for_trunk(boxes).bits() | boxes_overlap(boxes, legs).bits() << row_size;
    }
  };

  /// One walk of the BVH serves the trunk and the legs, and passes by the floor round the feet.
  template <class Visit>
  FOOTING_INLINE bool for_each_leaf(const SurfaceData<T>& data, const Wanted<T>& wanted,
                                    Visit visit) const noexcept {
    const BoxTest test(wanted);
    const auto children = [&](const BvhNode<T>& node) FOOTING_LAMBDA {
      return row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
        const LaneBox<V> boxes = boxes_of(node, lane);
        return either(test.for_trunk(boxes), boxes_overlap(boxes, test.legs));
      });
    };
    const std::uint32_t mask = shape_.body.mask;
    // Among slivers and copies, a search that knows their slabs is quicker.
    int leaves_left = 128;
    return traverse(data.nodes.data(), children, [&](std::uint32_t code) FOOTING_LAMBDA {
      if (--leaves_left < 0) return false;
      const LeafPacket<T> leaf(data, code);
      const unsigned found =
          leaf.passing([&](const SurfaceLeaf<T>&, std::size_t lane)
                           FOOTING_LAMBDA { return test.bits(leaf.boxes(lane)); });
      return found == 0 ||
             visit(leaf, leaf.taken(found & all_lanes, mask), leaf.taken(found >> row_size, mask));
    });
  }

  template <class Visit>
  FOOTING_NOINLINE bool for_each_row(const Wanted<T>& wanted, Visit visit) const noexcept {
    // A corner that is half a radius out on each axis is still in the region.
    const T half = wanted.radius / 2;
    bool goes_on = true;
    search({enclose(wanted.axes, {wanted.legs.min + half, wanted.legs.max - half}), wanted.radius},
           [&](LevelSearch<T>& rows) {
             const BoxTest test(wanted);
             const RowPacket<T> packet{rows};
             const unsigned found = row_bits<T>(
                 [&](std::size_t lane) FOOTING_LAMBDA { return test.bits(packet.boxes(lane)); });
             goes_on =
                 visit(packet, found & listed_lanes(rows), found >> row_size & listed_lanes(rows));
             rows.done = !goes_on;
           });
    return goes_on;
  }

  const Shape<T>& shape_;
};

}  // namespace footing::detail::inline FOOTING_ISA
