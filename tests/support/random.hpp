// Seeded random geometry that is the same with every standard library.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <footing/core.hpp>
#include <glm/gtc/matrix_transform.hpp>

namespace support {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// Steele, Lea and Flood's SplitMix64.
  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(next() % count); }
  bool one_in(std::size_t count) { return below(count) == 0; }

  template <class T = float>
  T between(double low, double high) {
    return static_cast<T>(std::fma(high - low, static_cast<double>(next() >> 11) * 0x1p-53, low));
  }

  template <class T = float>
  glm::vec<3, T> point(double reach) {
    return {between<T>(-reach, reach), between<T>(-reach, reach), between<T>(-reach, reach)};
  }

  template <class T>
  glm::vec<3, T> inside(const footing::BasicAabb<T>& box) {
    return {between<T>(box.min.x, box.max.x), between<T>(box.min.y, box.max.y),
            between<T>(box.min.z, box.max.z)};
  }

  template <class T>
  glm::vec<3, T> inside(const footing::BasicTriangle<T>& t) {
    const T s = std::sqrt(between<T>(0, 1));
    return t.a + (t.b - t.a) * s + (t.c - t.b) * (s * between<T>(0, 1));
  }

  /// A corner, a point of an edge to rounding, or one a step of the last digit beside either.
  template <class T>
  glm::vec<3, T> on_border(const footing::BasicTriangle<T>& t) {
    const std::array corners{t.a, t.b, t.c, t.a};
    const std::size_t edge = below(3);
    const std::array places{T{0}, T{0.5}, between<T>(0, 1)};
    glm::vec<3, T> p = corners[edge] + (corners[edge + 1] - corners[edge]) * places[below(3)];
    const auto axis = static_cast<int>(below(9));
    if (axis < 3) p[axis] = std::nextafter(p[axis], one_in(2) ? T{1e30F} : T{-1e30F});
    return p;
  }

  template <class T = float>
  glm::vec<3, T> direction() {
    for (;;) {
      const glm::vec<3, T> p = point<T>(1);
      if (glm::length(p) > T{0.125} && glm::length(p) <= 1) return glm::normalize(p);
    }
  }

  /// A turn by up to `angle` and a move by up to `reach`.
  template <class T = float>
  glm::mat<4, 4, T> motion(double reach, double angle = 3.2) {
    const glm::vec<3, T> axis = direction<T>();
    const glm::vec<3, T> move = point<T>(reach);
    return glm::rotate(glm::translate(glm::mat<4, 4, T>(1), move), between<T>(-angle, angle), axis);
  }

 private:
  std::uint64_t state_;
};

/// Rolling ground of 2 * side * side triangles that face up, on a jittered grid from (0, 0) to
/// about (side, side).
template <class T = float>
std::vector<footing::BasicTriangle<T>> terrain(std::size_t side, Random& random) {
  std::vector<glm::vec<3, T>> points;
  for (std::size_t row = 0; row <= side; ++row) {
    for (std::size_t column = 0; column <= side; ++column) {
      const double x = static_cast<double>(column) + random.between<double>(-0.2, 0.2);
      const double z = static_cast<double>(row) + random.between<double>(-0.2, 0.2);
      points.emplace_back(x,
                          6 * std::sin(x / 17) * std::cos(z / 23) + std::sin(x / 3 + z / 4) +
                              random.between<double>(0, 0.2),
                          z);
    }
  }
  std::vector<footing::BasicTriangle<T>> triangles;
  for (std::size_t cell = 0; cell < side * side; ++cell) {
    const auto* p = &points[cell + cell / side];
    triangles.push_back({p[0], p[side + 1], p[1]});
    triangles.push_back({p[1], p[side + 1], p[side + 2]});
  }
  return triangles;
}

}  // namespace support
