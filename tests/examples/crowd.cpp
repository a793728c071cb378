#include "support/test.hpp"

#include "scene/shadows.hpp"

TEST_CASE("the built-in crowd walks on the ground inside its boxes, and off no ledge") {
  demo::Crowd crowd({.units = 40});
  const std::vector<demo::Unit> start = crowd.units;
  for (int frame = 0; frame < 150; ++frame) {
    const std::vector<demo::Unit> before = crowd.units;
    crowd.step();
    for (std::size_t i = 0; i < before.size(); ++i)
      REQUIRE(close(crowd.units[i].position.y, before[i].position.y, 0.3 * crowd.height));
  }
  double walked = 0;
  for (std::size_t i = 0; i < start.size(); ++i) {
    const demo::Unit& unit = crowd.units[i];
    REQUIRE(close(unit.box.min.y, unit.position.y, 0.15));
    REQUIRE(close(unit.box.max.y, unit.position.y + crowd.height, 0.05));
    REQUIRE(ground_height(crowd.stage.world, unit.position, {1e-4F, 1e-4F}));
    walked += glm::distance(unit.position, start[i].position);
  }
  CHECK(walked > static_cast<double>(start.size()));
}

TEST_CASE("the lift carries a unit and its shadow, and the vehicle tilts") {
  demo::Crowd crowd({.units = 4});
  const glm::vec3 start = crowd.units[0].position;
  float tilt = 0;
  for (int frame = 0; frame < 200; ++frame) {
    crowd.step();
    tilt = std::max(tilt, std::abs(must(crowd.stage.vehicle).footprint.pitch));
  }
  const glm::vec3 end = crowd.units[0].position;
  CHECK((end.y > start.y + 1 && close(end, {start.x, crowd.stage.lift->to_world[3].y, start.z})));
  DecalBuffer shadow(999);
  CHECK(demo::lay_shadow(crowd, crowd.units[0], demo::Shadows::blob, {0, -1, 0}, {}, shadow)
            .index_count > 0);
  for (const DecalVertex& vertex : shadow.vertices()) CHECK(close(vertex.position.y, end.y));
  CHECK(tilt > 0.1F);
}
