// A furnished room, where one foot may be over hundreds of small triangles.
#pragma once

#include <numbers>

#include "random.hpp"

namespace support {

namespace furniture {

using Mesh = std::vector<footing::Triangle>;

/// Adds the surface `at(s, t)` for s and t from 0 to 1, cut into a grid of quads.
template <std::invocable<float, float> At>
void add_patch(Mesh& out, int columns, int rows, At at) {
  const auto corner = [&](int column, int row) {
    return at(static_cast<float>(column) / static_cast<float>(columns),
              static_cast<float>(row) / static_cast<float>(rows));
  };
  for (int i = 0; i < columns; ++i) {
    for (int j = 0; j < rows; ++j) {
      out.push_back({corner(i, j), corner(i, j + 1), corner(i + 1, j + 1)});
      out.push_back({corner(i, j), corner(i + 1, j + 1), corner(i + 1, j)});
    }
  }
}

inline glm::vec2 on_circle(float turns) {
  const float angle = 2 * std::numbers::pi_v<float> * (turns < 1 ? turns : 0);
  return {std::cos(angle), std::sin(angle)};
}

/// An ellipsoid, as a cushion, a seat or a round table's top.
inline void add_cushion(Mesh& out, glm::vec3 center, float radius, float half_height) {
  add_patch(out, 24, 12, [&](float s, float t) {
    const glm::vec2 round = on_circle(1 - s) * on_circle(t / 2).y * radius;
    return center + glm::vec3(round.x, on_circle(t / 2).x * half_height, round.y);
  });
}

/// A tube that is not upright, as a rail, a cable or trim.
inline void add_tube(Mesh& out, glm::vec3 from, glm::vec3 to, float radius) {
  const glm::vec3 side = glm::normalize(glm::cross(to - from, glm::vec3(0, 1, 0)));
  const glm::vec3 up = glm::normalize(glm::cross(side, to - from));
  const int pieces = 1 + static_cast<int>(glm::distance(from, to) * 5);
  add_patch(out, pieces, 16, [&](float s, float t) {
    return glm::mix(from, to, s) + (up * on_circle(t).x + side * on_circle(t).y) * radius;
  });
}

}  // namespace furniture

/// A square room from (0, 0) to (side, side), with about 400 triangles to a square metre.
inline std::vector<footing::Triangle> furnished_room(int side, Random& random) {
  using namespace furniture;
  Mesh room;
  const auto size = static_cast<float>(side);
  add_patch(room, side, side, [&](float s, float t) { return glm::vec3(s, 0, t) * size; });
  const std::array<glm::vec3, 5> corners{
      {{0, 0, 0}, {size, 0, 0}, {size, 0, size}, {0, 0, size}, {0, 0, 0}}};
  for (std::size_t i = 0; i < 4; ++i) add_tube(room, corners[i], corners[i + 1], 0.06F);
  for (int i = 0; i < side * side / 2; ++i) {
    const glm::vec3 at = random.inside(footing::Aabb{{1, 0, 1}, {size - 1, 0, size - 1}});
    const glm::vec2 turn = on_circle(random.between(0, 1));
    const glm::vec3 along(turn.x, 0, turn.y);
    const auto raised = [&](float height) { return at + glm::vec3(0, height, 0); };
    switch (i % 5) {
      case 0:  // A cushion on the floor.
        add_cushion(room, raised(0.05F), 0.25F, 0.1F);
        break;
      case 1:  // A stool.
        add_cushion(room, raised(0.4F), 0.18F, 0.05F);
        break;
      case 2:  // A table with a bowl on it.
        add_cushion(room, raised(0.73F), 0.45F, 0.02F);
        add_cushion(room, raised(0.8F), 0.1F, 0.05F);
        break;
      case 3:  // A railing.
        for (const float height : {0.15F, 0.55F, 0.95F})
          add_tube(room, raised(height) - along * 0.6F, raised(height) + along * 0.6F, 0.02F);
        break;
      default:  // A cable.
        add_tube(room, raised(0.005F) - along, raised(0.005F) + along, 0.005F);
    }
  }
  return room;
}

}  // namespace support
