// A node's place at one key of a clip, and how far it can get between two keys.
#pragma once

#include "../../skin/types.hpp"
#include "dual_quaternion.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Bounds on a transform over a stretch of time, against its value in the middle of the stretch.
struct MotionBound {
  double gain = 1;     ///< How much it can lengthen a vector.
  double linear = 0;   ///< How far the image of a unit vector can stray.
  double move = 0;     ///< How far the origin can stray.
  double turn = 0;     ///< How far its rotation can stray, in radians.
  double stretch = 1;  ///< The factor by which a uniform scale can stray.
  double length = 0;   ///< How far it can move the origin.

  /// The motion of this transform after `child`.
  [[nodiscard]] MotionBound after(const MotionBound& child) const noexcept {
    return {gain * child.gain,
            linear * child.gain + gain * child.linear,
            move + linear * child.length + gain * child.move,
            turn + child.turn,
            stretch * child.stretch,
            length + gain * child.length};
  }
};

inline double length_of(const Vec3<double>& p) noexcept { return sqrt_of(lockstep_dot(p, p)); }

/// One node between two keys.
class KeyPair {
 public:
  template <Scalar T>
  KeyPair(const BasicNodePose<T>& from, const BasicNodePose<T>& to) noexcept
      : from_move_(from.translation),
        to_move_(to.translation),
        from_scale_(from.scale),
        to_scale_(to.scale),
        from_(unit(from.rotation)),
        to_(unit(to.rotation)) {
    if (from_.dot(to_) < 0) to_.add(Quaternion<double>(to_), -2);
    Quaternion<double> chord = to_;
    chord.add(from_, -1);
    arc_ = 2 * std::asin(sqrt_of(chord.dot(chord)) / 2);
  }

  /// The matrix at `t`, from 0 to 1.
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
            {mix(from_move_, to_move_, t), 1}};
  }

  /// Over the stretch from `t - half` to `t + half`.
  [[nodiscard]] MotionBound motion(double t, double half) const noexcept {
    // A normalised linear blend runs ahead of or behind a spherical one by less than angle³ / 200.
    const double angle = 2 * arc_;
    const double turn = angle * half + angle * angle * angle / 200;
    const double growth = largest_magnitude(to_scale_ - from_scale_) * half;
    const double size = largest_magnitude(mix(from_scale_, to_scale_, t));
    const double move = length_of(to_move_ - from_move_) * half;
    return {size + growth,
            size * turn + growth,
            move,
            turn,
            growth > 0 ? 1 + growth / size : 1,
            length_of(mix(from_move_, to_move_, t)) + move};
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

  Vec3<double> from_move_, to_move_, from_scale_, to_scale_;
  Quaternion<double> from_, to_;
  double arc_;  ///< Between the quaternions: half the angle of the turn.
};

}  // namespace footing::detail::inline FOOTING_ISA
