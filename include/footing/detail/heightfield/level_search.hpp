// Runs a `LevelSearch` on a heightfield, whose scalar may be narrower than that of the search.
#pragma once

#include "../level/collector.hpp"
#include "box_query.hpp"
#include "pyramid.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T, Scalar Local>
FOOTING_NOINLINE void run_search(const HeightfieldData<Local>& data,
                                 LevelSearch<T>& search) noexcept {
  if (data.bounds.empty() || !mask_takes(search.mask, data.layout.tag)) return;
  Collector<T> collector(search, largest_magnitude(data.bounds));
  const auto add = [&](const BasicTriangle<Local>& triangle, std::uint32_t id, std::uint32_t tag) {
    return search.done ? false : collector.add(triangle, id, tag);
  };
  // Reading a few cells is quicker than coming down the pyramid to them.
  constexpr double few_cells = 32;
  const BasicAabb<T> wide = collector.own_bounds();
  const BasicAabb<Local> box{narrowed<Local>(Point3(wide.min)), narrowed<Local>(Point3(wide.max))};
  const Triple<double> size = space_to_grid(Point3(box.max) - Point3(box.min), data.layout.up);
  const auto side = [&](std::size_t a) { return abs_of(double{data.axes[a].scale}); };
  if ((size[0] + side(0)) * (size[1] + side(1)) < few_cells * side(0) * side(1))
    return for_each_in_box(data, box, add);
  const PyramidNodes<Local> tree(data);
  traverse_nearest<T>(tree, collector, [&](std::uint32_t code) {
    return visit_cell(data, tree.cell_of(code), add);
  });
}

}  // namespace footing::detail::inline FOOTING_ISA
