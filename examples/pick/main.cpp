// Clicks on a walking character, and says what was hit.
#include <cstdio>

#include <glm/gtc/matrix_transform.hpp>

#include <footing/footing.hpp>

#include "scene/made.hpp"

int main() {
  const demo::Character character = demo::made_character();
  const footing::Skin skin = footing::build_skin(character.merged.mesh).value();
  const demo::Frame frame = demo::sample(character, demo::walk_of(character), 0.25F);

  const footing::Camera camera{glm::lookAt(glm::vec3(0, 1, 3), {0, 1, 0}, {0, 1, 0}),
                               glm::perspective(0.7F, 1.0F, 0.1F, 100.0F)};
  const footing::Viewport viewport{{0, 0}, {400, 400}};
  for (const glm::vec2 cursor : {glm::vec2(200, 80), glm::vec2(218, 250), glm::vec2(20, 20)}) {
    const footing::Ray ray = footing::screen_ray(cursor, viewport, camera).value();
    const auto hit = footing::raycast(skin, frame.pose(), ray);
    const auto joint = hit ? footing::dominant_joint(skin, *hit) : std::nullopt;
    const char* zone =
        joint ? character.node_names[character.merged.mesh.joints[*joint].node].c_str() : "nothing";
    std::printf("(%.0f, %.0f): %s\n", cursor.x, cursor.y, zone);
  }
}
