// A level and a character made in code, so that the demo needs no files.
#pragma once

#include <array>
#include <vector>

#include "load/character.hpp"
#include "load/level.hpp"

namespace demo {

/// 40 metres of hills, with a road through them, a bridge over the road and stairs up to a terrace.
Level made_level();
inline constexpr float terrace_height = 2.5F;

/// A platform whose top is at zero, and where that stands beside the terrace.
std::vector<footing::Triangle> made_lift();
inline constexpr glm::vec3 lift_place(12.5F, 0, 16.5F);

/// A truck that faces +z, and where its wheels touch the ground, as (right, ahead).
std::vector<footing::Triangle> made_vehicle();
inline constexpr std::array<glm::vec2, 4> vehicle_wheels{
    {{-1, 1.2F}, {1, 1.2F}, {-1, -1.2F}, {1, -1.2F}}};

/// A figure 1.8 metres tall, with a walk.
Character made_character();

}  // namespace demo
