// Many points on a world.
//
// A block goes down the R-tree a level at a time, then into the pieces, their cells and their
// pairs. Each stage prefetches what the next one reads, as in ground/batch.hpp. There each point
// has one cell, so columns will do. Here it may be over any number of pieces, so the stages pass
// queues.
#pragma once

#include "../base/static_vector.hpp"
#include "../ground/point_block.hpp"
#include "ground_triangles.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T, Scalar Local>
class WorldBatch {
 public:
  WorldBatch(const WorldHandle<T, Local>& world, PointBlock<T>& block) noexcept
      : data_(*Access::data(world)),
        block_(block),
        up_(options_of(world).up),
        two_sided_(options_of(world).two_sided) {}

  FOOTING_NOINLINE void run() noexcept {
    block_.answered = block_.open;
    Queue<Visit>* visits = &visits_[0];
    for (PointSet left = block_.open; left != 0;) {
      const auto i = static_cast<std::uint32_t>(take_lowest(left));
      searches_[i] = {block_.u[i], block_.v[i], block_.low[i], block_.high[i]};
      boxes_[i] = box_to_world_space(searches_[i].box(), up_);
      visits->push_back({i, 0});
    }
    for (std::size_t depth = 0; depth <= data_.tree.info[0].height; ++depth) {
      Queue<Visit>* next = &visits_[(depth + 1) % 2];
      descend(*visits, *next);
      // The upper levels stay in the cache.
      if (depth + 1 == data_.tree.info[0].height) prefetch_targets(*next, data_.tree.nodes.data());
      visits = next;
    }
    prefetch_targets(*visits, data_.pieces.data());
    for (std::size_t first = 0; first < visits->size; first += local_boxes_.size()) {
      locate_cells(visits->all().subspan(first, min_of(visits->size - first, local_boxes_.size())));
      list_candidates();
      test_candidates();
    }
    for (PointSet left = block_.answered; left != 0;) {
      const std::size_t i = take_lowest(left);
      block_.h[i] = searches_[i].low;
      block_.hits |= PointSet{searches_[i].found()} << i;
    }
  }

 private:
  /// A point at a node of the tree, or at a piece's slot.
  struct Visit {
    std::uint32_t point, code;
  };
  /// A pair that may cover a point: an index into `located_`, and the pair's slot.
  struct Candidate {
    std::uint32_t visit, pair;
  };

  /// A point that finds a queue full is left for a single query.
  template <class E>
  using Queue = StaticVector<E, 6 * block_size + row_size>;

  void defer(std::uint32_t point) noexcept { block_.answered &= ~(PointSet{1} << point); }

  [[nodiscard]] TrianglePlacer<T, Local> placer(const Visit& visit) const noexcept {
    return {data_.pieces[visit.code], visit.code, up_, two_sided_};
  }

  [[nodiscard]] auto offer_to(std::uint32_t point) noexcept {
    return [&search = searches_[point],
            filter = block_.filter(point)](const GroundTriangle<T>& triangle)
               FOOTING_LAMBDA { offer_height(search, filter, triangle); };
  }

  /// Places a triangle of the visit's piece, and offers it to the visit's point.
  [[nodiscard]] auto offer_placed(const Visit& visit) noexcept {
    return [this, &visit](const GroundTriangle<Local>& own)
               FOOTING_LAMBDA { placer(visit).offer(own, offer_to(visit.point)); };
  }

  /// One level of a breadth-first traversal, which overlaps the points' cache misses. With
  /// `traverse_box` for each point in turn, a whole batch of scattered points takes as long on 100
  /// pieces, 5% longer on 10,000, and 20% longer on 100,000 (500 ns a point, against 410).
  FOOTING_NOINLINE void descend(const Queue<Visit>& from, Queue<Visit>& to) noexcept {
    const BvhNode<T>* nodes = data_.tree.nodes.data();
    std::size_t size = 0;
    for (const auto [point, code] : from.all()) {
      if (size + row_size >= to.items.size()) [[unlikely]] {
        defer(point);
        continue;
      }
      const BvhNode<T>& node = nodes[code];
      unsigned lanes = overlapping_children(node, LaneBox<Lanes<T>>::of(boxes_[point]));
      // Two children are written whether they count or not, which needs no branch.
      do {
        FOOTING_UNROLL
        for (int i = 0; i < 2; ++i) {
          to.items[size] = {
              point,
              node.children[static_cast<std::size_t>(std::countr_zero(lanes | 0x80))] & ~leaf_flag};
          size += lanes != 0 ? 1 : 0;
          lanes &= lanes - 1;
        }
      } while (lanes != 0);
    }
    to.size = size;
  }

  template <class E>
  static void prefetch_targets(const Queue<Visit>& visits, const E* targets) noexcept {
    for (const Visit& visit : visits.all())
      prefetch_lines<min_of<std::size_t>(sizeof(E) / 64 + 1, 5)>(
          reinterpret_cast<std::uintptr_t>(targets + visit.code));
  }

  /// Takes each point into its piece's cell. A piece with no `upright_ground` is searched at once.
  FOOTING_NOINLINE void locate_cells(std::span<const Visit> visits) noexcept {
    located_.size = 0;
    for (const Visit& visit : visits) {
      const PieceView<T, Local> view{data_.pieces[visit.code]};
      const BasicAabb<T> part = intersection(view.box, boxes_[visit.point]);
      if (part.empty()) continue;
      const GroundData<Local>* ground = view.piece.upright_ground;
      if (ground == nullptr || two_sided_) [[unlikely]] {
        search(visit, view, part);
        continue;
      }
      PixelBox<Local>& local = local_boxes_[located_.size];
      local.box = box_to_ground_space(view.local_box(part), ground->up);
      if (local.locate(*ground)) [[likely]] {
        prefetch_lines<5>(reinterpret_cast<std::uintptr_t>(local.at.packet.words + 32));
        located_.push_back(visit);
      } else {
        for_each_in_bvh(ground->upward, local.box, offer_placed(visit));
      }
    }
  }

  FOOTING_NOINLINE void search(const Visit& visit, const PieceView<T, Local>& view,
                               const BasicAabb<T>& part) noexcept {
    placer(visit).for_each(view, part, offer_to(visit.point));
  }

  FOOTING_NOINLINE void list_candidates() noexcept {
    candidates_.size = 0;
    for (std::uint32_t i = 0; i < located_.size; ++i) {
      const GroundData<Local>& ground = *data_.pieces[located_.items[i].code].upright_ground;
      local_boxes_[i].for_each_pair(ground, [&](std::uint32_t pair) FOOTING_LAMBDA {
        if (candidates_.full()) return defer(located_.items[i].point);
        prefetch(&ground.upward.pairs[pair]);
        candidates_.push_back({i, pair});
      });
    }
  }

  FOOTING_NOINLINE void test_candidates() noexcept {
    for (const Candidate& candidate : candidates_.all()) {
      const Visit& visit = located_.items[candidate.visit];
      const GroundData<Local>& ground = *data_.pieces[visit.code].upright_ground;
      local_boxes_[candidate.visit].for_each_triangle(ground, candidate.pair, offer_placed(visit));
    }
  }

  const WorldData<T, Local>& data_;
  PointBlock<T>& block_;
  Up up_;
  bool two_sided_;
  Column<HeightSearch<T>> searches_;
  Column<BasicAabb<T>> boxes_;
  std::array<Queue<Visit>, 2> visits_;
  StaticVector<Visit, block_size> located_;
  Column<PixelBox<Local>> local_boxes_;
  Queue<Candidate> candidates_;
};

}  // namespace footing::detail::inline FOOTING_ISA
