// Where a pose can put the vertices of a rest box, for each way of blending.
#pragma once

#include "posed.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// A vertex lies in the convex hull of its boxes' images.
template <Scalar T>
class LinearJointBounds {
 public:
  using V = Lanes<T>;

  /// One pair in every lane.
  FOOTING_INLINE LinearJointBounds(const Skinner<T>& posed, JointPair pair) noexcept
      : LinearJointBounds(posed, Affine<V>::of(posed.matrix(pair.joint))) {}
  /// A register of a row's pairs.
  FOOTING_INLINE LinearJointBounds(const Skinner<T>& posed, const JointBoxRow<T>& row,
                                   std::size_t lane) noexcept
      : LinearJointBounds(posed, posed.matrices(row, lane, &JointPair::joint)) {}

  [[nodiscard]] FOOTING_INLINE LaneBox<V> posed_box(const RestBox<V>& box) const noexcept {
    const auto& rows = matrix_.rows;
    const auto& move = matrix_.move;
    return LaneBox<V>::around(each_axis([&](std::size_t a) {
                                return mul_add(move[a], box.center_w, dot_of(rows[a], box.center));
                              }),
                              each_axis([&](std::size_t a) {
                                return mul_add(abs_of(move[a]), box.extent_w, margin_) +
                                       dot_of(magnitudes_of(rows[a]), box.extent);
                              }));
  }

 private:
  FOOTING_INLINE LinearJointBounds(const Skinner<T>& posed, const Affine<V>& joint) noexcept
      : margin_(posed.limits.margin) {
    const Triple<V> x = posed.world.turn(joint.column(0));
    const Triple<V> y = posed.world.turn(joint.column(1));
    const Triple<V> z = posed.world.turn(joint.column(2));
    matrix_ = {{{{x[0], y[0], z[0]}, {x[1], y[1], z[1]}, {x[2], y[2], z[2]}}},
               posed.world.turn(joint.move)};
  }

  Affine<V> matrix_;
  V margin_;
};

/// A vertex lies in the image of one of its boxes.
///
/// Let joint i alone take the scaled vertex to y_i, and let joint 0, which signs follow, have
/// weight w. The blend is no further from y_0 than the weighted sum of |y_i - y_0|, over the length
/// of the summed quaternion. That length is at least its part along joint 0's, so for some i the
/// distance is at most (1 - w) |y_i - y_0| / (w + (1 - w) |q_i · q_0|).
template <Scalar T>
class DualJointBounds {
 public:
  using V = Lanes<T>;

  DualJointBounds(const Skinner<T>& posed, JointPair pair) noexcept
      : DualJointBounds(posed, Affine<V>::of(posed.matrix(pair.joint)),
                        Affine<V>::of(posed.matrix(pair.other))) {}
  DualJointBounds(const Skinner<T>& posed, const JointBoxRow<T>& row, std::size_t lane) noexcept
      : DualJointBounds(posed, posed.matrices(row, lane, &JointPair::joint),
                        posed.matrices(row, lane, &JointPair::other)) {}

  [[nodiscard]] FOOTING_NOINLINE LaneBox<V> posed_box(const RestBox<V>& box) const noexcept {
    const PoseLimits<T>& limits = posed_.limits;
    const V weight = clamp_to<V>(box.center_w - box.extent_w - 4 * roundoff<T>, T{0}, T{1});
    // Other joints can change the scale by no more than their share of the weight allows.
    const V others = V(1) - weight;
    const V low = mul_add(others, min_of(V(limits.low_scale) - scale_, V(0)), scale_);
    const V high = mul_add(others, max_of(V(limits.high_scale) - scale_, V(0)), scale_);
    const auto center =
        each_axis([&](std::size_t a) { return box.center[a] * (high + low) * T{0.5}; });
    const auto extent = each_axis([&](std::size_t a) {
      return mul_add(abs_of(box.center[a]), (high - low) * T{0.5}, box.extent[a] * high);
    });

    const Triple<V> here = pivot_.apply(center);
    const Triple<V> there = other_.apply(center);
    const auto gap = each_axis([&](std::size_t a) { return there[a] - here[a]; });
    const V apart = mul_add(chord_, sqrt_of(dot_of(extent, extent)), sqrt_of(dot_of(gap, gap)));
    const V stray = mul_add(others, apart, V(3 * limits.error_bound)) /
                    max_of(mul_add(others, cosine_, weight), V(0x1p-24F));
    const Triple<V> turned = pivot_.turn_extent(extent);
    return LaneBox<V>::around(
        posed_.world.turn(here),
        posed_.world.turn_extent(each_axis([&](std::size_t a) { return turned[a] + stray; })));
  }

 private:
  FOOTING_NOINLINE DualJointBounds(const Skinner<T>& posed, const Affine<V>& pivot,
                                   const Affine<V>& other) noexcept
      : posed_(posed), scale_(uniform_scale(pivot)) {
    const Quaternion<V> p = rotation_of(pivot, scale_);
    const Quaternion<V> q = rotation_of(other, uniform_scale(other));
    pivot_ = {p.matrix(1), pivot.move};
    other_ = {q.matrix(1), other.move};
    Quaternion<V> difference = p;
    difference.add(q, select(p.dot(q) < T{0}, V(1), V(-1)));
    chord_ = sqrt_of(difference.dot(difference)) * T{2};
    cosine_ = max_of(abs_of(p.dot(q)) - posed.limits.cosine_error_bound, V(0));
  }

  const Skinner<T>& posed_;
  V scale_;
  Affine<V> pivot_, other_;  ///< Without their scales.
  V chord_;                  ///< Bounds how far apart the two rotations take a unit vector.
  V cosine_;
};

/// Calls `query(posed, tag)`, where `typename decltype(tag)::type` is the skin's bounds. Gives
/// `Answer{}` for an empty skin and for a pose that cannot be used.
template <class Answer, Scalar T, class Query>
Answer with_pose(const SkinHandle<T>& skin, const BasicPose<T>& pose, Query query) noexcept {
  const SkinData<T>* data = Access::data(skin);
  if (data == nullptr) return {};
  const PoseLimits<T> limits = limits_of(*data, pose);
  if (!limits.usable) return {};
  const Skinner<T> posed(*data, pose, limits);
  if (data->options.blending == Blending::linear)
    return query(posed, std::type_identity<LinearJointBounds<T>>{});
  return query(posed, std::type_identity<DualJointBounds<T>>{});
}

/// The turned boxes of one register of a boxes row.
template <class Bounds, Scalar T>
FOOTING_INLINE LaneBox<Lanes<T>> posed_boxes(const Skinner<T>& posed, const JointBoxRow<T>& row,
                                             std::size_t lane) noexcept {
  return Bounds(posed, row, lane).posed_box(posed.morphed(row.boxes, lane));
}

}  // namespace footing::detail::inline FOOTING_ISA
