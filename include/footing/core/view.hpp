// The user's own vertex layout, seen as a buffer without a copy.
#pragma once

#include "../detail/base/computed_range.hpp"
#include "../detail/base/source.hpp"
#include "result.hpp"

namespace footing {
namespace detail {

template <class R>
concept Borrowable = std::ranges::borrowed_range<R> || is_computed_range<std::remove_cvref_t<R>>;

template <class Projection, class E>
auto project(const Projection& projection, const E& value) {
  if constexpr (std::is_member_object_pointer_v<Projection>) {
    return value.*projection;
  } else if constexpr (std::is_member_function_pointer_v<Projection>) {
    return (value.*projection)();
  } else {
    return projection(value);
  }
}

template <class Element>
struct StridedRead {
  const std::byte* first = nullptr;
  std::size_t stride = 0;

  // An aligned glm::vec3 has padding, which a vertex buffer does not.
  static constexpr std::size_t size = [] {
    if constexpr (requires { typename PointScalar<Element>::type; }) {
      return 3 * sizeof(typename Element::value_type);
    } else {
      return sizeof(Element);
    }
  }();

  Element operator()(std::size_t i) const {
    Element value{};
    std::memcpy(static_cast<void*>(&value), first + i * stride, size);
    return value;
  }
};

}  // namespace detail

inline namespace FOOTING_ISA {

/// A buffer of `projection` applied to each element: `view(vertices, &Vertex::position)`, or a
/// lambda for any other layout. It borrows `range`, so an owning temporary does not compile.
template <detail::Borrowable R, class Projection>
requires Buffer<std::remove_cvref_t<R>> && std::invocable < const Projection&,
    const detail::ElementOf<std::remove_cvref_t<R>>
& > [[nodiscard]] auto view(R&& range, Projection projection) {
  // Another view is copied, because its iterators point into it.
  const auto elements = [&range] {
    if constexpr (detail::is_computed_range<std::remove_cvref_t<R>>) {
      return range;
    } else {
      return std::ranges::begin(range);
    }
  }();
  const auto read = [elements, projection](std::size_t i) {
    if constexpr (detail::is_computed_range<std::remove_cvref_t<R>>) {
      return detail::project(projection, elements[i]);
    } else {
      return detail::project(projection,
                             elements[static_cast<std::ranges::range_difference_t<R>>(i)]);
    }
  };
  return detail::ComputedRange(read, detail::size_of(range));
}

/// A buffer of `count` elements in interleaved bytes, the first at `offset` and the rest `stride`
/// bytes apart, at any alignment. It borrows `bytes`.
///
/// Gives an `Error` if the last element ends beyond `bytes`, or if `stride` is less than an
/// element.
template <class Element>
requires std::is_trivially_copyable_v<Element>
auto view(std::span<const std::byte> bytes, std::size_t offset, std::size_t stride,
          std::size_t count) -> Result<detail::ComputedRange<detail::StridedRead<Element>>> {
  using Read = detail::StridedRead<Element>;
  if (count == 0) return detail::ComputedRange<Read>();
  if (stride < Read::size) {
    return Error{ErrorCode::bad_stride, 0, static_cast<double>(stride), Read::size,
                 "the stride is {value} bytes, but an element takes {limit} (for packed elements, "
                 "pass their size)"};
  }
  const std::size_t room = offset < bytes.size() ? bytes.size() - offset : 0;
  const std::size_t fitting = room < Read::size ? 0 : (room - Read::size) / stride + 1;
  if (count > fitting) {
    return Error{ErrorCode::buffer_too_small, fitting, static_cast<double>(count), bytes.size(),
                 "element {index} of {value} ends beyond the buffer's {limit} bytes (are offset, "
                 "stride and count right?)"};
  }
  return detail::ComputedRange(Read{bytes.data() + offset, stride}, count);
}

/// Refused: the view would outlive the bytes.
template <class Element, std::ranges::range R>
requires(!std::ranges::borrowed_range<R>) void view(R&&, std::size_t, std::size_t,
                                                    std::size_t) = delete;

}  // namespace FOOTING_ISA
}  // namespace footing
