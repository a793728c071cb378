#include "support/test.hpp"

#include "skin/rigs.hpp"

namespace {

/// Says that it is over the limit, and has nothing behind it.
template <class E>
std::span<const E> too_many(const E& only, std::size_t times = 1) {
  return {&only, times * (max_elements + 1)};
}

/// Fails each allocation of some work in turn, until it gets through.
template <class Work>
void starve(Work work) {
  for (std::size_t failing = 1; counts_allocations(); failing += 1 + failing / 16) {
    const std::size_t before = live_allocations();
    bool done = true;
    fail_allocation(failing);
    try {
      work();
    } catch (const std::bad_alloc&) {
      done = false;
    }
    fail_allocation(0);
    const std::size_t after = live_allocations();
    REQUIRE((after == before && (!done || failing > 1)));
    if (done) return;
  }
}

}  // namespace

TEST_CASE("input over a limit is refused before it is read, or anything allocated") {
  const Triangle triangle{};
  const std::array points{glm::vec3(0)};
  const std::array<int, 3> indices{};
  const glm::ivec2 joints(0);
  const glm::vec2 weights(1, 0);
  const auto refused = [](const auto& result) {
    return !result && result.error().code == ErrorCode::over_limit;
  };
  const std::size_t before = allocations();
  const std::array results{refused(build_ground(too_many(triangle))),
                           refused(build_surface(too_many(triangle))),
                           refused(extract_triangles(too_many(points[0], 3))),
                           refused(extract_triangles(points, too_many(indices[0], 3))),
                           refused(build_hierarchy(too_many(indices[0]))),
                           refused(make_heightfield(too_many(weights.x), {9000, 9000})),
                           refused(height_gap(too_many(triangle), Ground())),
                           refused(make_rigid_mesh(too_many(points[0]), indices, {})),
                           refused(make_skinned_mesh(too_many(points[0]), too_many(joints),
                                                     too_many(weights), indices))};
  const std::size_t after = allocations();
  CHECK(after == before);
  for (std::size_t i = 0; i < results.size(); ++i) {
    INFO(i);
    CHECK(results[i]);
  }
}

TEST_CASE("a failed allocation leaks nothing") {
  Random random(21);
  const Triangles<float> level = terrain(5, random);
  const Triangles<float> copies(300, level[0]);
  const SkinnedMesh mesh = random_rig<float>(random, 30, 4, 2);
  const std::array<float, 9> samples{};
  starve([&] { build_ground(level).value(); });
  starve([&] { build_ground(copies).value(); });
  starve([&] { build_surface(level).value(); });
  starve([&] { make_heightfield(samples, {3, 3}).value(); });
  starve([&] { build_skin(mesh).value(); });
  starve([&] { merge_meshes(std::array{&mesh, &mesh}).value(); });
  starve([] { const DecalBuffer buffer(99); });
}
