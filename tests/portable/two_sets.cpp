// Compiled twice into one program, once with WIDE and AVX2. Each half queries what the other built.
#include <cstring>

#include "inputs.hpp"

struct Half {
  const char* instruction_set;
  footing::World (*build)();
  double (*query)(const footing::World&);
};

namespace {

footing::World build() {
  portable::Inputs<float> inputs;
  const auto level = *footing::extract_triangles(inputs.hills(20), inputs.grid_indices(20));
  footing::World world;
  world.add(*footing::build_surface(level), *footing::build_ground(level), inputs.motion(2, true))
      .value();
  return world;
}

double query(const footing::World& world) {
  portable::Inputs<float> inputs;
  double sum = 0;
  for (int i = 0; i < 2000; ++i) {
    const glm::vec3 p = inputs.point(60);
    sum += footing::ground_height(world, p).value_or(0);
    sum += footing::raycast(world, {p, inputs.point(1)}).value_or(footing::WorldRayHit{}).distance;
  }
  return sum;
}

}  // namespace

#if defined(WIDE)
Half wide_half() { return {footing::instruction_set(), build, query}; }
#else
Half wide_half();

// With an argument, as on a processor that has no AVX2, only this half runs.
int main(int argc, char** /*argv*/) {
  const double own = query(build());
  if (argc > 1) return own > 0 ? 0 : 1;
  const Half wide = wide_half();
  return std::strcmp(wide.instruction_set, footing::instruction_set()) != 0 &&
                 wide.query(build()) == own && query(wide.build()) == own
             ? 0
             : 1;
}
#endif
