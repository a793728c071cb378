// The oracle for inexact geometry: textbook formulas in long double. It reads the library's plain
// structs and calls none of its functions.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include <footing/footing.hpp>

namespace reference {

using Real = long double;

inline constexpr Real far_away = std::numeric_limits<Real>::max();

struct Point {
  Real x, y, z;

  Point(Real a, Real b, Real c) : x(a), y(b), z(c) {}
  template <class T>
  Point(const glm::vec<3, T>& p) : x(p.x), y(p.y), z(p.z) {}
};

inline Point operator+(const Point& p, const Point& q) { return {p.x + q.x, p.y + q.y, p.z + q.z}; }
inline Point operator-(const Point& p, const Point& q) { return {p.x - q.x, p.y - q.y, p.z - q.z}; }
inline Point operator*(const Point& p, Real s) { return {p.x * s, p.y * s, p.z * s}; }
inline Real dot(const Point& p, const Point& q) { return p.x * q.x + p.y * q.y + p.z * q.z; }
inline Point cross(const Point& p, const Point& q) {
  return {p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
}
inline Real length(const Point& p) { return std::sqrt(dot(p, p)); }
inline Point unit(const Point& p) { return p * (1 / length(p)); }

template <class T>
Point transformed(const glm::mat<4, 4, T>& m, const Point& p) {
  const auto column = [&m](int c) { return Point(m[c].x, m[c].y, m[c].z); };
  return column(0) * p.x + column(1) * p.y + column(2) * p.z + column(3);
}

struct Segment {
  Point from, to;

  /// The point at this share of the way, or the end that is nearest it.
  [[nodiscard]] Point at(Real share) const {
    return from + (to - from) * (share < 0 ? 0 : share > 1 ? 1 : share);
  }
};

struct Face {
  Point a, b, c;

  Face(const Point& p, const Point& q, const Point& r) : a(p), b(q), c(r) {}
  template <class T>
  Face(const footing::BasicTriangle<T>& t) : a(t.a), b(t.b), c(t.c) {}

  /// Points to the front, and is twice the area long.
  [[nodiscard]] Point normal() const { return cross(b - a, c - a); }
  [[nodiscard]] std::array<Segment, 3> edges() const { return {{{a, b}, {b, c}, {c, a}}}; }
  [[nodiscard]] Point at(const Point& weights) const {
    return a * weights.x + b * weights.y + c * weights.z;
  }
};

/// Where a line passes through a face.
struct Crossing {
  Real distance;  ///< In lengths of the direction, and negative behind the origin.
  Point weights;
  bool front;
};

/// A corner's weight is the volume that the line spans with the opposite edge.
inline std::optional<Crossing> crossing(const Face& face, const Point& origin, const Point& way) {
  const Point a = face.a - origin;
  const Point b = face.b - origin;
  const Point c = face.c - origin;
  const Point volumes(dot(way, cross(b, c)), dot(way, cross(c, a)), dot(way, cross(a, b)));
  const Real sum = volumes.x + volumes.y + volumes.z;
  if (sum == 0) return std::nullopt;
  const Point weights = volumes * (1 / sum);
  if (weights.x < 0 || weights.y < 0 || weights.z < 0) return std::nullopt;
  return Crossing{dot(Face(a, b, c).at(weights), way) / dot(way, way), weights, sum < 0};
}

// Each gap is the least distance between some candidate points that lie on the two shapes. So
// rounding on a sliver can spoil a candidate, but cannot make the gap too small.

inline Real gap(const Point& p, const Point& q) { return length(p - q); }

inline Real gap(const Point& p, const Segment& s) {
  const Point way = s.to - s.from;
  const Real square = dot(way, way);
  return gap(p, s.at(square > 0 ? dot(p - s.from, way) / square : 0));
}

/// The nearest point is on an edge, or straight under `p`.
inline Real gap(const Point& p, const Face& face) {
  Real least = far_away;
  for (const Segment& edge : face.edges()) least = std::min(least, gap(p, edge));
  const auto under = crossing(face, p, face.normal());
  return under ? std::min(least, gap(p, face.at(under->weights))) : least;
}

/// The nearest point of `s` is an end, is where it passes through the face's plane, is beside a
/// corner, or is where it comes nearest the line of an edge.
inline Real gap(const Segment& s, const Face& face) {
  const Point way = s.to - s.from;
  Real least = std::min(gap(s.from, face), gap(s.to, face));
  // Where `s` meets the plane through `point` that has this normal.
  const auto meeting = [&](const Point& point, const Point& normal) {
    const Real rate = dot(way, normal);
    return s.at(rate != 0 ? dot(point - s.from, normal) / rate : 0);
  };
  least = std::min(least, gap(meeting(face.a, face.normal()), face));
  for (const Segment& edge : face.edges()) {
    const Point along = edge.to - edge.from;
    least = std::min(
        {least, gap(edge.from, s), gap(meeting(edge.from, cross(along, cross(way, along))), edge)});
  }
  return least;
}

/// One of the two nearest points of two faces is on an edge.
inline Real gap(const Face& one, const Face& other) {
  Real least = far_away;
  for (const Segment& edge : one.edges()) least = std::min(least, gap(edge, other));
  for (const Segment& edge : other.edges()) least = std::min(least, gap(edge, one));
  return least;
}

/// The gap between a shape and the nearest of some triangles.
template <class Shape, class T>
Real least_gap(const Shape& shape, const std::vector<footing::BasicTriangle<T>>& triangles) {
  Real least = far_away;
  for (const Face face : triangles) least = std::min(least, gap(shape, face));
  return least;
}

/// Whether `height`, or a miss, is right for a probe with no radius at a finite point.
///
/// Rounding leaves it open whether a triangle counts when the point is on its edge, or when it is
/// at a limit of the probe. So the height must be that of a triangle that may count, and no
/// triangle that surely counts may be higher.
template <class T>
bool is_ground_height(const std::optional<T>& height,
                      const std::vector<footing::BasicTriangle<T>>& triangles,
                      const footing::GroundOptions& options, const glm::vec<3, T>& point,
                      const footing::BasicProbe<T>& probe) {
  const bool z_up = options.up == footing::Up::z;
  const auto y_up = [z_up](const glm::vec<3, T>& p) {
    return z_up ? Point(p.y, p.z, p.x) : Point(p);
  };
  const Point p = y_up(point);
  bool explained = !height;
  for (std::size_t id = 0; id < triangles.size(); ++id) {
    const footing::BasicTriangle<T>& t = triangles[id];
    if ((t.a.x < point.x && t.b.x < point.x && t.c.x < point.x) ||
        (t.a.x > point.x && t.b.x > point.x && t.c.x > point.x))
      continue;
    if (probe.mask != ~0U && (probe.mask & (options.tags.empty() ? ~0U : options.tags[id])) == 0)
      continue;

    // Twice the area, seen from above, that the point makes with the edge opposite each corner.
    const Face face(y_up(t.a), y_up(t.b), y_up(t.c));
    Real doubt = 0;
    const auto area = [&](const Point& from, const Point& to) {
      const Real left = (from.z - p.z) * (to.x - p.x);
      const Real right = (from.x - p.x) * (to.z - p.z);
      doubt += 8 * std::numeric_limits<Real>::epsilon() * (std::abs(left) + std::abs(right));
      return left - right;
    };
    Point areas{area(face.b, face.c), area(face.c, face.a), area(face.a, face.b)};
    if (options.two_sided && areas.x + areas.y + areas.z < 0) areas = areas * -1;
    const Real whole = areas.x + areas.y + areas.z;
    const Real inside = std::min({areas.x, areas.y, areas.z});
    if (inside < -doubt || (whole == 0 && doubt == 0)) continue;

    const auto [low, high] = std::minmax({face.a.y, face.b.y, face.c.y});
    const bool upright = whole <= 2 * doubt;
    const Real own = upright ? low : face.at(areas * (1 / whole)).y;
    // The promised precision, the rounding of the probe's limits, and this function's own.
    const Real error = 8 * std::numeric_limits<T>::epsilon() * std::max(-low, high) +
                       4 * Real{std::numeric_limits<T>::denorm_min()} +
                       (high - low) * (1e-5L + (upright ? 1 : 2 * doubt / whole));
    const Real in_reach = std::min(p.y + probe.step_up - own, own - (p.y - probe.max_drop));
    const Real reach_error = error + 2 * std::numeric_limits<T>::epsilon() * std::abs(p.y);
    const Point normal = face.normal();
    const Real rise = std::hypot(normal.x, normal.z);
    const Real most_rise = std::abs(normal.y) * probe.max_slope;
    const bool any_slope = probe.max_slope >= std::numeric_limits<float>::max();

    const bool may_count = in_reach >= -reach_error && (any_slope || rise <= most_rise * 1.001L);
    const bool counts =
        inside >= doubt && in_reach > reach_error && (any_slope || rise < most_rise * 0.999L);
    if (counts && (!height || *height < own - error)) return false;
    explained = explained || (may_count && std::abs(*height - own) <= error);
  }
  return explained;
}

}  // namespace reference
