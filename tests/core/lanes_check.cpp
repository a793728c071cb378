// Built once for each form of the SIMD lanes, with no test framework, so that it runs under
// emulation. Fails if a built form differs from a plain one, and prints a hash of the ground's
// answers, which every build must share.
#include <bit>
#include <cstdio>

#include <footing/footing.hpp>

#include "support/random.hpp"

namespace {

using namespace footing;

template <class T>
bool check(std::uint64_t& hash) {
  support::Random random(29);
  std::vector<Vec3<T>> corners;
  corners.reserve(900);
  for (int i = 0; i < 900; ++i)
    corners.push_back(i % 3 == 0 ? random.point<T>(20) : corners.back() + random.point<T>(6));
  Mat4<T> transform(1);
  for (int c = 0; c < 4; ++c) transform[c] += glm::vec<4, T>(random.point<T>(c < 3 ? 0.4 : 900), 0);
  const auto level = *extract_triangles(corners, {.transform = transform});
  const BasicGround<T> ground = *build_ground(level);
  const BasicSurface<T> surface = *build_surface(level);

  std::vector<Vec3<T>> points(1000);
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = i % 4 == 0 ? level[i / 4].b : random.inside(ground.bounds());
  std::vector<std::optional<T>> heights(points.size());
  bool agreed = ground_heights(ground, points, heights, {3, 9}) > 150;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const BasicRay<T> ray{points[i], random.point<T>(1)};
    const T distance = raycast(surface, ray).value_or(BasicRayHit<T>{-1}).distance;
    agreed = agreed && heights[i] == ground_height(level, points[i], {3, 9}) &&
             heights[i] == ground_height(ground, points[i], {3, 9}) &&
             distance == raycast(level, ray).value_or(BasicRayHit<T>{-1}).distance;
    for (const double value : {heights[i].value_or(0), distance})
      hash = (hash ^ std::bit_cast<std::uint64_t>(value)) * 0x100000001B3 + (hash >> 40);
  }

  BasicSkinnedMesh<T> mesh{.positions = corners};
  for (std::uint32_t v = 0; v < corners.size(); ++v) {
    mesh.indices.push_back(v);
    mesh.influences.insert(mesh.influences.end(),
                           {{random.below(9), 1}, {random.below(9), random.between<T>(0, 1)}});
  }
  for (const Blending blending : {Blending::linear, Blending::dual_quaternion}) {
    const BasicSkin<T> skin = *build_skin(mesh, {.blending = blending});
    std::array<Mat4<T>, 9> palette;
    for (int trial = 0; trial < 10; ++trial) {
      for (Mat4<T>& matrix : palette) matrix = random.motion<T>(2, 0.5);
      const BasicRay<T> ray{random.point<T>(9), random.point<T>(1)};
      agreed = agreed &&
               skinned_bounds(skin, {palette}) ==
                   *skinned_bounds(mesh, {palette}, {.blending = blending}) &&
               raycast(skin, {palette}, ray).value_or(BasicRayHit<T>{}).point ==
                   raycast(mesh, {palette}, ray, {.blending = blending})
                       ->value_or(BasicRayHit<T>{})
                       .point;
    }
  }
  return agreed;
}

}  // namespace

int main() {
  std::uint64_t hash = 0;
  const bool agreed = check<float>(hash) && check<double>(hash);
  std::printf("%016llx %s: %s\n", static_cast<unsigned long long>(hash), instruction_set(),
              agreed ? "plain and built forms agree" : "FORMS DIFFER");
  return agreed ? 0 : 1;
}
