// Vertex attributes at a hit.
#pragma once

#include "ranges.hpp"

namespace footing {

/// What can be blended: a floating-point number, a glm vector of them, or a type with `*` and `+`.
/// Convert integer attributes with `view` first.
template <class A, class T>
concept Attribute =
    !std::integral<A> && std::floating_point<typename detail::WeightFor<A, T>::type> &&
    requires(const A& a, typename detail::WeightFor<A, T>::type weight) {
  { a* weight + a* weight } -> std::convertible_to<A>;
};

inline namespace FOOTING_ISA {

/// The blend of three corners' values by a hit's `barycentric` weights: x for `a`, y for `b` and z
/// for `c`. A blended normal is not made a unit vector again.
template <Scalar T, Attribute<T> A>
[[nodiscard]] A interpolate(const A& a, const A& b, const A& c,
                            const Vec3<T>& barycentric) noexcept {
  using Weight = typename detail::WeightFor<A, T>::type;
  return a * static_cast<Weight>(barycentric.x) + b * static_cast<Weight>(barycentric.y) +
         c * static_cast<Weight>(barycentric.z);
}

/// A vertex attribute at a hit: `interpolate(uvs, corners[hit.triangle], hit.barycentric)`, with
/// `corners` from `extract_corners`. A corner beyond `attributes` is misuse.
template <Scalar T, Buffer R>
requires Attribute<detail::ElementOf<R>, T>
[[nodiscard]] auto interpolate(const R& attributes, const Corners& corners,
                               const Vec3<T>& barycentric) noexcept {
  using A = detail::ElementOf<R>;
  const std::size_t size = detail::size_of(attributes);
  if (!detail::expect(corners.x < size && corners.y < size && corners.z < size,
                      "interpolate: a corner is beyond the attribute buffer")) {
    return A{};
  }
  return interpolate<T, A>(detail::element(attributes, corners.x),
                           detail::element(attributes, corners.y),
                           detail::element(attributes, corners.z), barycentric);
}

}  // namespace FOOTING_ISA
}  // namespace footing
