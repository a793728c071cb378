// Units that wander over a level as a game's do, each step starting where the last one ended.
#pragma once

#include <footing/ground.hpp>

#include "random.hpp"

namespace support {

/// Points on the triangles that face up and are no steeper than a limit, evenly by area.
template <class T>
std::vector<glm::vec<3, T>> points_on(const std::vector<footing::BasicTriangle<T>>& level,
                                      std::size_t count, double max_slope, Random& random) {
  std::vector<double> sums;
  double sum = 0;
  for (const auto& [a, b, c] : level) {
    const glm::dvec3 normal = glm::cross(glm::dvec3(b - a), glm::dvec3(c - a));
    const bool wanted = normal.y > 0 && std::hypot(normal.x, normal.z) < max_slope * normal.y;
    sums.push_back(sum += wanted ? normal.y : 0);
  }
  std::vector<glm::vec<3, T>> points(count);
  for (auto& point : points) {
    const auto at = std::lower_bound(sums.begin(), sums.end(), random.between<double>(0, sum));
    point = random.inside(level[static_cast<std::size_t>(at - sums.begin())]);
  }
  return points;
}

/// One unit. It turns a little each frame, and any way at all when it is stopped.
template <class T>
struct Wanderer {
  glm::vec<3, T> position;
  double heading = 0;

  [[nodiscard]] glm::vec<3, T> ahead(double distance) const {
    return position +
           glm::vec<3, T>(glm::dvec3(std::cos(heading), 0, std::sin(heading)) * distance);
  }

  template <class Step>
  void take(const Step& step, Random& random) {
    position = step.position;
    const double turn = step.end == footing::StepEnd::arrived ? 0.2 : 3.2;
    heading += random.between<double>(-turn, turn);
  }
};

template <class T>
std::vector<Wanderer<T>> wanderers(const std::vector<glm::vec<3, T>>& starts, Random& random) {
  std::vector<Wanderer<T>> units;
  units.reserve(starts.size());
  for (const auto& start : starts) units.push_back({start, random.between<double>(0, 6.3)});
  return units;
}

}  // namespace support
