#include "shadow_atlas.hpp"

#include <algorithm>

namespace demo {
namespace {

constexpr std::size_t max_shadow_vertices = 1'000'000;
enum Tile : std::size_t { blob_tile, solid_tile, vehicle_tile, first_free_tile };

}  // namespace

ShadowAtlas::ShadowAtlas() : texels(side * side), buffer_(max_shadow_vertices, 50'000) {
  footing::draw_blob(tile(blob_tile));
  for (std::size_t row = 0; row < tile_side; ++row)
    std::ranges::fill(tile(solid_tile).bytes.subspan(row * side, tile_side), 255);
}

footing::Pixels ShadowAtlas::tile(std::size_t place) {
  return {
      std::span(texels).subspan((place / tiles_a_side * side + place % tiles_a_side) * tile_side),
      tile_side, tile_side, side};
}

void ShadowAtlas::adopt(std::size_t place) {
  const glm::vec2 corner(place % tiles_a_side, place / tiles_a_side);
  for (footing::DecalVertex vertex : buffer_.vertices().subspan(vertices.size())) {
    // Half a texel in from each side, so that no neighbour bleeds in.
    const glm::vec2 inside =
        (glm::clamp(vertex.uv, 0.0F, 1.0F) * float{tile_side - 1} + 0.5F) / float{tile_side};
    vertex.uv = (corner + inside) / float{tiles_a_side};
    vertices.push_back(vertex);
  }
}

void ShadowAtlas::lay(const Crowd& crowd, std::span<const std::size_t> units, Shadows kind,
                      const glm::vec3& sun) {
  buffer_.clear();
  vertices.clear();
  truncated = false;
  if (kind == Shadows::none) return;
  lay_vehicle_shadow(crowd.stage, sun, tile(vehicle_tile), buffer_);
  adopt(vehicle_tile);
  std::size_t free_tile = first_free_tile;
  for (const std::size_t i : units) {
    if (free_tile == tiles_a_side * tiles_a_side || vertices.size() > max_shadow_vertices * 2 / 3)
      kind = Shadows::blob;
    const std::size_t place = kind == Shadows::silhouette ? free_tile++
                              : kind == Shadows::planar   ? solid_tile
                                                          : blob_tile;
    truncated |= lay_shadow(crowd, crowd.units[i], kind, sun, tile(place), buffer_).truncated;
    adopt(place);
  }
}

}  // namespace demo
