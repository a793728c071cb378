// The colours that the pictures and the viewer share.
#pragma once

#include <algorithm>

#include "load/character.hpp"

namespace demo {

inline constexpr glm::vec3 marker_color(1, 0.1F, 0.9F);
inline constexpr glm::vec3 tight_color(1, 0.95F, 0.2F);
inline constexpr glm::vec3 conservative_color(0.1F, 0.3F, 1);
inline constexpr glm::vec4 shadow_tint(0.02F, 0.03F, 0.1F, 0.6F);

/// White parts take their colour from a texture, which is not drawn.
inline glm::vec3 paint_of(const CharacterPart& part) {
  const glm::vec3 own = part.color;
  return std::min({own.x, own.y, own.z}) > 0.79F ? glm::vec3(0.95F, 0.5F, 0.25F)
                                                 : glm::pow(own, glm::vec3(0.7F));
}

}  // namespace demo
