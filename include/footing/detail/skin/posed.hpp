// A Skin in one pose: its vertices, and boxes that hold them.
#pragma once

#include "blend.hpp"
#include "layout.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Checks the matrices that shown vertices use, and finds their largest entries.
template <Scalar T>
class PaletteScan {
 public:
  bool add(const SkinData<T>& data, const Mat4<T>* palette, Run joints,
           PoseLimits<T>& limits) noexcept {
    for (const UsedJoint used : joints.of(data.used_joints)) {
      const T* numbers = &palette[used.joint][0].x;
      auto beyond = is_beyond(V::load(numbers), static_cast<T>(max_coordinate));
      FOOTING_UNROLL
      for (std::size_t i = V::width; i < 16; i += V::width) {
        beyond = either(beyond, is_beyond(V::load(numbers + i), static_cast<T>(max_coordinate)));
      }
      if (beyond.bits() != 0) return false;
      FOOTING_UNROLL
      for (std::size_t i = 0; i < largest_.size(); ++i)
        largest_[i] = max_of(largest_[i], abs_of(V::load(numbers + i * V::width)));
    }
    if (data.options.blending == Blending::linear) return true;
    for (const UsedJoint used : joints.of(data.used_joints)) {
      const auto matrix = Affine<T>::of(palette[used.joint]);
      if (!is_similarity(matrix)) return false;
      if (!used.blended) continue;
      limits.low_scale = min_of(limits.low_scale, uniform_scale(matrix));
      limits.high_scale = max_of(limits.high_scale, uniform_scale(matrix));
    }
    return true;
  }

  /// For each entry, its largest magnitude in any matrix.
  [[nodiscard]] Mat4<T> largest() const noexcept {
    Mat4<T> matrix;
    for (std::size_t i = 0; i < largest_.size(); ++i)
      largest_[i].store(&matrix[0].x + i * V::width);
    return matrix;
  }

 private:
  using V = Lanes<T>;
  std::array<V, 16 / V::width> largest_{};
};

/// How much a transform, without its move, can enlarge the largest coordinate.
template <Scalar T>
double infinity_norm(const Mat4<T>& m) noexcept {
  return largest_magnitude(to_vec3(Affine<T>::of(m).turn_extent({1, 1, 1})));
}

template <Scalar T>
PoseLimits<T> limits_of(const SkinData<T>& data, const BasicPose<T>& pose) noexcept {
  PoseLimits<T> limits;
  if (!expect(pose.palette.size() >= data.palette_size,
              "the pose's palette is shorter than Skin::palette_size()") ||
      !has_room(pose, data.morph_reach.size(), data.parts.size()) || !in_range(pose.to_world)) {
    return limits;
  }
  PaletteScan<T> scan;
  if (pose.shown.empty() && !scan.add(data, pose.palette.data(), data.all_joints, limits))
    return limits;
  for (std::size_t part = 0; !pose.shown.empty() && part < data.parts.size(); ++part) {
    if (pose.shown[part] != 0 &&
        !scan.add(data, pose.palette.data(), data.parts[part].joints, limits))
      return limits;
  }
  std::size_t roundings =
      2 * data.most_influences + (data.options.blending == Blending::linear ? 24 : 128);
  limits.rest = data.reach;
  for (std::size_t m = 0; !pose.morph_weights.empty() && m < data.morph_reach.size(); ++m) {
    if (!in_range(pose.morph_weights[m])) return limits;
    limits.rest += double{abs_of(pose.morph_weights[m])} * data.morph_reach[m];
    roundings += pose.morph_weights[m] != 0 ? 2U : 0U;
  }
  const Mat4<T> largest = scan.largest();
  const double skinned =
      (infinity_norm(largest) * limits.rest + largest_magnitude(Vec3<T>(largest[3]))) *
      data.weight_sum;
  limits.reach = infinity_norm(pose.to_world) * skinned;
  limits.usable = max_of(max_of(skinned, limits.reach), limits.rest * data.weight_sum) <= max_posed;
  if (!limits.usable) return limits;
  const double relative = static_cast<double>(roundings) * roundoff<T>;
  limits.error_bound = static_cast<T>(relative * skinned) + underflow_guard<T>;
  limits.margin = static_cast<T>(relative * limits.reach) + underflow_guard<T>;
  limits.low_scale = min_of(limits.low_scale, limits.high_scale);
  return limits;
}

/// A register of rest boxes, morphed.
template <class V>
struct RestBox {
  Triple<V> center, extent;
  V center_w, extent_w;
};

template <Scalar T>
class Skinner {
 public:
  using V = Lanes<T>;

  /// The limits must be `usable`.
  Skinner(const SkinData<T>& skin, const BasicPose<T>& its_pose,
          const PoseLimits<T>& its_limits) noexcept
      : data(skin), pose(its_pose), limits(its_limits), world(Affine<V>::of(its_pose.to_world)) {}

  const SkinData<T>& data;
  const BasicPose<T>& pose;
  PoseLimits<T> limits;
  Affine<V> world;

  /// One register of a block's vertices, morphed but not yet skinned.
  [[nodiscard]] FOOTING_INLINE Triple<V> morphed(const VertexBlock<T>& block,
                                                 std::size_t lane) const noexcept {
    Triple<V> points = load_triple(block.positions, lane);
    if (pose.morph_weights.empty()) return points;
    for (const MorphRow<T>& row : block.morphs.of(data.morph_rows)) {
      const V weight = pose.morph_weights[row.morph];
      const Triple<V> offsets = load_triple(row.offsets, lane);
      points = each_axis([&](std::size_t a) { return mul_add(weight, offsets[a], points[a]); });
    }
    return points;
  }

  [[nodiscard]] FOOTING_INLINE Affine<V> blend(const VertexBlock<T>& block,
                                               std::size_t lane) const noexcept {
    const Influences influences{block.influences.of(data.influences), lane};
    if (data.options.blending == Blending::linear)
      return blend_linear<V>(pose.palette.data(), influences);
    return blend_dual<V>(pose.palette.data(), influences);
  }

  [[nodiscard]] FOOTING_INLINE Triple<V> turned(const VertexBlock<T>& block,
                                                std::size_t lane) const noexcept {
    const Influences influences{block.influences.of(data.influences), lane};
    if (data.options.blending == Blending::linear) [[likely]] {
      return world.turn(
          blend_linear<V>(pose.palette.data(), influences).apply(morphed(block, lane)));
    }
    return world.turn(blend_dual<V>(pose.palette.data(), influences).apply(morphed(block, lane)));
  }

  /// From turned to world coordinates.
  [[nodiscard]] FOOTING_INLINE Triple<V> moved(const Triple<V>& p) const noexcept {
    return {p[0] + world.move[0], p[1] + world.move[1], p[2] + world.move[2]};
  }

  [[nodiscard]] BasicAabb<T> moved(const BasicAabb<T>& box) const noexcept {
    const Vec3<T> move(pose.to_world[3]);
    return box.empty() ? BasicAabb<T>{} : BasicAabb<T>{box.min + move, box.max + move};
  }

  [[nodiscard]] FOOTING_INLINE RestBox<V> morphed(const BoxRow<T>& row,
                                                  std::size_t lane) const noexcept {
    RestBox<V> box{load_triple(row.center, lane), load_triple(row.extent, lane),
                   V::load(&row.center_w[lane]), V::load(&row.extent_w[lane])};
    if (pose.morph_weights.empty()) return box;
    for (const MorphBoxRow<T>& morph : row.morphs.of(data.morph_boxes)) {
      const T weight = pose.morph_weights[morph.morph];
      if (weight == 0) continue;
      FOOTING_UNROLL
      for (std::size_t a = 0; a < 3; ++a) {
        box.center[a] = mul_add(V(weight), V::load(&morph.center[a][lane]), box.center[a]);
        box.extent[a] = mul_add(V(abs_of(weight)), V::load(&morph.extent[a][lane]), box.extent[a]);
      }
    }
    return box;
  }

  /// A joint's matrix. Those of hidden parts were not checked, so the identity stands in for them.
  [[nodiscard]] FOOTING_INLINE const Mat4<T>& matrix(std::uint32_t joint,
                                                     bool shown = true) const noexcept {
    return *(joint != no_joint && shown ? pose.palette.data() + joint : &identity_);
  }

  /// The matrices of one side of a register of pairs.
  [[nodiscard]] FOOTING_INLINE Affine<V> matrices(const JointBoxRow<T>& row, std::size_t lane,
                                                  std::uint32_t JointPair::*side) const noexcept {
    std::array<const T*, V::width> numbers;
    if (pose.shown.empty() && data.options.weights == Weights::normalize) {
      FOOTING_UNROLL
      for (std::size_t i = 0; i < V::width; ++i)
        numbers[i] = &pose.palette[row.pairs[lane + i].*side][0].x;
    } else {
      for (std::size_t i = 0; i < V::width; ++i) {
        numbers[i] = &matrix(row.pairs[lane + i].*side, is_shown(pose, row.parts[lane + i]))[0].x;
      }
    }
    return Affine<V>::gather(numbers.data());
  }

  /// The lanes of a row whose parts are shown.
  [[nodiscard]] FOOTING_INLINE unsigned shown_lanes(const JointBoxRow<T>& row) const noexcept {
    if (pose.shown.empty()) return (1U << row_size) - 1;
    unsigned lanes = 0;
    for (std::size_t lane = 0; lane < row_size; ++lane)
      lanes |= (pose.shown[row.parts[lane]] != 0 ? 1U : 0U) << lane;
    return lanes;
  }

 private:
  struct Influences {
    std::span<const InfluenceRow<T>> rows;
    std::size_t lane;

    [[nodiscard]] std::size_t size() const noexcept { return rows.size(); }
    [[nodiscard]] std::uint32_t joint(std::size_t k) const noexcept { return rows[k].joint; }
    [[nodiscard]] V weight(std::size_t k) const noexcept { return V::load(&rows[k].weights[lane]); }
    [[nodiscard]] bool has_pivot(std::size_t k) const noexcept { return rows[k].pivots != 0; }
    [[nodiscard]] V is_pivot(std::size_t k) const noexcept {
      return lanes_of_bits<T>(static_cast<unsigned>(rows[k].pivots) >> lane);
    }
  };

  Mat4<T> identity_{1};
};

}  // namespace footing::detail::inline FOOTING_ISA
