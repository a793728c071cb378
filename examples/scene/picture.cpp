#include "picture.hpp"

#include <algorithm>
#include <cmath>

#include "shadows.hpp"

namespace demo {
namespace {

constexpr std::size_t texture_side = 96;

float brightness(const glm::vec3& normal, const glm::vec3& sun) {
  return 0.5F + 0.1F * normal.y + 0.08F * normal.z + 0.45F * std::max(-glm::dot(normal, sun), 0.0F);
}

/// `lay(pixels)` puts a shadow in the buffer, and its texture in the pixels if it has one.
template <class Lay>
void draw_shadow(Canvas& canvas, Shadows kind, footing::DecalBuffer& buffer, Lay lay) {
  if (kind == Shadows::none) return;
  buffer.clear();
  std::vector<std::uint8_t> texture(texture_side * texture_side);
  lay(footing::Pixels{texture, texture_side, texture_side});
  if (kind == Shadows::planar) texture.clear();
  draw_decals(canvas, buffer, texture, shadow_tint);
}

/// The level from above, with a mark for each unit and a box round what the camera looks at.
Canvas draw_map(const Crowd& crowd, const glm::vec3& sun, const footing::Aabb& seen,
                glm::ivec2 size) {
  // The middle half of the crowd each way, so that stragglers on a plain do not shrink the map.
  footing::Aabb all;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<float> places;
    for (const Unit& unit : crowd.units) places.push_back(unit.mover.feet[axis]);
    std::ranges::sort(places);
    all.min[axis] = places[places.size() / 4];
    all.max[axis] = places[places.size() * 3 / 4];
  }
  const glm::vec3 middle = (all.min + all.max) / 2.0F;
  const float across = 2 * glm::distance(all.min, all.max) + 10 * crowd.body.height;
  Canvas map(size.x, size.y,
             look_at(middle + glm::vec3(0, 0.9F, 0.55F) * across, middle,
                     static_cast<float>(size.x) / static_cast<float>(size.y)));
  draw_level(map, crowd, sun);
  for (const Unit& unit : crowd.units)
    map.draw_line(unit.mover.feet, unit.mover.feet + glm::vec3(0, across / 400, 0),
                  {0.8F, 0.1F, 0.1F});
  if (!seen.empty()) map.draw_box(seen, tight_color);
  return map;
}

}  // namespace

void draw_level(Canvas& canvas, const Crowd& crowd, const glm::vec3& sun) {
  const auto draw = [&](const footing::Triangle& t, std::uint32_t /*id*/, std::uint32_t /*tag*/) {
    std::optional<glm::vec3> normal;
    canvas.draw_triangle(t, Canvas::Mode::solid_front, [&](const glm::vec3& weights) {
      if (!normal) normal = footing::front_normal(t).value_or(glm::vec3(0));
      const glm::vec3 grass =
          glm::mix(glm::vec3(0.62F, 0.56F, 0.42F), glm::vec3(0.48F, 0.66F, 0.36F),
                   glm::smoothstep(0.75F, 0.97F, normal->y));
      const bool stone = crowd.stage.map.samples.empty() && (normal->y == 1 || normal->y < 0.3F);
      // A faint chequer shows the lie of the ground.
      const glm::vec3 cell =
          glm::floor(footing::interpolate(t.a, t.b, t.c, weights) / crowd.body.height + 0.013F);
      const float chequer = normal->y > 0.3F && std::fmod(cell.x + cell.z, 2.0F) != 0 ? 0.95F : 1;
      return glm::vec4(
          (stone ? glm::vec3(0.8F, 0.77F, 0.7F) : grass) * brightness(*normal, sun) * chequer, 1);
    });
  };
  for (const footing::Triangle& t : crowd.stage.level.triangles) draw(t, 0, 0);
  footing::for_each_near(crowd.stage.field, crowd.stage.bounds, draw);
  for (const Prop& prop : crowd.stage.props()) {
    for (const footing::Triangle& t : prop.triangles) {
      const glm::vec4 lit(prop.color * brightness(footing::front_normal(t).value_or(-sun), sun), 1);
      canvas.draw_triangle(t, Canvas::Mode::solid,
                           [&lit](const glm::vec3& /*weights*/) { return lit; });
    }
  }
}

void draw_character(Canvas& canvas, const Character& character, const footing::Skin& skin,
                    const footing::Pose& pose, const glm::vec3& sun, int unit,
                    std::optional<std::uint32_t> marked) {
  std::vector<glm::vec3> points(skin.vertex_count());
  footing::posed_vertices(skin, pose, points);
  const std::vector<std::uint32_t>& indices = character.merged.mesh.indices;
  for (std::size_t p = 0; p < character.parts.size(); ++p) {
    const glm::vec3 color = paint_of(character.parts[p]);
    const footing::MergedPart& part = character.merged.parts[p];
    for (std::size_t i = part.first_index; i < part.first_index + part.index_count; i += 3) {
      const footing::Triangle t{points[indices[i]], points[indices[i + 1]], points[indices[i + 2]]};
      const auto id = static_cast<std::uint32_t>(i / 3);
      const auto lit = [&] {
        return glm::vec4(id == marked
                             ? marker_color
                             : color * brightness(footing::front_normal(t).value_or(-sun), sun),
                         1);
      };
      canvas.draw_triangle(t, Canvas::Mode::solid,
                           [&lit](const glm::vec3& /*weights*/) { return lit(); }, {unit, id});
    }
  }
}

void draw_decals(Canvas& canvas, const footing::DecalBuffer& buffer,
                 std::span<const std::uint8_t> texture, const glm::vec4& tint) {
  const auto side = static_cast<int>(std::lround(std::sqrt(texture.size())));
  const auto coverage = [&](glm::vec2 uv) {
    const glm::vec2 place = uv * static_cast<float>(side) - 0.5F;
    const glm::vec2 part = glm::fract(place);
    const auto texel = [&](int x, int y) {
      const glm::uvec2 at =
          glm::clamp(glm::ivec2(glm::floor(place)) + glm::ivec2(x, y), 0, side - 1);
      return static_cast<float>(texture[at.y * static_cast<unsigned>(side) + at.x]) / 255;
    };
    return glm::mix(glm::mix(texel(0, 0), texel(1, 0), part.x),
                    glm::mix(texel(0, 1), texel(1, 1), part.x), part.y);
  };
  for (std::size_t i = 0; i < buffer.indices().size(); i += 3) {
    const footing::DecalVertex& a = buffer.vertices()[buffer.indices()[i]];
    const footing::DecalVertex& b = buffer.vertices()[buffer.indices()[i + 1]];
    const footing::DecalVertex& c = buffer.vertices()[buffer.indices()[i + 2]];
    canvas.draw_triangle(
        {a.position, b.position, c.position},
        texture.empty() ? Canvas::Mode::overlay_once : Canvas::Mode::overlay,
        [&](const glm::vec3& weights) {
          const float covered =
              texture.empty() ? 1 : coverage(footing::interpolate(a.uv, b.uv, c.uv, weights));
          return tint * glm::vec4(1, 1, 1,
                                  covered * footing::interpolate(a.opacity, b.opacity, c.opacity,
                                                                 weights));
        });
  }
}

Canvas draw_crowd(const Crowd& crowd, const SceneOptions& options, const footing::Camera& camera,
                  glm::ivec2 size, const std::optional<footing::InstanceHit>& picked) {
  const glm::vec3 sun = glm::normalize(glm::vec3(options.sun[0], options.sun[1], options.sun[2]));
  Canvas canvas(size.x, size.y, camera);
  draw_level(canvas, crowd, sun);

  std::vector<std::size_t> visible(crowd.units.size());
  visible.resize(
      footing::select_instances(crowd.instances(), *footing::view_frustum(camera), visible).count);
  const glm::vec3 eye = glm::inverse(camera.view)[3];
  const auto is_close = [&](std::size_t i) {
    return glm::distance(crowd.units[i].mover.feet, eye) < 32 * crowd.body.height;
  };

  footing::DecalBuffer buffer(2 * crowd.character.merged.mesh.indices.size() + 200'000);
  for (const std::size_t i : visible) {
    draw_shadow(canvas, options.shadows, buffer, [&](const footing::Pixels& pixels) {
      if (options.shadows == Shadows::blob) footing::draw_blob(pixels);
      lay_shadow(crowd, crowd.units[i], options.shadows, sun, pixels, buffer);
    });
  }
  draw_shadow(
      canvas, options.shadows == Shadows::none ? Shadows::none : Shadows::silhouette, buffer,
      [&](const footing::Pixels& pixels) { lay_vehicle_shadow(crowd.stage, sun, pixels, buffer); });
  footing::Aabb seen;
  for (const std::size_t i : visible) {
    const bool chosen = picked && picked->instance == i;
    draw_character(canvas, crowd.character, crowd.skin, crowd.pose_of(crowd.units[i]), sun,
                   static_cast<int>(i), chosen ? std::optional(picked->triangle) : std::nullopt);
    if (is_close(i)) seen = footing::enclose(seen, crowd.units[i].box);
  }
  for (const std::size_t i : visible) {
    const bool chosen = picked && picked->instance == i;
    canvas.draw_box(crowd.units[i].box, chosen ? marker_color : tight_color);
  }
  const glm::vec3 extent = crowd.stage.bounds.max - crowd.stage.bounds.min;
  if (std::max(extent.x, extent.z) >= 30 * crowd.body.height && !crowd.units.empty())
    canvas.inset(draw_map(crowd, sun, seen, size / 4));
  return canvas;
}

}  // namespace demo
