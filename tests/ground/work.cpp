// How a call's work grows with the level, as counts of the triangles that its searches are given.
#include "support/test.hpp"

#include <footing/detail/ground/cylinder_query.hpp>
#include <footing/detail/ground/step.hpp>

#include "support/awkward.hpp"
#include "support/furniture.hpp"
#include "support/wander.hpp"

namespace {

/// A Ground that counts what it lists.
struct Counted {
  Ground ground;
  mutable std::size_t triangles = 0;
};

}  // namespace

template <>
struct footing::detail::GroundKind<Counted> {
  static Up up(const Counted& /*level*/) noexcept { return Up::y; }

  static void for_each(const Counted& /*level*/, const Aabb& /*box*/, Sides /*sides*/,
                       GroundCallback<float> /*visit*/) noexcept {}

  static void list(const Counted& level, Nearby<float>& nearby) noexcept {
    const auto pass_on = [&](const Nearby<float>& found) {
      for (auto left = found.present(); left != 0; ++level.triangles)
        nearby.add(found[take_lowest(left)]);
      if (!found.is_whole()) nearby.flush();
    };
    const Nearby<float>::Search search(pass_on);
    Nearby<float> own(nearby.cylinder(), all_tags, search);
    const GroundHandle<float>& handle = level.ground;
    CylinderQuery<float>(*Access::data(handle), own).run();
    own.finish();
  }
};

namespace {

struct Work {
  std::size_t median, most;
};

/// Of steps of 10 cm with a foot, from anywhere on a level.
Work work_of_steps(const Triangles<float>& triangles, std::size_t count) {
  const Counted level{build_ground(triangles).value()};
  const detail::GroundRef<float> ground(level);
  Random random(81);
  std::vector<std::size_t> counts;
  for (const auto& unit : wanderers(points_on(triangles, count, 1.2, random), random)) {
    const auto stride = detail::Stride<float>::of(
        ground, detail::to_ground_space(unit.position, Up::y),
        detail::to_ground_space(unit.ahead(0.1), Up::y), {0.5F, 0.5F, all_tags, 0.2F, 1.2F}, 1.8F);
    REQUIRE(detail::take_step(stride));
    counts.push_back(std::exchange(level.triangles, 0));
  }
  std::sort(counts.begin(), counts.end());
  return {counts[count / 2], counts.back()};
}

Triangles<float> awkward(std::string_view name, std::size_t size) {
  const auto* level = std::find_if(awkward_levels.begin(), awkward_levels.end(),
                                   [&](const AwkwardLevel& own) { return own.name == name; });
  REQUIRE(level != awkward_levels.end());
  return level->make(size);
}

}  // namespace

TEST_CASE("a step's work does not grow with the floors over and under it") {
  for (const std::size_t floors : {std::size_t{20}, std::size_t{2000}}) {
    const Work work = work_of_steps(awkward("floors over each other", floors), 200);
    INFO(floors << " floors: " << work.median << ", " << work.most);
    CHECK((work.median >= 2 && work.most <= 40));
  }
}

TEST_CASE("among slivers and on a fan, a step sees only what is near the foot") {
  for (const char* name : {"slivers, side by side", "slivers, every way", "a fan"}) {
    const Work work = work_of_steps(awkward(name, 4000), 60);
    INFO(name << ": " << work.median << ", " << work.most);
    CHECK((work.median >= 1 && work.median <= 4000 / 40));
  }
}

TEST_CASE("a step among furniture looks at each triangle near it a few times") {
  Random random(82);
  const Work work = work_of_steps(furnished_room(6, random), 300);
  INFO(work.median << ", " << work.most);
  // A cushion has 288 triangles that face up, and they may lie in a pile.
  CHECK((work.most >= 100 && work.most <= 3000));
}
