// Crowds that wander over generated levels, on each kind of ground.
#include "game.hpp"
#include "support/furniture.hpp"

namespace {

template <class T>
Triangles<T> converted(const Triangles<float>& level, const glm::mat<4, 4, T>& place) {
  Triangles<T> out;
  for (const auto& [a, b, c] : level)
    out.push_back(
        {placed(place, Vec3<T>(a)), placed(place, Vec3<T>(b)), placed(place, Vec3<T>(c))});
  return out;
}

/// Hills with cliffs, and crates on them whose sides lean.
Triangles<float> rough_land(std::size_t side, Random& random) {
  Triangles<float> level = terrain(side, random);
  for (Triangle& t : level) {
    for (glm::vec3* p : {&t.a, &t.b, &t.c}) p->y += 3 * std::floor(p->y);
  }
  const Triangles<float> hills = level;
  for (const glm::vec3& at : points_on(hills, side, 1.0, random)) {
    const float height = random.between(0.1, 1.2);
    const float top = 0.5F - random.between(0, 0.2) * random.between(0, 0.5);
    const std::array<glm::vec3, 5> round{
        {{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}, {-1, 0, -1}}};
    const auto upper = [&](std::size_t i) { return at + round[i] * top + glm::vec3(0, height, 0); };
    const auto lower = [&](std::size_t i) { return at + round[i] / 2.0F - glm::vec3(0, 0.3, 0); };
    add_quad(level, upper(0), upper(1), upper(2), upper(3));
    for (std::size_t i = 0; i < 4; ++i)
      add_quad(level, lower(i), lower(i + 1), upper(i + 1), upper(i));
  }
  return level;
}

/// Whether most steps arrived, and some met an obstacle.
bool is_lively(const std::array<int, 4>& ends) {
  const int stopped = ends[1] + ends[2] + ends[3];
  return stopped > 0 && ends[0] > stopped;
}

}  // namespace

TEMPLATE_TEST_CASE("a crowd wanders over rough land, and none is trapped", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(71);
  for (const double away : {0.0, 900.0}) {
    const auto level = converted<T>(rough_land(14, random), moved<T>(away, 0, 0) * turned<T>(17));
    const auto starts = points_on(level, crowd_size(250), 1.2, random);
    CHECK(is_lively(play_by_the_rules(build_ground(level).value(), starts, 200, 0.1, random)));
  }
}

TEST_CASE("a crowd wanders among furniture") {
  Random random(72);
  const Triangles<float> room = furnished_room(4, random);
  const auto starts = points_on(room, crowd_size(60), 1.2, random);
  CHECK(is_lively(play_by_the_rules(build_ground(room).value(), starts, 100, 0.1, random)));
}

TEST_CASE("a crowd wanders over plain triangles, a heightfield and a world") {
  Random random(73);
  const Triangles<float> land = rough_land(6, random);
  CHECK(is_lively(
      play_by_the_rules(land, points_on(land, crowd_size(60), 1.2, random), 200, 0.1, random)));

  std::vector<float> samples(std::size_t{17} * 17);
  for (float& sample : samples) sample = random.between(0, 0.5) + (random.one_in(8) ? 2.0F : 0);
  std::vector<std::uint8_t> holes(std::size_t{16} * 16);
  for (std::uint8_t& hole : holes) hole = random.one_in(20) ? 1 : 0;
  const Heightfield field =
      make_heightfield(samples, {.columns = 17, .rows = 17, .holes = holes}).value();
  const auto on_field = points_on(extract_triangles(field).value(), crowd_size(200), 1.2, random);
  CHECK(is_lively(play_by_the_rules(field, on_field, 200, 0.1, random)));

  World world;
  Triangles<float> all;
  const Surface surface = build_surface(land).value();
  const Ground ground = build_ground(land).value();
  for (int i = 0; i < 4; ++i) {
    const glm::mat4 place = moved<float>(3.0 * i, 0.2 * i, 0) * turned<float>(40.0 * i);
    (i % 2 == 0 ? world.add(surface, ground, place) : world.add(surface, place)).value();
    for (const Triangle& t : converted<float>(land, place)) all.push_back(t);
  }
  CHECK(is_lively(
      play_by_the_rules(world, points_on(all, crowd_size(100), 1.2, random), 200, 0.1, random)));
}
