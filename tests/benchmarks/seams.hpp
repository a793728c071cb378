// Points on the edges and corners that a level's triangles share.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "harness.hpp"

namespace bench {

struct Seam {
  glm::vec3 from, to;
  std::array<footing::Triangle, 2> sides;
};

/// The edges that two of `triangles` run along in opposite directions.
inline std::vector<Seam> seams_of(const std::vector<footing::Triangle>& triangles) {
  std::map<std::array<float, 6>, const footing::Triangle*> edges;
  std::vector<Seam> seams;
  for (const footing::Triangle& t : triangles) {
    for (const auto& [p, q] : {std::pair(t.a, t.b), std::pair(t.b, t.c), std::pair(t.c, t.a)}) {
      if (const auto other = edges.find({q.x, q.y, q.z, p.x, p.y, p.z}); other != edges.end())
        seams.push_back({p, q, {t, *other->second}});
      edges[{p.x, p.y, p.z, q.x, q.y, q.z}] = &t;
    }
  }
  return seams;
}

/// A corner, or a point of the edge to rounding.
inline glm::vec3 point_on(const Seam& seam, support::Random& random) {
  return seam.from + (seam.to - seam.from) * (random.one_in(4) ? 0 : random.between(0.1, 0.9));
}

/// Whether rounding a point of the seam cannot move it off both sides, seen along `direction`.
inline bool is_wide(const Seam& seam, glm::vec3 direction, float rounding) {
  const auto width = [&](const footing::Triangle& t) {
    const double longest =
        std::max({glm::distance(t.a, t.b), glm::distance(t.b, t.c), glm::distance(t.c, t.a)});
    return glm::dot(
               glm::cross(glm::dvec3(t.b) - glm::dvec3(t.a), glm::dvec3(t.c) - glm::dvec3(t.a)),
               glm::dvec3(direction)) /
           longest;
  };
  return width(seam.sides[0]) * width(seam.sides[1]) > 0 &&
         std::min(std::abs(width(seam.sides[0])), std::abs(width(seam.sides[1]))) > 40 * rounding;
}

/// The size of a last digit of the seam's coordinates.
inline float rounding_of(const Seam& seam) {
  const glm::vec3 reach = glm::max(glm::abs(seam.from), glm::abs(seam.to));
  return std::max({reach.x, reach.y, reach.z}) * 0x1p-23F;
}

}  // namespace bench
