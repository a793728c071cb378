// The oracle for exact geometry: textbook formulas in GMP's rationals.
#pragma once

#include <array>
#include <optional>

#include <gmpxx.h>
#include <footing/core.hpp>

namespace support {

using Q = mpq_class;

struct Q3 {
  Q x, y, z;

  Q3(Q a, Q b, Q c) : x(std::move(a)), y(std::move(b)), z(std::move(c)) {}
  template <class T>
  Q3(const glm::vec<3, T>& p) : x(double{p.x}), y(double{p.y}), z(double{p.z}) {}

  Q3 operator-(const Q3& o) const { return {x - o.x, y - o.y, z - o.z}; }
  [[nodiscard]] Q dot(const Q3& o) const { return x * o.x + y * o.y + z * o.z; }
  [[nodiscard]] Q3 cross(const Q3& o) const {
    return {y * o.z - z * o.y, z * o.x - x * o.z, x * o.y - y * o.x};
  }
};

struct ExactHit {
  Q distance;
  Q3 weights;
  bool front;
};

/// Solves origin + t * direction = a + u (b - a) + v (c - a) by Cramer's rule. The hit may be
/// behind.
template <class T>
std::optional<ExactHit> exact_line_hit(const footing::BasicTriangle<T>& t, const Q3& origin,
                                       const Q3& direction) {
  const Q3 ab = Q3(t.b) - t.a;
  const Q3 ac = Q3(t.c) - t.a;
  const Q3 start = origin - t.a;
  const Q determinant = ab.dot(direction.cross(ac));
  if (determinant == 0) return std::nullopt;
  const Q u = start.dot(direction.cross(ac)) / determinant;
  const Q v = direction.dot(start.cross(ab)) / determinant;
  if (u < 0 || v < 0 || u + v > 1) return std::nullopt;
  return ExactHit{ac.dot(start.cross(ab)) / determinant, {1 - u - v, u, v}, determinant > 0};
}

}  // namespace support
