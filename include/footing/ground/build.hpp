// Prepares a level for ground queries.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <vector>

#include "../detail/box_tree_build.hpp"
#include "../detail/fingerprint.hpp"
#include "../detail/spatial_order.hpp"
#include "cells.hpp"
#include "layout.hpp"
#include "tables.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
GridFrame<T> grid_frame(const BasicAabb<T>& box, Up up) noexcept {
  const Spot<T> low = to_spot(box.min, up);
  const Spot<T> high = to_spot(box.max, up);
  const auto grid_scale = [](double from, double to) {
    return static_cast<double>((std::int64_t{1} << grid_bits) - 16) / max_of(to - from, 1e-250);
  };
  return {low,
          high,
          {low.u, low.v, grid_scale(low.u, high.u), grid_scale(low.v, high.v)},
          T{32766} / max_of(high.h - low.h, static_cast<T>(1e-30))};
}

/// The bytes that cells may take: what is left of 120 an input triangle, but no more than is
/// useful.
inline std::size_t cell_budget(std::size_t input, std::size_t floors, std::size_t undersides,
                               bool tagged) noexcept {
  const std::size_t stored = (floors + undersides) * (sizeof(Plate<float>) + (tagged ? 16 : 12));
  return min_of(120 * input - stored, 200 * floors);
}

/// Triangles on their way into a store.
template <Scalar T>
struct Gathered {
  std::vector<Plate<T>> plates;
  std::vector<std::uint32_t> codes;

  [[nodiscard]] std::vector<std::uint32_t> spatial_order() const {
    std::vector<Placed<T>> placed;
    placed.reserve(plates.size());
    for (std::uint32_t i = 0; i < plates.size(); ++i) {
      const BasicAabb<T> box = bounds(as_triangle(plates[i].facet));
      placed.push_back({box.min + box.max, i});
    }
    order_in_space(std::span(placed), row_size);
    std::vector<std::uint32_t> order(placed.size());
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = placed[i].item;
    return order;
  }
};

template <Scalar T>
void add_runs(PlateStore<T>& store) {
  const std::size_t count = store.plates.size();
  std::vector<BoxItem<T>> runs;
  for (std::uint32_t slot = 0; slot < count; ++slot) {
    if (slot % row_size == 0) runs.push_back({{}, slot});
    runs.back().box = enclose(runs.back().box, bounds(as_triangle(store.plates[slot].facet)));
  }
  if (runs.empty()) return;
  const BoxTreeBuilder<T> tree(runs, 1);
  store.runs.assign(tree.nodes.begin(), tree.nodes.end());
  for (BoxNode<T>& node : store.runs) {
    for (std::uint32_t& code : node.children) {
      if ((code & leaf_flag) == 0 || code == no_child) continue;
      const std::size_t first = runs[Leaf::of(code).first].item;
      code = Leaf{first, min_of(row_size, count - first)}.code();
    }
  }
}

template <Scalar T>
void fill_store(PlateStore<T>& store, const Gathered<T>& from, std::span<const std::uint32_t> order,
                std::span<const std::uint32_t> tags) {
  store.plates.reserve(order.size() + 1 + row_size);
  store.codes.reserve(order.size());
  store.tags.reserve(tags.empty() ? 0 : order.size());
  for (const std::uint32_t i : order) {
    store.plates.push_back(from.plates[i]);
    store.codes.push_back(from.codes[i]);
    if (!tags.empty()) store.tags.push_back(tags[from.codes[i] / 2]);
  }
  add_runs(store);
  // Where a batch has no triangle to test, it tests this one, which is beyond every point.
  constexpr T away = 0x1p41F;
  store.plates.push_back({{{away, 0, 0}, {2 * away, 0, 0}, {away, away, 0}}, 1 / (away * away)});
  // Plates are read a row at a time, twelve scalars wide.
  store.plates.resize(store.plates.size() + row_size);
}

template <Scalar T>
Result<BasicGround<T>> make_ground(const Source<BasicTriangle<T>>& input,
                                   const GroundOptions& options,
                                   std::pmr::memory_resource* memory) {
  if (const Fault fault = count_fault(input.size())) return *fault;
  if (const Fault fault = tags_fault(options.tags, input.size())) return *fault;
  Gathered<T> floors;
  Gathered<T> undersides;
  floors.plates.reserve(input.size());
  BasicAabb<T> box;
  std::uint64_t print = 0;
  for (std::uint32_t id = 0; id < input.size(); ++id) {
    const BasicTriangle<T> triangle = input[id];
    if (const Fault fault = triangle_fault(triangle, id)) return *fault;
    print = fingerprint(print, triangle, tag_of(options.tags, id));
    const auto facet = upward(to_facet(triangle, options.up), true);
    if (!facet) continue;
    const bool is_ground = !facet->turned || options.two_sided;
    Gathered<T>& side = is_ground ? floors : undersides;
    side.plates.push_back(facet->plate);
    side.codes.push_back(2 * id + (facet->turned ? 1 : 0));
    if (is_ground) box = enclose(box, bounds(triangle));
  }
  BasicGround<T> ground;
  if (floors.plates.empty() && undersides.plates.empty()) return ground;

  const GridFrame<T> frame =
      grid_frame(box.empty() ? BasicAabb<T>{Vec3<T>(0), Vec3<T>(1)} : box, options.up);
  const std::size_t budget = cell_budget(input.size(), floors.plates.size(),
                                         undersides.plates.size(), !options.tags.empty());
  const CellTree tree = CellBuilder<T>(floors.plates, frame).build(budget);
  const TableBuilder tables(tree.nodes,
                            budget - min_of(budget, tree.packets.size() * sizeof(std::int16_t)));

  GroundData<T>& data = Access::create(ground, memory);
  data.frame = frame;
  data.root = tables.root;
  data.up = options.up;
  data.two_sided = options.two_sided;
  data.bounds = box;
  data.fingerprint = print;
  data.entries.assign(tables.entries.begin(), tables.entries.end());
  data.packets.assign(tree.packets.begin(), tree.packets.end());
  fill_store(data.floors, floors, tree.by_slot, options.tags);
  fill_store(data.undersides, undersides, undersides.spatial_order(), options.tags);
  return ground;
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// Prepares `triangles` for ground queries, and keeps a copy of all but the walls.
///
/// Gives an `Error` for a coordinate that is not finite or over the limit, and for tags that are
/// neither none nor one for each triangle. The result lives in `memory`, if given, which must
/// outlive it and its copies; scratch for the build comes from the heap.
template <TriangleBuffer Triangles>
Result<BasicGround<detail::TrianglesScalar<Triangles>>> build_ground(
    const Triangles& triangles, const GroundOptions& options = {},
    std::pmr::memory_resource* memory = nullptr) {
  return detail::make_ground(detail::Source<detail::ElementOf<Triangles>>(triangles), options,
                             memory);
}

}  // namespace footing::inline FOOTING_ISA
