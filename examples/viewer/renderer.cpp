#include "renderer.hpp"

#include <algorithm>
#include <vector>

#include "scene/colors.hpp"

namespace demo {
namespace {

struct CharacterVertex {
  glm::vec3 position, color, ranges;
};

struct UnitInstance {
  glm::mat4 to_world;
  float frame, selected;
};

std::vector<glm::vec3> corners_of(std::span<const footing::Triangle> triangles) {
  std::vector<glm::vec3> corners;
  for (const auto& [a, b, c] : triangles) corners.insert(corners.end(), {a, b, c});
  return corners;
}

void add_edges(std::vector<glm::vec3>& lines, const footing::Aabb& box) {
  const auto corner = [&box](int i) {
    return glm::mix(box.min, box.max, glm::bvec3(i & 1, i & 2, i & 4));
  };
  for (int i = 0; i < 8 && !box.empty(); ++i) {
    for (const int axis : {1, 2, 4}) {
      if ((i & axis) == 0) lines.insert(lines.end(), {corner(i), corner(i | axis)});
    }
  }
}

/// For each vertex, its morphs as (offset, morph). A merged character's morphs are sparse.
std::vector<std::vector<glm::vec4>> morphs_by_vertex(const footing::SkinnedMesh& mesh) {
  std::vector<std::vector<glm::vec4>> all(mesh.positions.size());
  for (std::size_t m = 0; m < mesh.morphs.size(); ++m) {
    const footing::Morph& morph = mesh.morphs[m];
    for (std::size_t i = 0; i < morph.offsets.size(); ++i)
      all[morph.vertices.empty() ? i : morph.vertices[i]].emplace_back(morph.offsets[i], m);
  }
  return all;
}

/// A palette entry as the shader's `blend_dual` reads it.
glm::mat4 dual_entry(const glm::mat4& matrix) {
  const auto [stretch, q, t] =
      footing::decompose_joint(matrix).value_or(footing::DecomposedJoint{});
  return {{stretch[0], t.x}, {stretch[1], t.y}, {stretch[2], t.z}, {q.x, q.y, q.z, q.w}};
}

}  // namespace

void Renderer::load(const Crowd& crowd) {
  load_level(crowd.stage);
  load_character(crowd);
}

void Renderer::load_level(const Stage& stage) {
  if (stage.map.samples.empty()) return level_.fill(corners_of(stage.level.triangles));
  const footing::HeightfieldLayout layout = stage.field.layout();
  const auto columns = static_cast<std::uint32_t>(layout.columns);
  std::vector<glm::vec3> points(stage.map.samples.size());
  std::vector<std::uint32_t> indices;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    points[i] =
        layout.origin + layout.scale * glm::vec3(i % columns, stage.map.samples[i], i / columns);
    if (i % columns > 0 && i >= columns)
      indices.insert(indices.end(), {i - columns - 1, i - 1, i, i - columns - 1, i, i - columns});
  }
  level_.fill(points, indices);
}

void Renderer::load_character(const Crowd& crowd) {
  const footing::SkinnedMesh& mesh = crowd.character.merged.mesh;
  const auto morphs = morphs_by_vertex(mesh);
  std::vector<CharacterVertex> vertices(mesh.positions.size());
  std::vector<glm::vec4> pulls;
  for (std::size_t p = 0; p < crowd.character.parts.size(); ++p) {
    const footing::MergedPart& part = crowd.character.merged.parts[p];
    for (std::size_t v = part.first_vertex; v < part.first_vertex + part.vertex_count; ++v) {
      const std::size_t first = pulls.size();
      pulls.insert(pulls.end(), morphs[v].begin(), morphs[v].end());
      for (const auto [joint, weight] :
           std::span(mesh.influences)
               .subspan(v * mesh.influences_per_vertex(), mesh.influences_per_vertex())) {
        if (weight != 0) pulls.emplace_back(weight, 0, 0, joint);
      }
      vertices[v] = {mesh.positions[v],
                     paint_of(crowd.character.parts[p]),
                     {first, morphs[v].size(), pulls.size() - first - morphs[v].size()}};
    }
  }
  character_.fill(vertices, mesh.indices);
  pulls_.fill(pulls);

  const bool dual = crowd.blending != footing::Blending::linear;
  std::vector<glm::vec4> poses;
  for (const Frame& frame : crowd.frames()) {
    for (const glm::mat4& matrix : frame.palette) {
      const glm::mat4 m = dual ? dual_entry(matrix) : matrix;
      poses.insert(poses.end(), {m[0], m[1], m[2], m[3]});
    }
    for (const float weight : frame.morph_weights) poses.emplace_back(weight);
  }
  poses_.fill(poses);
  skinned_.use();
  skinned_.set("dual_quaternions", dual ? 1 : 0);
  skinned_.set("palette_size", static_cast<int>(mesh.joints.size()));
  skinned_.set("pose_size", static_cast<int>(poses.size() / crowd.frames().size()));
}

void Renderer::draw(const Play& play, std::span<const std::size_t> visible,
                    const ShadowAtlas& shadows, const std::optional<Hover>& hover,
                    ShownBoxes boxes) {
  const footing::Camera camera = play.camera();
  to_clip_ = camera.projection * camera.view;
  eye_ = play.eye();
  glClearColor(0.68F, 0.8F, 0.93F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glPolygonOffset(-1, -2);
  draw_stage(play);
  draw_shadows(shadows, play.options.shadows);
  draw_units(play, visible);
  draw_marks(play, visible, hover, boxes);
}

void Renderer::draw_stage(const Play& play) {
  const Stage& stage = play.crowd->stage;
  lit_.use();
  lit_.set("to_clip", to_clip_);
  lit_.set("eye", glm::vec4(eye_, 1));
  lit_.set("sun", glm::vec4(play.sun(), 0));
  lit_.set("level", glm::vec4(play.crowd->body.height, stage.map.samples.empty(), 0, 0));
  // Backs are not drawn, so that a room can be seen into. But a player must see what stops it.
  if (play.player() == nullptr) glEnable(GL_CULL_FACE);
  level_.draw();
  glDisable(GL_CULL_FACE);
  lit_.set("level", glm::vec4(0));
  for (const Prop& prop : stage.props()) {
    lit_.set("tint", glm::vec4(prop.color, 1));
    loose_.fill(corners_of(prop.triangles));
    loose_.draw();
  }
}

void Renderer::draw_shadows(const ShadowAtlas& shadows, Shadows kind) {
  shadow_.use();
  shadow_.set("to_clip", to_clip_);
  shadow_.set("tint", shadow_tint);
  atlas_.fill(shadows.texels, ShadowAtlas::side);
  atlas_.bind(shadow_, "atlas", 0);
  shadows_.fill(shadows.vertices, shadows.indices());
  // A planar shadow's triangles overlap, so each pixel is darkened once.
  if (kind == Shadows::planar) glEnable(GL_STENCIL_TEST);
  glStencilFunc(GL_EQUAL, 0, 1);
  glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
  glDepthMask(GL_FALSE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glEnable(GL_POLYGON_OFFSET_FILL);
  shadows_.draw();
  glDisable(GL_POLYGON_OFFSET_FILL);
  glDisable(GL_BLEND);
  glDepthMask(GL_TRUE);
  glDisable(GL_STENCIL_TEST);
}

void Renderer::draw_units(const Play& play, std::span<const std::size_t> visible) {
  std::vector<UnitInstance> instances;
  for (const std::size_t i : visible) {
    const Unit& unit = play.crowd->units[i];
    // A wall can press the following camera into a unit, whose inside would then fill the view.
    const float gap = glm::distance(glm::clamp(eye_, unit.box.min, unit.box.max), eye_);
    if (play.player() != nullptr && gap < play.crowd->body.height / 10) continue;
    const bool marked = &unit == play.player() || std::ranges::binary_search(play.selected, i);
    instances.push_back(
        {unit.to_world, static_cast<float>(play.crowd->frame_of(unit)), marked ? 1.0F : 0.0F});
  }
  skinned_.use();
  skinned_.set("to_clip", to_clip_);
  skinned_.set("eye", glm::vec4(eye_, 1));
  skinned_.set("sun", glm::vec4(play.sun(), 0));
  poses_.bind(skinned_, "poses", 1);
  pulls_.bind(skinned_, "pulls", 2);
  character_.fill_instances(instances);
  character_.draw();
}

void Renderer::draw_marks(const Play& play, std::span<const std::size_t> visible,
                          const std::optional<Hover>& hover, ShownBoxes boxes) {
  flat_.use();
  flat_.set("to_clip", to_clip_);
  const auto mark = [this](const std::vector<glm::vec3>& points, GLenum primitive,
                           const glm::vec3& color) {
    flat_.set("tint", glm::vec4(color, 1));
    loose_.fill(points);
    loose_.draw(primitive);
  };
  std::vector<glm::vec3> tight;
  std::vector<glm::vec3> loose;
  for (const std::size_t i : visible) {
    const Unit& unit = play.crowd->units[i];
    if (&unit == play.player()) continue;
    if (boxes.tight) add_edges(tight, unit.box);
    if (boxes.conservative)
      add_edges(loose, footing::conservative_bounds(play.crowd->skin, play.crowd->pose_of(unit)));
  }
  mark(tight, GL_LINES, tight_color);
  mark(loose, GL_LINES, conservative_color);
  if (!hover) return;
  const std::vector<glm::vec3> corners = corners_of({&hover->triangle, 1});
  glEnable(GL_POLYGON_OFFSET_FILL);
  // A level's triangle may fill the view, so it gets only an outline.
  if (hover->unit) mark(corners, GL_TRIANGLES, marker_color);
  glDisable(GL_POLYGON_OFFSET_FILL);
  glDisable(GL_DEPTH_TEST);
  mark(corners, GL_LINE_LOOP, marker_color);
}

}  // namespace demo
