// A mesh's indices and influences in the types that a GPU reads.
#pragma once

#include "../detail/skin/mesh_checks.hpp"

namespace footing {

/// `Count` influences for each vertex, heaviest first. Unused ones are joint 0 with weight 0.
template <class JointIndex, class Weight, std::size_t Count>
struct PackedInfluences {
  std::vector<std::array<JointIndex, Count>> joints{};  ///< Palette entries.
  std::vector<std::array<Weight, Count>>
      weights{};  ///< Integers sum to exactly their largest value.
  double largest_lost =
      0;  ///< The heaviest influence that was dropped, as a share of its vertex's weight.
};

namespace detail::inline FOOTING_ISA {

/// Whole numbers in the ratios of `shares`, which sum to one, that sum to `total`.
template <std::size_t Count>
std::array<std::uint32_t, Count> apportion(const std::array<double, Count>& shares,
                                           std::uint32_t total) noexcept {
  std::array<std::uint32_t, Count> counts{};
  std::array<double, Count> remainders{};
  std::uint32_t left = total;
  for (std::size_t k = 0; k < Count; ++k) {
    counts[k] = min_of(static_cast<std::uint32_t>(shares[k] * total), left);
    remainders[k] = shares[k] > 0 ? shares[k] * total - counts[k] : -2;
    left -= counts[k];
  }
  for (; left > 0; --left) {
    const auto k = static_cast<std::size_t>(std::max_element(remainders.begin(), remainders.end()) -
                                            remainders.begin());
    ++counts[k];
    remainders[k] -= 1;
  }
  return counts;
}

}  // namespace detail::inline FOOTING_ISA

inline namespace FOOTING_ISA {

/// The mesh's indices as `std::uint16_t` or `std::uint32_t`.
///
/// Gives an `Error` for one that does not fit. The type's largest value does not, because it
/// restarts a strip, and some APIs cannot turn that off.
template <class IndexType, Scalar T>
requires std::same_as<IndexType, std::uint16_t> || std::same_as<IndexType, std::uint32_t>
    Result<std::vector<IndexType>> pack_indices(const BasicSkinnedMesh<T>& mesh) {
  constexpr std::size_t restart = (std::numeric_limits<IndexType>::max)();
  std::vector<IndexType> out(mesh.indices.size());
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (const detail::Fault fault = detail::index_fault(mesh.indices[i], i, mesh.positions.size()))
      return *fault;
    if (mesh.indices[i] >= restart) {
      return Error{
          ErrorCode::does_not_fit, i, static_cast<double>(mesh.indices[i]), restart - 1,
          "index {index} is {value}, but the type holds at most {limit} (use 32-bit indices)"};
    }
    out[i] = static_cast<IndexType>(mesh.indices[i]);
  }
  return out;
}

/// Each vertex's `Count` heaviest influences, normalised: `pack_influences<std::uint8_t, float,
/// 4>(mesh)`.
///
/// Joints are 8 or 16 bits; weights are `float`, or 8- or 16-bit fractions. Gives an `Error` for a
/// joint that does not fit, and those of `build_skin` under `Weights::normalize`.
template <std::unsigned_integral JointIndex, class Weight, std::size_t Count = 4, Scalar T>
requires(sizeof(JointIndex) <= 2 &&
         (Scalar<Weight> || (std::unsigned_integral<Weight> && sizeof(Weight) <= 2)) &&
         Count >= 1 && Count <= max_influences)
    Result<PackedInfluences<JointIndex, Weight, Count>> pack_influences(
        const BasicSkinnedMesh<T>& mesh) {
  using namespace detail;
  if (const Fault fault = shape_fault(mesh)) return *fault;
  PackedInfluences<JointIndex, Weight, Count> out;
  out.joints.resize(mesh.positions.size());
  out.weights.resize(mesh.positions.size());
  const MeshVertices<T> source{mesh};
  SkinVertex<T> vertex;
  for (std::size_t v = 0; v < source.size(); ++v) {
    if (const Fault fault = source.read(v, max_joints, vertex)) return *fault;
    if (const Fault fault = standardize(vertex, Weights::normalize, v)) return *fault;
    std::sort(vertex.slots.data(), vertex.slots.data() + min_of(vertex.count, vertex.slots.size()),
              [](const auto& a, const auto& b) {
                return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
              });
    if (vertex.count > Count)
      out.largest_lost = max_of<double>(out.largest_lost, vertex.influences()[Count].weight);
    const auto kept = vertex.influences().first(min_of(vertex.count, Count));
    double sum = 0;
    for (const auto& influence : kept) sum += influence.weight;
    std::array<double, Count> shares{};
    for (std::size_t k = 0; k < kept.size(); ++k) shares[k] = kept[k].weight / sum;
    if constexpr (Scalar<Weight>) {
      std::transform(shares.begin(), shares.end(), out.weights[v].begin(), CastTo<Weight>{});
    } else {
      const auto counts = apportion(shares, (std::numeric_limits<Weight>::max)());
      std::transform(counts.begin(), counts.end(), out.weights[v].begin(), CastTo<Weight>{});
    }
    for (std::size_t k = 0; k < kept.size(); ++k) {
      constexpr std::size_t largest = (std::numeric_limits<JointIndex>::max)();
      if (kept[k].joint > largest) {
        return Error{ErrorCode::does_not_fit, v, static_cast<double>(kept[k].joint), largest,
                     "vertex {index} has weight on joint {value}, but the type holds at most "
                     "{limit} (use 16-bit joints, or split_by_joints)"};
      }
      if (out.weights[v][k] != 0) out.joints[v][k] = static_cast<JointIndex>(kept[k].joint);
    }
  }
  return out;
}

}  // namespace FOOTING_ISA
}  // namespace footing
