// Draws a crowd on its level.
#pragma once

#include <optional>
#include <span>

#include "canvas.hpp"
#include "crowd.hpp"

namespace demo {

/// A perspective from `eye` to `target`.
footing::Camera look_at(const glm::vec3& eye, const glm::vec3& target, float aspect);
/// The eye and the target from which the most units can be seen.
std::array<glm::vec3, 2> view_of_crowd(const Crowd& crowd);

void draw_level(Canvas& canvas, const Crowd& crowd, const glm::vec3& sun);
/// The triangle `marked`, if any, is drawn in a colour of its own.
void draw_character(Canvas& canvas, const Character& character, const footing::Skin& skin,
                    const footing::Pose& pose, const glm::vec3& sun, int unit,
                    std::optional<std::uint32_t> marked = std::nullopt);
/// Blends `tint` over the canvas by the opacity of the buffer's vertices and of a square texture.
void draw_decals(Canvas& canvas, const footing::DecalBuffer& buffer,
                 std::span<const std::uint8_t> texture, const glm::vec4& tint);

/// The level, the units in view with their shadows and boxes, and a map if the view shows only a
/// part.
Canvas draw_crowd(const Crowd& crowd, const SceneOptions& options, const footing::Camera& camera,
                  glm::ivec2 size,
                  const std::optional<footing::InstanceHit>& picked = std::nullopt);

}  // namespace demo
