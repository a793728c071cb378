// Many lines of sight on a Surface, traced as a wavefront. Any hit will do, so children are taken
// in any order, and no depth or hit is kept.
#pragma once

#include "wavefront.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class SightBatch {
 public:
  SightBatch(const SurfaceData<T>& data, const Source<BasicRay<T>>& rays,
             std::span<std::uint8_t> out, const BasicRayOptions<T>& options) noexcept
      : data_(data), rays_(rays), out_(out), options_(options) {}

  /// Returns how many are blocked.
  std::size_t run() noexcept {
    WalkSet at_leaf = 0;
    for (WalkSet busy = start(all_walks<T>); busy != 0;) {
      const Next after_nodes = test_nodes(busy & ~at_leaf);
      const Next after_leaves = test_leaves((at_leaf | after_nodes.at_leaf) & ~after_nodes.ended);
      const WalkSet ended = after_nodes.ended | after_leaves.ended;
      at_leaf = after_leaves.at_leaf & ~ended;
      busy = (busy & ~ended) | start(ended);
    }
    return count_;
  }

 private:
  /// A node's index, above a bit for each of its children that is still to be visited.
  using Fork = std::uint64_t;

  /// One ray on its way.
  struct Walk {
    std::uint32_t code;  ///< The node or the leaf in hand.
    std::size_t size;    ///< The last place in use in `forks`.
    Fork fork;           ///< The one that `code` came from. It may have no child left.
    std::size_t index;   ///< Of the ray.
    BasicRay<T> ray;
    std::optional<RayFilter<T>> filter;
    std::optional<RayNodeTest<T>> node_test;
    std::array<Fork, max_tree_depth + 2> forks;  ///< Earlier ones with a child left, from place 1.
  };

  /// What some walks do next. The others test a node.
  struct Next {
    WalkSet at_leaf = 0;
    WalkSet ended = 0;
  };

  /// Gives each walk the next ray that can hit anything, while any are left. Returns those.
  FOOTING_NOINLINE WalkSet start(WalkSet idle) noexcept {
    WalkSet started = 0;
    for (; idle != 0 && next_ < rays_.size(); ++next_) {
      BasicRay<T> room;
      const BasicRay<T>& ray = *rays_.read(next_, 1, &room);
      out_[next_] = 0;
      if (!can_cast(ray, options_)) continue;
      const std::size_t i = take_lowest(idle);
      Walk& walk = walks_[i];
      walk.code = 0;
      walk.size = walk.fork = 0;
      walk.forks[0] = 1;  // The last step reads this, and ends the walk.
      walk.index = next_;
      walk.ray = ray;
      walk.filter.emplace(ray.origin, ray.direction, data_.magnitude);
      walk.filter->shorten(finite_limit(ray.max_distance));
      walk.node_test.emplace(RayNodeTest<T>{*walk.filter});
      started |= WalkSet{1} << i;
    }
    return started;
  }

  /// Takes a child of the node in hand if the ray `entered` any, or else of the last fork.
  FOOTING_INLINE void step(std::size_t i, unsigned entered, Next& next) noexcept {
    Walk& walk = walks_[i];
    walk.forks[walk.size + 1] = walk.fork;
    const std::size_t size = walk.size + ((walk.fork & all_lanes) != 0 ? 1 : 0);
    const Fork back = entered == 0 ? 1 : 0;
    const Fork own = Fork{walk.code} << row_size | entered;
    // A mask selects, because a branch would often be mispredicted.
    const Fork fork = own ^ ((own ^ walk.forks[size]) & (0 - back));
    const std::uint32_t code =
        data_.nodes[fork >> row_size].children[static_cast<std::size_t>(std::countr_zero(fork))];
    walk.code = code;
    walk.size = size - back;
    walk.fork = fork & (fork - 1);
    if (is_large_) prefetch_child(data_, code);
    next.at_leaf |= WalkSet{code / leaf_flag} << i;
    next.ended |= walk_if(size < back, i);
  }

  FOOTING_NOINLINE Next test_nodes(WalkSet walks) noexcept {
    Next next;
    while (walks != 0) {
      const std::size_t i = take_lowest(walks);
      const Walk& walk = walks_[i];
      step(i, entered_children(*walk.node_test, data_.nodes[walk.code]), next);
    }
    return next;
  }

  FOOTING_NOINLINE Next test_leaves(WalkSet walks) noexcept {
    Next next;
    WalkSet blocked = 0;
    while (walks != 0) {
      const std::size_t i = take_lowest(walks);
      const Walk& walk = walks_[i];
      // A filter that passes everything enters empty lanes too.
      if (walk.code != no_child) [[likely]] {
        const bool is_blocked = hits_leaf(SurfaceLeaf<T>(data_, walk.code), *walk.filter, walk.ray,
                                          options_, trusted_bits_);
        out_[walk.index] = is_blocked ? 1 : 0;
        blocked |= walk_if(is_blocked, i);
      }
      step(i, 0, next);
    }
    count_ += static_cast<std::size_t>(std::popcount(blocked));
    return {next.at_leaf, next.ended | blocked};
  }

  const SurfaceData<T>& data_;
  const Source<BasicRay<T>>& rays_;
  std::span<std::uint8_t> out_;
  BasicRayOptions<T> options_;
  unsigned trusted_bits_ = takes_any_hit(options_) ? ~0U : all_lanes;  ///< For `hits_leaf`.
  bool is_large_ = outgrows_cache(data_);
  std::size_t next_ = 0;
  std::size_t count_ = 0;
  std::array<Walk, walk_count<T>> walks_;
};

/// What gives a `Surface` its own batches; see geometry/ray_queries.hpp.
template <Scalar T>
std::optional<std::size_t> cast_together(const SurfaceHandle<T>& surface,
                                         const Source<BasicRay<T>>& rays,
                                         std::span<std::uint8_t> out,
                                         const BasicRayOptions<T>& options) noexcept {
  const SurfaceData<T>* data = Access::data(surface);
  if (!wavefront_pays(data, rays.size())) return std::nullopt;
  return SightBatch<T>(*data, rays, out, options).run();
}

}  // namespace footing::detail::inline FOOTING_ISA
