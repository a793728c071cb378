// One skinned vertex: read from the user's buffers, checked, and put in a standard form.
#pragma once

#include "../../skin/types.hpp"
#include "../base/indices.hpp"
#include "../base/validate.hpp"

namespace footing {
namespace detail {

/// The numbers in one element of a buffer of joint indices or weights.
template <class E>
struct Components {};

template <class E>
requires std::is_arithmetic_v<E>
struct Components<E> {
  using Number = E;
  static std::size_t size(E /*single*/) { return 1; }
  static E at(E single, std::size_t /*i*/) { return single; }
};

template <glm::length_t L, class N, glm::qualifier Q>
struct Components<glm::vec<L, N, Q>> {
  using Number = N;
  static std::size_t size(const glm::vec<L, N, Q>& /*vector*/) { return L; }
  static N at(const glm::vec<L, N, Q>& vector, std::size_t i) {
    return vector[static_cast<glm::length_t>(i)];
  }
};

template <Buffer E>
struct Components<E> {
  using Number = ElementOf<E>;
  static std::size_t size(const E& range) { return size_of(range); }
  static Number at(const E& range, std::size_t i) { return element(range, i); }
};

template <class R>
using NumberOf = typename Components<ElementOf<R>>::Number;

}  // namespace detail

/// A buffer with, for each vertex, a glm vector or a range of integers, or a single one.
template <class R>
concept JointBuffer = Buffer<R> && std::integral<detail::NumberOf<R>>;

/// A buffer with, for each vertex, a glm vector or a range of weights, or a single one.
/// Integer weights are fractions of their type's largest value.
template <class R>
concept WeightBuffer = Buffer<R> && std::is_arithmetic_v<detail::NumberOf<R>>;

namespace detail::inline FOOTING_ISA {

template <Scalar T>
struct SkinVertex {
  Vec3<T> position;
  std::size_t count;
  std::array<BasicInfluence<T>, max_influences> slots;
  std::uint32_t pivot;  ///< Set by `standardize`: the first joint that had weight.

  [[nodiscard]] std::span<const BasicInfluence<T>> influences() const noexcept {
    return {slots.data(), count};
  }
};

inline Fault influence_count_fault(std::size_t count, std::size_t vertex) noexcept {
  if (count <= max_influences) return std::nullopt;
  return Error{
      ErrorCode::over_limit, vertex, static_cast<double>(count), max_influences,
      "vertex {index} has {value} influences, over the limit of {limit} (keep the largest)"};
}

/// Checks one influence against the first `joint_count` joints.
template <Scalar T>
FOOTING_INLINE Fault influence_fault(std::int64_t joint, T weight, std::size_t vertex,
                                     std::size_t joint_count) noexcept {
  if (!is_finite(weight)) {
    return Error{ErrorCode::not_finite, vertex, 0, 0,
                 "vertex {index} has a NaN or infinite weight (is the buffer's type right?)"};
  }
  if (!in_range(weight)) {
    return Error{ErrorCode::over_limit, vertex, weight, 0,
                 "vertex {index} has a weight of {value}, over the limit of 1e12 (is the buffer's "
                 "type right?)"};
  }
  if (weight == 0 || is_place(joint, min_of(joint_count, max_joints))) return std::nullopt;
  if (joint_count >= max_joints && joint > 0) {
    return Error{ErrorCode::over_limit, vertex, static_cast<double>(joint), max_joints,
                 "vertex {index} has weight on joint {value}, over the limit of {limit} joints (is "
                 "the buffer's type right?)"};
  }
  return Error{ErrorCode::joint_out_of_range, vertex, static_cast<double>(joint), joint_count,
               "vertex {index} has weight on joint {value}, but there are {limit} joints (is it a "
               "node number, not a palette entry?)"};
}

/// The user's three buffers, read a vertex at a time.
template <PointBuffer Positions, JointBuffer Joints, WeightBuffer WeightRange>
struct VertexBuffers {
  using T = PointsScalar<Positions>;
  const Positions& positions;
  const Joints& joints;
  const WeightRange& weights;

  [[nodiscard]] std::size_t size() const { return size_of(positions); }

  [[nodiscard]] Fault fault() const {
    if (size_of(joints) == size() && size_of(weights) == size()) return count_fault(size());
    const std::size_t found = size_of(joints) != size() ? size_of(joints) : size_of(weights);
    return Error{ErrorCode::size_mismatch, min_of(found, size()), static_cast<double>(found),
                 size(),
                 "there are {value} sets of joint indices or weights for {limit} vertices (give a "
                 "vector or a range for each)"};
  }

  Fault read(std::size_t i, std::size_t joint_count, SkinVertex<T>& out) const {
    using JointsOf = Components<ElementOf<Joints>>;
    using WeightsOf = Components<ElementOf<WeightRange>>;
    const auto& its_joints = element(joints, i);
    const auto& its_weights = element(weights, i);
    out.position = element(positions, i);
    out.count = WeightsOf::size(its_weights);
    if (JointsOf::size(its_joints) != out.count) {
      return Error{
          ErrorCode::size_mismatch, i, static_cast<double>(JointsOf::size(its_joints)), out.count,
          "vertex {index} has {value} joint indices and {limit} weights (give a weight for each)"};
    }
    if (const Fault fault = influence_count_fault(out.count, i)) return fault;
    for (std::size_t k = 0; k < out.count; ++k) {
      auto weight = static_cast<T>(WeightsOf::at(its_weights, k));
      if constexpr (std::integral<NumberOf<WeightRange>>) {
        weight /= static_cast<T>((std::numeric_limits<NumberOf<WeightRange>>::max)());
      }
      const std::int64_t joint = ToIndex{}(JointsOf::at(its_joints, k)).value;
      if (const Fault fault = influence_fault(joint, weight, i, joint_count)) return fault;
      out.slots[k] = {weight == 0 ? 0 : static_cast<std::uint32_t>(joint), weight};
    }
    return vertex_fault(out.position, i);
  }
};

/// Borrows anything with `size` and `read` like `VertexBuffers`, behind one type.
template <Scalar T>
class VertexSource {
 public:
  template <class Buffers>
  explicit VertexSource(const Buffers* buffers)
      : buffers_(buffers),
        size_(buffers->size()),
        read_([](const void* erased, std::size_t i, std::size_t joint_count, SkinVertex<T>& out) {
          return static_cast<const Buffers*>(erased)->read(i, joint_count, out);
        }) {}

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  Fault read(std::size_t i, std::size_t joint_count, SkinVertex<T>& out) const {
    return read_(buffers_, i, joint_count, out);
  }

 private:
  const void* buffers_;
  std::size_t size_;
  Fault (*read_)(const void*, std::size_t, std::size_t, SkinVertex<T>&);
};

inline Fault options_fault(const SkinOptions& options) noexcept {
  if (options.blending == Blending::linear || options.weights == Weights::normalize)
    return std::nullopt;
  return Error{ErrorCode::bad_options, 0, 0, 0,
               "dual-quaternion blending always normalises (use Weights::normalize with it)"};
}

/// Leaves one influence for each joint that has weight, by rising joint, with the weights that
/// count. Plain and built forms add them up in this order, so they agree to the bit.
template <Scalar T>
Fault standardize(SkinVertex<T>& vertex, Weights weights, std::size_t index) noexcept {
  auto& slots = vertex.slots;
  std::size_t kept = 0;
  double sum = 0;
  vertex.pivot = 0;
  for (std::size_t k = 0; k < vertex.count; ++k) {
    const BasicInfluence<T> next = slots[k];
    if (next.weight == 0) continue;
    if (next.weight < 0 && weights == Weights::normalize) {
      return Error{ErrorCode::negative_weight, index, next.weight, 0,
                   "vertex {index} has the negative weight {value} (if the shader uses it so, pass "
                   "Weights::as_given)"};
    }
    if (kept == 0) vertex.pivot = next.joint;
    sum += next.weight;
    std::size_t place = 0;
    while (place < kept && slots[place].joint < next.joint) ++place;
    if (place < kept && slots[place].joint == next.joint) {
      slots[place].weight += next.weight;
      continue;
    }
    for (std::size_t later = kept++; later > place; --later) slots[later] = slots[later - 1];
    slots[place] = next;
  }
  vertex.count = kept;
  if (weights == Weights::as_given) return std::nullopt;
  if (kept == 0) {
    return Error{ErrorCode::zero_weight_sum, index, 0, 0,
                 "the weights of vertex {index} sum to zero (bind it to a joint, or pass "
                 "Weights::as_given)"};
  }
  for (std::size_t k = 0; k < kept; ++k) slots[k].weight = static_cast<T>(slots[k].weight / sum);
  return std::nullopt;
}

}  // namespace detail::inline FOOTING_ISA
}  // namespace footing
