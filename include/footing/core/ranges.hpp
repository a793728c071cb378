// What the user's buffers must be.
#pragma once

#include "shapes.hpp"

namespace footing {

/// A vector, span, array, `view` or any other range that knows its size and can be indexed.
template <class R>
concept Buffer = std::ranges::random_access_range<const R> && std::ranges::sized_range<const R>;

namespace detail {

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

}  // namespace detail

/// A buffer of `glm::vec3` or `glm::dvec3`. Use `view` for any other vertex type.
template <class R>
concept PointBuffer = Buffer<R> && Scalar<detail::PointsScalar<R>>;

/// A buffer of `glm::vec<3, T>`.
template <class R, class T>
concept PointBufferOf = PointBuffer<R> && std::same_as<detail::PointsScalar<R>, T>;

/// A buffer of `glm::mat4` or `glm::dmat4`.
template <class R>
concept MatrixBuffer = Buffer<R> && Scalar<detail::MatricesScalar<R>>;

/// A buffer of `BasicTriangle`.
template <class R>
concept TriangleBuffer = Buffer<R> && Scalar<detail::TrianglesScalar<R>>;

/// A buffer of integers of any size, signed or not.
template <class R>
concept IndexBuffer =
    Buffer<R> && std::integral<detail::ElementOf<R>> && !std::same_as<detail::ElementOf<R>, bool>;

}  // namespace footing
