// Defines the entry points of heightfields, or includes the files that do.
#pragma once

#include "make.hpp"
#include "rays.hpp"
#include "triangles.hpp"

namespace footing::detail {

template <Scalar T, class Isa>
BasicAabb<T> HeightfieldSetup<T, Isa>::bounds(const HeightfieldHandle<T>& field) noexcept {
  return Access::field(field, &HeightfieldData<T>::bounds);
}

template <Scalar T, class Isa>
BasicHeightfieldLayout<T> HeightfieldSetup<T, Isa>::layout(
    const HeightfieldHandle<T>& field) noexcept {
  return Access::field(field, &HeightfieldData<T>::layout);
}

template <Scalar T, class Isa>
std::size_t HeightfieldSetup<T, Isa>::memory_bytes(const HeightfieldHandle<T>& field) noexcept {
  return Access::memory_bytes(field);
}

template <Scalar T, class Isa>
void HeightfieldQueries<T, Isa>::refresh(HeightfieldHandle<T>& field,
                                         const SampleRectangle& edited) noexcept {
  HeightfieldData<T>* data = Access::changing(field);
  if (data == nullptr || edited.columns == 0 || edited.rows == 0 ||
      edited.column >= data->layout.columns || edited.row >= data->layout.rows)
    return;
  const auto before = [](std::size_t first) {
    return static_cast<std::uint32_t>(first > 0 ? first - 1 : 0);
  };
  const auto last = [](std::size_t first, std::size_t count, std::size_t cells) {
    return static_cast<std::uint32_t>(min_of(first + min_of(count - 1, cells), cells - 1));
  };
  refresh_pyramid(*data, {before(edited.column), before(edited.row)},
                  {last(edited.column, edited.columns, data->axes[0].cells),
                   last(edited.row, edited.rows, data->axes[1].cells)});
}

}  // namespace footing::detail
