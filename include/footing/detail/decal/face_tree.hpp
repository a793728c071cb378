// A BVH over the faces in a decal's box, which finds those that may hide a polygon from the light.
//
// It is built afresh for each decal, so it is packed and not split: the faces are put in Morton
// order by a counting sort, each run of eight makes a leaf, and each run of eight nodes gets a
// parent, up to the root. That takes linear time and allocates nothing.
#pragma once

#include "../bvh/traverse.hpp"
#include "../exact/predicates.hpp"
#include "scratch.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A face is named by its position in the tree's order.
///
/// A leaf is a `BvhNode` with the boxes of eight faces, and the `FaceRow` of the same index. No
/// face is ever ruled out for being too near the light, so a box needs no upper bound on z. That
/// number holds the face's position instead. A parent's box then has the last position under it,
/// and the box test also skips the subtrees that a search has already passed.
class FaceTree {
 public:
  /// `scratch` holds the faces, of which there is at least one, and lends the tree its memory.
  explicit FaceTree(DecalScratch& scratch) noexcept : scratch_(scratch) {
    sort();
    BvhNode<float>* nodes = &scratch.nodes[0];
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < size(); ++i) {
      const std::size_t lane = i % row_size;
      if (lane == 0) {
        scratch.rows[count] = {};
        nodes[count++] = empty_node<float>();
      }
      const Outline<float> corners = outline<float>(face(i));
      for (std::size_t c = 0; c < 6; ++c)
        scratch.rows[count - 1][c / 2][c % 2][lane] = corners[c / 2][c % 2];
      const Vec3<float> high(face(i).box.high.x(), face(i).box.high.y(), i);
      set_child(nodes[count - 1], lane, 0, {Vec3<float>(face(i).box.low.point()), high});
    }
    const auto code = [leaves = count](std::size_t node) {
      return static_cast<std::uint32_t>(node) | (node < leaves ? leaf_flag : 0);
    };
    for (std::size_t first = 0, end = count; end - first > 1; first = std::exchange(end, count)) {
      for (std::size_t child = first; child < end; ++child) {
        const std::size_t lane = (child - first) % row_size;
        if (lane == 0) nodes[count++] = empty_node<float>();
        // `traverse` starts from the highest lane.
        set_child(nodes[count - 1], row_size - 1 - lane, code(child), node_box(nodes[child]));
      }
    }
    root_ = code(count - 1);
  }

  [[nodiscard]] std::size_t size() const noexcept { return scratch_.faces.size(); }
  [[nodiscard]] const DecalFace& face(std::size_t position) const noexcept {
    return scratch_.faces[scratch_.order[position]];
  }

  /// Calls `take(position)`, in order from `first`, for the faces that may overlap `own` within
  /// `low..high` as the light sees it and be no deeper, until it returns true. Returns whether it
  /// did.
  ///
  /// Boxes are rounded to float, which keeps the order of two numbers but can make them equal. In
  /// x and y, where boxes that only touch are left out, that can hide an overlap of one step of a
  /// float below 1, which is 2^-24 of the box's half width. In z it hides nothing.
  template <std::predicate<std::uint32_t> Take>
  FOOTING_INLINE bool find(const DecalFace& own, const Point3& low, const Point3& high,
                           std::uint32_t first, Take take) const noexcept {
    const auto wanted = LaneBox<V>::of(Aabb{Vec3<float>(low.x, low.y, first), Vec3<float>(high)});
    const auto test_boxes = [&wanted](const BvhNode<float>& node) FOOTING_LAMBDA {
      return row_bits<float>([&](std::size_t lane) FOOTING_LAMBDA {
        const LaneBox<V> box = boxes_of(node, lane);
        return both(both(both(box.low[0] < wanted.high[0], wanted.low[0] < box.high[0]),
                         both(box.low[1] < wanted.high[1], wanted.low[1] < box.high[1])),
                    both(box.low[2] <= wanted.high[2], wanted.low[2] <= box.high[2]));
      });
    };
    const Outline<V> corners = outline<V>(own);
    const auto visit = [&](std::uint32_t code) FOOTING_LAMBDA {
      const std::size_t leaf = code & ~leaf_flag;
      unsigned lanes = test_boxes(scratch_.nodes[leaf]);
      if (lanes != 0) lanes &= overlapping(corners, scratch_.rows[leaf]);
      while (lanes != 0) {
        // Beyond 2^24, a position before `first` can be equal to it as a float.
        const auto position = static_cast<std::uint32_t>(leaf * row_size + take_lowest(lanes));
        if (position >= first && take(position)) return false;
      }
      return true;
    };
    return !traverse(scratch_.nodes, test_boxes, visit, root_);
  }

 private:
  using V = Lanes<float>;

  /// A face's corners in float; or zeros, which overlap everything, if a coordinate is beyond 64.
  template <class E>
  static FOOTING_INLINE Outline<E> outline(const DecalFace& face) noexcept {
    double magnitude = 0;
    for (const DecalCorner& p : face.corners)
      magnitude = max_of(magnitude, max_of(abs_of(p.x()), abs_of(p.y())));
    return each_axis([&](std::size_t c) {
      const Vec2<float> p = magnitude > 64 ? Vec2<float>(0) : Vec2<float>(face.corners[c].point());
      return std::array<E, 2>{p.x, p.y};
    });
  }

  /// A bit for each face of `row` that overlaps `own`, by the separating axis test: two triangles
  /// are apart if one of them has an edge with all of the other outside it.
  ///
  /// The test has no tolerance, so that neighbours do not overlap, and it can miss a thin overlap.
  /// In half widths of the box, with u = 2^-24:
  ///  1. Rounding a coordinate of up to 64 moves it by at most 2^-19, and so a corner by 2.7e-6.
  ///     That is 5.4e-6 for the two triangles.
  ///  2. Each of the two products in an edge function has three roundings. Divided by the edge's
  ///     length, they err together by at most 3u times the corner's distance from the edge's start.
  ///     That distance is at most 128 * sqrt(2), which gives 3.3e-5.
  /// So what is missed is thinner than 4e-5 half widths, or 2e-5 of the decal's texture.
  static FOOTING_INLINE unsigned overlapping(const Outline<V>& own, const FaceRow& row) noexcept {
    const auto is_zeros = [](const Outline<V>& t) FOOTING_LAMBDA {
      return abs_of(t[0][0]) + abs_of(t[0][1]) + abs_of(t[1][0]) + abs_of(t[1][1]) <= 0.0F;
    };
    return row_bits<float>([&](std::size_t lane) FOOTING_LAMBDA {
      const Outline<V> others = each_axis([&](std::size_t c) FOOTING_LAMBDA {
        return std::array{V::load(&row[c][0][lane]), V::load(&row[c][1][lane])};
      });
      return either(min_of(penetration(own, others), penetration(others, own)) > 0.0F,
                    either(is_zeros(own), is_zeros(others)));
    });
  }

  /// Positive if `other` has a corner inside each edge of `own`. A corner that the two share gives
  /// exactly zero on its edges.
  static FOOTING_INLINE V penetration(const Outline<V>& own, const Outline<V>& other) noexcept {
    return min_component(each_axis([&](std::size_t edge) FOOTING_LAMBDA {
      const auto& from = own[edge];
      const auto& to = own[(edge + 1) % 3];
      return max_component(each_axis([&](std::size_t c) FOOTING_LAMBDA {
        return rounded((to[1] - from[1]) * (other[c][0] - from[0])) -
               rounded((to[0] - from[0]) * (other[c][1] - from[1]));
      }));
    }));
  }

  /// Sorts by the Morton code of each box's middle, on a grid with no more cells than faces. Faces
  /// that fit under one parent are left as they came.
  void sort() noexcept {
    if (size() <= row_size * row_size) {
      for (std::uint32_t i = 0; i < size(); ++i) scratch_.order[i] = i;
      return;
    }
    const auto bits = static_cast<unsigned>(std::bit_width(size()) - 1) / 2;
    const auto morton_code = [side = static_cast<double>(1U << bits)](const DecalFace& face) {
      // The cell along one axis, with its bits moved to the even places.
      const auto spread = [side](double twice_middle) {
        auto x = static_cast<std::uint32_t>(clamp_to((twice_middle + 2) / 4 * side, 0.0, side - 1));
        x = (x | x << 8) & 0x00FF00FF;
        x = (x | x << 4) & 0x0F0F0F0F;
        x = (x | x << 2) & 0x33333333;
        return (x | x << 1) & 0x55555555;
      };
      return spread(face.box.low.x() + face.box.high.x()) |
             spread(face.box.low.y() + face.box.high.y()) << 1;
    };
    const std::size_t cells = std::size_t{1} << (2 * bits);
    std::uint32_t* bins = &scratch_.bins[0];
    std::fill_n(bins, cells + 1, 0U);
    for (const DecalFace& face : scratch_.faces.span()) ++bins[morton_code(face) + 1];
    for (std::size_t cell = 1; cell < cells; ++cell) bins[cell] += bins[cell - 1];
    for (std::uint32_t i = 0; i < size(); ++i)
      scratch_.order[bins[morton_code(scratch_.faces[i])]++] = i;
  }

  DecalScratch& scratch_;
  std::uint32_t root_ = 0;
};

}  // namespace footing::detail::inline FOOTING_ISA
