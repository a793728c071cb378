// The matrices that a vertex shader gets.
#pragma once

#include "../detail/geometry/affine.hpp"
#include "types.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
void fill_palette(std::span<const BasicJoint<T>> joints, std::span<const Mat4<T>> node_worlds,
                  std::span<Mat4<T>> out) noexcept {
  if (!expect(out.size() >= joints.size(), "compute_palette: out is shorter than joints")) return;
  for (const BasicJoint<T>& joint : joints) {
    if (!expect(joint.node < node_worlds.size(),
                "compute_palette: a joint's node is beyond node_worlds"))
      return;
  }
  for (std::size_t i = 0; i < joints.size(); ++i) {
    out[i] = lockstep_product(node_worlds[joints[i].node], joints[i].inverse_bind);
  }
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// Writes each joint's palette entry: its node's world matrix times its inverse bind matrix.
///
/// `out` needs a matrix for each joint, and `node_worlds` one for each node that a joint names.
inline void compute_palette(std::span<const Joint> joints, std::span<const Mat4<float>> node_worlds,
                            std::span<Mat4<float>> out) noexcept {
  detail::fill_palette(joints, node_worlds, out);
}

/// The same in `double`.
inline void compute_palette(std::span<const BasicJoint<double>> joints,
                            std::span<const Mat4<double>> node_worlds,
                            std::span<Mat4<double>> out) noexcept {
  detail::fill_palette(joints, node_worlds, out);
}

}  // namespace footing::inline FOOTING_ISA
