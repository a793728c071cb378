// The scalars, the glm types over them, and the library's limits.
#pragma once

#include "../detail/base/config.hpp"

namespace footing {

/// The scalars that footing computes in.
template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, double>;

/// `glm::vec2` or `glm::dvec2`.
template <class T>
using Vec2 = glm::vec<2, T>;
/// `glm::vec3` or `glm::dvec3`.
template <class T>
using Vec3 = glm::vec<3, T>;
/// `glm::mat4` or `glm::dmat4`. Where a transform is meant, its bottom row is taken as 0 0 0 1.
template <class T>
using Mat4 = glm::mat<4, 4, T>;

/// The largest finite `T`.
template <Scalar T>
inline constexpr T unlimited_v = (std::numeric_limits<T>::max)();
/// As a limit, no limit, in `float` and in `double`. Anything larger means the same.
inline constexpr float unlimited = unlimited_v<float>;

/// The mask that takes every triangle, and the tag of a triangle that was given none.
inline constexpr std::uint32_t all_tags = ~0U;

/// The largest magnitude of a vertex coordinate.
inline constexpr double max_coordinate = 1e12;
/// The most triangles or vertices in one object.
inline constexpr std::size_t max_elements = std::size_t{1} << 27;

/// The axis that points up.
enum class Up { y, z };

}  // namespace footing
