// What the library needs to know about the user's types.
#pragma once

#include "../../core/shapes.hpp"

namespace footing::detail {

/// What the public concept `Buffer` asks for.
template <class R>
concept Indexable = std::ranges::random_access_range<const R> && std::ranges::sized_range<const R>;

template <class R>
using ElementOf = std::ranges::range_value_t<const R>;

// Each of these has a `type`, the scalar, only for the shape it is named after.
template <class>
struct PointScalar {};
template <Scalar T, glm::qualifier Q>
struct PointScalar<glm::vec<3, T, Q>> : std::type_identity<T> {};

template <class>
struct MatrixScalar {};
template <Scalar T, glm::qualifier Q>
struct MatrixScalar<glm::mat<4, 4, T, Q>> : std::type_identity<T> {};

template <class>
struct TriangleScalar {};
template <Scalar T>
struct TriangleScalar<BasicTriangle<T>> : std::type_identity<T> {};

template <class R>
using PointsScalar = typename PointScalar<ElementOf<R>>::type;
template <class R>
using MatricesScalar = typename MatrixScalar<ElementOf<R>>::type;
template <class R>
using TrianglesScalar = typename TriangleScalar<ElementOf<R>>::type;

/// What an attribute is multiplied by: its own scalar if it has one, else `T`.
template <class A, class T>
struct WeightFor : std::type_identity<T> {};
template <std::floating_point A, class T>
struct WeightFor<A, T> : std::type_identity<A> {};
template <class A, class T>
requires requires { typename A::value_type; }
struct WeightFor<A, T> : std::type_identity<typename A::value_type> {};

inline namespace FOOTING_ISA {

template <Indexable R>
constexpr std::size_t size_of(const R& range) {
  return static_cast<std::size_t>(std::ranges::size(range));
}

template <Indexable R>
constexpr decltype(auto) element(const R& range, std::size_t i) {
  return std::ranges::begin(range)[static_cast<std::ranges::range_difference_t<const R>>(i)];
}

}  // namespace FOOTING_ISA
}  // namespace footing::detail
