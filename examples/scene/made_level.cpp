#include <cmath>

#include <glm/common.hpp>

#include "made.hpp"

namespace demo {
namespace {

constexpr float deck = 3.2F;

/// Level with the deck at the ends of the bridge, and with the road round the terrace.
float hill_height(float x, float z) {
  const float rolling = deck + 1.3F * std::sin(x * 0.33F) * std::sin(z * 0.3F) +
                        0.35F * std::sin(x * 0.8F + z * 0.5F);
  const float bank = glm::mix(deck, rolling, glm::smoothstep(2.0F, 6.0F, std::abs(z + 3)));
  const float square = glm::smoothstep(0.0F, 5.0F, std::max(x - 17, 7 - z));
  return bank * glm::smoothstep(3.0F, 8.0F, std::abs(x)) * (x > 0 ? square : 1);
}

void add_block(Level& level, const glm::vec3& low, const glm::vec3& high) {
  std::array<glm::vec3, 8> corners{};
  for (std::size_t i = 0; i < 8; ++i)
    corners[i] = glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4));
  constexpr std::array<std::uint8_t, 29> sides{2, 6, 7, 3, 255, 0, 1, 5, 4, 255, 0, 4, 6, 2, 255,
                                               1, 3, 7, 5, 255, 0, 2, 3, 1, 255, 4, 5, 7, 6};
  level.parts.push_back(
      *footing::append_triangles(level.triangles, corners, sides,
                                 {.topology = footing::Topology::fan, .primitive_restart = true}));
}

}  // namespace

Level made_level() {
  Level level;
  for (int row = -20; row < 20; ++row) {
    std::vector<glm::vec3> strip;
    for (int column = -20; column <= 20; ++column) {
      for (const int z : {row, row + 1})
        strip.emplace_back(column, hill_height(static_cast<float>(column), static_cast<float>(z)),
                           z);
    }
    level.parts.push_back(
        *footing::append_triangles(level.triangles, strip, {.topology = footing::Topology::strip}));
  }

  add_block(level, {-8.5F, deck - 0.35F, -5}, {8.5F, deck + 0.02F, -1});
  for (const glm::vec2 foot : {glm::vec2(-3.4F, -4.8F), glm::vec2(-3.4F, -1.7F),
                               glm::vec2(2.9F, -4.8F), glm::vec2(2.9F, -1.7F)}) {
    add_block(level, {foot.x, -0.1F, foot.y}, {foot.x + 0.5F, deck - 0.35F, foot.y + 0.5F});
  }
  for (int step = 0; step < 10; ++step) {
    const auto up = static_cast<float>(step);
    add_block(level, {4 + 0.6F * up, 0, 10}, {4 + 0.6F * (up + 1), 0.25F * (up + 1), 15});
  }
  add_block(level, {10, 0, 10}, {15, terrace_height, 15});
  return level;
}

std::vector<footing::Triangle> made_lift() {
  Level lift;
  add_block(lift, {-1.5F, -3, -1.5F}, {1.5F, 0, 1.5F});
  return lift.triangles;
}

std::vector<footing::Triangle> made_vehicle() {
  Level truck;
  add_block(truck, {-0.85F, 0.45F, -1.9F}, {0.85F, 1.15F, 1.9F});
  add_block(truck, {-0.75F, 1.15F, -0.2F}, {0.75F, 1.85F, 1});
  for (const glm::vec2 wheel : vehicle_wheels) {
    const auto rim = [wheel](int corner, float side) {
      const float angle = 0.5236F * static_cast<float>(corner);
      return glm::vec3(wheel.x + side, 0.45F * (1 - std::cos(angle)),
                       wheel.y + 0.45F * std::sin(angle));
    };
    for (int i = 0; i < 12; ++i) {
      const std::array strip{glm::vec3(wheel.x - 0.2F, 0.45F, wheel.y),
                             rim(i, -0.15F),
                             rim(i + 1, -0.15F),
                             rim(i, 0.15F),
                             rim(i + 1, 0.15F),
                             glm::vec3(wheel.x + 0.2F, 0.45F, wheel.y)};
      truck.parts.push_back(*footing::append_triangles(truck.triangles, strip,
                                                       {.topology = footing::Topology::strip}));
    }
  }
  return truck.triangles;
}

}  // namespace demo
