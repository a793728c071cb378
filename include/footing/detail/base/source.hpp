// The door: any buffer behind one type, so heavy code is compiled once for each scalar.
#pragma once

#include "../../core/ranges.hpp"
#include "config.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Buffer R>
constexpr std::size_t size_of(const R& range) {
  return static_cast<std::size_t>(std::ranges::size(range));
}

template <Buffer R>
constexpr decltype(auto) element(const R& range, std::size_t i) {
  return std::ranges::begin(range)[static_cast<std::ranges::range_difference_t<const R>>(i)];
}

template <class E>
struct CastTo {
  template <class From>
  E operator()(const From& from) const {
    return static_cast<E>(from);
  }
};

/// Borrows a buffer and reads its elements as `E`.
template <class E>
class Source {
 public:
  /// `Convert` is a function object without state.
  template <Buffer R, class Convert = CastTo<E>>
  explicit Source(const R& range, Convert /*convert*/ = {})
      : range_(&range), size_(size_of(range)), read_([](const void* erased, std::size_t i) -> E {
          return Convert{}(static_cast<ElementOf<R>>(element(*static_cast<const R*>(erased), i)));
        }) {}

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  E operator[](std::size_t i) const { return read_(range_, i); }

 private:
  const void* range_;
  std::size_t size_;
  E (*read_)(const void*, std::size_t);
};

}  // namespace footing::detail::inline FOOTING_ISA
