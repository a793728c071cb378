// The real characters under scaled dual quaternions. Some of them scale their joints unevenly.
#include "rigs.hpp"

#include "load/character.hpp"
#include "support/data.hpp"

TEST_CASE("every pose of a real character has a box under scaled dual quaternions") {
  if (!has_data()) return skip("set FOOTING_DATA to the folder of real levels and characters");
  constexpr SkinOptions options{.blending = Blending::scaled_dual_quaternion};
  Random random(28);
  for (const char* file : character_files) {
    CAPTURE(file);
    const demo::Character character = demo::load_character(data_folder() / file);
    const SkinnedMesh& mesh = character.merged.mesh;
    const Skin skin = *build_skin(mesh, options);
    BoundsHint hint;
    for (std::size_t i = 0; i < 32; ++i) {
      const auto& clips = character.animations;
      const demo::Animation* clip = clips.empty() ? nullptr : &clips[i % clips.size()];
      const demo::Frame frame =
          demo::sample(character, clip, clip != nullptr ? random.between(0, clip->duration) : 0);
      const Pose pose = frame.pose(random.motion<float>(1));
      const Aabb box = skinned_bounds(skin, pose, hint);
      const Aabb loose = conservative_bounds(skin, pose);
      REQUIRE((!box.empty() && box == skinned_bounds(skin, pose) && enclose(loose, box) == loose));
      if (i != 1) continue;
      REQUIRE(box == *skinned_bounds(mesh, pose, options));
      BasicAabb<double> expected;
      for (const glm::dvec3& point : skin_everything(mesh, pose, options))
        expected = enclose(expected, point);
      const double tolerance = 1e-5 * glm::distance(expected.min, expected.max);
      CHECK(glm::distance(glm::dvec3(box.min), expected.min) < tolerance);
      CHECK(glm::distance(glm::dvec3(box.max), expected.max) < tolerance);
    }
  }
}
