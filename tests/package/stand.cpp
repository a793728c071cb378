// Succeeds if a unit stands on the ground.
#include <array>

#include <footing/ground.hpp>

int main() {
  const std::array<footing::Triangle, 1> floor{{{{0, 2, 0}, {0, 2, 4}, {4, 2, 0}}}};
  return footing::ground_height(footing::build_ground(floor).value(), {1, 9, 1}) == 2.0F ? 0 : 1;
}
