// Keeps the best of any number of results in the user's span.
#pragma once

#include "../../core/result.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// `before(a, b)` says whether a is the better. Until `finish`, the span is a heap with the worst
/// on top.
template <class E, class Before>
class BestFew {
 public:
  BestFew(std::span<E> out, Before before) noexcept : out_(out), before_(before) {}

  void offer(const E& result) noexcept {
    filled_.truncated = filled_.count == out_.size();
    if (filled_.truncated) {
      if (out_.empty() || !before_(result, out_[0])) return;
      std::pop_heap(out_.data(), end(), before_);
      --filled_.count;
    }
    out_[filled_.count++] = result;
    std::push_heap(out_.data(), end(), before_);
  }

  /// Whether one has been left out.
  [[nodiscard]] bool truncated() const noexcept { return filled_.truncated; }
  [[nodiscard]] const E& worst() const noexcept { return out_[0]; }

  /// Puts them in order, the best first.
  Filled finish() noexcept {
    std::sort_heap(out_.data(), end(), before_);
    return filled_;
  }

 private:
  [[nodiscard]] E* end() const noexcept { return out_.data() + filled_.count; }

  std::span<E> out_;
  Before before_;
  Filled filled_;
};

}  // namespace footing::detail::inline FOOTING_ISA
