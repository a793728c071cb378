// A whole frame for 10,000 units: a move, ground, bounds and a blob shadow each, beside the peers
// together.
#include <algorithm>

#include "bullet.hpp"
#include "embree.hpp"
#include "harness.hpp"
#include "sse_skin.hpp"
#include "tour.hpp"

namespace bench {
namespace {

/// The seconds for a frame's moves, ours and Jolt's: the mean over the first frames of a tour. Both
/// have the units pass through each other.
std::array<double, 2> time_moves(const NamedLevel& level, std::size_t units) {
  const footing::Surface surface = footing::build_surface(level.triangles).value();
  const Tour tour(level, surface, units, 20);
  require(tour.starts.size() == units, "room for the units on " + level.name);
  const JoltMesh mesh(level.triangles);
  std::vector<glm::vec3> feet = tour.starts;

  Party party(tour.starts);
  std::array<JoltCharacters, 2> jolts{
      {{mesh, jolt_person, look_aheads[0], feet}, {mesh, jolt_person, look_aheads[1], feet}}};
  std::array<double, 3> sums{};
  for (JoltCharacters& jolt : jolts) jolt.place(feet);
  for (std::size_t frame = 0; frame < tour.frames; ++frame) {
    const std::span<const glm::vec3> motions = tour.motions(frame);
    const auto ours = [&] {
      party.aim(motions);
      move_and_slide(surface, person, party.movers, party.motions);
    };
    const auto times = race(
        {ours, [&] { jolts[1].update(motions, feet); }, [&] { jolts[0].update(motions, feet); }},
        1);
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] += times[i] / static_cast<double>(tour.frames);
  }
  // The two climb and slide each in its own way, so only most units end in one place.
  std::size_t apart = 0;
  for (std::size_t i = 0; i < units; ++i)
    apart += glm::distance(party.movers[i].feet, feet[i]) > 2 * person.radius ? 1U : 0U;
  require(apart < units / 5, "the moves on " + level.name);
  return {sums[0], std::min(sums[1], sums[2])};
}

}  // namespace

void frame() {
  if (characters().empty()) return;
  constexpr std::size_t units = 10'000;
  constexpr std::size_t padded = 10'240;
  Table table("A whole frame of 10,000 units", "Level and character",
              {{"Moves, ms"},
               {"Ground, ms", 2},
               {"Bounds, ms"},
               {"Shadows, ms"},
               {"All, ms"},
               {"Jolt, ms", 0},
               {"All peers, ms", 0},
               {"×", 1, true}});
  std::size_t turn = 0;
  for (const NamedLevel& level : levels()) {
    const NamedCharacter& named = characters()[turn++ % characters().size()];
    const std::vector<footing::Triangle> up = facing_up(level);
    const footing::Ground ground = footing::build_ground(level.triangles).value();
    const footing::Skin skin = footing::build_skin(named.character.merged.mesh).value();
    const EmbreeScene scene(up);
    SseSkin sse(named.character.merged.mesh);
    BulletDecals bullet(up, true);
    const std::vector<glm::vec3> points = standing_points(level, units);
    // Some levels are models a few units across, so a blob is sized to the level.
    const float radius = std::min(0.75F, (level.box.max.x - level.box.min.x) / 200);
    const auto blob = [&](std::size_t i) {
      return footing::blob_shadow(points[i], radius, 4 * radius);
    };
    std::vector<footing::Ray> rays(padded);
    for (std::size_t i = 0; i < padded; ++i)
      rays[i] = {points[i % units] + glm::vec3(0, 0.5F, 0), {0, -1, 0}, 2.5F};
    std::vector<std::optional<float>> heights(units);
    std::vector<float> distances(padded);
    std::array<std::vector<footing::Aabb>, 2> boxes{std::vector<footing::Aabb>(units),
                                                    std::vector<footing::Aabb>(units)};
    // What each unit's last frame left. Every round starts from these, not from its own.
    std::vector<footing::BoundsHint> last_hints(units);
    for (std::size_t i = 0; i < units; ++i) {
      boxes[0][i] =
          footing::skinned_bounds(skin, named.earlier.pose(i % named.frames.size()), last_hints[i]);
    }
    std::vector<footing::BoundsHint> hints(units);
    footing::DecalBuffer shadows(4'000'000);
    const auto each = [](auto work) {
      return [work] {
        for (std::size_t i = 0; i < units; ++i) work(i);
      };
    };
    std::vector<std::function<void()>> jobs{
        [&] {
          footing::ground_heights(ground, points, heights, {0.5F, 2});
        },
        each([&](std::size_t i) {
          hints[i] = last_hints[i];
          boxes[0][i] =
              footing::skinned_bounds(skin, named.pose(i % named.frames.size()), hints[i]);
        }),
        each([&](std::size_t i) {
          if (i == 0) shadows.clear();
          if (footing::project_decal(ground, blob(i), shadows).truncated)
            require(false, "the shadow buffer is full");
        }),
        each([&](std::size_t i) { boxes[1][i] = sse.bounds(named.pose(i % named.frames.size())); }),
        each([&](std::size_t i) {
          if (i == 0) bullet.clear();
          bullet.project(blob(i));
        })};
    for (const auto& job : scene.batch_jobs(rays, distances)) jobs.push_back(job);
    const std::vector<double> times = race(jobs, 3);
    std::size_t differ = 0;
    for (std::size_t i = 0; i < units; ++i) {
      differ += std::abs(heights[i].value_or(0) - (rays[i].origin.y - distances[i])) > 1e-3F ||
                        glm::distance(boxes[0][i].max, boxes[1][i].max) > 1e-3F
                    ? 1U
                    : 0U;
    }
    require(differ < units / 200 && !shadows.indices().empty() && !bullet.indices.empty(),
            "the frame on " + level.name);
    const auto [moves, jolt] = time_moves(level, units);
    const double ours = moves + times[0] + times[1] + times[2];
    const double theirs = jolt + times[3] + times[4] +
                          *std::min_element(times.begin() + 5, times.end()) * units / padded;
    table.row(level.name + ", " + named.name,
              {moves * 1e3, times[0] * 1e3, times[1] * 1e3, times[2] * 1e3, ours * 1e3, jolt * 1e3,
               theirs * 1e3, theirs / ours});
  }
}

}  // namespace bench
