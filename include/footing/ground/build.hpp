// Prepares a level for ground queries.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <vector>

#include "../detail/box_tree_build.hpp"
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
inline std::size_t cell_budget(std::size_t input, std::size_t kept, bool tagged) noexcept {
  const std::size_t triangles = kept * (sizeof(Plate<float>) + (tagged ? 16 : 12));
  return min_of(120 * input - triangles, 200 * kept);
}

template <Scalar T>
void add_runs(GroundData<T>& data) {
  const std::size_t count = data.plates.size();
  std::vector<BoxItem<T>> runs;
  for (std::uint32_t slot = 0; slot < count; ++slot) {
    if (slot % row_size == 0) runs.push_back({{}, slot});
    const auto& [a, b, c] = data.plates[slot].facet;
    runs.back().box = enclose(runs.back().box,
                              bounds(BasicTriangle<T>{as_vector(a), as_vector(b), as_vector(c)}));
  }
  const BoxTreeBuilder<T> tree(runs, 1);
  data.runs.assign(tree.nodes.begin(), tree.nodes.end());
  for (BoxNode<T>& node : data.runs) {
    for (std::uint32_t& code : node.children) {
      if ((code & leaf_flag) == 0 || code == no_child) continue;
      const std::size_t first = runs[Leaf::of(code).first].item;
      code = Leaf{first, min_of(row_size, count - first)}.code();
    }
  }
}

template <Scalar T>
Result<BasicGround<T>> make_ground(const Source<BasicTriangle<T>>& input,
                                   const GroundOptions& options,
                                   std::pmr::memory_resource* memory) {
  if (const Fault fault = count_fault(input.size())) return *fault;
  if (const Fault fault = tags_fault(options.tags, input.size())) return *fault;
  std::vector<Plate<T>> kept;
  std::vector<std::uint32_t> codes;
  kept.reserve(input.size());
  BasicAabb<T> box;
  for (std::uint32_t id = 0; id < input.size(); ++id) {
    const BasicTriangle<T> triangle = input[id];
    if (const Fault fault = triangle_fault(triangle, id)) return *fault;
    if (const auto ground = upward(to_facet(triangle, options.up), options.two_sided)) {
      kept.push_back(ground->plate);
      codes.push_back(2 * id + (ground->turned ? 1 : 0));
      box = enclose(box, bounds(triangle));
    }
  }
  BasicGround<T> ground;
  if (kept.empty()) return ground;

  const GridFrame<T> frame = grid_frame(box, options.up);
  const std::size_t budget = cell_budget(input.size(), kept.size(), !options.tags.empty());
  const CellTree tree = CellBuilder<T>(kept, frame).build(budget);
  const TableBuilder tables(tree.nodes,
                            budget - min_of(budget, tree.packets.size() * sizeof(std::int16_t)));

  GroundData<T>& data = Access::create(ground, memory);
  data.frame = frame;
  data.root = tables.root;
  data.up = options.up;
  data.two_sided = options.two_sided;
  data.bounds = box;
  data.entries.assign(tables.entries.begin(), tables.entries.end());
  data.packets.assign(tree.packets.begin(), tree.packets.end());
  data.plates.reserve(kept.size() + 1 + row_size);
  data.codes.reserve(kept.size());
  data.tags.reserve(options.tags.empty() ? 0 : kept.size());
  for (const std::uint32_t i : tree.by_slot) {
    data.plates.push_back(kept[i]);
    data.codes.push_back(codes[i]);
    if (!options.tags.empty()) data.tags.push_back(options.tags[codes[i] / 2]);
  }
  add_runs(data);
  // Where a batch has no triangle to test, it tests this one, which is beyond every point.
  constexpr T away = 0x1p41F;
  data.plates.push_back({{{away, 0, 0}, {2 * away, 0, 0}, {away, away, 0}}, 1 / (away * away)});
  data.plates.resize(data.plates.size() +
                     row_size);  // Plates are read a row at a time, twelve scalars wide.
  return ground;
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// Prepares `triangles` for ground queries, and keeps a copy of those that are ground.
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
