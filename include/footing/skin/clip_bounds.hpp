// A box that holds a character through a whole clip.
#pragma once

#include "../core/ranges.hpp"
#include "skin.hpp"

namespace footing::inline FOOTING_ISA {

/// A box that holds the character at every moment of `clip`, in the space of the root nodes. For
/// load time.
///
/// It holds where, between two keys, translations, scales and morph weights are linear in time, and
/// rotations take the shorter way by slerp or by a normalised linear blend. It holds for stepped
/// keys too, but not for cubic splines, nor from the last key back to the first.
///
/// `parents[i]` is the parent of node i, or -1 for a root. The skin's mesh must have had `joints`.
/// Gives an `Error` if it had none, if a parent is not there or is in a cycle, if sizes disagree,
/// or if a pose is not finite or is one that the skin's dual quaternions cannot take.
template <Scalar T, IndexBuffer Parents>
Result<BasicAabb<T>> clip_bounds(const BasicSkin<T>& skin, const Parents& parents,
                                 const BasicClip<T>& clip) {
  return FOOTING_DISPATCH(SkinQueries, clip_bounds, T)(skin, detail::parent_source(parents), clip);
}

}  // namespace footing::inline FOOTING_ISA
