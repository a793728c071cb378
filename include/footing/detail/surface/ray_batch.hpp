// Many rays on a Surface at once.
//
// One ray spends most of its time waiting: for a node to load, for its test, and after each branch
// on the result that was guessed wrong. Here some rays are under way together, and each waits for
// its next step. A step runs over all that wait for it and has no branch, so the processor
// overlaps the rays. This is wavefront tracing (Laine, Karras and Aila, "Megakernels Considered
// Harmful", 2013) on one core.
#pragma once

#include "rays.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Rays go one by one through a deeper tree, which takes millions of triangles of many sizes.
inline constexpr std::size_t max_batch_depth = 13;

/// `Out` is an optional hit, or a flag for whether there is any.
template <Scalar T, class Out>
class RayBatch {
 public:
  RayBatch(const SurfaceData<T>& data, const Source<BasicRay<T>>& rays, std::span<Out> out,
           const BasicRayOptions<T>& options) noexcept
      : data_(data), rays_(rays), out_(out), options_(options) {}

  /// Returns how many hit.
  std::size_t run() noexcept {
    Set at_node = start(~Set{0} >> (64 - width));
    for (Set choosing = 0; (at_node | choosing) != 0;) {
      const Set under_way = at_node | choosing;
      choosing |= test_nodes(at_node);
      const auto [nodes, leaves, open] = choose_children(choosing);
      const Set stopped = test_triangles(test_leaves(leaves));
      choosing = open & ~nodes & ~stopped;
      // A walk ends when it has no node in hand, and none on its path.
      const Set ended = under_way & ~choosing & ~nodes;
      finish(ended);
      at_node = nodes | start(ended);
    }
    return count_;
  }

 private:
  using V = Lanes<T>;
  /// A bit for each walk. A list in memory would make each step wait for the address of the last.
  using Set = std::uint64_t;
  static constexpr bool any_will_do = std::same_as<Out, std::uint8_t>;
  static constexpr std::size_t width = 128 / sizeof(T);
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

  static FOOTING_INLINE Set bit_if(bool wanted, std::size_t i) noexcept { return Set{wanted} << i; }

  /// Gives each walk the next ray that can hit anything, while any are left. Returns those.
  FOOTING_NOINLINE Set start(Set idle) noexcept {
    Set started = 0;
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
      started |= Set{1} << i;
    }
    return started;
  }

  FOOTING_NOINLINE void finish(Set ended) noexcept {
    while (ended != 0) {
      const Walk& walk = walks_[take_lowest(ended)];
      if constexpr (any_will_do) {
        out_[walk.index] = walk.search->found() ? 1 : 0;
      } else {
        walk.search->write_hit(out_[walk.index], walk.tag);
      }
      count_ += walk.search->found() ? 1U : 0U;
    }
  }

  /// Adds each node to its walk's path if the ray enters a child. Returns the walks with a path.
  FOOTING_NOINLINE Set test_nodes(Set walks) noexcept {
    Set open = 0;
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
      open |= bit_if((size | entered) != 0, i);
    }
    return open;
  }

  struct Chosen {
    Set nodes, leaves;
    Set open;  ///< Those that still have a path.
  };

  /// Takes the nearest child that is left of the last node, unless a hit has put it out of range.
  FOOTING_NOINLINE Chosen choose_children(Set walks) noexcept {
    Set taken = 0;
    Set leaves = 0;
    Set open = 0;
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
      prefetch_child(data_, code);
      taken |= bit_if(in_range != 0, i) & bit_if(code != no_child, i);
      leaves |= Set{code / leaf_flag} << i;
      open |= bit_if((last | others) != 0, i);
    }
    return {taken & ~leaves, taken & leaves, open};
  }

  /// Returns the walks for which a triangle passed the filter.
  FOOTING_NOINLINE Set test_leaves(Set walks) noexcept {
    Set passed = 0;
    while (walks != 0) {
      const std::size_t i = take_lowest(walks);
      Walk& walk = walks_[i];
      walk.lanes = SurfaceLeaf<T>(data_, walk.code)
                       .passing([&](const auto& leaf, std::size_t lane) FOOTING_LAMBDA {
                         return any_will_do ? walk.filter->hits(leaf, lane)
                                            : walk.filter->may_hit(leaf, lane);
                       });
      passed |= bit_if(walk.lanes != 0, i);
    }
    return passed;
  }

  /// Returns the walks that need go no further.
  FOOTING_NOINLINE Set test_triangles(Set walks) noexcept {
    Set stopped = 0;
    while (walks != 0) {
      const std::size_t i = take_lowest(walks);
      Walk& walk = walks_[i];
      if (any_will_do && trusts_filter_ && walk.lanes > all_lanes) {
        walk.search->rank = 0;  // Any rank says that there is a hit.
        stopped |= Set{1} << i;
        continue;
      }
      const bool goes_on =
          SurfaceLeaf<T>(data_, walk.code)
              .for_each(walk.lanes & all_lanes,
                        [&](const BasicTriangle<T>& triangle, std::uint32_t id,
                            std::uint32_t tag) FOOTING_LAMBDA {
                          if (!mask_takes(options_.mask, tag) || !walk.search->offer(triangle, id))
                            return true;
                          walk.tag = tag;
                          walk.filter->shorten(walk.search->max_distance);
                          return !any_will_do;
                        });
      stopped |= bit_if(!goes_on, i);
    }
    return stopped;
  }

  /// Any eight of these in a row strike out one lane.
  static constexpr std::array<T, 2 * row_size> one_out{0, 0, 0, 0, 0, 0, 0, 0, not_entered};

  const SurfaceData<T>& data_;
  const Source<BasicRay<T>>& rays_;
  std::span<Out> out_;
  BasicRayOptions<T> options_;
  bool trusts_filter_ = takes_any_hit(options_);  ///< Whether its sure hits count.
  std::size_t next_ = 0;
  std::size_t count_ = 0;
  std::array<Walk, width> walks_;
  // By place on a path, then by walk: a node, and the depths of those of its children that are
  // left.
  alignas(64) std::array<std::array<Row<T>, width>, max_batch_depth> depths_;
  std::array<std::array<const BvhNode<T>*, width>, max_batch_depth> nodes_;
};

/// What gives a `Surface` its own batches; see geometry/ray_queries.hpp.
template <Scalar T, class Out>
std::optional<std::size_t> cast_together(const SurfaceHandle<T>& surface,
                                         const Source<BasicRay<T>>& rays, std::span<Out> out,
                                         const BasicRayOptions<T>& options) noexcept {
  // With fewer rays, too little overlaps to pay.
  constexpr std::size_t few_rays = 8;
  const SurfaceData<T>* data = Access::data(surface);
  if (data == nullptr || !data->slabs.empty() || data->depth > max_batch_depth ||
      rays.size() < few_rays)
    return std::nullopt;
  return RayBatch<T, Out>(*data, rays, out, options).run();
}

}  // namespace footing::detail::inline FOOTING_ISA
