// Writes vertices and boxes into a Skin, eight to a row.
#pragma once

#include "rest_boxes.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <class Elements>
std::uint32_t end_of(const Elements& elements) noexcept {
  return static_cast<std::uint32_t>(elements.size());
}

/// The run from `first` to the end.
template <class Elements>
Run run_since(std::uint32_t first, const Elements& elements) noexcept {
  return {first, end_of(elements) - first};
}

/// Item `lane` of one to eight; further lanes repeat the last.
template <class E>
const E& lane_item(std::span<E> items, std::size_t lane) noexcept {
  return items[min_of(lane, items.size() - 1)];
}

template <Scalar T>
void set_lane(std::array<Row<T>, 3>& rows, std::size_t lane, const Vec3<T>& value) noexcept {
  rows[0][lane] = value.x;
  rows[1][lane] = value.y;
  rows[2][lane] = value.z;
}

/// The row since `first` whose `field` is `key`, added in rising order if there is none.
template <class E, class Key>
E& row_for(Array<E>& rows, std::uint32_t first, Key E::*field, std::uint32_t key) {
  const auto found = std::partition_point(rows.begin() + first, rows.end(),
                                          [&](const E& row) { return row.*field < key; });
  if (found != rows.end() && (*found).*field == key) return *found;
  E row{};
  row.*field = static_cast<Key>(key);
  return *rows.insert(found, row);
}

/// Adds a block of one to eight vertices.
template <Scalar T>
void add_block(SkinData<T>& data, const VertexTable<T>& table,
               std::span<const std::uint32_t> vertices) {
  VertexBlock<T> block{};
  const std::uint32_t first_influence = end_of(data.influences);
  const std::uint32_t first_morph = end_of(data.morph_rows);
  for (std::size_t lane = 0; lane < row_size; ++lane) {
    const std::uint32_t v = lane_item(vertices, lane);
    set_lane(block.positions, lane, table.position(v));
    for (const auto& [joint, weight] : table.influences(v)) {
      InfluenceRow<T>& influence =
          row_for(data.influences, first_influence, &InfluenceRow<T>::joint, joint);
      influence.weights[lane] = weight;
      if (table.dual() && joint == table.pivot(v))
        influence.pivots |= static_cast<std::uint8_t>(1U << lane);
    }
    for (const auto& [morph, offset] : table.offsets(v)) {
      set_lane(row_for(data.morph_rows, first_morph, &MorphRow<T>::morph, morph).offsets, lane,
               offset);
    }
  }
  block.influences = run_since(first_influence, data.influences);
  block.morphs = run_since(first_morph, data.morph_rows);
  data.blocks.push_back(block);
}

/// A row of the boxes `box_in(lane)`.
template <Scalar T, class BoxIn>
BoxRow<T> box_row(SkinData<T>& data, BoxIn box_in) {
  const auto set_box = [](auto& row, std::size_t lane, const BasicAabb<T>& box) {
    set_lane(row.center, lane, (box.max + box.min) / T{2});
    set_lane(row.extent, lane, (box.max - box.min) / T{2});
  };
  BoxRow<T> row{};
  const std::uint32_t first_morph = end_of(data.morph_boxes);
  for (std::size_t lane = 0; lane < row_size; ++lane) {
    const JointBox<T>& box = box_in(lane);
    set_box(row, lane, box.box);
    row.center_w[lane] = (box.high_w + box.low_w) / 2;
    row.extent_w[lane] = (box.high_w - box.low_w) / 2;
    for (const MorphBox<T>& moved : box.morphs) {
      set_box(row_for(data.morph_boxes, first_morph, &MorphBoxRow<T>::morph, moved.morph), lane,
              moved.box);
    }
  }
  row.morphs = run_since(first_morph, data.morph_boxes);
  return row;
}

/// A node or a leaf that waits for its parent.
template <Scalar T>
struct Subtree {
  std::uint32_t code = 0;
  std::uint32_t part = 0;
  JointBoxes<T> boxes{};
};

/// The row of each subtree's box `k`, or of its last.
template <Scalar T>
JointBoxRow<T> joint_box_row(SkinData<T>& data, std::span<const Subtree<T>> subtrees,
                             std::size_t k) {
  const auto box_in = [&](std::size_t lane) -> const JointBox<T>& {
    return lane_item(std::span(lane_item(subtrees, lane).boxes), k);
  };
  JointBoxRow<T> row{box_row(data, box_in), {}, {}};
  for (std::size_t lane = 0; lane < row_size; ++lane) {
    row.pairs[lane] = box_in(lane).pair;
    row.parts[lane] = lane_item(subtrees, lane).part;
  }
  return row;
}

template <Scalar T>
Children children_of(std::span<const Subtree<T>> subtrees) noexcept {
  Children children{{}, end_of(subtrees)};
  for (std::size_t lane = 0; lane < row_size; ++lane)
    children.codes[lane] = lane_item(subtrees, lane).code;
  return children;
}

/// Joins one or more subtrees, neighbours first. `add_node(children)` returns a new node's code.
template <Scalar T, class AddNode>
Subtree<T> join(std::vector<Subtree<T>> level, AddNode add_node) {
  while (level.size() > 1) {
    std::vector<Placed<T>> order;
    for (std::uint32_t i = 0; i < level.size(); ++i) {
      BasicAabb<T> box;
      for (const JointBox<T>& joint_box : level[i].boxes) box = enclose(box, joint_box.box);
      order.push_back({box.min + box.max, i});
    }
    order_in_space(std::span(order), row_size);
    std::vector<Subtree<T>> parents;
    for_each_run(std::span(order), row_size, [&](std::span<Placed<T>> run) {
      std::vector<Subtree<T>> children;
      Subtree<T> parent{0, level[run[0].item].part};
      for (const Placed<T>& placed : run) {
        children.push_back(std::move(level[placed.item]));
        parent.boxes.insert(parent.boxes.end(), children.back().boxes.begin(),
                            children.back().boxes.end());
      }
      merge_duplicates(parent.boxes);
      parent.code =
          children.size() == 1 ? children[0].code : add_node(std::span<const Subtree<T>>(children));
      parents.push_back(std::move(parent));
    });
    level = std::move(parents);
  }
  return std::move(level[0]);
}

}  // namespace footing::detail::inline FOOTING_ISA
