// A node's place at one key of a clip, and how far it can get between two keys.
#pragma once

#include "../../skin/types.hpp"
#include "polar.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Bounds on a transform x -> A x + b over an interval of time. A' and b' are any of its values
/// there, A and b are those in the middle, and |A| is the most by which A can lengthen a vector.
struct MotionBound {
  double norm = 1;        ///< Bounds |A'|.
  double linear = 0;      ///< Bounds |A' - A|.
  double shift = 0;       ///< Bounds |b' - b|.
  double angle = 0;       ///< Bounds the angle of U, the turn that the nodes' rotations make.
  double distortion = 0;  ///< Bounds |A' - U A|.
  double anisotropy = 0;  ///< Bounds |A - B|, for some B that keeps angles and has |B| <= `norm`.
  double offset = 0;      ///< Bounds |b'|.

  /// The bound for this transform after a child x -> C x + d, which is x -> A C x + A d + b. It
  /// comes from A' C' - A C = (A' - A) C' + A (C' - C), and likewise with d in the place of C.
  ///
  /// For the distortion, the child's turn W must be moved out past A = B + N. That is exact for B,
  /// which only changes its axis, and for N it is off by at most 2 |N| |W - I|.
  [[nodiscard]] MotionBound after(const MotionBound& child) const noexcept {
    return {norm * child.norm,
            linear * child.norm + norm * child.linear,
            shift + linear * child.offset + norm * child.shift,
            angle + child.angle,
            distortion * child.norm + norm * child.distortion +
                2 * anisotropy * child.angle * child.norm,
            anisotropy * child.norm + norm * child.anisotropy,
            offset + norm * child.offset};
  }
};

/// Bounds |A|, and is exact if A keeps angles. The square of |A| is the largest eigenvalue of A
/// times its transpose, which is at most that product's largest sum of magnitudes along a row.
inline double norm_bound(const Matrix3<double>& a) noexcept {
  return sqrt_of(max_component(each_axis([&a](std::size_t r) {
    return abs_of(dot_of(a[r], a[0])) + abs_of(dot_of(a[r], a[1])) + abs_of(dot_of(a[r], a[2]));
  })));
}

/// How far a joint's rotation and stretch can get from those in the middle of an interval.
struct PolarDrift {
  double angle = 0;    ///< In radians.
  double stretch = 0;  ///< Bounds |S' - S|.
};

/// For a joint A = R S that becomes U A + E, where U turns by at most `angle` and |E| is at most
/// `distortion`.
///
/// U alone turns R and leaves S. E moves R by at most 2 |E| over the sum of the smallest singular
/// values before and after (Li, "New Perturbation Bounds for the Unitary Polar Factor", 1995), and
/// a chord c spans an angle of at most c π / 2. Near the limits of polar.hpp, R can jump anywhere.
/// S is the transpose of R times A, so it moves by at most |E| plus |A| times as far as R did.
inline PolarDrift polar_drift(const Matrix3<double>& matrix, double angle,
                              double distortion) noexcept {
  const double norm = norm_bound(matrix);
  const Matrix3<double> cofactors = cofactors_of(matrix);
  const double smallest =
      abs_of(dot_of(matrix[0], cofactors[0])) / max_of(norm_bound(cofactors), 1e-100);
  const bool steady = smallest - distortion > 4 * line_limit * (norm + distortion) + 1e-29;
  const double chord = steady ? min_of(2 * distortion / (2 * smallest - distortion), 2.0) : 2;
  return {angle + chord * std::numbers::pi / 2, distortion + norm * chord};
}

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
    const double least = min_component(splat<double>(magnitudes(mix(from_scale_, to_scale_, t))));
    return {size + growth, size * angle + growth, shift, angle, growth, (size - least) / 2, offset};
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
