// A horizontal disc and a triangle: whether they overlap as seen from above, and the lowest and
// highest points of the triangle in the overlap. This is what a probe with a radius asks.
#pragma once

#include "projected_triangle.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Whether radius² - |p - center|² is zero or more, exactly.
FOOTING_NOINLINE inline bool exactly_in_disc(Point2 p, Point2 center, double radius) noexcept {
  ExactSum<2, 7> sum;
  sum.add({radius, radius});
  for (int i = 0; i < 2; ++i) {
    sum.add({-p[i], p[i]});
    sum.add({2 * p[i], center[i]});
    sum.add({-center[i], center[i]});
  }
  return sum.value().fraction >= 0;
}

/// Whether radius² |b - a|² - cross(a - center, b - center)² is zero or more, exactly.
FOOTING_NOINLINE inline bool line_exactly_meets_disc(Point2 a, Point2 b, Point2 center,
                                                     double radius) noexcept {
  const std::array<Point2, 6> cross{{{a.x, b.y},
                                     {-a.y, b.x},
                                     {b.x, center.y},
                                     {-b.y, center.x},
                                     {center.x, a.y},
                                     {-center.y, a.x}}};
  ExactSum<4, 42> sum;
  for (const Point2& p : cross) {
    for (const Point2& q : cross) sum.add({-p.x, p.y, q.x, q.y});
  }
  for (int i = 0; i < 2; ++i) {
    sum.add({radius, radius, a[i], a[i]});
    sum.add({radius, radius, -2 * a[i], b[i]});
    sum.add({radius, radius, b[i], b[i]});
  }
  return sum.value().fraction >= 0;
}

/// A filtered predicate for a <= b, where neither is negative. `exact()` settles what is too close
/// to call.
///
/// The least accurate value that comes here is the square of a `signed_area`, which is off by 2^-26
/// of itself; the others take a few roundings in double. So a difference of more than 2^-22 of b
/// has the right sign. The 2^-600 covers products that underflow.
template <class Exact>
FOOTING_INLINE bool filtered_at_most(double a, double b, Exact exact) noexcept {
  return abs_of(a - b) > rounded(0x1p-22 * b) + 0x1p-600 ? a < b : exact();
}

/// The part of a segment that is in a disc, as parameters from 0 at `a` to 1 at `b`. Whether there
/// is such a part is exact.
template <Scalar T>
std::optional<std::array<double, 2>> part_in_disc(Point2 a, Point2 b, Point2 center,
                                                  double radius) noexcept {
  const double square = rounded(radius * radius);
  const auto in_disc = [&](Point2 p) {
    return filtered_at_most(lockstep_dot(p - center, p - center), square,
                            [&] { return exactly_in_disc(p, center, radius); });
  };
  const bool from_inside = in_disc(a);
  const bool to_inside = in_disc(b);
  if (from_inside && to_inside) return std::array{0.0, 1.0};
  const Point2 along = b - a;
  const double length2 = lockstep_dot(along, along);
  const double nearest = lockstep_dot(center - a, along);
  const bool outside = !from_inside && !to_inside;
  if (outside && (nearest <= 0 || nearest >= length2)) return std::nullopt;
  const double cross = value_of(signed_area<T>(a, b, center));
  const double limit = rounded(square * length2);
  if (outside && !filtered_at_most(rounded(cross * cross), limit,
                                   [&] { return line_exactly_meets_disc(a, b, center, radius); }))
    return std::nullopt;
  const double half = sqrt_of(max_of(limit - rounded(cross * cross), 0.0));
  const auto parameter = [&](double scaled) {
    return scaled <= 0 ? 0 : scaled >= length2 ? 1 : scaled / length2;
  };
  return std::array{from_inside ? 0 : parameter(nearest - half),
                    to_inside ? 1 : parameter(nearest + half)};
}

/// The lowest and the highest point of a triangle under a disc.
struct DiscExtremes {
  TriangleSample<double> lowest, highest;
};

/// Gives no value if the disc misses the triangle, which faces up.
///
/// Height is linear, so each extreme is on the border of the overlap: on the rim straight up or
/// down the slope, or where an edge enters the disc or ends in it. On a horizontal triangle both
/// are the point nearest the centre.
template <Scalar T>
FOOTING_NOINLINE std::optional<DiscExtremes> extremes_in_disc(const ProjectedTriangle<T>& t,
                                                              Point2 center,
                                                              double radius) noexcept {
  const Triple<Point2> corners = corners_2d(t);
  const bool horizontal = lowest_height(t) == highest_height(t);
  DiscExtremes found{{unlimited_v<double>, Point3(0)}, {-unlimited_v<double>, Point3(0)}};
  double least_distance = unlimited_v<double>;
  const auto offer = [&](const Point3& weights, double distance) {
    const double height =
        clamp_to<double>(weighted_height(t, weights), lowest_height(t), highest_height(t));
    const bool nearer = horizontal && distance < least_distance;
    least_distance = min_of(least_distance, distance);
    if (nearer || height < found.lowest.height) found.lowest = {height, weights};
    if (nearer || height > found.highest.height) found.highest = {height, weights};
  };
  if (const auto weights = exact_weights<T>(corners, center)) offer(*weights, 0);
  for (int i = 0; i < 3; ++i) {
    const Point2 from = corners[static_cast<std::size_t>(i)];
    const Point2 to = corners[static_cast<std::size_t>(i + 1) % 3];
    const auto part = part_in_disc<T>(from, to, center, radius);
    if (!part) continue;
    const Point2 start = from - center;
    const double nearest = nearest_on_segment(Point3(start, 0), Point3(to - from, 0));
    const Point2 offset = lockstep_step(start, to - from, nearest);
    for (const double parameter : *part) {
      Point3 weights(0);
      weights[(i + 1) % 3] = horizontal ? nearest : parameter;
      weights[i] = 1 - weights[(i + 1) % 3];
      offer(weights, lockstep_dot(offset, offset));
    }
  }
  if (least_distance == unlimited_v<double>) return std::nullopt;
  if (horizontal) return found;
  const Point3 normal = projected_normal(t);
  const Point2 downhill(unit_or_zero(Point3(normal.x, normal.y, 0)));
  // Measured from the centre, so that far coordinates do not round the rim.
  const Triple<Point2> around = each_axis([&](std::size_t i) { return corners[i] - center; });
  for (const double side : {-radius, radius}) {
    if (const auto weights = exact_weights<T>(around, lockstep_step(Point2(0), downhill, side)))
      offer(*weights, radius);
  }
  return found;
}

}  // namespace footing::detail::inline FOOTING_ISA
