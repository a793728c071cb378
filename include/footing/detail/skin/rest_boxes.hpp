// Boxes of rest vertices, one for each pair, as the builder gathers them.
#pragma once

#include "../bvh/median_split.hpp"
#include "vertex_table.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Sorts `items` by `key`, and folds those with equal keys into one with `absorb`.
template <class E, class Key, class Absorb>
void fold_equal(std::vector<E>& items, Key key, Absorb absorb) {
  std::sort(items.begin(), items.end(), [&key](const E& a, const E& b) { return key(a) < key(b); });
  std::vector<E> folded;
  for_each_group(std::span(items), key, [&](std::span<E> group) {
    folded.push_back(std::move(group[0]));
    for (const E& other : group.subspan(1)) absorb(folded.back(), other);
  });
  items = std::move(folded);
}

/// The offsets that one morph gives the vertices of a box, and zero.
template <Scalar T>
struct MorphBox {
  std::uint32_t morph;
  BasicAabb<T> box;
};

template <Scalar T>
struct JointBox {
  JointPair pair{};
  BasicAabb<T> box{};
  T low_w = 0;
  T high_w = 0;
  std::vector<MorphBox<T>> morphs{};

  /// Leaves `morphs` to be put in order by `merge_duplicates`.
  void absorb(const JointBox& other) {
    box = enclose(box, other.box);
    low_w = min_of(low_w, other.low_w);
    high_w = max_of(high_w, other.high_w);
    morphs.insert(morphs.end(), other.morphs.begin(), other.morphs.end());
  }

  void merge_duplicates() {
    fold_equal(
        morphs, [](const MorphBox<T>& m) { return m.morph; },
        [](MorphBox<T>& m, const MorphBox<T>& other) { m.box = enclose(m.box, other.box); });
  }
};

/// Boxes that between them hold some vertices in every pose.
template <Scalar T>
using JointBoxes = std::vector<JointBox<T>>;

/// Leaves one box for each pair.
template <Scalar T>
void merge_duplicates(JointBoxes<T>& boxes) {
  fold_equal(
      boxes, [](const JointBox<T>& b) { return b.pair.key(); },
      [](JointBox<T>& b, const JointBox<T>& other) { b.absorb(other); });
  for (JointBox<T>& box : boxes) box.merge_duplicates();
}

template <Scalar T>
void add_vertex(JointBoxes<T>& boxes, const VertexTable<T>& table, std::uint32_t v) {
  const auto add = [&](JointPair pair, T scale, T w) {
    const Vec3<T> point = table.position(v) * scale;
    boxes.push_back({pair, {point, point}, w, w});
    for (const auto& [morph, offset] : table.offsets(v)) {
      boxes.back().morphs.push_back(
          {morph, enclose(BasicAabb<T>{Vec3<T>(0), Vec3<T>(0)}, offset * scale)});
    }
  };
  const auto influences = table.influences(v);
  if (influences.empty()) add({no_joint, no_joint}, 0, 0);
  if (table.dual()) {
    const auto pivot =
        std::find_if(influences.begin(), influences.end(),
                     [joint = table.pivot(v)](const auto& one) { return one.joint == joint; });
    for (const BasicInfluence<T>& other : influences) {
      if (other.joint != pivot->joint || influences.size() == 1)
        add({pivot->joint, other.joint}, 1, pivot->weight);
    }
    return;
  }
  // With s the sum of all |w|, the sum of w M p is a convex mix of the points M (±s p, ±s).
  const T sum = table.weight_sum(v);
  for (const auto& [joint, weight] : influences)
    add({joint, joint}, weight < 0 ? -sum : sum, weight < 0 ? -sum : sum);
}

template <Scalar T>
JointBoxes<T> joint_boxes_of(const VertexTable<T>& table, std::span<const std::uint32_t> vertices) {
  JointBoxes<T> boxes;
  for (const std::uint32_t v : vertices) add_vertex(boxes, table, v);
  merge_duplicates(boxes);
  return boxes;
}

}  // namespace footing::detail::inline FOOTING_ISA
