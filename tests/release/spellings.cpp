// Spells calls of the released interface in the ways that moving its code about could break.
//
// Programs that work with the release must keep working, so add to this file and change nothing
// that is in it. Outside `with_using_directive`, a call with no `footing::` before it is found by
// argument-dependent lookup.
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <footing/core.hpp>
#include <footing/decal.hpp>
#include <footing/footing.hpp>
#include <footing/ground.hpp>
#include <footing/mesh.hpp>
#include <footing/skin.hpp>
#include <footing/surface.hpp>
#include <footing/world.hpp>

#if FOOTING_VERSION != \
    FOOTING_VERSION_MAJOR * 10000 + FOOTING_VERSION_MINOR * 100 + FOOTING_VERSION_PATCH
#error "FOOTING_VERSION must be its three parts as one number"
#endif

/// Counts a failure unless the expression is true.
#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), __LINE__, #__VA_ARGS__)
/// As `EXPECT`, and the expression must be `noexcept`.
#define EXPECT_NOEXCEPT(...)            \
  static_assert(noexcept(__VA_ARGS__)); \
  EXPECT(__VA_ARGS__)

namespace game {

// These types are the user's own, in a namespace that knows nothing of the library's.

const footing::Triangle tile{{-4, 1, -4}, {-4, 1, 8}, {8, 1, -4}};

struct MemberReceiver {
  template <class Visit>
  void for_each_near(const footing::Aabb& /*box*/, Visit&& visit) const {
    visit(tile, 0U, footing::all_tags);
  }
};

struct ErasedReceiver {
  using Visit = std::function<void(const footing::Triangle&, std::uint32_t, std::uint32_t)>;
  void for_each_near(const footing::Aabb& /*box*/, const Visit& visit) const { visit(tile, 0, 1); }
};

struct FreeReceiver {};

template <class Visit>
void for_each_near(const FreeReceiver& /*own*/, const footing::Aabb& /*box*/, Visit&& visit) {
  visit(tile, 0U, footing::all_tags);
}

std::optional<footing::Triangle> triangle_at(const FreeReceiver& /*own*/, std::uint32_t id) {
  return id == 0 ? std::optional(tile) : std::nullopt;
}

struct Unit {
  int health;
  glm::vec3 position;
  footing::Probe probe;
};

}  // namespace game

namespace {

using game::tile;
using glm::mat4;
using glm::vec3;
using Points = std::vector<vec3>;
using Triangles = std::vector<footing::Triangle>;

int failures = 0;

void expect(bool holds, int line, const char* what) {
  if (!holds) std::printf("line %d: %s\n", line, what);
  failures += holds ? 0 : 1;
}

template <class A, class B>
bool is_near(A a, B b) {
  return std::abs(static_cast<double>(a) - static_cast<double>(b)) < 1e-4;
}

mat4 lifted(float y) { return {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, y, 0, 1}}; }

// `EACH(F, a, b)` is `F(a) F(b)`, for up to twelve names.
#define EACH(F, ...) EACH_OF(F, __VA_ARGS__, , , , , , , , , , , , )
#define EACH_OF(F, a, b, c, d, e, f, g, h, i, j, k, l, ...) \
  F(a) F(b) F(c) F(d) F(e) F(f) F(g) F(h) F(i) F(j) F(k) F(l)
#define DESIGNATE(...) __VA_OPT__(.__VA_ARGS__ = whole.__VA_ARGS__, )
#define SAME_MEMBER(...) \
  __VA_OPT__(&&std::addressof(__VA_ARGS__) == std::addressof(whole.__VA_ARGS__))

/// The struct has exactly these members in this order, and can be bound to names, initialised by
/// position and initialised by designators.
#define MEMBERS(Type, ...)                                                      \
  {                                                                             \
    const footing::Type whole{};                                                \
    const auto& [__VA_ARGS__] = whole;                                          \
    [[maybe_unused]] const footing::Type by_position{__VA_ARGS__};              \
    [[maybe_unused]] const footing::Type by_name{EACH(DESIGNATE, __VA_ARGS__)}; \
    expect(true EACH(SAME_MEMBER, __VA_ARGS__), __LINE__, #Type);               \
  }

void aggregates() {
  MEMBERS(Error, code, index, value, limit, text, part, name);
  MEMBERS(Filled, count, truncated);
  MEMBERS(Triangle, a, b, c);
  MEMBERS(Aabb, min, max);
  MEMBERS(Sphere, center, radius);
  MEMBERS(Capsule, a, b, radius);
  MEMBERS(Frustum, planes);
  MEMBERS(Ray, origin, direction, max_distance);
  MEMBERS(RayOptions, min_distance, front_only, mask);
  MEMBERS(RayHit, distance, point, normal, barycentric, triangle, tag, front_face);
  MEMBERS(MeshPart, transform, topology, base_vertex, primitive_restart, flip_winding);
  MEMBERS(TriangleRange, first, count);
  MEMBERS(PartTriangle, part, triangle);
  MEMBERS(CeilingProbe, min_height, max_height, mask);
  MEMBERS(Footprint, height, pitch, roll, normal, airborne, stable);
  MEMBERS(GapOptions, max_gap, max_slope);
  MEMBERS(HeightGap, largest, largest_at, mean, area, hole_area, hole);
  MEMBERS(HeightfieldLayout, columns, rows, origin, scale, diagonal, holes, up, row_stride, tag);
  MEMBERS(SampleRectangle, column, row, columns, rows);
  MEMBERS(Step, position, end, ground);
  MEMBERS(GroundOptions, up, two_sided, tags);
  MEMBERS(Probe, step_up, max_drop, mask, radius, max_slope);
  MEMBERS(GroundHit, height, normal, barycentric, triangle, point, tag);
  MEMBERS(SurfacePoint, distance, point, normal, barycentric, triangle, tag);
  MEMBERS(SurfaceOptions, tags);
  MEMBERS(Viewport, origin, size, y_down);
  MEMBERS(Camera, view, projection, depth);
  MEMBERS(CastOptions, mask, skip_leaving);
  MEMBERS(CastHit, distance, point, normal, barycentric, triangle, tag, depth);
  MEMBERS(Rider, placement, position, heading, transform);
  MEMBERS(WorldOptions, up, two_sided);
  MEMBERS(PlacementId, slot, generation);
  MEMBERS(Instance, skin, pose, bounds);
  MEMBERS(NodePose, translation, rotation, scale);
  MEMBERS(Clip, keys, morph_weights, shown);
  MEMBERS(AtlasRect, origin, size);
  MEMBERS(MeshPiece, mesh, vertices, triangles, joints);
  MEMBERS(MergeOptions, drop_unused_joints, rebake, keep_morphs_apart, sparse_morphs, materials);
  MEMBERS(MergedPart, first_vertex, vertex_count, first_index, index_count, joints, morphs,
          transform);
  MEMBERS(MaterialRange, material, first_index, index_count);
  MEMBERS(MergedMesh, mesh, parts, materials);
  MEMBERS(Joint, node, inverse_bind);
  MEMBERS(Influence, joint, weight);
  MEMBERS(Morph, name, offsets, vertices);
  MEMBERS(SkinPart, first_vertex, vertex_count, first_index, index_count);
  MEMBERS(SkinnedMesh, positions, indices, influences, joints, morphs, parts);
  MEMBERS(Pose, palette, morph_weights, to_world, shown);
  MEMBERS(SkinOptions, weights, blending);
  MEMBERS(DecalAnchor, triangle, barycentric, uv, opacity);
  MEMBERS(AttachedDecal, anchors, polygon_sizes, truncated);
  MEMBERS(Light, vector, kind);
  MEMBERS(ShadowPlane, point, normal, reach, lift);
  MEMBERS(ShadowFit, drop, max_length, border, up);
  MEMBERS(Pixels, bytes, width, height, row_stride, pixel_stride);
  MEMBERS(Decal, origin, direction, tangent, half_size, depth, lift, occlusion, slope_fade,
          fade_start, mask, blocker_mask, two_sided);
  MEMBERS(DecalVertex, position, normal, uv, opacity);
  MEMBERS(DecalRange, first_index, index_count, truncated);
  // These extend another struct, so they cannot be bound.
  EXPECT(footing::InstanceHit{{2}, 3}.instance == 3);
  EXPECT(footing::WorldRayHit{{2}, {3, 1}}.placement.slot == 3);
}

// Every level and character is the tile, or lies where it does: at height 1 round the y axis.
const Triangles triangles{tile};
const Points corners{tile.a, tile.b, tile.c};
const std::array indices{0, 1, 2};
const std::array joint_indices{0, 0, 0};
const std::array weights{1.0F, 1.0F, 1.0F};
const std::array<std::uint8_t, 4> samples{1, 1, 1, 1};
const std::array palette{mat4(1)};
const mat4 identity(1);
const vec3 above(0, 3, 0);
const vec3 below(0, 0, 0);
const vec3 down(0, -1, 0);
const footing::Ray ray{above, down};
const footing::Aabb box{vec3(-2), vec3(2)};
const footing::Probe probe{};
const footing::Pose pose{palette};
const footing::Decal decal{.origin = above, .depth = 9};

const footing::Ground ground = *build_ground(triangles);
const footing::Surface surface = *build_surface(triangles);
const footing::Heightfield field =
    *footing::make_heightfield(samples, {2, 2, {-4, 0, -3}, {9, 1, 9}});
const footing::SkinnedMesh mesh = *footing::make_rigid_mesh(corners, indices, {});
const footing::Skin skin = *build_skin(mesh);

// Constants and constant expressions.

static_assert(footing::instruction_set()[0] != '\0' && noexcept(footing::instruction_set()));
static_assert(footing::unlimited == footing::unlimited_v<float> &&
              footing::unlimited_v<double> > 1e308 && footing::all_tags == ~0U &&
              footing::dropped_joint == ~0U && footing::max_coordinate == 1e12);
static_assert(footing::max_elements >= 1U << 27 && footing::max_heightfield_side >= 1U << 22 &&
              footing::max_joints >= 65536 && footing::max_influences >= 32 &&
              footing::max_morphs >= 4096 && footing::max_contacts >= 32 &&
              footing::max_blur >= 126);

constexpr footing::Aabb unit = enclose(enclose(footing::Aabb{}, vec3(0)), vec3(1));
static_assert(contains(unit, vec3(1)) && !footing::contains<float>(unit, {2, 0, 0}));
static_assert(overlaps(unit, enclose(unit, unit)) && intersection(unit, footing::Aabb{}).empty());
static_assert(bounds(footing::Triangle{vec3(0), vec3(1), vec3(2)}).max.y == 2);
static_assert(footing::Sphere{}.empty() && footing::PlacementId{1, 2} != footing::PlacementId{});

/// Whether these enumerators are numbered from zero, as a saved file may hold them.
template <auto... values>
constexpr bool in_order() {
  int next = 0;
  return ((static_cast<int>(values) == next++) && ...);
}

using Code = footing::ErrorCode;
static_assert(
    in_order<Code::index_out_of_range, Code::incomplete_triangle, Code::not_finite,
             Code::over_limit, Code::size_mismatch, Code::buffer_too_small, Code::bad_stride,
             Code::parent_out_of_range, Code::cycle, Code::joint_out_of_range,
             Code::negative_weight, Code::zero_weight_sum, Code::bad_part, Code::bad_options,
             Code::singular_matrix, Code::bad_camera, Code::missing_joints, Code::not_rebakable,
             Code::name_not_found, Code::ambiguous_name, Code::does_not_fit, Code::bad_layout,
             Code::no_placement>());
static_assert(in_order<footing::Up::y, footing::Up::z>());
static_assert(
    in_order<footing::Topology::list, footing::Topology::strip, footing::Topology::fan>());
static_assert(in_order<footing::Diagonal::principal, footing::Diagonal::anti,
                       footing::Diagonal::alternating, footing::Diagonal::alternating_anti>());
static_assert(in_order<footing::StepEnd::arrived, footing::StepEnd::ledge,
                       footing::StepEnd::too_high, footing::StepEnd::too_steep>());
static_assert(in_order<footing::ClipDepth::negative_one_to_one, footing::ClipDepth::zero_to_one,
                       footing::ClipDepth::one_to_zero, footing::ClipDepth::one_to_negative_one>());
static_assert(in_order<footing::Weights::normalize, footing::Weights::as_given>());
static_assert(in_order<footing::Blending::linear, footing::Blending::dual_quaternion>());
static_assert(in_order<footing::LightKind::directional, footing::LightKind::point>());

// Concepts and types.

static_assert(footing::Scalar<double> && !footing::Scalar<int>);
static_assert(footing::Buffer<std::deque<int>> && !footing::Buffer<int>);
static_assert(footing::PointBuffer<Points> && footing::PointBufferOf<Points, float> &&
              !footing::PointBufferOf<Points, double> && !footing::PointBuffer<Triangles>);
static_assert(footing::MatrixBuffer<std::vector<glm::dmat4>> && footing::TriangleBuffer<Triangles>);
static_assert(footing::IndexBuffer<std::vector<short>> && !footing::IndexBuffer<Points>);
static_assert(footing::JointBuffer<std::vector<glm::ivec4>> && footing::WeightBuffer<Points>);
static_assert(footing::Attribute<glm::vec2, float> && !footing::Attribute<int, float>);
static_assert(footing::TriangleVisitor<game::ErasedReceiver::Visit, float>);
static_assert(footing::Receiver<game::MemberReceiver> && footing::Receiver<game::FreeReceiver> &&
              footing::Receiver<footing::LargeWorld, double> && !footing::Receiver<game::Unit>);
static_assert(footing::TriangleLookup<game::FreeReceiver, float> &&
              !footing::TriangleLookup<game::MemberReceiver, float>);
static_assert(footing::AnyGround<footing::World> && footing::AnyGround<Triangles, float> &&
              !footing::AnyGround<footing::Ground, double>);
static_assert(footing::ProbeBufferOf<std::vector<footing::Probe>, float>);
static_assert(footing::HeightSample<std::int16_t> && !footing::HeightSample<int>);
static_assert(footing::SampleBuffer<std::vector<float>&> &&
              !footing::SampleBuffer<std::vector<float>>);
static_assert(footing::InstanceBuffer<std::deque<footing::Instance>, float>);
static_assert(footing::MeshBuffer<std::vector<std::unique_ptr<footing::SkinnedMesh>>>);
static_assert(footing::NameBuffer<std::vector<std::string>> &&
              footing::PartBuffers<std::vector<Points>>);

static_assert(std::is_same_v<footing::Vec2<float>, glm::vec2> &&
              std::is_same_v<footing::Vec3<double>, glm::dvec3> &&
              std::is_same_v<footing::Mat4<float>, mat4> &&
              std::is_same_v<footing::Corners, glm::uvec3>);
static_assert(std::is_same_v<footing::GroundHitOf<footing::Ground>, footing::GroundHit> &&
              std::is_same_v<footing::GroundHitOf<footing::World>, footing::WorldGroundHit>);
static_assert(std::is_same_v<footing::WorldRayHit, footing::WorldHit<footing::RayHit>> &&
              std::is_same_v<footing::LargeWorld, footing::BasicWorld<double, float>>);
static_assert(std::is_same_v<footing::Result<int>::value_type, int> &&
              std::is_same_v<footing::Result<void>::error_type, footing::Error>);
static_assert(std::is_trivially_copyable_v<footing::Error> &&
              std::is_nothrow_move_constructible_v<footing::World> &&
              std::is_nothrow_copy_constructible_v<footing::Ground> &&
              std::is_move_assignable_v<footing::DecalBuffer> &&
              !std::is_copy_constructible_v<footing::DecalBuffer>);

/// Whether `X` is `BasicX<float>`.
#define IN_FLOAT(X) std::is_same_v<footing::X, footing::Basic##X<float>>
static_assert(IN_FLOAT(Triangle) && IN_FLOAT(Aabb) && IN_FLOAT(Sphere) && IN_FLOAT(Capsule) &&
              IN_FLOAT(Frustum) && IN_FLOAT(Ray) && IN_FLOAT(RayOptions) && IN_FLOAT(RayHit) &&
              IN_FLOAT(MeshPart) && IN_FLOAT(CeilingProbe) && IN_FLOAT(Footprint) &&
              IN_FLOAT(GapOptions) && IN_FLOAT(HeightGap) && IN_FLOAT(HeightfieldLayout) &&
              IN_FLOAT(Heightfield) && IN_FLOAT(Ground) && IN_FLOAT(Step) && IN_FLOAT(Probe) &&
              IN_FLOAT(GroundHit) && IN_FLOAT(SurfacePoint) && IN_FLOAT(Surface) &&
              IN_FLOAT(Viewport) && IN_FLOAT(Camera) && IN_FLOAT(CastHit) && IN_FLOAT(Rider) &&
              IN_FLOAT(WorldGroundHit) && IN_FLOAT(WorldRayHit) && IN_FLOAT(WorldCastHit) &&
              IN_FLOAT(World) && IN_FLOAT(Instance) && IN_FLOAT(InstanceHit) &&
              IN_FLOAT(NodePose) && IN_FLOAT(Clip) && IN_FLOAT(Skin) && IN_FLOAT(AtlasRect) &&
              IN_FLOAT(MeshPiece) && IN_FLOAT(MergedPart) && IN_FLOAT(MergedMesh) &&
              IN_FLOAT(Joint) && IN_FLOAT(Influence) && IN_FLOAT(Morph) && IN_FLOAT(SkinnedMesh) &&
              IN_FLOAT(Pose) && IN_FLOAT(DecalAnchor) && IN_FLOAT(AttachedDecal) &&
              IN_FLOAT(DecalBuffer) && IN_FLOAT(Light) && IN_FLOAT(ShadowPlane) &&
              IN_FLOAT(ShadowFit) && IN_FLOAT(Decal) && IN_FLOAT(DecalVertex));

// What borrows its argument takes an lvalue and refuses a temporary.

#define REFUSES_TEMPORARY(Type, ...)                                                           \
  static_assert([]<class A>(std::type_identity<A>) {                                           \
    constexpr auto call = [](auto&& x) -> decltype(void(__VA_ARGS__)) {};                      \
    return std::is_invocable_v<decltype(call), A&> && !std::is_invocable_v<decltype(call), A>; \
  }(std::type_identity<Type>()))
#define GIVEN std::forward<decltype(x)>(x)
REFUSES_TEMPORARY(Triangles, footing::as_ground(GIVEN, {}));
REFUSES_TEMPORARY(footing::Ground, footing::place(GIVEN, identity));
REFUSES_TEMPORARY(footing::Skin, footing::posed(GIVEN, pose));
REFUSES_TEMPORARY(footing::Heightfield, footing::corner_normals(GIVEN));
REFUSES_TEMPORARY(std::vector<float>, footing::make_heightfield(GIVEN, {2, 2}));
REFUSES_TEMPORARY(Triangles, footing::view(GIVEN, &footing::Triangle::a));
REFUSES_TEMPORARY(std::vector<std::byte>, footing::view<float>(GIVEN, 0, 4, 1));

void results() {
  footing::Result<std::string> good = std::string("good");
  const footing::Result<std::string> bad = footing::Error{Code::cycle, 3, 0, 0, "node {index}"};
  EXPECT_NOEXCEPT(good.has_value() && !bad && bad.error().index == 3);
  EXPECT(good->size() == 4 && *good == std::as_const(good).value() && bad.value_or("or") == "or");
  EXPECT(bad.error().message() == "node 3" && std::move(good).value() == "good");
  EXPECT(footing::Result<std::optional<int>>(std::nullopt).has_value());
  EXPECT(footing::Result<void>().has_value() && !footing::Result<void>(bad.error()));
}

void shapes() {
  EXPECT_NOEXCEPT(covers(tile, above) && contains(tile, above, 2));
  EXPECT_NOEXCEPT(plane_height(tile, above) && barycentric(tile, above) && front_normal(tile));
  EXPECT(footing::covers({tile.a, tile.b, tile.c}, {0, 0, 0}, footing::Up::y));
  EXPECT(footing::contains({tile.a, tile.b, tile.c}, {0, 1, 0}, 0));
  EXPECT(footing::closest_point({tile.a, tile.b, tile.c}, {0, 5, 0}).y == 1);
  EXPECT(footing::plane_height<double>({{0, 1, 0}, {0, 1, 1}, {1, 1, 0}}, {5, 0, 5}) == 1.0);
  EXPECT_NOEXCEPT(overlaps(tile, box));
  EXPECT_NOEXCEPT(raycast(tile, ray) && raycast(box, ray));
  EXPECT(footing::raycast<float>(footing::Sphere{below, 1}, {above, down}, {.front_only = true}));
  EXPECT(footing::interpolate(4.0F, 8.0F, 0.0F, vec3(0.5F, 0.5F, 0)) == 6);
  EXPECT(footing::interpolate<float>(corners, {2, 1, 0}, {1, 0, 0}) == tile.c);
  EXPECT(footing::stand_on({0, 1, 0}, {1, 0, 0}).w == 1);
}

void views() {
  const std::deque<game::Unit> units{{9, above, {}}, {9, above, {.max_drop = 1}}};
  const auto points = footing::view(units, &game::Unit::position);
  std::array<std::optional<float>, 2> heights;
  std::array<std::optional<footing::GroundHit>, 2> hits;
  EXPECT(points.size() == 2 && !points.empty() && points[1] == *points.begin());
  EXPECT(ground_heights(ground, points, heights, footing::view(units, &game::Unit::probe)) == 1);
  EXPECT(ground_hits(ground, points, hits, std::deque<footing::Probe>(2)) == 2);

  const auto raised = view(triangles, [y = 1.0F](const footing::Triangle& t) {
    return footing::Triangle{t.a - y * down, t.b - y * down, t.c - y * down};
  });
  EXPECT(ground_height(raised, above) == 2.0F && triangle_at(raised, 0) && build_surface(raised));
  EXPECT(view(raised, &footing::Triangle::b)[0].y == 2);

  const auto bytes = footing::view<vec3>(std::as_bytes(std::span(corners)), 0, sizeof(vec3), 3);
  EXPECT(*footing::extract_triangles(*bytes) == triangles);
}

void meshes() {
  const std::deque<vec3> points(corners.begin(), corners.end());
  Triangles all;
  const std::array parts{*append_triangles(all, points, std::deque<short>{0, 1, 2}),
                         *append_triangles(all, points, {.topology = footing::Topology::fan})};
  EXPECT(find_part(parts, 1)->part == 1);
  EXPECT(footing::extract_triangles<Points>(corners, {lifted(1)})->at(0).a.y == 2);
  EXPECT(*extract_triangles(corners, indices, footing::MeshPart{}) == triangles);
  EXPECT(footing::extract_corners(points)->at(0) == footing::Corners(0, 1, 2));
  EXPECT(footing::extract_corners(points, indices, {.flip_winding = true})->at(0).y == 2);

  const footing::Hierarchy hierarchy = *footing::build_hierarchy(std::deque{-1, 0}, nullptr);
  std::vector nodes(2, lifted(1));
  EXPECT(footing::world_transforms(std::array{-1, 0}, nodes)->at(1) == lifted(2));
  world_transforms(hierarchy, nodes, nodes);
  std::array<mat4, 1> out{};
  compute_palette(std::array{footing::Joint{1, lifted(1)}}, nodes, out);
  EXPECT(hierarchy.size() == 2 && hierarchy.memory_bytes() > 0 && out[0] == lifted(3));

  std::vector precise(2, glm::dmat4(lifted(1)));
  world_transforms(hierarchy, precise, precise);
  compute_palette(std::array{footing::BasicJoint<double>{1}}, precise, std::span(precise).first(1));
  EXPECT(precise[0][3].y == 2);
}

template <class G>
void ground_queries(const G& on) {
  std::array<footing::GroundHitOf<G>, 2> floors;
  std::array<std::optional<footing::GroundHitOf<G>>, 1> hits;
  std::array<std::optional<float>, 1> heights;
  const std::array points{above};
  const std::array<glm::vec2, 3> feet{{{0, 1}, {-1, -1}, {1, -1}}};
  const vec3 ahead(1, 0, 0);
  EXPECT_NOEXCEPT(ground_height(on, above, probe) && ground_hit(on, above, probe));
  EXPECT_NOEXCEPT(step_along(on, above, ahead, probe, 2));
  EXPECT(ground_height(on, {0, 3, 0}, {.max_drop = 2}) == 1.0F);
  EXPECT(footing::ground_height<G, float>(on, above) == footing::ground_hit<G>(on, above)->height);
  EXPECT(ground_heights(on, points, heights) + ground_hits(on, points, hits, {1, 2}) == 2);
  EXPECT(ground_floors(on, {0, 0, 0}, floors, {.step_up = 1}).count == 1);
  EXPECT(ceiling_hit(on, {0, 0, 0}) && ceiling_height(on, below, {.max_height = 1}) == 1.0F);
  EXPECT(footprint(on, {0, 3, 0}, {1, 0, 0}, feet, {}, 1)->stable);
  EXPECT(height_gap(triangles, on, {.max_gap = 1})->largest == 0);
}

template <class Level>
void ray_queries(const Level& level) {
  std::array<typename decltype(raycast(level, ray))::value_type, 2> hits;
  const footing::RayOptions options{};
  EXPECT_NOEXCEPT(raycast(level, ray, options) && raycast_any(level, ray, options));
  EXPECT(footing::raycast<float>(level, {{0, 3, 0}, {0, -1, 0}}, {.min_distance = 1}));
  EXPECT(!footing::raycast_any<float>(level, {.origin = above, .direction = down}, {.mask = 0}));
  EXPECT(raycast_all(level, {above, down}, hits).count == 1 && hits[0].distance == 2);
  EXPECT_NOEXCEPT(!level.bounds().empty() && level.memory_bytes() > 0);
}

template <class Level>
void cast_queries(const Level& level) {
  EXPECT(is_near(sphere_cast(level, {above, 1}, {0, -1, 0})->distance, 1));
  EXPECT(footing::capsule_cast<float>(level, {above, above, 1}, down, 9, {.skip_leaving = true}));
}

int plain_visits = 0;
void plain_visitor(const footing::Triangle& /*t*/, std::uint32_t /*id*/, std::uint32_t /*tag*/) {
  ++plain_visits;
}

template <class R>
void visitors(const R& receiver) {
  plain_visits = 0;
  for_each_near(receiver, box, plain_visitor);
  for_each_touching(receiver, box, &plain_visitor, footing::all_tags);
  EXPECT(plain_visits >= 2);

  // A visitor is not copied, so what it keeps is there afterwards. What it returns is ignored.
  auto counter = [count = 0](const auto&... /*triangle*/) mutable { return count++; };
  for_each_near(receiver, box, counter);
  EXPECT(2 * counter() == plain_visits);

  bool caught = false;
  try {
    for_each_near(receiver, box, [](footing::Triangle, std::size_t, std::size_t) { throw 7; });
  } catch (int) {
    caught = true;
  }
  EXPECT(caught);
}

template <class R>
void decals_on(const R& receiver) {
  footing::DecalBuffer buffer(99);
  EXPECT_NOEXCEPT(project_decal(receiver, decal, buffer).index_count > 0);
  EXPECT(planar_shadow(receiver, {.point = below}, {down}, buffer).index_count > 0);
  EXPECT(!attach_decal(receiver, {.origin = above, .depth = 9}, buffer).anchors.empty());
  std::array<std::uint8_t, 16> pixels{};
  draw_silhouette(receiver, decal, {pixels, 4, 4});
  EXPECT(pixels[5] == 255);
}

void levels() {
  ground_queries(ground);
  ground_queries(field);
  ground_queries(as_ground(triangles, {.two_sided = true}));
  ray_queries(surface);
  ray_queries(field);
  cast_queries(surface);
  EXPECT(closest_point(surface, {0, 3, 0}, 9, footing::all_tags)->distance == 2);
  EXPECT_NOEXCEPT(!ground.two_sided() && !ground.bounds().empty() && ground.memory_bytes() > 0);

  const std::deque<footing::Triangle> scattered{tile};
  const std::array tags{2U};
  footing::MemoryResource* const heap = nullptr;
  std::array<std::optional<float>, 3> heights;
  EXPECT(build_ground(scattered, {.tags = tags}, heap) && build_surface(scattered, {tags}, heap));
  EXPECT(ground_height(scattered, {0, 0, 0}, {}, {footing::Up::y}) == 1.0F);
  EXPECT(ground_hit(scattered, above, {.mask = 2}, {.tags = tags})->tag == 2);
  EXPECT(ground_heights(scattered, corners, heights, {}, {}) == 3);
  EXPECT(raycast(scattered, {above, down}, {}, {.tags = tags})->tag == 2);
  EXPECT(footing::raycast<Triangles, float>(triangles, ray) && footing::triangle_at(scattered, 0));

  footing::Heightfield copy = field;
  copy.refresh({0, 0, 1, 1});
  copy.refresh<>({.columns = 2, .rows = 2});
  EXPECT(copy.layout().columns == 2 && extract_triangles(copy)->size() == 2);
  EXPECT(sample_normal(field, 0, 0) == -down && smooth_normal(field, {0, 0, 0}));
  EXPECT(corner_normals(field).size() == 6);

  // The address of a query can be taken, and so handed to a scripting language.
  const auto height = &footing::ground_height<footing::Ground, float>;
  bool (*const sees)(const footing::Surface&, const footing::Ray&,
                     const footing::RayOptions&) noexcept = footing::raycast_any;
  EXPECT(height(ground, above, {}) == 1.0F && sees(surface, ray, {}));
}

void worlds() {
  footing::World world({.up = footing::Up::y, .two_sided = false}, nullptr);
  EXPECT(world.remove(*world.add(surface)) && world.remove<>(*world.add<>(field, lifted(1))));
  const footing::PlacementId id = *world.add<>(surface, ground, lifted(5));
  const footing::Rider rider = *board(world, id, {0, 6, 0}, {1, 0, 0});
  world.move<>(id, lifted(2)).value();
  EXPECT_NOEXCEPT(world.move(id, identity) && world.contains(id) && world.size() == 1);
  EXPECT(world.transform(id) == identity && world.bounds<>() == world.bounds());
  EXPECT(world.up() == footing::Up::y && !world.two_sided());
  EXPECT(is_near(carry(world, rider)->position.y, 1));
  ground_queries(world);
  ray_queries(world);
  cast_queries(world);
  visitors(world);

  footing::World copy;
  copy = world;
  const footing::GroundHit sliced = *ground_hit(copy, above);
  EXPECT(sliced.height == 1 && footing::raycast<float, float>(copy, ray)->placement == id);

  footing::LargeWorld large;
  EXPECT(large.add(surface, glm::dmat4(lifted(1))));
  EXPECT(raycast(large, {{0, 3, 0}, {0, -1, 0}})->distance == 1.0);
}

void receivers() {
  const auto placed = *place(surface, identity);
  const auto character = posed(skin, {palette});
  visitors(triangles);
  visitors(ground);
  visitors(surface);
  visitors(field);
  visitors(placed);
  visitors(character);
  visitors(game::MemberReceiver());
  visitors(game::FreeReceiver());
  decals_on(surface);
  decals_on(character);
  decals_on(game::MemberReceiver());
  decals_on(game::ErasedReceiver());
  const game::FreeReceiver own;
  decals_on(footing::place(own, identity).value());

  plain_visits = 0;
  footing::for_each_near(placed, box, plain_visitor);
  footing::for_each_near(character, box, plain_visitor);
  footing::for_each_near(game::MemberReceiver(), box, plain_visitor);
  footing::for_each_near<float>(surface, {vec3(-2), vec3(2)}, plain_visitor);
  EXPECT(plain_visits == 4 && triangle_at(character, 0) == footing::triangle_at(character, 0));
}

void decals() {
  footing::DecalBuffer buffer;
  buffer = footing::DecalBuffer(99, 16, nullptr);
  const footing::AttachedDecal attached = attach_decal(surface, decal, buffer);
  EXPECT_NOEXCEPT(pose_decal(triangles, attached, buffer).index_count > 0);
  EXPECT(pose_decal(posed(skin, pose), attached, buffer).index_count > 0);
  EXPECT(footing::pose_decal<float>(game::FreeReceiver(), attached, buffer).index_count > 0);
  EXPECT(project_decal(field, footing::blob_shadow({0, 1, 0}, 1, 2), buffer, corner_normals(field))
             .index_count > 0);
  EXPECT(footing::project_decal<float>(surface, fit_shadow(box, {0, -1, 0}, {.drop = 2}), buffer,
                                       std::deque(3, -down))
             .index_count > 0);
  EXPECT(view(buffer.vertices(), &footing::DecalVertex::position)[0].y == 1);
  buffer.clear();
  EXPECT_NOEXCEPT(buffer.vertices().empty() && buffer.indices().empty() && buffer.memory_bytes());
  EXPECT(footing::planar_shadow_matrix({}, {above, footing::LightKind::point}));

  std::array<std::uint8_t, 9> pixels{};
  draw_blob(footing::Pixels{pixels, 3, 3});
  footing::draw_blob({.bytes = pixels, .width = 3, .height = 3}, 0.5F);
  EXPECT(pixels[4] == 255);
}

void characters() {
  const footing::Aabb tight = bounds(tile);
  EXPECT_NOEXCEPT(skinned_bounds(skin, pose).max.x == 8 &&
                  !conservative_bounds(skin, pose).empty());
  EXPECT(*skinned_bounds(mesh, {palette}, {.weights = footing::Weights::as_given}) == tight);
  EXPECT(*footing::skinned_bounds(corners, joint_indices, weights, {.palette = palette}) == tight);
  EXPECT(footing::bounding_sphere<float>(skin, {palette, {}, lifted(1)}).center.y == 2);
  EXPECT(skin.bounds() == tight && skin.palette_size() == 1 && skin.vertex_count() == 3);
  EXPECT(skin.memory_bytes() > 0 && mesh.influences_per_vertex() == 1);
  EXPECT(dominant_joint(skin, *raycast(skin, {palette}, {above, down})) == 0U);
  EXPECT(raycast(mesh, pose, ray, {}, {.front_only = true})->has_value());
  EXPECT(raycast(corners, joint_indices, weights, indices, pose, ray)->has_value());

  Points positions(3);
  Points normals(3);
  EXPECT(posed_vertices(skin, {palette}, positions) && positions == corners);
  EXPECT(posed_vertices(skin, pose, positions, std::deque(3, down), normals) && normals[0] == down);
  const std::array<footing::NodePose, 1> keys{{{.translation = above}}};
  EXPECT(contains(*clip_bounds(skin, std::array{-1}, {.keys = keys}), vec3(0, 4, 0)));

  const footing::Camera camera{.depth = footing::ClipDepth::negative_one_to_one};
  const footing::Viewport viewport{{0, 0}, {2, 2}};
  const std::deque<footing::Instance> crowd{{}, {&skin, {palette, {}, lifted(-1)}}};
  std::array<std::size_t, 2> chosen{};
  EXPECT(screen_ray({1, 1}, viewport, camera) && screen_frustum({0, 0}, {1, 1}, viewport, {}));
  EXPECT(overlaps(skin, crowd[1].pose, *view_frustum(camera)));
  EXPECT(select_instances(crowd, *view_frustum(camera), chosen).count == 1);
  EXPECT(raycast(crowd, ray)->instance == 1 && footing::raycast<float>(crowd, {above, down}));
}

void merging() {
  const footing::SkinnedMesh part =
      *footing::make_skinned_mesh(corners, joint_indices, weights, indices, mesh.joints);
  const footing::MergedMesh merged = *merge_meshes(std::array{&mesh, &part}, {.rebake = true});
  const std::vector<Points> vectors(2, Points(3, down));
  const std::vector uvs(2, std::vector(3, glm::vec2(1)));
  const std::array<footing::AtlasRect, 2> rects{};
  EXPECT(merge_meshes(std::deque{mesh})->parts.size() == 1);
  EXPECT(merge_attribute(merged, std::vector<Points>(2), above)->at(5) == above);
  EXPECT(merge_attribute(merged, vectors, {}, [](vec3 v, std::size_t) { return -v; })->at(0).y ==
         1);
  EXPECT(merge_normals(merged, vectors, {0, 1, 0}) && merge_tangents(merged, vectors));
  EXPECT(merge_uvs(merged, uvs, rects)->size() == 6);
  EXPECT(match_joints(mesh, std::array{"hip"}, std::deque<std::string>{"", "hip"})->at(0).node ==
         1);
  EXPECT(footing::pack_indices<std::uint16_t>(merged.mesh)->back() == 5);
  EXPECT(footing::pack_influences<std::uint16_t, float, 2, float>(mesh)->weights[0][0] == 1);
  const footing::PackedInfluences<std::uint8_t, std::uint8_t, 4> packed =
      *pack_influences<std::uint8_t, std::uint8_t>(mesh);
  const auto& [joints, shares, largest_lost] = packed;
  EXPECT(&joints == &packed.joints && shares[0][0] == 255 && largest_lost == 0);
  EXPECT(split_by_joints(merged.mesh, 4)->size() == 1);
}

/// A name that the directive brings in must not be ambiguous with one found through an argument.
void with_using_directive() {
  using namespace footing;
  const auto plain = as_ground(triangles, {});
  const auto placed = *place(ground, lifted(1));
  const auto character = posed(skin, pose);
  plain_visits = 0;
  for_each_near(placed, box, plain_visitor);
  for_each_near(character, box, plain_visitor);
  for_each_near(game::MemberReceiver(), box, plain_visitor);
  for_each_near(game::FreeReceiver(), box, plain_visitor);
  EXPECT(plain_visits == 4 && triangle_at(character, 0) && triangle_at(game::FreeReceiver(), 0));
  EXPECT(ground_height(plain, {0, 0, 0}) == ground_height<Ground, float>(ground, {0, 0, 0}));
  EXPECT(raycast<float>(surface, {above, down}) && covers({tile.a, tile.b, tile.c}, {0, 0, 0}));
  EXPECT(extract_triangles(view(corners, [](const vec3& p) { return glm::dvec3(p); }))->size() ==
         1);
  const std::vector<BasicTriangle<double>> precise{{tile.a, tile.b, tile.c}};
  EXPECT(ground_height(*build_ground(precise), {0, 3, 0}, {unlimited, unlimited}) == 1.0);
}

}  // namespace

int main() {
  for (const auto group : {aggregates, results, shapes, views, meshes, levels, worlds, receivers,
                           decals, characters, merging, with_using_directive})
    group();
  return failures == 0 ? 0 : 1;
}
