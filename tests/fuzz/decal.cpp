// Decals on built receivers against the plain form, and every kind of shadow.
#include "input.hpp"

namespace fuzz {

/// Checks a range, and gives the share of the decal's texture that it covers.
template <class T>
double covered(const BasicDecalBuffer<T>& buffer, const DecalRange& range) {
  REQUIRE(range.index_count % 3 == 0 &&
          range.first_index + range.index_count == buffer.indices().size());
  double area = 0;
  for (std::size_t i = range.first_index; i < buffer.indices().size(); i += 3) {
    std::array<glm::dvec3, 3> uv{};
    for (std::size_t c = 0; c < 3; ++c) {
      const BasicDecalVertex<T>& vertex = buffer.vertices()[buffer.indices()[i + c]];
      REQUIRE(is_finite(vertex.position) && is_finite(vertex.normal) && vertex.opacity >= 0 &&
              vertex.opacity <= 1);
      REQUIRE(std::abs(vertex.uv.x - 0.5) < 0.501 && std::abs(vertex.uv.y - 0.5) < 0.501);
      uv[c] = {vertex.uv, 0};
    }
    area += std::abs(glm::cross(uv[1] - uv[0], uv[2] - uv[0]).z) / 2;
  }
  return area;
}

template <class T>
void run_decal(Input<T> input) {
  const std::vector<BasicTriangle<T>> triangles = input.triangles(10, 60);
  BasicDecal<T> decal{input.point(),
                      input.point(),
                      input.point(),
                      {input.number(), input.number()},
                      input.number()};
  if (input.flag()) decal = blob_shadow(decal.origin, decal.half_size.x, decal.depth);
  if (input.rarely()) decal = fit_shadow(BasicAabb<T>{input.point(), input.point()}, input.point());
  decal.occlusion = !input.flag();
  decal.two_sided = input.flag();
  for (T* field : {&decal.lift, &decal.slope_fade, &decal.fade_start})
    *field = input.rarely() ? input.number() : *field;

  static BasicDecalBuffer<T> buffer(60'000);
  const auto project = [&decal](const auto& receiver) {
    buffer.clear();
    const DecalRange range = project_decal(receiver, decal, buffer);
    const double area = covered(buffer, range);
    return range.truncated ? std::nullopt : std::optional(area);
  };
  // Which face hides which is decided only to the rounding of the largest.
  double size = 0;
  for (const auto& [a, b, c] : triangles) {
    for (const Vec3<T>& corner : {a, b, c}) size = std::max(size, glm::length(glm::dvec3(corner)));
  }
  const bool resolved = !decal.occlusion ||
                        size < 1e8 * std::min({decal.half_size.x, decal.half_size.y, decal.depth});
  const auto plain = project(triangles);
  REQUIRE(!decal.occlusion || !resolved || plain.value_or(0) < 1.001);
  if (const auto surface = build_surface(triangles); surface && plain)
    REQUIRE(std::abs(project(*surface).value_or(*plain) - *plain) < 0.001 || !resolved);
  if (const auto ground = build_ground(triangles)) project(*ground);
  if (const auto placed = place(triangles, input.transform()); worked(placed)) project(*placed);

  BasicDecalBuffer<T> little(input.byte(), input.byte());
  covered(little, project_decal(triangles, decal, little));
  buffer.clear();
  const BasicAttachedDecal<T> attached = attach_decal(triangles, decal, buffer);
  covered(buffer, pose_decal(input.flag() ? triangles : input.triangles(10, 0), attached, buffer));
  const BasicShadowPlane<T> plane{input.point(), input.point(), input.number(), input.number()};
  const BasicLight<T> light{input.point(), static_cast<LightKind>(input.below(2))};
  covered(buffer, planar_shadow(triangles, plane, light, buffer));
  REQUIRE(is_finite(Vec3<T>(planar_shadow_matrix(plane, light).value_or(Mat4<T>(1))[3])));
  const glm::uvec2 side{1 + input.below(9), 1 + input.below(9)};
  std::vector<std::uint8_t> pixels(std::size_t{side.x} * side.y);
  draw_silhouette(triangles, decal, {pixels, side.x, side.y}, input.below(5));
  draw_blob({pixels, side.x, side.y}, static_cast<float>(std::clamp<T>(input.number(), -9, 9)));
}

}  // namespace fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return fuzz::in_either_scalar(data, size, [](auto input) { fuzz::run_decal(input); });
}
