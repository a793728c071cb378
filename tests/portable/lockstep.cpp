#include <cstring>

#include "inputs.hpp"

namespace portable {
namespace {

struct Hash {
  std::uint64_t value = 0;

  template <class N>
  requires std::is_arithmetic_v<N>
  void take(N number) {
    const auto wide = static_cast<double>(number);
    std::uint64_t bits = 0;
    std::memcpy(&bits, &wide, sizeof bits);
    value = (value ^ bits) * 0x9E3779B97F4A7C15;
    value ^= value >> 32;
  }
  void operator()(const auto&... values) { (take(values), ...); }

  template <class T>
  void take(const Vec3<T>& p) {
    (*this)(p.x, p.y, p.z);
  }
  template <class T>
  void take(const BasicGroundHit<T>& hit) {
    (*this)(hit.height, hit.normal, hit.barycentric, hit.triangle, hit.point, hit.tag);
  }
  template <class T>
  void take(const BasicRayHit<T>& hit) {
    (*this)(hit.distance, hit.point, hit.normal, hit.barycentric, hit.triangle, hit.front_face);
  }
  template <class T>
  void take(const BasicCastHit<T>& hit) {
    (*this)(hit.distance, hit.point, hit.normal, hit.barycentric, hit.triangle, hit.depth);
  }
  template <class T>
  void take(const BasicContact<T>& contact) {
    (*this)(contact.point, contact.normal, contact.depth, contact.triangle);
  }
  template <class T>
  void take(const BasicSurfacePoint<T>& found) {
    (*this)(found.distance, found.point, found.normal, found.barycentric, found.triangle);
  }
  template <class Hit>
  void take(const WorldHit<Hit>& hit) {
    (*this)(static_cast<const Hit&>(hit), hit.placement.slot);
  }
  template <class T, class Hit>
  void take(const BasicStep<T, Hit>& step) {
    (*this)(step.position, static_cast<int>(step.end), step.ground);
  }
  template <class T>
  void take(const BasicFootprint<T>& rest) {
    (*this)(rest.height, rest.pitch, rest.roll, rest.normal, rest.airborne, rest.stable);
  }
  template <class T>
  void take(const BasicRider<T>& rider) {
    (*this)(rider.position, rider.heading);
  }
  void take(const Blocker& blocker) {
    (*this)(blocker.triangle, blocker.placement.slot, blocker.unit);
  }
  template <class T>
  void take(const BasicMover<T>& m) {
    (*this)(m.feet, m.on_ground, m.ground_normal, m.hit_wall, m.hit_ceiling, m.stuck, m.at_ledge,
            m.wall_normal, m.triangle, m.placement.slot, m.wall, m.ceiling, m.ceiling_normal,
            m.carried, m.turned, m.anchor.local, m.anchor.world);
  }
  template <class V>
  void take(const std::optional<V>& maybe) {
    maybe ? take(*maybe) : take(-1);
  }
};

/// Asks about `points`, and about some near them.
template <class T, class G, class Solid>
void ask(Hash& hash, Inputs<T>& inputs, const G& ground, const Solid& solid,
         std::vector<Vec3<T>> points) {
  for (std::size_t i = 0; i < points.size(); ++i) points[i] += inputs.point(i % 3 == 0 ? 0 : 2);
  std::vector<std::optional<T>> heights(points.size());
  hash(ground_heights(ground, points, heights, {3, 9}));
  std::vector<std::optional<GroundHitOf<G>>> hits(points.size());
  hash(ground_hits(ground, points, hits, {3, 9, all_tags, 0, 1}));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3<T>& p = points[i];
    const Vec3<T> way = inputs.point(5);
    const BasicProbe<T> foot{2, 3, all_tags, inputs.number(1, 1), 2};
    const std::array<Vec2<T>, 4> wheels{{{-1, 2}, {1, inputs.number(1, 2)}, {-1, -2}, {1, -2}}};
    std::array<GroundHitOf<G>, 3> floors{};
    hash(heights[i], hits[i], ground_height(ground, p), ground_hit(ground, p, {1, 2}),
         ground_hit(ground, p, foot), ceiling_hit(ground, p));
    hash(ground_floors(ground, p, floors).count);
    hash(floors[0], floors[1], floors[2]);
    hash(step_along(ground, p, p + way, i % 2 == 0 ? foot : BasicProbe<T>{2, 2}, 4));
    const BasicProbe<T> walker{1, 1, all_tags, i % 2 == 0 ? foot.radius / 4 : 0, T{0.5}};
    hash(step_along(ground, p, p + way / T{16}, walker, 2));
    hash(raycast_any(solid, {p, way, 2}), raycast(solid, {p, way}));
    if (const auto rest = footprint(ground, p, way, wheels)) {
      const glm::qua<T> turn = stand_on(rest->normal, way);
      hash(*rest, turn.x, turn.y, turn.z, turn.w);
    }
  }
}

/// Bodies that are dropped beside `points` and slide on, each answer going into the next call.
template <class T, class Level>
void slide(Hash& hash, Inputs<T>& inputs, const Level& level, std::span<const Vec3<T>> points) {
  for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / 40) {
    const Vec3<T> start = points[i] + inputs.point(1);
    const Vec3<T> axis = inputs.point(i % 3 == 0 ? 0 : 1);
    BasicCapsule<T> body{start, start + axis, inputs.number(1, 2) / 4};
    const Vec3<T> wish = inputs.point(2);
    std::array<ContactOf<Level>, 3> found{};
    hash(contacts(level, body, found).count);
    hash(found[0], found[1], found[2], closest_point(level, start),
         overlaps(level, BasicAabb<T>{start, start + T{0.25}}));
    Vec3<T> motion = wish;
    for (int step = 0; step < 6; ++step) {
      const auto hit = capsule_cast(level, body, motion, 1, {.skip_leaving = step > 0});
      hash(hit, hit ? opposing_face(level, *hit, motion) : std::nullopt);
      for (Vec3<T>* end : {&body.a, &body.b})
        *end = detail::lockstep_step(*end, motion, hit ? hit->distance : 1);
      motion = hit ? detail::lockstep_step(motion, hit->normal,
                                           -detail::lockstep_dot(motion, hit->normal))
                   : wish;
    }
  }
}

/// Units that start in pairs at some of `points`, and walk and jump. `before_frame` may move
/// pieces.
template <class T, class Level, std::invocable<int> BeforeFrame = void (*)(int)>
void walk(
    Hash& hash, Inputs<T>& inputs, const Level& level, const BasicBody<T>& body,
    std::span<const Vec3<T>> points, BeforeFrame before_frame = [](int /*frame*/) {}) {
  std::vector<BasicMover<T>> movers(8);
  std::vector<Vec3<T>> motions(movers.size());
  for (std::size_t i = 0; i < movers.size(); ++i) {
    movers[i].feet =
        i % 2 == 0 ? points[inputs.below(points.size())] : movers[i - 1].feet + inputs.point(1);
    motions[i] = inputs.point(1) / T{4};
  }
  std::vector<BasicCrowdSlot<T>> scratch(movers.size());
  for (int frame = 0; frame < 24; ++frame) {
    before_frame(frame);
    for (std::size_t i = 0; i < movers.size(); ++i) {
      Vec3<T>& motion = motions[i];
      T& rise = body.up == Up::y ? motion.y : motion.z;
      rise = movers[i].on_ground ? static_cast<T>(inputs.whole(4) - 3) / 4 : rise - T{0.0625};
    }
    const std::array obstacles{BasicCapsule<T>{movers[0].feet + inputs.point(1),
                                               movers[0].feet + inputs.point(2), T{0.5}}};
    hash(move_and_slide(level, body, movers[0], inputs.point(frame % 8 == 0 ? 3 : 1), obstacles));
    move_and_slide(level, body, movers, motions, make_crowd_grid(body, movers, scratch));
    for (const BasicMover<T>& mover : movers) hash(mover);
  }
}

template <class T>
void run(Hash& hash, Hash& shapes, Hash& movers) {
  Inputs<T> inputs;
  const std::vector locals{inputs.motion(900, true), inputs.motion(3, false),
                           inputs.motion(3, true), inputs.motion(3, false)};
  const std::array parents{-1, 0, 0, 2};
  std::vector<Mat4<T>> worlds(locals.size());
  world_transforms(*build_hierarchy(parents), locals, worlds);
  std::vector<BasicTriangle<T>> level;
  for (const Mat4<T>& m : *world_transforms(parents, locals)) {
    for (const auto& t :
         *extract_triangles(inputs.hills(7), inputs.grid_indices(7), {.transform = m}))
      level.push_back(t);
  }
  std::vector<Vec3<T>> corners;
  for (const BasicTriangle<T>& t : level) {
    hash(t.a, t.b, t.c);
    corners.push_back(t.b);
  }
  const BasicGround<T> ground = *build_ground(level);
  const BasicSurface<T> surface = *build_surface(level);
  ask(hash, inputs, ground, surface, corners);
  ask(hash, inputs, level, surface, {corners.begin(), corners.begin() + 60});

  std::vector<std::int16_t> samples(std::size_t{13} * 11);
  for (std::int16_t& sample : samples) sample = static_cast<std::int16_t>(inputs.whole(3));
  const BasicHeightfield<T> field = *make_heightfield(
      samples,
      BasicHeightfieldLayout<T>{13,
                                11,
                                inputs.point(9),
                                {inputs.number(1, 3), inputs.number(1), inputs.number(1, -3)},
                                Diagonal::alternating});
  std::vector<Vec3<T>> on_field;
  for (const BasicTriangle<T>& t : *extract_triangles(field)) on_field.push_back(t.c);
  ask(hash, inputs, field, field, on_field);

  BasicWorld<T> world;
  std::vector<PlacementId> ids;
  for (int i = 0; i < 12; ++i) {
    const Mat4<T> m = i < 4 ? worlds[static_cast<std::size_t>(i)] : inputs.motion(20, i % 2 == 0);
    ids.push_back(*(i % 3 == 0 ? world.add(field, m) : world.add(surface, ground, m)));
  }
  for (const PlacementId id : ids) {
    const auto rider = board(world, id, inputs.point(40), Vec3<T>(1, 0, 2));
    hash(world.move(id, inputs.motion(20, id.slot % 2 == 0)).has_value());
    if (rider) hash(carry(world, *rider));
  }
  std::vector<Vec3<T>> placed;
  for_each_near(world, world.bounds(),
                [&placed](const BasicTriangle<T>& t, std::uint32_t id, std::uint32_t /*tag*/) {
                  if (id % 11 == 0) placed.push_back(t.a);
                });
  // The order of a visit is not promised.
  std::sort(placed.begin(), placed.end(), [](const Vec3<T>& a, const Vec3<T>& b) {
    return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
  });
  ask(hash, inputs, world, world, placed);

  slide<T>(shapes, inputs, surface, corners);
  slide<T>(shapes, inputs, level, std::span(corners).first(8));
  slide<T>(shapes, inputs, field, on_field);
  slide<T>(shapes, inputs, world, placed);
  slide<T>(shapes, inputs, *place(field, inputs.motion(1, true)), on_field);

  const BasicBody<T> person;
  const BasicBody<T> climber{1, 4, 1, 2, T{0.5}, 0, all_tags, Up::y, true};
  walk<T>(movers, inputs, surface, person, corners);
  walk<T>(movers, inputs, surface, {.radius = 1, .height = 2, .up = Up::z}, corners);
  walk<T>(movers, inputs, field, climber, on_field);
  walk<T>(movers, inputs, world, climber, placed);
  BasicWorld<T> ship;
  const PlacementId deck = *ship.add(field);
  ship.add(surface, inputs.motion(9, false)).value();
  walk<T>(movers, inputs, ship, person, on_field, [&](int frame) {
    // It rocks, turns and drifts a little in each frame.
    Mat4<T> m(1);
    m[0].z = -(m[2].x = static_cast<T>(frame) / 64);
    m[0].y = -(m[1].x = static_cast<T>(frame % 3) / 256);
    m[3] = {inputs.point(1) / T{8}, 1};
    movers(ship.move(deck, m).has_value());
  });
}

}  // namespace

std::array<std::uint64_t, 3> lockstep_hashes() {
  Hash hash;
  Hash shapes;
  Hash movers;
  run<float>(hash, shapes, movers);
  run<double>(hash, shapes, movers);
  return {hash.value, shapes.value, movers.value};
}

}  // namespace portable
