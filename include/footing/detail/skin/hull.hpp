// Boxes of rest vertices, one for each link, as the builder gathers them.
#pragma once

#include "../bvh/median_split.hpp"
#include "rig.hpp"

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
struct LinkedBox {
  Link link{};
  BasicAabb<T> box{};
  T low_w = 0;
  T high_w = 0;
  std::vector<MorphBox<T>> morphs{};

  /// Leaves `morphs` to be put in order by `settle`.
  void absorb(const LinkedBox& other) {
    box = enclose(box, other.box);
    low_w = min_of(low_w, other.low_w);
    high_w = max_of(high_w, other.high_w);
    morphs.insert(morphs.end(), other.morphs.begin(), other.morphs.end());
  }

  void settle() {
    fold_equal(
        morphs, [](const MorphBox<T>& m) { return m.morph; },
        [](MorphBox<T>& m, const MorphBox<T>& other) { m.box = enclose(m.box, other.box); });
  }
};

/// Boxes that between them hold some vertices in every pose.
template <Scalar T>
using Hull = std::vector<LinkedBox<T>>;

/// Leaves one box for each link.
template <Scalar T>
void settle(Hull<T>& hull) {
  fold_equal(
      hull, [](const LinkedBox<T>& b) { return b.link.key(); },
      [](LinkedBox<T>& b, const LinkedBox<T>& other) { b.absorb(other); });
  for (LinkedBox<T>& box : hull) box.settle();
}

template <Scalar T>
void add_vertex(Hull<T>& hull, const Rig<T>& rig, std::uint32_t v) {
  const auto add = [&](Link link, T scale, T w) {
    const Vec3<T> point = rig.position(v) * scale;
    hull.push_back({link, {point, point}, w, w});
    for (const auto& [morph, offset] : rig.offsets(v)) {
      hull.back().morphs.push_back(
          {morph, enclose(BasicAabb<T>{Vec3<T>(0), Vec3<T>(0)}, offset * scale)});
    }
  };
  const auto influences = rig.influences(v);
  if (influences.empty()) add({no_joint, no_joint}, 0, 0);
  if (rig.dual()) {
    const auto pivot =
        std::find_if(influences.begin(), influences.end(),
                     [joint = rig.pivot(v)](const auto& one) { return one.joint == joint; });
    for (const BasicInfluence<T>& other : influences) {
      if (other.joint != pivot->joint || influences.size() == 1)
        add({pivot->joint, other.joint}, 1, pivot->weight);
    }
    return;
  }
  // With s the sum of all |w|, the sum of w M p is a convex mix of the points M (±s p, ±s).
  const T sum = rig.weight_sum(v);
  for (const auto& [joint, weight] : influences)
    add({joint, joint}, weight < 0 ? -sum : sum, weight < 0 ? -sum : sum);
}

template <Scalar T>
Hull<T> hull_of(const Rig<T>& rig, std::span<const std::uint32_t> vertices) {
  Hull<T> hull;
  for (const std::uint32_t v : vertices) add_vertex(hull, rig, v);
  settle(hull);
  return hull;
}

}  // namespace footing::detail::inline FOOTING_ISA
