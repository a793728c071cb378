// What a ground query is told, and what it answers.
#pragma once

#include "../core.hpp"

namespace footing {

/// Which triangles are ground.
struct GroundOptions {
  Up up = Up::y;           ///< The axis that points up.
  bool two_sided = false;  ///< Whether triangles that face down are ground too.
  /// None, or one set of bits for each input triangle. Builders copy them.
  std::span<const std::uint32_t> tags{};
};

/// Asks for the highest ground from `max_drop` below a point to `step_up` above it, ends included.
///
/// Either limit may be negative. +infinity means `unlimited`, and NaN gives a miss.
template <Scalar T>
struct BasicProbe {
  T step_up = unlimited_v<T>;   ///< How far above the point ground may be.
  T max_drop = unlimited_v<T>;  ///< How far below the point ground may be.
  /// A triangle counts if its tag shares a bit with this; `all_tags` takes all, tag 0 too.
  /// With no tags given, every triangle has every bit.
  std::uint32_t mask = all_tags;
  /// A flat foot: the highest ground in reach under a disc this wide. Below zero gives a miss.
  T radius = 0;
  /// Steeper triangles do not count. It is rise over run, so 1 is 45°. Below zero gives a miss.
  T max_slope = unlimited_v<T>;
};

/// The ground that a probe found.
template <Scalar T>
struct BasicGroundHit {
  T height = 0;                  ///< Along the up axis.
  Vec3<T> normal{0};             ///< Of unit length, on the upper side even if that is the back.
  Vec3<T> barycentric{0};        ///< The weights of the corners a, b and c.
  std::uint32_t triangle = 0;    ///< The triangle's place in the input.
  Vec3<T> point{0};              ///< The query point moved to `height`, or where a foot touches.
  std::uint32_t tag = all_tags;  ///< The triangle's tag.
};

using Probe = BasicProbe<float>;          ///< In `float`.
using GroundHit = BasicGroundHit<float>;  ///< In `float`.

}  // namespace footing
