// Ground on a grid of height samples, and how to make one.
#pragma once

#include "../detail/heightfield/entry.hpp"

namespace footing {

/// Ground on a grid of samples, which it borrows. Made by `make_heightfield`.
///
/// Ground queries read the samples as they are. Rays, decals, `bounds` and worlds see an edit after
/// `refresh`. Any number of threads may query it, while none edits or refreshes it. Copies are
/// cheap and are the same heightfield: refreshing one refreshes all. A default or moved-from one is
/// empty.
template <Scalar T>
class BasicHeightfield : public detail::HeightfieldHandle<T> {
 public:
  /// The box of the samples, as of the last refresh.
  [[nodiscard]] BasicAabb<T> bounds() const noexcept {
    return detail::HeightfieldSetup<T>::bounds(*this);
  }

  /// The layout that it was made with.
  [[nodiscard]] BasicHeightfieldLayout<T> layout() const noexcept {
    return detail::HeightfieldSetup<T>::layout(*this);
  }

  /// The bytes that it and its copies hold together, without the samples.
  [[nodiscard]] std::size_t memory_bytes() const noexcept {
    return detail::HeightfieldSetup<T>::memory_bytes(*this);
  }

  /// Takes note of the edited samples in a rectangle, in time that grows with its area.
  ///
  /// A sample that was edited to NaN, or to beyond the limit, leaves out the triangles round it.
  template <class = detail::ThisIsa>
  void refresh(const SampleRectangle& edited) noexcept {
    FOOTING_DISPATCH(HeightfieldQueries, refresh, T)(*this, edited);
  }
};
using Heightfield = BasicHeightfield<float>;  ///< In `float`.

/// A vector, array or span of a `HeightSample` that is not a temporary that owns its data.
template <class R>
concept SampleBuffer = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
    std::ranges::borrowed_range<R> && HeightSample<std::ranges::range_value_t<R>>;

inline namespace FOOTING_ISA {

/// A heightfield over `samples`, row by row. It borrows them and `layout.holes`, which must outlive
/// it, its copies and its placements; so an owning temporary does not compile.
///
/// It keeps about a byte a sample in `memory`, or two in `double`, for rays. Gives an `Error` for
/// too few samples, a side under 2, a zero scale, and a number that is not finite or is over the
/// limit.
template <SampleBuffer Samples, Scalar T = float>
Result<BasicHeightfield<T>> make_heightfield(Samples&& samples,
                                             const BasicHeightfieldLayout<T>& layout,
                                             MemoryResource* memory = nullptr) {
  return detail::Access::adopt<BasicHeightfield<T>>(detail::HeightfieldSetup<T>::make(
      std::ranges::data(samples), std::ranges::size(samples),
      detail::format_of<std::ranges::range_value_t<Samples>>, layout, memory));
}

}  // namespace FOOTING_ISA
}  // namespace footing
