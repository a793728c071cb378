// Finds the faces that may lie over a place, in the time it takes to list them.
#pragma once

#include "scratch.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Faces are put in Z order by a counting sort, and each run of eight shares a box, level upon
/// level. That takes linear time and no pointers. A face is named by its place in that order.
class FaceTree {
 public:
  template <Scalar T>
  FaceTree(std::span<const DecalFace> faces, DecalStorage<T>& storage) noexcept
      : faces_(faces),
        order_(storage.order),
        nodes_(scratch_as<BvhNode<float>>(storage.nodes).data()),
        rows_(scratch_as<FaceRow>(storage.rows).data()) {
    sort(storage.bins);
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      if (i % row_size == 0) rows_[i / row_size] = {};
      const Outline<float> corners = outline(face(i));
      for (std::size_t c = 0; c < 6; ++c)
        rows_[i / row_size][c / 2][c % 2][i % row_size] = corners[c / 2][c % 2];
    }
    std::size_t node_count = 0;
    for (std::size_t count = faces_.size(); levels_ == 0 || count > 1;
         count = (count + row_size - 1) / row_size) {
      starts_[levels_] = node_count;
      for (std::size_t i = 0; i < count; ++i) {
        if (i % row_size == 0) nodes_[node_count++] = empty_node<float>();
        set_child(nodes_[node_count - 1], i % row_size, 0,
                  levels_ == 0 ? narrow(face(i).low.point(), face(i).high.point())
                               : node_box(nodes_[starts_[levels_ - 1] + i]));
      }
      ++levels_;
    }
  }

  [[nodiscard]] std::size_t size() const noexcept { return faces_.size(); }
  [[nodiscard]] const DecalFace& face(std::size_t place) const noexcept {
    return faces_[order_[place]];
  }

  /// Calls `take(place)`, in order from `first`, for the faces that may overlap `own` within
  /// `low..high` as the light sees it and be no further along, until it returns true. Returns
  /// whether it did.
  template <class Take>
  FOOTING_INLINE bool find(const DecalFace& own, const Point3& low, const Point3& high,
                           std::size_t first, Take take) const noexcept {
    const auto wanted = LaneBox<V>::of(narrow(low, high));
    const Outline<float> narrowed = outline(own);
    const Outline<V> corners = each_axis([&](std::size_t c) {
      return std::array<V, 2>{narrowed[c][0], narrowed[c][1]};
    });
    std::array<unsigned, max_levels> waiting;
    std::size_t level = levels_ - 1;
    for (std::size_t node = 0;;) {
      const BvhNode<float>& boxes = nodes_[starts_[level] + node];
      const std::size_t skipped =
          min_of(max_of(first >> (3 * level), node * row_size) - node * row_size, row_size);
      waiting[level] =
          (~0U << skipped) & row_bits<float>([&](std::size_t lane) FOOTING_LAMBDA {
            const LaneBox<V> box = boxes_of(boxes, lane);
            return both(both(both(box.low[0] < wanted.high[0], wanted.low[0] < box.high[0]),
                             both(box.low[1] < wanted.high[1], wanted.low[1] < box.high[1])),
                        box.low[2] <= wanted.high[2]);
          });
      if (level == 0 && waiting[0] != 0) {
        waiting[0] &= row_bits<float>([&](std::size_t lane) FOOTING_LAMBDA {
          const FaceRow& row = rows_[node];
          const Outline<V> others{{{V::load(&row[0][0][lane]), V::load(&row[0][1][lane])},
                                   {V::load(&row[1][0][lane]), V::load(&row[1][1][lane])},
                                   {V::load(&row[2][0][lane]), V::load(&row[2][1][lane])}}};
          return either(min_of(least_reach(corners, others), least_reach(others, corners)) > 0.0F,
                        either(is_blank(corners), is_blank(others)));
        });
      }
      while (level == 0 && waiting[0] != 0) {
        if (take(node * row_size + take_lowest(waiting[0]))) return true;
      }
      for (; waiting[level] == 0; node /= row_size) {
        if (++level == levels_) return false;
      }
      node = node * row_size + take_lowest(waiting[level--]);
    }
  }

 private:
  using V = Lanes<float>;
  static constexpr std::size_t max_levels = 10;

  template <class E>
  using Outline = Triple<std::array<E, 2>>;

  /// A face's corners in float; or zeros, which overlap everything, if they are so far out that
  /// rounding them could hide more than 1e-5 of the box's width.
  static FOOTING_INLINE Outline<float> outline(const DecalFace& face) noexcept {
    double reach = 0;
    for (const DecalCorner& p : face.corners)
      reach = max_of(reach, max_of(abs_of(p.x()), abs_of(p.y())));
    if (reach > 64) return {};
    return each_axis([&](std::size_t c) {
      return std::array{static_cast<float>(face.corners[c].x()),
                        static_cast<float>(face.corners[c].y())};
    });
  }

  static FOOTING_INLINE LaneMask<float> is_blank(const Outline<V>& t) noexcept {
    return abs_of(t[0][0]) + abs_of(t[0][1]) + abs_of(t[1][0]) + abs_of(t[1][1]) <= 0.0F;
  }

  /// How far `other` reaches inside the edge of `own` that it reaches least. A shared corner gives
  /// exactly zero, so neighbours do not overlap.
  static FOOTING_INLINE V least_reach(const Outline<V>& own, const Outline<V>& other) noexcept {
    Triple<V> edges;
    FOOTING_UNROLL
    for (std::size_t e = 0; e < 3; ++e) {
      const auto& from = own[e];
      const auto& to = own[(e + 1) % 3];
      Triple<V> reaches;
      FOOTING_UNROLL
      for (std::size_t c = 0; c < 3; ++c) {
        reaches[c] = rounded((to[1] - from[1]) * (other[c][0] - from[0])) -
                     rounded((to[0] - from[0]) * (other[c][1] - from[1]));
      }
      edges[e] = most_of(reaches);
    }
    return least_of(edges);
  }

  /// Rounding to float can hide an overlap of 1e-7 of the box's width, which no pixel can show.
  static Aabb narrow(const Point3& low, const Point3& high) noexcept {
    return {Vec3<float>(low), Vec3<float>(high)};
  }

  void sort(FixedStack<std::uint32_t>& bins) noexcept {
    const std::size_t count = faces_.size();
    order_.resize(count);
    if (count <= row_size * row_size) {
      for (std::uint32_t i = 0; i < count; ++i) order_[i] = i;
      return;
    }
    const auto bits = static_cast<unsigned>(std::bit_width(count) - 1) / 2;
    const auto bin_of = [side = static_cast<double>(1U << bits)](const DecalFace& face) {
      const auto spaced = [side](double sum) {
        auto x = static_cast<std::uint32_t>(clamp_to((sum + 2) / 4 * side, 0.0, side - 1));
        x = (x | x << 8) & 0x00FF00FF;
        x = (x | x << 4) & 0x0F0F0F0F;
        x = (x | x << 2) & 0x33333333;
        return (x | x << 1) & 0x55555555;
      };
      return spaced(face.low.x() + face.high.x()) | spaced(face.low.y() + face.high.y()) << 1;
    };
    bins.resize((std::size_t{1} << (2 * bits)) + 1);
    std::fill_n(bins.span().data(), bins.size(), 0U);
    for (const DecalFace& face : faces_) ++bins[bin_of(face) + 1];
    for (std::size_t bin = 1; bin < bins.size(); ++bin) bins[bin] += bins[bin - 1];
    for (std::uint32_t i = 0; i < count; ++i) order_[bins[bin_of(faces_[i])]++] = i;
  }

  std::span<const DecalFace> faces_;
  FixedStack<std::uint32_t>& order_;
  BvhNode<float>* nodes_;
  FaceRow* rows_;
  std::array<std::size_t, max_levels> starts_{};
  std::size_t levels_ = 0;
};

}  // namespace footing::detail::inline FOOTING_ISA
