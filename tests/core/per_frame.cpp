#include "support/test.hpp"

#include <thread>

#include "skin/rigs.hpp"

namespace {

/// What some calls did. Noting them allocates nothing.
struct Calls {
  int made = 0;
  const char* idle = "";        ///< One that found or wrote nothing.
  const char* allocating = "";  ///< One that allocated.
  double sum = 0;               ///< Of their results.

  /// `result` is above zero only if the call did its work.
  void note(const char* call, double result) {
    const std::size_t now = allocations();
    if (std::exchange(allocations_, now) != now) allocating = call;
    if (!(result > 0)) idle = call;
    sum += result;
    ++made;
  }

 private:
  std::size_t allocations_ = allocations();
};

#define NOTE(...) calls.note(#__VA_ARGS__, static_cast<double>(__VA_ARGS__))

/// A number of a hit that is not zero, or zero for a miss.
template <class Hit, class Owner>
float size_or_zero(const std::optional<Hit>& hit, float Owner::*number) {
  return hit ? std::abs((*hit).*number) : 0;
}

/// What a frame writes to. Each thread has its own.
struct Outputs {
  DecalBuffer decals{20'000};
  std::vector<glm::vec3> positions = std::vector<glm::vec3>(300);
  std::vector<glm::vec3> normals = positions;
};

struct Game {
  Random setup{26};
  Triangles<float> level = terrain(12, setup);
  std::vector<glm::vec3> up = std::vector(3 * level.size(), glm::vec3(0, 1, 0));
  Ground ground = *build_ground(level);
  Surface surface = *build_surface(level);
  std::vector<std::uint8_t> samples = std::vector<std::uint8_t>(196, 3);
  Heightfield field = *make_heightfield(samples, {14, 14});
  World world;
  PlacementId lift = *world.add(surface, ground);
  PlacementId hills = *world.add(field, turned<float>(5, {1, 0, 0}));
  PlacementId bare = *world.add(surface, moved<float>(0, -2));
  PlacementId spare = *world.add(surface, moved<float>(99));

  SkinnedMesh mesh = random_rig<float>(setup, 300, 6, 3);
  std::array<Skin, 3> skins{*build_skin(mesh), *build_skin(mesh, every_blend[2]),
                            *build_skin(mesh, every_blend[3])};
  HeldPose<float> held{setup, 6, Blending::dual_quaternion};
  Hierarchy hierarchy = *build_hierarchy(std::array{-1, 0, 1, 2, 3, 4});
  Outputs own;
  AttachedDecal on_level = attach_decal(surface, blob_shadow({6, 9, 6}, 2, 19), own.decals);
  AttachedDecal on_skin =
      attach_decal(posed(skins[0], held.pose()),
                   fit_shadow(skinned_bounds(skins[0], held.pose()), {0, -1, 0}), own.decals);

  template <class G>
  static void stand(Calls& calls, const G& on, const glm::vec3& p) {
    std::array<GroundHitOf<G>, 2> floors;
    std::array<std::optional<float>, 2> heights;
    std::array<std::optional<GroundHitOf<G>>, 2> hits;
    const std::array points{p, p + 0.5F};
    const std::array probes{Probe{}, Probe{.radius = 1}};
    const std::array<glm::vec2, 3> feet{{{0, 1}, {-1, -1}, {1, -1}}};
    const glm::vec3 under = p - glm::vec3(0, 20, 0);
    NOTE(std::abs(ground_height(on, p).value_or(0)));
    NOTE(std::abs(ground_height(on, p, {.radius = 1}).value_or(0)));
    NOTE(size_or_zero(ground_hit(on, p), &GroundHit::height));
    NOTE(ground_heights(on, points, heights));
    NOTE(ground_heights(on, points, heights, probes));
    NOTE(ground_hits(on, points, hits));
    NOTE(ground_hits(on, points, hits, probes));
    NOTE(ground_floors(on, p, floors).count);
    NOTE(ceiling_height(on, under).has_value());
    NOTE(ceiling_hit(on, under).has_value());
    NOTE(size_or_zero(footprint(on, p, {1, 0, 0}, feet), &Footprint::height));
    const auto step = step_along(on, p, p + 1.0F, {9, 9}, 10);
    NOTE(step ? step->position.x - p.x : 0);
    std::array<std::optional<StepOf<G>>, 1> steps;
    NOTE(steps_along(on, std::array{p}, std::array{p + 1.0F}, steps, {9, 9, all_tags, 1, 9}, 10));
  }

  template <class Level>
  static void look(Calls& calls, const Level& on, const Ray& ray) {
    std::array<RayHitOf<Level>, 4> hits;
    NOTE(size_or_zero(raycast(on, ray), &RayHit::distance));
    NOTE(raycast_any(on, ray));
    NOTE(raycast_all(on, ray, hits).count);
    std::array<Ray, 8> rays;
    rays.fill(ray);
    std::array<std::optional<RayHitOf<Level>>, 8> firsts;
    std::array<std::uint8_t, 8> blocked{};
    NOTE(raycasts(on, rays, firsts) * raycasts_any(on, rays, blocked));
    if constexpr (requires { on.bounds(); }) NOTE(!on.bounds().empty() && on.memory_bytes() > 0);
  }

  template <class Level>
  static void sweep(Calls& calls, const Level& on, const Ray& ray) {
    const Sphere ball{ray.origin, 1};
    const Capsule body{ray.origin, ray.origin + 1.0F, 1};
    const auto hit = sphere_cast(on, ball, ray.direction);
    NOTE(size_or_zero(hit, &CastHit::distance));
    NOTE(hit && opposing_face(on, *hit, ray.direction));
    NOTE(size_or_zero(capsule_cast(on, body, ray.direction, 99, {.skip_leaving = true}),
                      &CastHit::distance));
    std::array<std::optional<CastHitOf<Level>>, 1> out;
    NOTE(sphere_casts(on, std::array{ball}, std::array{ray.direction}, out));
    NOTE(capsule_casts(on, std::array{body}, std::array{ray.direction}, out));
    NOTE(size_or_zero(closest_point(on, ray.origin), &SurfacePoint::distance));
    const Capsule through{ray.origin, ray.origin + ray.direction * 2.0F, 0.5F};
    std::array<ContactOf<Level>, 2> found;
    NOTE(contacts(on, through, found).count);
    NOTE(overlaps(on, through) && overlaps(on, enclose(Aabb{through.a, through.a}, through.b)));

    const Body person;
    std::array<Mover, 2> movers{{{ray.origin}, {ray.origin + 0.1F}}};
    const std::array motions{ray.direction * 2.0F, ray.direction * 2.0F};
    NOTE(move_and_slide(on, person, movers[0], motions[0]).feet != ray.origin);
    NOTE(
        move_and_slide(on, person, movers[0], motions[0], std::array{capsule_of(person, movers[1])})
            .feet != ray.origin);
    std::array<CrowdSlot, 2> scratch;
    move_and_slide(on, person, movers, motions, make_crowd_grid(person, movers, scratch));
    move_and_slide(on, person, movers, motions);
    NOTE(glm::distance(movers[0].feet, ray.origin));
  }

  /// All that a receiver is for, on what it has in `box`.
  template <class R>
  static void receive(Calls& calls, const R& on, const Aabb& box, DecalBuffer& decals) {
    int visits = 0;
    const auto count = [&visits](const auto&... /*triangle*/) { ++visits; };
    for_each_near(on, box, count);
    NOTE(std::exchange(visits, 0));
    for_each_touching(on, box, count);
    NOTE(visits);
    const Decal decal = fit_shadow(box, {1, -2, 0});
    std::array<std::uint8_t, 256> pixels{};
    draw_silhouette(on, decal, {pixels, 16, 16}, 1);
    NOTE(*std::max_element(pixels.begin(), pixels.end()));
    decals.clear();
    NOTE(project_decal(on, decal, decals).index_count);
    decals.clear();
    NOTE(planar_shadow(on, {.point = box.min, .reach = 9}, {}, decals).index_count);
  }

  static void shapes(Calls& calls) {
    const Triangle t{{0, 1, 0}, {0, 1, 4}, {4, 1, 0}};
    const glm::vec3 p(1, 3, 1);
    const Ray ray{p, {0, -1, 0}};
    const Aabb box = enclose(bounds(t), glm::vec3(0));
    NOTE(covers(t, p) && contains(t, p, 2) && overlaps(t, box));
    NOTE(overlaps(box, box) && contains(intersection(box, enclose(box, box)), t.a));
    NOTE(closest_point(t, p).y + plane_height(t, p).value_or(-9));
    NOTE(barycentric(t, p) && front_normal(t));
    NOTE(raycast(t, ray) && raycast(box, ray) && raycast(Sphere{t.a, 2}, ray));
    NOTE(interpolate(t.a, t.b, t.c, p).y * interpolate(std::array{1.0F, 2.0F}, {0, 1, 1}, p));
    NOTE(1 - stand_on(p, t.c).w);
    NOTE(find_part(std::array{TriangleRange{0, 9}}, 4).has_value());
    NOTE(planar_shadow_matrix({}, {}).has_value());
    std::array<std::uint8_t, 9> pixels{};
    draw_blob({pixels, 3, 3});
    NOTE(pixels[4]);
    const Viewport viewport{{0, 0}, {4, 4}};
    NOTE(screen_ray({1, 1}, viewport, {}).has_value());
    NOTE(screen_frustum({1, 1}, {2, 2}, viewport, {}) && view_frustum(Camera{}));
  }

  /// Every query about the levels, near the point `p` of the terrain.
  void levels(Calls& calls, const glm::vec3& p, DecalBuffer& decals) const {
    const Ray ray{p + glm::vec3(1, 9, 2), {-1, -9, -2}};
    const Aabb box{{p.x - 1, -3, p.z - 1}, {p.x + 1, 7, p.z + 1}};
    stand(calls, level, p);
    stand(calls, as_ground(level, {.two_sided = true}), p);
    stand(calls, ground, p);
    stand(calls, field, p);
    stand(calls, world, p);
    look(calls, surface, ray);
    look(calls, field, ray);
    look(calls, world, ray);
    look(calls, *place(surface, moved<float>(0, 1)), ray);
    stand(calls, surface, p);
    sweep(calls, level, ray);
    sweep(calls, field, ray);
    sweep(calls, *place(surface, moved<float>(0, 1)), ray);
    sweep(calls, surface, ray);
    sweep(calls, world, ray);
    receive(calls, level, box, decals);
    receive(calls, ground, box, decals);
    receive(calls, surface, box, decals);
    receive(calls, field, box, decals);
    receive(calls, world, box, decals);
    receive(calls, *place(surface, moved<float>(0, 1)), box, decals);

    std::array<std::optional<float>, 1> heights;
    NOTE(ground_height(level, p, {}, {}) && ground_hit(level, p, {}, {}));
    NOTE(ground_heights(level, std::array{p}, heights, {}, {}));
    NOTE(size_or_zero(raycast(level, ray), &RayHit::distance));
    NOTE(triangle_at(level, 7).has_value());
    NOTE(!ground.bounds().empty() && !ground.two_sided() && field.layout().rows > 0);
    NOTE(sample_normal(field, 2, 2) && smooth_normal(field, p));
    NOTE(world.contains(lift) && world.transform(hills) && world.size() > 0);
    Rider rider = board(world, lift, p).value_or(Rider{});
    rider.transform = moved<float>(-1);
    NOTE(carry(world, rider).value_or(Rider{}).position.x - p.x);
    decals.clear();
    NOTE(project_decal(surface, blob_shadow(p, 2, 9, {1, -0.3F, 0}), decals, up).index_count);
    NOTE(project_decal(field, blob_shadow({p.x, 3, p.z}, 1, 9), decals, corner_normals(field))
             .index_count);
    NOTE(pose_decal(level, on_level, decals).index_count);
    NOTE(!decals.vertices().empty() && !decals.indices().empty() && decals.memory_bytes() > 0);
  }

  template <class T>
  void animate(Calls& calls) const {
    std::array<Mat4<T>, 6> nodes;
    nodes.fill(moved<T>(1));
    world_transforms(hierarchy, nodes, nodes);
    NOTE(nodes[hierarchy.size() - 1][3].x - 1);
    std::array palette{Mat4<T>(0)};
    compute_palette(std::array{BasicJoint<T>{5}}, nodes, palette);
    NOTE(palette[0][3].x);
    NOTE(decompose_joint(palette[0]).has_value());
  }

  void character(Calls& calls, const Skin& skin, const SkinOptions& options, Outputs& out) const {
    const Pose pose = held.pose();
    const Aabb box = skinned_bounds(skin, pose);
    NOTE(box.max.x - box.min.x);
    NOTE(!conservative_bounds(skin, pose).empty());
    NOTE(bounding_sphere(skin, pose).radius);
    BoundsHint hint;
    for (int frame = 0; frame < 2; ++frame) {
      NOTE(skinned_bounds(skin, pose, hint) == box);
      NOTE(bounding_sphere(skin, pose, hint).radius);
    }
    NOTE(!skinned_bounds(mesh, pose, options)->empty());
    NOTE(!skin.bounds().empty() && skin.palette_size() > 0 && skin.vertex_count() > 0);

    // The middle part of the mesh is always shown.
    out.positions[150] = out.normals[150] = glm::vec3(0);
    NOTE(posed_vertices(skin, pose, out.positions) ? glm::length(out.positions[150]) : 0);
    NOTE(posed_vertices(skin, pose, out.positions, std::span(up).first(300), out.normals)
             ? glm::length(out.normals[150])
             : 0);
    Ray ray{box.max + 1.0F};
    for (std::uint32_t id = 140; id < 160; ++id) {
      const Triangle t = triangle_at(posed(skin, pose), id).value_or(Triangle{});
      if (front_normal(t)) ray.direction = (t.a + t.b + t.c) / 3.0F - ray.origin;
    }
    const RayHit hit = raycast(skin, pose, ray).value_or(RayHit{});
    NOTE(hit.distance);
    NOTE(dominant_joint(skin, hit).has_value());
    NOTE(size_or_zero(*raycast(mesh, pose, ray, options), &RayHit::distance));

    const std::array<glm::vec3, 3> corners{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}};
    const std::array numbers{0, 1, 2};
    const std::array weights{1.0F, 1.0F, 1.0F};
    const std::array<glm::mat4, 3> still{glm::mat4(1), glm::mat4(1), glm::mat4(1)};
    NOTE(skinned_bounds(corners, numbers, weights, {still}, options)->max.x);
    NOTE(raycast(corners, numbers, weights, numbers, {still}, {{0, 1, 0}, {0, -1, 0}}, options)
             ->has_value());

    // The plane x = hit.point.x cuts the character, so its box alone cannot decide.
    const Frustum half{{glm::vec4(1, 0, 0, -hit.point.x)}};
    const std::array crowd{Instance{&skin, pose}, Instance{&skin, pose, box}};
    std::array<std::size_t, 2> chosen{};
    NOTE(size_or_zero(raycast(crowd, ray), &RayHit::distance));
    NOTE(overlaps(skin, pose, half));
    NOTE(select_instances(crowd, half, chosen).count);

    receive(calls, posed(skin, pose), box, out.decals);
    out.decals.clear();
    NOTE(pose_decal(posed(skin, pose), on_skin, out.decals).index_count);
  }

  /// Makes every per-frame call that leaves its object as it is.
  Calls frame(Outputs& out) const {
    Calls calls;
    shapes(calls);
    Random random(27);
    for (int i = 0; i < 4; ++i) {
      const glm::vec3 spot = random.inside(Aabb{{3, 0, 3}, {9, 0, 9}});
      levels(calls, ground_hit(ground, spot).value_or(GroundHit{}).point, out.decals);
    }
    animate<float>(calls);
    animate<double>(calls);
    character(calls, skins[0], every_blend[0], out);
    character(calls, skins[1], every_blend[2], out);
    character(calls, skins[2], every_blend[3], out);
    return calls;
  }

  /// Makes every per-frame call that changes its object.
  Calls edit() {
    Calls calls;
    samples[3 * 14 + 3] = 4;
    field.refresh({2, 2, 5, 5});
    NOTE(field.bounds().max.y - 3);
    NOTE(world.move(lift, moved<float>(0, 1)).has_value());
    NOTE(world.remove(spare));
    return calls;
  }
};

#undef NOTE

void check_calls(const Calls& calls) {
  CHECK(calls.made > 0);
  CAPTURE(calls.idle, calls.allocating);
  CHECK(std::string_view(calls.idle).empty());
  CHECK(std::string_view(calls.allocating).empty());
}

}  // namespace

TEST_CASE("per-frame calls allocate nothing, and many threads can make them on the same objects") {
  const std::size_t before = allocations();
  Game game;
  REQUIRE((allocations() > before || !counts_allocations()));
  check_calls(game.edit());
  const Calls alone = game.frame(game.own);
  check_calls(alone);

#if !defined(__EMSCRIPTEN__)  // Which has threads only on request.
  std::array<Calls, 4> together;
  std::vector<std::thread> threads;
  threads.reserve(together.size());
  for (Calls& calls : together) {
    threads.emplace_back([&game, &calls] {
      Outputs out;
      calls = game.frame(out);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const Calls& calls : together) {
    check_calls(calls);
    CHECK(calls.sum == alone.sum);
  }
#endif
}
