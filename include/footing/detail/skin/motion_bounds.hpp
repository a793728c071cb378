// A node's place at one key of a clip, and how far it can get between two keys.
#pragma once

#include "../../skin/types.hpp"
#include "dual_quaternion.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Bounds on a transform x -> A x + b over an interval of time. A' and b' are any of its values
/// there, A and b are those in the middle, and |A| is the most by which A can lengthen a vector.
struct MotionBound {
  double norm = 1;         ///< Bounds |A'|.
  double linear = 0;       ///< Bounds |A' - A|.
  double shift = 0;        ///< Bounds |b' - b|.
  double angle = 0;        ///< Bounds the angle between their rotations, in radians.
  double scale_ratio = 1;  ///< Bounds the ratio of their uniform scales.
  double offset = 0;       ///< Bounds |b'|.

  /// The bound for this transform after a child x -> C x + d, which is x -> A C x + A d + b. It
  /// comes from A' C' - A C = (A' - A) C' + A (C' - C), and likewise with d in the place of C.
  [[nodiscard]] MotionBound after(const MotionBound& child) const noexcept {
    return {norm * child.norm,
            linear * child.norm + norm * child.linear,
            shift + linear * child.offset + norm * child.shift,
            angle + child.angle,
            scale_ratio * child.scale_ratio,
            offset + norm * child.offset};
  }
};

inline double length_of(const Vec3<double>& p) noexcept { return sqrt_of(lockstep_dot(p, p)); }

/// One node between two keys.
class KeyPair {
 public:
  template <Scalar T>
  KeyPair(const BasicNodePose<T>& from, const BasicNodePose<T>& to) noexcept
      : from_position_(from.translation),
        to_position_(to.translation),
        from_scale_(from.scale),
        to_scale_(to.scale),
        from_(unit(from.rotation)),
        to_(unit(to.rotation)) {
    if (from_.dot(to_) < 0) to_.add(Quaternion<double>(to_), -2);
    Quaternion<double> chord = to_;
    chord.add(from_, -1);
    arc_ = 2 * std::asin(sqrt_of(chord.dot(chord)) / 2);
  }

  /// The matrix at `t`, from 0 to 1. The rotation is by slerp (Shoemake, "Animating Rotation with
  /// Quaternion Curves", 1985).
  [[nodiscard]] Mat4<double> at(double t) const noexcept {
    const auto share = [this](double part) {
      return arc_ > 1e-9 ? std::sin(part * arc_) / std::sin(arc_) : part;
    };
    Quaternion<double> q{};
    q.add(from_, share(1 - t));
    q.add(to_, share(t));
    const auto rows = q.matrix(1);
    const Vec3<double> scale = mix(from_scale_, to_scale_, t);
    const auto column = [&rows](std::size_t c, double size) {
      return glm::vec<4, double>(rows[0][c], rows[1][c], rows[2][c], 0) * size;
    };
    return {column(0, scale.x),
            column(1, scale.y),
            column(2, scale.z),
            {mix(from_position_, to_position_, t), 1}};
  }

  /// Over the interval from `t - half` to `t + half`.
  [[nodiscard]] MotionBound motion(double t, double half) const noexcept {
    // Slerp turns at an even rate. A normalised linear blend runs ahead of or behind it by up to
    // whole³ / 249 for a small angle, rising to whole³ / 218 for half a turn.
    const double whole = 2 * arc_;
    const double angle = whole * half + whole * whole * whole / 200;
    const double growth = largest_magnitude(to_scale_ - from_scale_) * half;
    const double size = largest_magnitude(mix(from_scale_, to_scale_, t));
    const double shift = length_of(to_position_ - from_position_) * half;
    const double offset = length_of(mix(from_position_, to_position_, t)) + shift;
    const double scale_ratio = growth > 0 ? 1 + growth / size : 1;
    return {size + growth, size * angle + growth, shift, angle, scale_ratio, offset};
  }

 private:
  static Vec3<double> mix(const Vec3<double>& a, const Vec3<double>& b, double t) noexcept {
    return a + (b - a) * t;
  }

  template <Scalar T>
  static Quaternion<double> unit(const glm::qua<T>& rotation) noexcept {
    const Quaternion<double> q{{rotation.x, rotation.y, rotation.z}, rotation.w};
    Quaternion<double> out{};
    out.add(q, 1 / sqrt_of(q.dot(q)));
    return out;
  }

  Vec3<double> from_position_, to_position_, from_scale_, to_scale_;
  Quaternion<double> from_, to_;
  double arc_;  ///< Between the quaternions: half the angle of the turn.
};

}  // namespace footing::detail::inline FOOTING_ISA
