// How far a pose's morph weights can move a Skin's vertices.
#pragma once

#include "../base/validate.hpp"
#include "layout.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Sums over the magnitudes of a pose's morph weights.
struct MorphSums {
  std::size_t count = 0;  ///< Of those that are not zero.
  double reach = 0;       ///< Of each times its morph's largest offset.
};

/// False if a weight is out of range.
template <Scalar T>
bool scan_morphs(const SkinData<T>& data, const T* weights, MorphSums& out) noexcept {
  MorphSums sums;
  for (std::size_t m = 0; m < data.morph_reach.size(); ++m) {
    if (magnitude_bits(weights[m]) == 0) continue;
    if (!in_range(weights[m])) return false;
    ++sums.count;
    sums.reach += double{abs_of(weights[m])} * data.morph_reach[m];
  }
  out = sums;
  return true;
}

/// For a skin that has sparse morphs, and weights that are in range, of which `count` are not zero.
///
/// A vertex is in one region, so only the morphs that move that region add to its `reach`. A box's
/// offsets are scaled by the sum of their vertex's weights, and so is `reach`. That bound also
/// keeps a box within what `limits_of` counts on.
///
/// The sums here and in a `SparseBoxRow` have at most 4,096 terms, so each is off by less than
/// 2^-12 of itself. One part in a thousand covers that and the few products after it.
template <Scalar T>
SparseWeights<T> sparse_weights(const SkinData<T>& data, const T* weights,
                                std::size_t count) noexcept {
  // With more in use, `reach` is seldom the least bound, so the whole mesh counts as one region.
  const bool by_region = count <= 128;
  std::array<double, region_count> reaches{};
  double reach = 0;
  double sum = 0;
  double largest = 1e-30;
  for (std::size_t m = 0; m < data.sparse_regions.size(); ++m) {
    if (magnitude_bits(weights[m]) == 0 || data.sparse_regions[m] == 0) continue;
    const double weight = abs_of(weights[m]);
    sum += weight;
    largest = max_of(largest, weight);
    const double own = weight * data.morph_reach[m];
    if (!by_region) reach += own;
    for (std::uint64_t left = data.sparse_regions[m]; by_region && left != 0;)
      reach = max_of(reach, reaches[take_lowest(left)] += own);
  }
  return {static_cast<T>(1.001 * largest), static_cast<T>(sum / largest),
          static_cast<T>(reach / largest * data.weight_sum)};
}

}  // namespace footing::detail::inline FOOTING_ISA
