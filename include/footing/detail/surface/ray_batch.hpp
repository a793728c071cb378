// The nearest hits of many rays on a Surface, traced as a wavefront.
#pragma once

#include "wavefront.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Rays go one by one through a deeper tree, which takes millions of triangles of many sizes.
inline constexpr std::size_t max_batch_depth = 13;

template <Scalar T>
class RayBatch {
 public:
  using Out = std::optional<BasicRayHit<T>>;

  RayBatch(const SurfaceData<T>& data, const Source<BasicRay<T>>& rays, std::span<Out> out,
           const BasicRayOptions<T>& options) noexcept
      : data_(data), rays_(rays), out_(out), options_(options) {}

  /// Returns how many hit.
  std::size_t run() noexcept {
    WalkSet at_node = start(all_walks<T>);
    for (WalkSet choosing = 0; (at_node | choosing) != 0;) {
      const WalkSet under_way = at_node | choosing;
      choosing |= test_nodes(at_node);
      const auto [nodes, leaves, open] = choose_children(choosing);
      test_triangles(test_leaves(leaves));
      choosing = open & ~nodes;
      // A walk ends when it has no node in hand, and none on its path.
      const WalkSet ended = under_way & ~choosing & ~nodes;
      finish(ended);
      at_node = nodes | start(ended);
    }
    return count_;
  }

 private:
  using V = Lanes<T>;
  static constexpr T not_entered = unlimited_v<T>;

  /// One ray on its way.
  struct Walk {
    std::uint32_t size;  ///< The nodes on its path.
    std::uint32_t code;  ///< The node or the leaf in hand.
    unsigned lanes;      ///< The triangles of that leaf that passed the filter.
    std::uint32_t tag;   ///< Of the best hit.
    std::size_t index;   ///< Of the ray.
    std::optional<RayFilter<T>> filter;
    std::optional<RayNodeTest<T>> node_test;
    std::optional<RaySearch<T>> search;
  };

  /// Gives each walk the next ray that can hit anything, while any are left. Returns those.
  FOOTING_NOINLINE WalkSet start(WalkSet idle) noexcept {
    WalkSet started = 0;
    for (; idle != 0 && next_ < rays_.size(); ++next_) {
      BasicRay<T> room;
      const BasicRay<T>& ray = *rays_.read(next_, 1, &room);
      if (!can_cast(ray, options_)) {
        out_[next_] = Out{};
        continue;
      }
      const std::size_t i = take_lowest(idle);
      Walk& walk = walks_[i];
      walk.size = 0;
      walk.code = 0;
      walk.index = next_;
      walk.search.emplace(ray, options_);
      walk.filter.emplace(ray.origin, ray.direction, data_.magnitude);
      walk.filter->shorten(walk.search->max_distance);
      walk.node_test.emplace(RayNodeTest<T>{*walk.filter});
      started |= WalkSet{1} << i;
    }
    return started;
  }

  FOOTING_NOINLINE void finish(WalkSet ended) noexcept {
    while (ended != 0) {
      const Walk& walk = walks_[take_lowest(ended)];
      walk.search->write_hit(out_[walk.index], walk.tag);
      count_ += walk.search->found() ? 1U : 0U;
    }
  }

  /// Adds each node to its walk's path if the ray enters a child. Returns the walks with a path.
  FOOTING_NOINLINE WalkSet test_nodes(WalkSet walks) noexcept {
    WalkSet open = 0;
    while (walks != 0) {
      const std::size_t i = take_lowest(walks);
      Walk& walk = walks_[i];
      const BvhNode<T>& node = data_.nodes[walk.code];
      const std::uint32_t size = walk.size;
      const unsigned entered = row_bits<T>([&](std::size_t lane) FOOTING_LAMBDA {
        V depth;
        const LaneMask<T> mask = walk.node_test->test(node, lane, depth);
        select(mask, depth, V(not_entered)).store(&depths_[size][i][lane]);
        return mask;
      });
      nodes_[size][i] = &node;
      walk.size = size + (entered != 0 ? 1 : 0);
      open |= walk_if((size | entered) != 0, i);
    }
    return open;
  }

  struct Chosen {
    WalkSet nodes, leaves;
    WalkSet open;  ///< Those that still have a path.
  };

  /// Takes the nearest child that is left of the last node, unless a hit has put it out of range.
  FOOTING_NOINLINE Chosen choose_children(WalkSet walks) noexcept {
    WalkSet taken = 0;
    WalkSet leaves = 0;
    WalkSet open = 0;
    while (walks != 0) {
      const std::size_t i = take_lowest(walks);
      Walk& walk = walks_[i];
      const std::uint32_t last = walk.size - 1;
      Row<T>& depths = depths_[last][i];
      const auto within = [&](T limit) FOOTING_LAMBDA {
        return row_bits<T>([&](std::size_t lane)
                               FOOTING_LAMBDA { return V::load(&depths[lane]) <= limit; });
      };
      V least = V::load(&depths[0]);
      FOOTING_UNROLL
      for (std::size_t lane = V::width; lane < row_size; lane += V::width)
        least = min_of(least, V::load(&depths[lane]));
      const unsigned in_range = within(walk.filter->last_depth());
      const auto nearest = static_cast<std::size_t>(std::countr_zero(within(lowest(least))));
      FOOTING_UNROLL
      for (std::size_t lane = 0; lane < row_size; lane += V::width) {
        max_of(V::load(&depths[lane]), V::load(&one_out[row_size - nearest + lane]))
            .store(&depths[lane]);
      }
      const std::uint32_t code = walk.code = nodes_[last][i]->children[nearest];
      const unsigned others = in_range & (in_range - 1);
      walk.size = last + (others != 0 ? 1 : 0);
      if (is_large_) prefetch_child(data_, code);
      taken |= walk_if(in_range != 0, i) & walk_if(code != no_child, i);
      leaves |= WalkSet{code / leaf_flag} << i;
      open |= walk_if((last | others) != 0, i);
    }
    return {taken & ~leaves, taken & leaves, open};
  }

  /// Returns the walks for which a triangle passed the filter.
  FOOTING_NOINLINE WalkSet test_leaves(WalkSet walks) noexcept {
    WalkSet passed = 0;
    while (walks != 0) {
      const std::size_t i = take_lowest(walks);
      Walk& walk = walks_[i];
      walk.lanes = SurfaceLeaf<T>(data_, walk.code)
                       .passing([&](const auto& leaf, std::size_t lane)
                                    FOOTING_LAMBDA { return walk.filter->may_hit(leaf, lane); });
      passed |= walk_if(walk.lanes != 0, i);
    }
    return passed;
  }

  FOOTING_NOINLINE void test_triangles(WalkSet walks) noexcept {
    while (walks != 0) {
      Walk& walk = walks_[take_lowest(walks)];
      const auto offer = [&](const BasicTriangle<T>& triangle, std::uint32_t id,
                             std::uint32_t tag) FOOTING_LAMBDA {
        if (mask_takes(options_.mask, tag) && walk.search->offer(triangle, id)) {
          walk.tag = tag;
          walk.filter->shorten(walk.search->max_distance);
        }
        return true;
      };
      SurfaceLeaf<T>(data_, walk.code).for_each(walk.lanes, offer);
    }
  }

  /// Any eight of these in a row strike out one lane.
  static constexpr std::array<T, 2 * row_size> one_out{0, 0, 0, 0, 0, 0, 0, 0, not_entered};

  const SurfaceData<T>& data_;
  const Source<BasicRay<T>>& rays_;
  std::span<Out> out_;
  BasicRayOptions<T> options_;
  bool is_large_ = outgrows_cache(data_);
  std::size_t next_ = 0;
  std::size_t count_ = 0;
  std::array<Walk, walk_count<T>> walks_;
  // By place on a path, then by walk: a node, and the depths of those of its children that are
  // left.
  alignas(64) std::array<std::array<Row<T>, walk_count<T>>, max_batch_depth> depths_;
  std::array<std::array<const BvhNode<T>*, walk_count<T>>, max_batch_depth> nodes_;
};

/// What gives a `Surface` its own batches; see geometry/ray_queries.hpp.
template <Scalar T>
std::optional<std::size_t> cast_together(const SurfaceHandle<T>& surface,
                                         const Source<BasicRay<T>>& rays,
                                         std::span<std::optional<BasicRayHit<T>>> out,
                                         const BasicRayOptions<T>& options) noexcept {
  const SurfaceData<T>* data = Access::data(surface);
  if (!wavefront_pays(data, rays.size()) || data->depth > max_batch_depth) return std::nullopt;
  return RayBatch<T>(*data, rays, out, options).run();
}

}  // namespace footing::detail::inline FOOTING_ISA
