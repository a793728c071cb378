// A camera and the rectangle that it draws to.
#pragma once

#include "../core/shapes.hpp"

namespace footing {

/// The depths that a projection gives its near and its far plane. The far plane may be at infinity.
enum class ClipDepth {
  negative_one_to_one,  ///< OpenGL, and glm's default.
  zero_to_one,          ///< Direct3D, Vulkan and Metal.
  one_to_zero,          ///< Those, reversed.
  one_to_negative_one,  ///< OpenGL, reversed.
};

/// The rectangle of a window that a camera draws to, in the units of the cursor.
template <Scalar T>
struct BasicViewport {
  Vec2<T> origin{0};  ///< Its corner with the lowest cursor coordinates.
  Vec2<T> size{0};    ///< Its width and height.
  /// Whether the cursor's y grows against clip space's. With the cursor's zero at the top, that is
  /// true for OpenGL and Direct3D, and false for a projection that was flipped for Vulkan.
  bool y_down = true;
};

/// The matrices that a scene is drawn with. Perspective or orthographic, of either handedness.
template <Scalar T>
struct BasicCamera {
  Mat4<T> view{1};                                   ///< From the world to the camera.
  Mat4<T> projection{1};                             ///< From the camera to clip space.
  ClipDepth depth = ClipDepth::negative_one_to_one;  ///< What `projection` was made for.
};

using Viewport = BasicViewport<float>;  ///< In `float`.
using Camera = BasicCamera<float>;      ///< In `float`.

}  // namespace footing
