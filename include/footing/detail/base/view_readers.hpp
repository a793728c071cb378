// The functions of an index that a `view` is made from.
#pragma once

#include "computed_range.hpp"
#include "traits.hpp"

namespace footing::detail {

/// A range that a view may outlive: an lvalue, a span or another view.
template <class R>
concept Borrowable = std::ranges::borrowed_range<R> || is_computed_range<std::remove_cvref_t<R>>;

/// A pointer to a member of the elements of `R`, or a function of one.
template <class Projection, class R>
concept ProjectionOf = (std::is_invocable_v<const Projection&, const ElementOf<R>&>);

/// Reads elements that lie `stride` bytes apart, at any alignment.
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

inline namespace FOOTING_ISA {

/// Whether `Projection` names a member that can be read as bytes from an array of `R`'s elements.
template <class R, class Projection>
concept StridedMember = std::ranges::contiguous_range<R> &&
    std::is_member_object_pointer_v<Projection> &&
    requires(const ElementOf<R>& item, Projection member) {
  requires std::is_trivially_copyable_v<std::remove_cvref_t<decltype(item.*member)>>;
  requires std::default_initializable<std::remove_cvref_t<decltype(item.*member)>>;
  requires !std::is_array_v<std::remove_cvref_t<decltype(item.*member)>>;
};

template <class Projection, class E>
auto apply_projection(const Projection& projection, const E& value) {
  if constexpr (std::is_member_object_pointer_v<Projection>) {
    return value.*projection;
  } else if constexpr (std::is_member_function_pointer_v<Projection>) {
    return (value.*projection)();
  } else {
    return projection(value);
  }
}

/// Reads `projection` of each element of `range`.
template <class R, class Projection>
auto projected_read(R& range, Projection projection) {
  if constexpr (StridedMember<R, Projection>) {
    const auto* items = std::ranges::data(range);
    const auto* first = size_of(range) > 0 ? std::addressof(items->*projection) : nullptr;
    return StridedRead<std::remove_cvref_t<decltype(*first)>>{
        reinterpret_cast<const std::byte*>(first), sizeof(*items)};
  } else if constexpr (is_computed_range<std::remove_const_t<R>>) {
    // Another view is copied, because its iterators point into it.
    return [range, projection](std::size_t i) { return apply_projection(projection, range[i]); };
  } else {
    return [first = std::ranges::begin(range), projection](std::size_t i) {
      return apply_projection(projection,
                              first[static_cast<std::ranges::range_difference_t<R>>(i)]);
    };
  }
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
