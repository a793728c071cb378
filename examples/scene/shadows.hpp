// The shadow meshes of a scene.
#pragma once

#include "colors.hpp"
#include "crowd.hpp"

namespace demo {

/// Appends a unit's shadow. A silhouette's texture goes to `pixels`; all blobs share one, and
/// planar shadows have none.
footing::DecalRange lay_shadow(const Crowd& crowd, const Unit& unit, Shadows kind,
                               const glm::vec3& sun, const footing::Pixels& pixels,
                               footing::DecalBuffer& buffer);

/// Appends the vehicle's silhouette, if there is a vehicle.
void lay_vehicle_shadow(const Stage& stage, const glm::vec3& sun, const footing::Pixels& pixels,
                        footing::DecalBuffer& buffer);

}  // namespace demo
