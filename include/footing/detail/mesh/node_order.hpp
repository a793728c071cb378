// An order of a hierarchy's nodes in which parents come first.
#pragma once

#include "../../core/result.hpp"
#include "../base/indices.hpp"
#include "../base/validate.hpp"

namespace footing::detail {

inline constexpr std::uint32_t no_parent = ~0U;

struct NodeAndParent {
  std::uint32_t node;
  std::uint32_t parent;
};

inline namespace FOOTING_ISA {

/// A topological sort in linear time, with no recursion. From each node it climbs to one that is
/// already placed, and appends that path in reverse. A node met twice on one path is in a cycle.
inline Result<std::vector<NodeAndParent>> parents_first(const Source<std::int64_t>& parents) {
  if (const Fault fault = count_fault(parents.size())) return *fault;
  enum class State : std::uint8_t { unvisited, on_path, placed };
  std::vector<State> states(parents.size(), State::unvisited);
  std::vector<NodeAndParent> order;
  order.reserve(parents.size());
  for (std::uint32_t start = 0; start < parents.size(); ++start) {
    const auto placed = static_cast<std::ptrdiff_t>(order.size());
    for (std::uint32_t node = start; node != no_parent && states[node] != State::placed;) {
      if (states[node] == State::on_path) {
        return Error{ErrorCode::cycle, node, 0, 0,
                     "node {index} is its own ancestor (a root's parent is -1)"};
      }
      const std::int64_t parent = parents[node];
      if (parent != -1 && !is_place(parent, parents.size())) {
        return Error{
            ErrorCode::parent_out_of_range, node, static_cast<double>(parent), parents.size(),
            "node {index} has parent {value}, but there are {limit} nodes (a root's parent is -1)"};
      }
      states[node] = State::on_path;
      order.push_back({node, static_cast<std::uint32_t>(parent)});
      node = order.back().parent;
    }
    std::reverse(order.begin() + placed, order.end());
    for (auto added = order.begin() + placed; added != order.end(); ++added)
      states[added->node] = State::placed;
  }
  return order;
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
