// From the screen into the world: the ray under a cursor, and the frustum of a rectangle.
#pragma once

#include "../exact/predicates.hpp"
#include "entry.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

using Point4 = glm::vec<4, double>;

/// The near plane's depth and the far plane's.
inline Point2 depth_range(ClipDepth depth) noexcept {
  if (depth == ClipDepth::negative_one_to_one) return {-1, 1};
  if (depth == ClipDepth::zero_to_one) return {0, 1};
  return {1, depth == ClipDepth::one_to_zero ? 0 : -1};
}

/// What is wrong with a camera's matrices, if anything.
template <Scalar T>
Fault camera_fault(const BasicCamera<T>& camera) noexcept {
  if (!in_range(camera.view) || !in_range(camera.projection)) {
    return Error{ErrorCode::not_finite, 0, 0, 0,
                 "a camera matrix holds NaN, infinity or a number beyond 1e12 (does the camera "
                 "look along its up vector?)"};
  }
  if (abs_of(glm::determinant(Mat4<double>(camera.view))) < 1e-100 ||
      abs_of(glm::determinant(Mat4<double>(camera.projection))) < 1e-100) {
    return Error{ErrorCode::singular_matrix, 0, 0, 0,
                 "a camera matrix cannot be inverted (is the near plane at zero?)"};
  }
  return std::nullopt;
}

/// A cursor in normalised device coordinates.
template <Scalar T>
Result<Point2> to_device(const Vec2<T>& cursor, const BasicViewport<T>& viewport) noexcept {
  const auto usable = [](const Vec2<T>& p) { return in_range(p.x) && in_range(p.y); };
  if (!usable(cursor) || !usable(viewport.origin) || !usable(viewport.size)) {
    return Error{ErrorCode::not_finite, 0, 0, 0,
                 "the cursor or the viewport holds NaN, infinity or a number beyond 1e12 (is the "
                 "cursor in the window?)"};
  }
  if (min_of(viewport.size.x, viewport.size.y) < static_cast<T>(1e-12)) {
    return Error{ErrorCode::bad_camera, 0, 0, 0,
                 "the viewport has no area (is the window minimised?)"};
  }
  const Point2 device =
      (Point2(cursor) - Point2(viewport.origin)) / Point2(viewport.size) * 2.0 - 1.0;
  return Point2(device.x, viewport.y_down ? -device.y : device.y);
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
Result<BasicRay<T>> CameraSetup<T, Isa>::ray(const Vec2<T>& cursor,
                                             const BasicViewport<T>& viewport,
                                             const BasicCamera<T>& camera) noexcept {
  const Result<Point2> device = to_device(cursor, viewport);
  if (!device) return device.error();
  if (const Fault fault = camera_fault(camera)) return *fault;
  // The ends stay homogeneous, so a far plane at infinity is no special case; and in the camera's
  // space, so its distance from the origin costs the direction no digits.
  const Mat4<double> unproject = glm::inverse(Mat4<double>(camera.projection));
  const Point4 start = unproject * Point4(*device, depth_range(camera.depth).x, 1);
  const Point4 end = unproject * Point4(*device, depth_range(camera.depth).y, 1);
  const Mat4<double> to_world = glm::inverse(Mat4<double>(camera.view));
  const Point3 origin(to_world * start);
  if (start.w * unlimited <= largest_magnitude(origin) || end.w > start.w * (1 + 1e-6)) {
    return Error{
        ErrorCode::bad_camera, 0, 0, 0,
        "the projection's near plane is not nearer than its far plane (is Camera::depth right?)"};
  }
  const Point3 along(to_world * Point4(Point3(end) * start.w - Point3(start) * end.w, 0));
  const Point3 direction = unit_or_zero(along);
  const double length = lockstep_dot(along, direction);
  const T max_distance = length < start.w * end.w * unlimited
                             ? static_cast<T>(length / (start.w * end.w))
                             : unlimited_v<T>;
  return BasicRay<T>{Vec3<T>(origin / start.w), Vec3<T>(direction), max_distance};
}

/// Each plane is a sum of rows of the matrix from the world to clip space (Gribb and Hartmann,
/// "Fast Extraction of Viewing Frustum Planes from the World-View-Projection Matrix", 2001).
template <Scalar T, class Isa>
Result<BasicFrustum<T>> CameraSetup<T, Isa>::frustum(const Vec2<T>& from, const Vec2<T>& to,
                                                     const BasicViewport<T>& viewport,
                                                     const BasicCamera<T>& camera) noexcept {
  const auto a = to_device(from, viewport);
  const auto b = to_device(to, viewport);
  if (!a || !b) return (a ? b : a).error();
  if (const Fault fault = camera_fault(camera)) return *fault;
  const Mat4<double> rows =
      glm::transpose(Mat4<double>(camera.projection) * Mat4<double>(camera.view));
  const Point2 depths = depth_range(camera.depth);
  const Point3 first(*a, depths.x);
  const Point3 second(*b, depths.y);
  BasicFrustum<T> out;
  std::size_t count = 0;
  for (int axis = 0; axis < 3; ++axis) {
    for (const Point4& plane : {rows[axis] - rows[3] * min_of(first[axis], second[axis]),
                                rows[3] * max_of(first[axis], second[axis]) - rows[axis]}) {
      const double length = sqrt_of(lockstep_dot(Point3(plane), Point3(plane)));
      // A far plane at infinity has no normal, and becomes a plane of zeros.
      const bool bounds = abs_of(plane.w) < length * unlimited;
      out.planes[count++] = glm::vec<4, T>(bounds ? plane / length : Point4(0));
    }
  }
  return out;
}

}  // namespace footing::detail
