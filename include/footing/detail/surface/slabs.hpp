// Keeps rays quick among long slivers and piles of copies, where boxes alone cannot.
#pragma once

#include "../bvh/sah_build.hpp"
#include "layout.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Measures a tree's boxes and slabs along a ray.
template <Scalar T>
class SlabNodeTest {
 public:
  using V = Lanes<T>;

  SlabNodeTest(const SurfaceData<T>& data, const RayFilter<T>& filter, const BasicRay<T>& ray,
               bool with_copies) noexcept
      : data_(data), boxes_{filter}, most_copies_(with_copies ? T{1} : T{0}) {
    if (filter.passes_everything()) return;
    origin_ = splat<V>(ray.origin);
    way_ = splat<V>(ray.direction / largest_magnitude(ray.direction));
    // Covers the rounding of a slab, and of a point's place in it anywhere along the ray.
    error_bound_ =
        64 * roundoff<T> * (data.reach + largest_magnitude(ray.origin)) + underflow_guard<T>;
  }

  FOOTING_INLINE unsigned enters(const BvhNode<T>& node, std::size_t lane,
                                 V& depth) const noexcept {
    const SlabNode<T>& narrow = data_.slabs[static_cast<std::size_t>(&node - data_.nodes.data())];
    const unsigned in_box =
        boxes_.enters(node, lane, depth) & (V::load(&narrow.copies[lane]) <= most_copies_).bits();
    if (boxes_.filter.passes_everything()) return in_box;
    V last = last_depth();
    for (const Slab<T>& slab : narrow.slabs) {
      const Triple<V> normal = load_triple(slab.normal, lane);
      const V start = dot_of(normal, origin_);
      const V rate = dot_of(normal, way_);
      const V safe_rate = select(abs_of(rate) < roundoff<T>, V(roundoff<T>), rate);
      const V at_low = (V::load(&slab.low[lane]) - start - error_bound_) / safe_rate;
      const V at_high = (V::load(&slab.high[lane]) - start + error_bound_) / safe_rate;
      depth = max_of(min_of(at_low, at_high), depth);
      last = min_of(last, max_of(at_low, at_high));
    }
    return in_box & (depth <= last).bits();
  }
  [[nodiscard]] T last_depth() const noexcept { return boxes_.last_depth(); }

 private:
  const SurfaceData<T>& data_;
  RayNodeTest<T> boxes_;
  T most_copies_;
  Triple<V> origin_{}, way_{};
  T error_bound_ = 0;
};

/// Gives a finished surface its slabs, if it needs them.
template <Scalar T>
class SlabBuilder {
 public:
  SlabBuilder(SurfaceData<T>& data, const Source<BasicTriangle<T>>& input)
      : data_(data), input_(input) {}

  void build() {
    waste_under(0);
    if (!needed_) return;
    find_copies();
    data_.slabs.resize(data_.nodes.size());
    add_slabs(0);
  }

 private:
  /// A ray through some node may expect to meet this many leaves in vain.
  static constexpr double most_waste = 16;

  [[nodiscard]] BasicTriangle<T> triangle(std::size_t place) const {
    return input_[data_.ids[place]];
  }

  /// The area of the boxes of the leaves under a node that are nearly empty, or hold copies.
  double waste_under(std::uint32_t node) {
    double waste = 0;
    for (std::size_t lane = 0; lane < row_size && data_.nodes[node].children[lane] != no_child;
         ++lane) {
      const std::uint32_t code = data_.nodes[node].children[lane];
      const BasicAabb<T> box = child_box(data_.nodes[node], lane);
      if ((code & leaf_flag) == 0) {
        waste += waste_under(code);
        continue;
      }
      const LeafRange leaf = LeafRange::of(code);
      const BasicTriangle<T> first = triangle(leaf.first);
      const bool thin = 256 * largest_magnitude(normal_direction(first)) < half_area(box);
      if (thin || (leaf.count > 1 && first == triangle(leaf.first + 1))) waste += half_area(box);
    }
    needed_ = needed_ || waste > most_waste * half_area(node_box(data_.nodes[node]));
    return waste;
  }

  void find_copies() {
    struct Entry {
      std::array<T, 9> corners;
      std::uint32_t tag, id, place;
    };
    std::vector<Entry> entries(data_.ids.size());
    for (std::uint32_t place = 0; place < entries.size(); ++place) {
      const auto [a, b, c] = triangle(place);
      entries[place] = {{a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z},
                        tag_of(data_.tags, place),
                        data_.ids[place],
                        place};
    }
    std::sort(entries.begin(), entries.end(), [](const Entry& p, const Entry& q) {
      return p.corners != q.corners ? p.corners < q.corners
                                    : rank_of(p.tag, p.id) < rank_of(q.tag, q.id);
    });
    is_copy_.resize(entries.size());
    for (std::size_t i = 1; i < entries.size(); ++i)
      is_copy_[entries[i].place] =
          entries[i].corners == entries[i - 1].corners && entries[i].tag == entries[i - 1].tag;
  }

  /// Returns the run of triangles under the node.
  LeafRange add_slabs(std::uint32_t node) {
    LeafRange all{data_.ids.size(), 0};
    for (std::size_t lane = 0; lane < row_size && data_.nodes[node].children[lane] != no_child;
         ++lane) {
      const std::uint32_t code = data_.nodes[node].children[lane];
      const LeafRange run = (code & leaf_flag) != 0 ? LeafRange::of(code) : add_slabs(code);
      set_lane(data_.slabs[node], lane, run);
      all = {min_of(all.first, run.first), all.count + run.count};
    }
    return all;
  }

  void set_lane(SlabNode<T>& node, std::size_t lane, LeafRange run) const {
    Point3 along(0);
    bool copies = true;
    for (std::size_t i = run.first; i < run.first + run.count; ++i) {
      const auto [a, b, c] = triangle(i);
      for (const Point3& edge : {Point3(b - a), Point3(c - b), Point3(a - c)})
        along += lockstep_dot(along, edge) < 0 ? -edge : edge;
      copies = copies && is_copy_[i];
    }
    node.copies[lane] = copies ? 1 : 0;
    const Point3 across =
        unit_or_zero(lockstep_cross(along, Point3(unit_normal(triangle(run.first)))));
    const std::array normals{Vec3<T>(across), Vec3<T>(unit_or_zero(lockstep_cross(along, across)))};
    for (std::size_t s = 0; s < 2; ++s) {
      Slab<T>& slab = node.slabs[s];
      for (std::size_t a = 0; a < 3; ++a) slab.normal[a][lane] = splat<T>(normals[s])[a];
      slab.low[lane] = unlimited_v<T>;
      slab.high[lane] = -unlimited_v<T>;
      for (std::size_t i = run.first; i < run.first + run.count; ++i) {
        const auto [a, b, c] = triangle(i);
        const Triple<T> places{lockstep_dot(normals[s], a), lockstep_dot(normals[s], b),
                               lockstep_dot(normals[s], c)};
        slab.low[lane] = min_of(slab.low[lane], least_of(places));
        slab.high[lane] = max_of(slab.high[lane], most_of(places));
      }
    }
  }

  SurfaceData<T>& data_;
  const Source<BasicTriangle<T>>& input_;
  bool needed_ = false;
  std::vector<bool> is_copy_;
};

}  // namespace footing::detail::inline FOOTING_ISA
