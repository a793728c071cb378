// Boxes of rest vertices, one for each pair of joints, as the builder gathers them.
#pragma once

#include "../../core/boxes.hpp"
#include "../bvh/median_split.hpp"
#include "vertex_table.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Sorts `items` by `key`, and calls `visit` with each run that has one key.
template <class E, std::invocable<const E&> Key, std::invocable<std::span<E>> Visit>
void group_by(std::vector<E>& items, Key key, Visit visit) {
  std::sort(items.begin(), items.end(), [&key](const E& a, const E& b) { return key(a) < key(b); });
  for_each_group(std::span(items), key, visit);
}

/// Sorts `items` by `key`, and folds those with equal keys into one with `absorb`.
template <class E, std::invocable<const E&> Key, std::invocable<E&, const E&> Absorb>
void fold_equal(std::vector<E>& items, Key key, Absorb absorb) {
  std::vector<E> folded;
  group_by(items, key, [&](std::span<E> group) {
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

/// One lane of a `JointBoxRow`.
template <Scalar T>
struct JointBox {
  JointPair pair{};
  BasicAabb<T> box{};
  T low_w = 0;
  T high_w = 0;
  std::vector<MorphBox<T>> morphs{};
};

/// Boxes that between them hold some vertices in every pose.
template <Scalar T>
using JointBoxes = std::vector<JointBox<T>>;

/// Leaves one box for each pair of joints, and in it one for each morph.
template <Scalar T>
void merge_duplicates(JointBoxes<T>& boxes) {
  const auto absorb = [](JointBox<T>& b, const JointBox<T>& other) {
    b.box = enclose(b.box, other.box);
    b.low_w = min_of(b.low_w, other.low_w);
    b.high_w = max_of(b.high_w, other.high_w);
    b.morphs.insert(b.morphs.end(), other.morphs.begin(), other.morphs.end());
  };
  fold_equal(
      boxes, [](const JointBox<T>& b) { return b.pair.key(); }, absorb);
  for (JointBox<T>& box : boxes) {
    fold_equal(
        box.morphs, [](const MorphBox<T>& m) { return m.morph; },
        [](MorphBox<T>& m, const MorphBox<T>& other) { m.box = enclose(m.box, other.box); });
  }
}

template <Scalar T>
JointBoxes<T> joint_boxes_of(const VertexTable<T>& table, std::span<const std::uint32_t> vertices) {
  JointBoxes<T> boxes;
  for (const std::uint32_t v : vertices) {
    const auto add = [&](JointPair pair, T scale, T w) {
      const Vec3<T> point = table.position(v) * scale;
      boxes.push_back({pair, {point, point}, w, w});
      for (const auto& [morph, offset] : table.offsets(v))
        boxes.back().morphs.push_back(
            {morph, enclose(BasicAabb<T>{Vec3<T>(0), Vec3<T>(0)}, offset * scale)});
    };
    const auto influences = table.influences(v);
    if (influences.empty()) add({no_joint, no_joint}, 0, 0);
    const T sum = table.weight_sum(v);
    const auto pivot = std::find_if(influences.begin(), influences.end(),
                                    [&](const auto& one) { return one.joint == table.pivot(v); });
    for (const auto& [joint, weight] : influences) {
      if (!table.dual()) {
        // With s the sum of all |w|, the sum of w M (p, 1) is a convex combination of the points
        // M (±s p, ±s), each with the sign of its weight.
        add({joint, joint}, weight < 0 ? -sum : sum, weight < 0 ? -sum : sum);
      } else if (joint != pivot->joint || influences.size() == 1) {
        add({pivot->joint, joint}, 1, pivot->weight);
      }
    }
  }
  merge_duplicates(boxes);
  return boxes;
}

}  // namespace footing::detail::inline FOOTING_ISA
