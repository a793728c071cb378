// World matrices of a tree of nodes.
#pragma once

#include "../core.hpp"
#include "../detail/base/built.hpp"
#include "../detail/geometry/affine.hpp"
#include "../detail/mesh/node_order.hpp"

namespace footing {
namespace detail {

struct HierarchyData {
  MemoryResource* memory;
  Array<NodeLink> order{memory};

  [[nodiscard]] std::size_t array_bytes() const noexcept { return bytes_of(order); }
};

}  // namespace detail

/// Nodes in an order that puts parents first. Made by `build_hierarchy`; serves either scalar.
class Hierarchy : public detail::Built<detail::HierarchyData> {
 public:
  /// The number of nodes.
  [[nodiscard]] std::size_t size() const noexcept {
    const auto* data = detail::Access::data(*this);
    return data != nullptr ? data->order.size() : 0;
  }
};

namespace detail::inline FOOTING_ISA {

template <Scalar T>
void chain_transforms(const Hierarchy& hierarchy, std::span<const Mat4<T>> locals,
                      std::span<Mat4<T>> out) noexcept {
  if (hierarchy.size() == 0 ||
      !expect(locals.size() >= hierarchy.size() && out.size() >= hierarchy.size(),
              "world_transforms: locals or out is shorter than the hierarchy")) {
    return;
  }
  for (const auto [node, parent] : Access::data(hierarchy)->order) {
    out[node] = parent == no_parent ? locals[node] : lockstep_product(out[parent], locals[node]);
  }
}

}  // namespace detail::inline FOOTING_ISA

inline namespace FOOTING_ISA {

/// Prepares a hierarchy for `world_transforms` every frame.
///
/// `parents[i]` is the parent of node i, or -1 for a root, in any order. Gives an `Error` for a
/// parent that is not there and for a cycle. `memory` must outlive the result and its copies.
template <IndexBuffer Parents>
Result<Hierarchy> build_hierarchy(const Parents& parents, MemoryResource* memory = nullptr) {
  const auto order =
      detail::parents_first(detail::Source<std::int64_t>(parents, detail::ToParent{}));
  if (!order) return order.error();
  Hierarchy hierarchy;
  detail::Access::create(hierarchy, memory).order.assign(order->begin(), order->end());
  return hierarchy;
}

/// Writes each node's world matrix: its parent's times its own local one.
///
/// Both spans need a matrix for each node, and may be the same span.
inline void world_transforms(const Hierarchy& hierarchy, std::span<const Mat4<float>> locals,
                             std::span<Mat4<float>> out) noexcept {
  detail::chain_transforms(hierarchy, locals, out);
}

/// The same in `double`.
inline void world_transforms(const Hierarchy& hierarchy, std::span<const Mat4<double>> locals,
                             std::span<Mat4<double>> out) noexcept {
  detail::chain_transforms(hierarchy, locals, out);
}

/// Each node's world matrix, with no set-up.
///
/// Gives the errors of `build_hierarchy`, and one if the lengths differ or a matrix is not finite.
template <IndexBuffer Parents, MatrixBuffer Locals>
Result<std::vector<Mat4<detail::MatricesScalar<Locals>>>> world_transforms(const Parents& parents,
                                                                           const Locals& locals) {
  const std::size_t count = detail::size_of(parents);
  if (detail::size_of(locals) != count) {
    return Error{ErrorCode::size_mismatch, detail::min_of(count, detail::size_of(locals)),
                 static_cast<double>(detail::size_of(locals)), count,
                 "there are {value} local matrices for {limit} nodes (give one for each)"};
  }
  const auto hierarchy = build_hierarchy(parents);
  if (!hierarchy) return hierarchy.error();
  std::vector<Mat4<detail::MatricesScalar<Locals>>> worlds(count);
  for (std::size_t node = 0; node < count; ++node) {
    worlds[node] = detail::element(locals, node);
    if (!detail::is_finite(worlds[node])) {
      return Error{ErrorCode::not_finite, node, 0, 0,
                   "the matrix of node {index} holds a NaN or an infinity (is its rotation zero?)"};
    }
  }
  world_transforms(*hierarchy, worlds, worlds);
  return worlds;
}

}  // namespace FOOTING_ISA
}  // namespace footing
