// How a body rests on its wheels or feet.
#pragma once

#include "../../ground/types.hpp"
#include "../base/function_ref.hpp"
#include "../geometry/projected_triangle.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// The angle of a slope, from -π/2 to π/2. Unlike the standard library's, its bits are the same
/// everywhere. It halves the angle four times, to below 0.1, and sums nine terms of the Taylor
/// series.
inline double lockstep_atan(double slope) noexcept {
  double x = clamp_to(slope, -1e100, 1e100);
  for (int halving = 0; halving < 4; ++halving) x /= 1 + sqrt_of(1 + rounded(x * x));
  double series = 0;
  for (int n = 17; n > 0; n -= 2) series = 1.0 / n - rounded(rounded(x * x) * series);
  return 16 * x * series;
}

/// Over (right, ahead), the height is z + x * right + y * ahead.
using Plane = Point3;

inline double height_on(const Plane& plane, const Point3& p) noexcept {
  return lockstep_dot(plane, Point3(p.x, p.y, 1));
}

/// Finds the plane that no support is above and that is lowest at the origin: the face of their
/// upper convex hull that lies over the origin. Supports are (right, ahead, height). There are at
/// most 32, so it tries every three.
class RestingPlane {
 public:
  /// `error_bound` is how far rounding may have moved a height.
  RestingPlane(std::span<const Point3> supports, double error_bound) noexcept
      : supports_(supports) {
    // Where the origin is on a line between two supports, the body could rock: it takes the mean.
    double lowest = unlimited_v<double>;
    for_each_face(error_bound,
                  [&](const Plane& face, bool /*around*/) { lowest = min_of(lowest, face.z); });
    double count = 0;
    for_each_face(error_bound, [&](const Plane& face, bool around) {
      if (face.z > lowest + error_bound) return;
      plane += face;
      ++count;
      stable = stable || around;
    });
    plane = count > 0 ? plane / count : along_line();
    plane.z += penetration(plane);
  }

  Plane plane{0};
  bool stable = false;

 private:
  /// How far the highest support is above a plane.
  [[nodiscard]] double penetration(const Plane& face) const noexcept {
    double most = -unlimited_v<double>;
    for (const Point3& p : supports_) most = max_of(most, p.z - height_on(face, p));
    return most;
  }

  /// Visits each plane through three supports that no other is above, and says whether those three
  /// surround the origin.
  template <class Visit>
  void for_each_face(double error_bound, Visit visit) const noexcept {
    for (std::size_t i = 0; i < supports_.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        for (std::size_t k = 0; k < j; ++k) {
          const Triple<Point3> p{supports_[i], supports_[j], supports_[k]};
          const Point3 normal = lockstep_cross(p[1] - p[0], p[2] - p[0]);
          const Point2 first(p[1] - p[0]);
          const Point2 second(p[2] - p[0]);
          const double size = lockstep_dot(first, first) + lockstep_dot(second, second);
          if (abs_of(normal.z) <= rounded(1e-6 * size) + 1e-100) continue;
          Plane face(-normal.x / normal.z, -normal.y / normal.z, 0);
          face.z = p[0].z - height_on(face, p[0]);
          if (penetration(face) > error_bound) continue;
          const auto weight = [&](std::size_t c) {
            return lockstep_cross(p[(c + 1) % 3], p[(c + 2) % 3]).z / normal.z;
          };
          visit(face, min_component(each_axis(weight)) >= -1e-6);
        }
      }
    }
  }

  /// For supports in a line: tilted as from one end of it to the other, and horizontal across it.
  [[nodiscard]] Plane along_line() const noexcept {
    Plane tilt(0);
    double longest = 1e-100;
    for (const Point3& from : supports_) {
      for (const Point3& to : supports_) {
        const Point3 along = to - from;
        const double length2 = lockstep_dot(Point2(along), Point2(along));
        if (length2 <= longest) continue;
        longest = length2;
        tilt = {along.x * along.z / length2, along.y * along.z / length2, 0};
      }
    }
    return tilt;
  }

  std::span<const Point3> supports_;
};

template <Scalar T>
FOOTING_NOINLINE std::optional<BasicFootprint<T>> find_footprint(
    FunctionRef<std::optional<T>(const Vec3<T>&)> height_at, Up up, const Vec3<T>& position,
    const Vec3<T>& heading, std::span<const Vec2<T>> contacts, T travel) noexcept {
  if (!expect(contacts.size() >= 3 && contacts.size() <= max_contacts,
              "footprint: give from 3 to 32 contacts") ||
      !in_range(position) || !is_finite(heading) || is_nan(travel))
    return std::nullopt;
  const GroundPoint<T> at = to_ground_space(position, up);
  const Point2 ahead(unit_or_zero(Point3(horizontal_part(to_ground_space(heading, up)), 0)));
  if (ahead == Point2(0)) return std::nullopt;
  const Point2 right(ahead.y, -ahead.x);

  std::array<Point3, max_contacts> supports;
  std::array<std::size_t, max_contacts> owners{};
  std::size_t count = 0;
  double size = 0;
  for (std::size_t i = 0; i < contacts.size(); ++i) {
    if (!in_range(contacts[i].x) || !in_range(contacts[i].y)) return std::nullopt;
    const Point2 own(contacts[i]);
    const Vec2<T> p(lockstep_step(lockstep_step(horizontal_part(at), right, own.x), ahead, own.y));
    const auto height = height_at(ground_to_world(Vec3<T>(p, at.h), up));
    if (!height) continue;
    owners[count] = i;
    supports[count] = {own, *height};
    size = max_of(size, largest_magnitude(supports[count++]));
  }
  if (count == 0) return std::nullopt;
  const RestingPlane rest({supports.data(), count}, rounded(16 * roundoff<T> * size));

  const Plane& plane = rest.plane;
  const Point2 downhill = lockstep_step(lockstep_step(Point2(0), right, -plane.x), ahead, -plane.y);
  const Vec3<T> normal(unit_or_zero(Point3(downhill, 1)));
  BasicFootprint<T> out{
      static_cast<T>(plane.z),
      static_cast<T>(lockstep_atan(plane.y)),
      static_cast<T>(lockstep_atan(plane.x / sqrt_of(1 + rounded(plane.y * plane.y)))),
      ground_to_world(normal, up),
      ~0U >> (32 - contacts.size()),
      rest.stable};
  // On a slope, a contact's height is also off by the rounding of its position.
  const double spread = rounded((abs_of(plane.x) + abs_of(plane.y)) *
                                (largest_magnitude(Point3(horizontal_part(at), 0)) + size));
  const double touching = max_of<double>(min_of<T>(finite_limit(travel), unlimited), 0) +
                          rounded(weight_error_bound<T> * size) + rounded(8 * roundoff<T> * spread);
  for (std::size_t i = 0; i < count; ++i) {
    if (height_on(plane, supports[i]) - supports[i].z <= touching)
      out.airborne &= ~(1U << owners[i]);
  }
  return out;
}

}  // namespace footing::detail::inline FOOTING_ISA
