// A ray against one triangle, box or sphere.
#pragma once

#include "entry.hpp"
#include "ray_triangle.hpp"

namespace footing::detail {
inline namespace FOOTING_ISA {

/// Where a line goes into or out of a solid.
struct SolidCrossing {
  double distance;
  Point3 normal;
};

/// The first of a solid's two crossings that `search` accepts.
template <Scalar T>
std::optional<BasicRayHit<T>> solid_hit(const RaySearch<T>& search, const SolidCrossing& in,
                                        const SolidCrossing& out) noexcept {
  for (const SolidCrossing* crossing : {&in, &out}) {
    if (!search.accepts(crossing->distance) || (crossing == &out && search.front_only)) continue;
    const Vec3<T> point(search.origin + search.direction * crossing->distance);
    return BasicRayHit<T>{static_cast<T>(abs_of(crossing->distance)),
                          point,
                          Vec3<T>(crossing->normal),
                          Vec3<T>(0),
                          0,
                          all_tags,
                          crossing == &in};
  }
  return std::nullopt;
}

/// Whether a line meets a box, exactly: seen along each axis, the box has corners on both sides.
inline bool line_meets_box(const Point3& low, const Point3& high, const Point3& origin,
                           const Point3& direction) noexcept {
  for (int i = 0; i < 3; ++i) {
    if (direction[i] == 0 && (origin[i] < low[i] || origin[i] > high[i])) return false;
    const int j = (i + 1) % 3;
    const auto side = [&](bool left) {
      ExactSum<2, 4> sum;
      sum.add({direction[i], (direction[i] > 0) == left ? high[j] : low[j]});
      sum.add({-direction[i], origin[j]});
      sum.add({-direction[j], (direction[j] > 0) == left ? low[i] : high[i]});
      sum.add({direction[j], origin[i]});
      return sum.value().fraction;
    };
    if (side(true) < 0 || side(false) > 0) return false;
  }
  return true;
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
std::optional<BasicRayHit<T>> ShapeTests<T, Isa>::raycast(
    const BasicTriangle<T>& triangle, const BasicRay<T>& ray,
    const BasicRayOptions<T>& options) noexcept {
  if (!can_cast(ray, options) || !in_range(triangle) || options.mask == 0) return std::nullopt;
  RaySearch<T> search(ray, options);
  search.offer(triangle, 0);
  return search.hit();
}

template <Scalar T, class Isa>
std::optional<BasicRayHit<T>> ShapeTests<T, Isa>::raycast(
    const BasicAabb<T>& box, const BasicRay<T>& ray, const BasicRayOptions<T>& options) noexcept {
  if (!can_cast(ray, options) || !is_finite(box.min) || !is_finite(box.max) || box.empty() ||
      options.mask == 0)
    return std::nullopt;
  const RaySearch<T> search(ray, options);
  // The slab test: the line is in the box from its last entry to its first exit.
  SolidCrossing in{-unlimited_v<double>, Point3(0)};
  SolidCrossing out{unlimited_v<double>, Point3(0)};
  for (int axis = 0; axis < 3; ++axis) {
    const double step = search.direction[axis];
    if (step == 0) {
      if (ray.origin[axis] < box.min[axis] || ray.origin[axis] > box.max[axis]) return std::nullopt;
      continue;
    }
    const auto crossing = [&](bool high) {
      Point3 normal(0);
      normal[axis] = high ? 1 : -1;
      return SolidCrossing{
          ratio({(high ? box.max : box.min)[axis] - search.origin[axis], 0}, {step, 0}), normal};
    };
    if (const SolidCrossing first = crossing(step < 0); first.distance > in.distance) in = first;
    if (const SolidCrossing last = crossing(step > 0); last.distance < out.distance) out = last;
  }
  // Each distance is one difference and one division, so the two are off by 4u together. Where they
  // are nearer than twice that, the line grazes an edge and the exact test decides.
  const double error_bound =
      8 * roundoff<double> * max_of(abs_of(in.distance), abs_of(out.distance));
  if (in.distance - out.distance > error_bound ||
      (out.distance - in.distance <= error_bound &&
       !line_meets_box(Point3(box.min), Point3(box.max), search.origin, search.direction))) {
    return std::nullopt;
  }
  auto hit = solid_hit(search, in, out);
  // The point goes exactly onto the face that was hit, and within its edges.
  for (int axis = 0; hit && axis < 3; ++axis) {
    const T side = hit->normal[axis];
    hit->point[axis] = clamp_to(hit->point[axis], (side > 0 ? box.max : box.min)[axis],
                                (side < 0 ? box.min : box.max)[axis]);
  }
  return hit;
}

template <Scalar T, class Isa>
std::optional<BasicRayHit<T>> ShapeTests<T, Isa>::raycast(
    const BasicSphere<T>& sphere, const BasicRay<T>& ray,
    const BasicRayOptions<T>& options) noexcept {
  if (!can_cast(ray, options) || !is_within(sphere.center, T{unlimited}) ||
      !is_within(sphere.radius, T{unlimited}) || sphere.empty() || options.mask == 0) {
    return std::nullopt;
  }
  // This works from the line's nearest point to the centre, because the quadratic's discriminant
  // cancels for a small, far sphere (Haines, Günther and Akenine-Möller, "Precision Improvements
  // for Ray/Sphere Intersection", 2019).
  const RaySearch<T> search(ray, options);
  const Point3 unit = unit_or_zero(search.direction);
  const Point3 start = search.origin - Point3(sphere.center);
  const double middle = -lockstep_dot(start, unit);
  const Point3 nearest = start + unit * middle;
  const double gap = lockstep_dot(nearest, unit_or_zero(nearest));
  if (gap > sphere.radius) return std::nullopt;
  const double half = sqrt_of(sphere.radius - gap) * sqrt_of(sphere.radius + gap);
  const auto crossing = [&](double side) {
    const Point3 normal =
        sphere.radius > 0 ? unit_or_zero(nearest + unit * (side * half)) : unit * side;
    return SolidCrossing{
        ratio({middle + side * half, 0}, {lockstep_dot(search.direction, unit), 0}), normal};
  };
  return solid_hit(search, crossing(-1), crossing(1));
}

}  // namespace footing::detail
