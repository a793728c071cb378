#include "shadows.hpp"

namespace demo {

footing::DecalRange lay_shadow(const Crowd& crowd, const Unit& unit, Shadows kind,
                               const glm::vec3& sun, const footing::Pixels& pixels,
                               footing::DecalBuffer& buffer) {
  const footing::World& world = crowd.stage.world;
  const float height = crowd.body.height;
  if (kind == Shadows::blob)
    return footing::project_decal(
        world, footing::blob_shadow(unit.mover.feet, 0.4F * height, 3 * height), buffer);
  const auto caster = footing::posed(crowd.skin, crowd.pose_of(unit));
  if (kind == Shadows::silhouette) {
    const footing::Decal decal =
        footing::fit_shadow(unit.box, sun, {.drop = 3 * height, .max_length = 20 * height});
    footing::draw_silhouette(caster, decal, pixels, 2);
    return footing::project_decal(world, decal, buffer);
  }
  const auto under = footing::ground_hit(world, unit.mover.feet, {.step_up = height / 50});
  if (kind == Shadows::none || !under) return {buffer.indices().size(), 0, false};
  return footing::planar_shadow(caster, {under->point, under->normal, 20 * height, height / 100},
                                {sun}, buffer);
}

void lay_vehicle_shadow(const Stage& stage, const glm::vec3& sun, const footing::Pixels& pixels,
                        footing::DecalBuffer& buffer) {
  if (!stage.vehicle) return;
  const std::vector<footing::Triangle> body = stage.props().back().triangles;
  footing::Aabb box;
  for (const footing::Triangle& triangle : body)
    box = footing::enclose(box, footing::bounds(triangle));
  const footing::Decal decal = footing::fit_shadow(box, sun, {.drop = 4, .max_length = 30});
  footing::draw_silhouette(body, decal, pixels, 1);
  footing::project_decal(stage.surface, decal, buffer);
}

}  // namespace demo
