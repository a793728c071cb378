// Draws the close-ups in the manual: pictures FOLDER
#include <cstdio>
#include <exception>

#include <glm/gtc/matrix_transform.hpp>

#include "scene/colors.hpp"
#include "scene/picture.hpp"

namespace {

constexpr glm::ivec2 size(1440, 810);
constexpr float aspect = 16.0F / 9;

void stand(demo::Crowd& crowd, std::vector<demo::Unit> units) {
  crowd.units = std::move(units);
  crowd.step();
}

/// A spot of paint on a knee, put there in one pose and drawn in three.
void draw_attached(demo::Crowd& crowd, const std::filesystem::path& file) {
  stand(crowd,
        {demo::unit_at({-1.1F, 0, 12}, 1.57F, 0.02F), demo::unit_at({0, 0, 12}, 1.57F, 0.45F),
         demo::unit_at({1.1F, 0, 12}, 1.57F, 0.72F)});
  const glm::vec3 sun = glm::normalize(glm::vec3(-0.3F, -1, -0.8F));
  demo::Canvas canvas(size.x, size.y, demo::look_at({0.3F, 1.3F, 15.1F}, {0, 0.9F, 12}, aspect));
  demo::draw_level(canvas, crowd, sun);
  footing::DecalBuffer buffer(10'000);
  const footing::Decal splat{.origin = {-1.0F, 0.55F, 12.4F},
                             .direction = {0, 0, -1},
                             .half_size = {0.2F, 0.2F},
                             .depth = 0.4F};
  const footing::AttachedDecal paint = footing::attach_decal(
      footing::posed(crowd.skin, crowd.pose_of(crowd.units[0])), splat, buffer);
  for (const demo::Unit& unit : crowd.units) {
    demo::draw_character(canvas, crowd.character, crowd.skin, crowd.pose_of(unit), sun, 0);
    footing::pose_decal(footing::posed(crowd.skin, crowd.pose_of(unit)), paint, buffer);
  }
  std::vector<std::uint8_t> spot(std::size_t{64} * 64);
  footing::draw_blob({spot, 64, 64}, 0.15F);
  demo::draw_decals(canvas, buffer, spot, {1, 0.9F, 0.1F, 1});
  canvas.save_halved(file);
}

/// Three poses, each in its tight and its conservative box.
void draw_boxes(demo::Crowd& crowd, const std::filesystem::path& file) {
  stand(crowd, {demo::unit_at({-1.6F, 0, 12}, 0.9F, 0.02F), demo::unit_at({0, 0, 12}, 1.3F, 0.3F),
                demo::unit_at({1.6F, 0, 12}, 2.3F, 0.72F)});
  demo::Canvas canvas =
      demo::draw_crowd(crowd, {.sun = {-0.3F, -1, -0.8F}},
                       demo::look_at({0.6F, 2.2F, 16}, {0, 0.9F, 12}, aspect), size);
  for (const demo::Unit& unit : crowd.units)
    canvas.draw_box(footing::conservative_bounds(crowd.skin, crowd.pose_of(unit)),
                    demo::conservative_color);
  canvas.save_halved(file);
}

/// The figure's parts, spread out, beside the one mesh that they make.
void draw_parts(demo::Crowd& crowd, const std::filesystem::path& file) {
  stand(crowd, {demo::unit_at({1.3F, 0, 12}, 0.7F, 0.2F)});
  const glm::vec3 sun = glm::normalize(glm::vec3(-0.3F, -1, -0.8F));
  demo::Canvas canvas(size.x, size.y, demo::look_at({0, 1.6F, 15.9F}, {0, 1.15F, 12}, aspect));
  demo::draw_level(canvas, crowd, sun);
  demo::draw_character(canvas, crowd.character, crowd.skin, crowd.pose_of(crowd.units[0]), sun, 0);
  for (const demo::CharacterPart& part : crowd.character.parts) {
    demo::Character alone = crowd.character;
    alone.parts = {part};
    demo::assemble(alone, "a part");
    const footing::Skin skin = footing::build_skin(alone.merged.mesh).value();
    const demo::Frame rest = demo::sample(alone, nullptr, 0);
    const footing::Aabb box = footing::skinned_bounds(skin, rest.pose());
    const glm::vec3 place =
        glm::vec3(-0.9F, -0.1F, 12) + (box.min + box.max) * glm::vec3(0.6F, 0.18F, 0);
    demo::draw_character(canvas, alone, skin, rest.pose(glm::translate(glm::mat4(1), place)), sun,
                         0);
  }
  canvas.save_halved(file);
}

void draw_all(const std::filesystem::path& folder) {
  demo::SceneOptions options;
  options.shadows = demo::Shadows::silhouette;
  demo::Crowd crowd(options);

  stand(crowd, {demo::unit_at({7.9F, 1.75F, 11.6F}, -1, 0.2F)});
  options.sun = {-0.8F, -1, 0.55F};
  demo::draw_crowd(crowd, options, demo::look_at({4.6F, 6, 16.2F}, {6.9F, 1.9F, 12.3F}, aspect),
                   size)
      .save_halved(folder / "stairs.png");

  stand(crowd, {demo::unit_at({-0.8F, 3.22F, -1.6F}, 0.2F, 0.2F)});
  options.sun = {0.15F, -1, 0.62F};
  demo::draw_crowd(crowd, options, demo::look_at({2.6F, 7.6F, 6}, {-0.4F, 2.3F, -0.4F}, aspect),
                   size)
      .save_halved(folder / "bridge.png");

  draw_attached(crowd, folder / "attached.png");
  draw_boxes(crowd, folder / "boxes.png");
  draw_parts(crowd, folder / "parts.png");

  options.sun = {0.5F, -1, -0.25F};
  crowd.scatter(options);
  for (int frame = 0; frame < 75; ++frame) crowd.step();
  demo::draw_crowd(crowd, options, demo::look_at({9.5F, 6, 25}, {11.6F, 2, 15}, aspect), size)
      .save_halved(folder / "lift.png");
  const glm::vec3 truck = crowd.stage.vehicle.value().to_world[3];
  demo::draw_crowd(crowd, options, demo::look_at(truck + glm::vec3(9, 3, 5), truck, aspect), size)
      .save_halved(folder / "vehicle.png");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    draw_all(argc > 1 ? argv[1] : ".");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pictures: %s\n", error.what());
    return 1;
  }
}
