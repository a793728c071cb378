// The shapes that scenarios are built from, in metres with y up.
#pragma once

#include "support/test.hpp"

#include <functional>
#include <numbers>

namespace scenario {

using Point = glm::dvec3;
using Mesh = Triangles<double>;
/// A line through points (x, y) or (x, z).
using Outline = std::vector<glm::dvec2>;

struct Course {
  std::vector<Mesh> pieces{};         ///< In a world, each can be a placement of its own.
  std::vector<std::uint32_t> tags{};  ///< None, or one for each piece.
  std::vector<double> samples{};      ///< None, or the heightfield that the only piece is.
  BasicHeightfieldLayout<double> layout{};
};

inline double slope_of(double degrees) { return std::tan(glm::radians(degrees)); }

/// A level vector, turned from +x towards +z.
inline Point heading(double degrees, double length) {
  return {length * std::cos(glm::radians(degrees)), 0, length * std::sin(glm::radians(degrees))};
}

/// How far a point is from the upright line through `axis`.
inline double distance_from(const Point& axis, const Point& p) {
  return std::hypot(p.x - axis.x, p.z - axis.z);
}

inline Mesh quad(const Point& a, const Point& b, const Point& c, const Point& d) {
  return {{a, b, c}, {a, c, d}};
}

inline Mesh joined(const std::vector<Mesh>& meshes) {
  Mesh all;
  for (const Mesh& mesh : meshes) all.insert(all.end(), mesh.begin(), mesh.end());
  return all;
}

inline Mesh flipped(Mesh mesh) {
  for (auto& t : mesh) std::swap(t.b, t.c);
  return mesh;
}

inline Mesh transformed(const glm::dmat4& m, Mesh mesh) {
  for (auto& t : mesh) t = {placed(m, t.a), placed(m, t.b), placed(m, t.c)};
  return mesh;
}

/// A line of points (x, y), drawn out along z. It faces up where x grows.
inline Mesh profile(const Outline& line, double z0 = -12, double z1 = 12) {
  Mesh mesh;
  for (std::size_t i = 1; i < line.size(); ++i) {
    add_quad<double>(mesh, {line[i - 1], z0}, {line[i - 1], z1}, {line[i], z1}, {line[i], z0});
  }
  return mesh;
}

inline Mesh flat(double y = 0, double x0 = -12, double x1 = 12, double z0 = -12, double z1 = 12) {
  return profile({{x0, y}, {x1, y}}, z0, z1);
}

inline Mesh roof(double y) { return flipped(flat(y)); }

/// Upright sheets along a line of points (x, z).
inline Mesh walls(const Outline& line, double y0 = 0, double y1 = 4) {
  Mesh mesh;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const glm::dvec2 a = line[i - 1];
    const glm::dvec2 b = line[i];
    add_quad<double>(mesh, {a.x, y0, a.y}, {b.x, y0, b.y}, {b.x, y1, b.y}, {a.x, y1, a.y});
  }
  return mesh;
}

inline Mesh wall_at_x(double x) { return walls({{x, -12}, {x, 12}}); }
inline Mesh wall_at_z(double z) { return walls({{12, z}, {-12, z}}); }

inline Mesh box(const Point& lo, const Point& hi) {
  return joined(
      {flat(hi.y, lo.x, hi.x, lo.z, hi.z), flipped(flat(lo.y, lo.x, hi.x, lo.z, hi.z)),
       walls({{lo.x, lo.z}, {lo.x, hi.z}, {hi.x, hi.z}, {hi.x, lo.z}, {lo.x, lo.z}}, lo.y, hi.y)});
}

/// A block across the way, from `x` on.
inline Mesh block(double x, double height) { return box({x, 0, -12}, {12, height, 12}); }

/// Steps that rise from `x`, and their landing. Each tread overhangs the one below by `nose`.
inline Mesh stairs(double x, int risers, double rise, double tread, double nose = 0) {
  Outline line;
  for (int i = 0; i < risers; ++i) {
    const double front = x + i * tread;
    const double top = (i + 1) * rise;
    line.emplace_back(front, i * rise);
    if (nose > 0) line.insert(line.end(), {{front, top - 0.03}, {front - nose, top - 0.03}});
    line.emplace_back(front - nose, top);
  }
  line.emplace_back(12, risers * rise);
  return profile(line);
}

/// A line of points (radius, y), swept round `axis`. The middle of a face looks along -x.
inline Mesh lathe(const Point& axis, int sides, const Outline& line) {
  const auto corner = [&](int side, const glm::dvec2& p) {
    return axis + heading(180 + 360 * (side % sides + 0.5) / sides, p.x) + Point(0, p.y, 0);
  };
  Mesh mesh;
  for (int side = 0; side < sides; ++side) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      add_quad<double>(mesh, corner(side, line[i - 1]), corner(side, line[i]),
                       corner(side + 1, line[i]), corner(side + 1, line[i - 1]));
    }
  }
  return mesh;
}

/// A course that a heightfield can hold: `height(x, z)` on a grid from `low` to `high`.
inline Course landscape(const glm::dvec2& low, const glm::dvec2& high, const glm::dvec2& spacing,
                        const std::function<double(double, double)>& height) {
  Course course;
  course.layout = {.columns = static_cast<std::size_t>(std::lround((high - low).x / spacing.x)) + 1,
                   .rows = static_cast<std::size_t>(std::lround((high - low).y / spacing.y)) + 1,
                   .origin = {low.x, 0, low.y},
                   .scale = {spacing.x, 1, spacing.y}};
  for (std::size_t row = 0; row < course.layout.rows; ++row) {
    for (std::size_t column = 0; column < course.layout.columns; ++column) {
      const glm::dvec2 at = low + spacing * glm::dvec2(column, row);
      course.samples.push_back(height(at.x, at.y));
    }
  }
  course.pieces = {
      extract_triangles(make_heightfield(course.samples, course.layout).value()).value()};
  return course;
}

/// A floor, and a ramp that rises from it at x = 2.
inline Course ramp(double degrees) {
  return landscape({-6, -12}, {10, 12}, {4, 24},
                   [=](double x, double) { return std::max(x - 2, 0.0) * slope_of(degrees); });
}

}  // namespace scenario
