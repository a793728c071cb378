// Every query on every kind of level, against the oracle.
#include "kinds.hpp"

namespace {

using reference::Point;
using reference::Real;

/// The oracle places triangles without rounding, so it may differ by this much.
constexpr double blur = 2e-5;

template <class T>
struct OwnReceiver {
  Triangles<T> triangles;

  template <class Visit>
  void for_each_near(const BasicAabb<T>& box, Visit&& visit) const {
    footing::for_each_near(triangles, box, visit);
  }
};

/// What the kinds are made from and borrow.
template <class T>
struct Parts {
  Random random{41};
  Triangles<T> hills = terrain<T>(6, random);
  std::vector<std::uint32_t> tags = [this] {
    std::vector<std::uint32_t> all(hills.size());
    for (std::uint32_t& tag : all) tag = 1U << random.below(2);
    return all;
  }();
  std::vector<T> samples = [this] {
    std::vector<T> all(49);
    for (T& sample : all) sample = random.between<T>(0, 1.5);
    return all;
  }();
  BasicSurface<T> surface = build_surface(hills, {tags}).value();
  BasicHeightfield<T> field =
      make_heightfield(samples, BasicHeightfieldLayout<T>{.columns = 7, .rows = 7, .tag = 2})
          .value();
  Truth on_hills = Truth::of(hills, tags);
  Truth on_field = Truth::of(extract_triangles(field).value(), std::vector<std::uint32_t>(72, 2));
  OwnReceiver<T> own{hills};
  BasicWorld<T> world;
  BasicSkin<T> skin;
  std::array<Mat4<T>, 1> palette{turned<T>(20, {1, 0, 0})};
};

template <class T>
Mat4<T> mirror() {
  return moved<T>(5, 0.5, 0) * turned<T>(25) * scaled<T>(-1, 0.8, 1.3);
}

template <class T>
Mat4<T> tilt() {
  return moved<T>(0, 1, 1) * turned<T>(30, {1, 0, 2});
}

template <class T, class Local>
Truth fill(BasicWorld<T, Local>& world, const Parts<Local>& parts) {
  world.add(parts.surface, mirror<T>()).value();
  world.add(parts.field, tilt<T>()).value();
  world.add(parts.surface, moved<T>(2, 2, 1)).value();
  return parts.on_hills.moved_by(mirror<T>())
      .with(parts.on_field.moved_by(tilt<T>(), 1))
      .with(parts.on_hills.moved_by(moved<T>(2, 2, 1), 2));
}

template <class T>
std::vector<Kind<T>> every_kind() {
  const auto p = std::make_shared<Parts<T>>();
  const Truth on_world = fill(p->world, *p);
  std::vector<Vec3<T>> corners;
  std::vector<std::size_t> indices;
  for (const auto& [a, b, c] : p->hills) corners.insert(corners.end(), {a, b, c});
  while (indices.size() < corners.size()) indices.push_back(indices.size());
  p->skin = build_skin(make_rigid_mesh(corners, indices, BasicJoint<T>{}).value()).value();
  const BasicPose<T> pose{.palette = p->palette, .to_world = moved<T>(0, 1, 0)};
  const Truth untagged = Truth::of(p->hills);
  const Truth on_skin = untagged.moved_by(p->palette[0]).moved_by(pose.to_world);
  const auto once = std::make_shared<decltype(place(p->surface, tilt<T>()).value())>(
      place(p->surface, mirror<T>()).value());
  const auto figure = std::make_shared<decltype(posed(p->skin, pose))>(posed(p->skin, pose));

  std::vector<Kind<T>> kinds{
      kind_of("a buffer", p->hills, untagged),
      kind_of("a buffer with tags", as_ground(p->hills, {.tags = p->tags}), p->on_hills, p),
      kind_of("a Surface", p->surface, p->on_hills),
      kind_of("a Heightfield", p->field, p->on_field, p),
      kind_of("a World", p->world, on_world, p),
      kind_of("a posed Skin", *figure, on_skin, p),
      kind_of("a placed Surface", *once, p->on_hills.moved_by(mirror<T>()), p),
      kind_of("a placed Heightfield", *place(p->field, tilt<T>()), p->on_field.moved_by(tilt<T>())),
      kind_of("a placed World", *place(p->world, mirror<T>()), on_world.moved_by(mirror<T>())),
      kind_of("a placed receiver", *place(p->own, tilt<T>()), untagged.moved_by(tilt<T>())),
      kind_of("a placed pose", *place(*figure, mirror<T>()), on_skin.moved_by(mirror<T>()), figure),
      kind_of("a Surface placed twice", *place(*once, tilt<T>()),
              p->on_hills.moved_by(mirror<T>()).moved_by(tilt<T>()), once)};
  if constexpr (std::same_as<T, double>) {
    const auto narrow = std::make_shared<Parts<float>>();
    LargeWorld large;
    const Truth truth = fill(large, *narrow);
    kinds.push_back(kind_of("a LargeWorld", large, truth, narrow));
  }
  return kinds;
}

/// One kind of level under one mask, and the checks of each query on it.
template <class T>
class Examiner {
 public:
  Examiner(const Kind<T>& kind, std::uint32_t mask) : kind_(kind), mask_(mask) {
    for (const Truth::Entry& e : kind.truth.entries) {
      if (mask == all_tags || (e.tag & mask) != 0) faces_.push_back(e);
    }
  }

  // Each returns whether the query found anything.

  [[nodiscard]] bool rays(const BasicRay<T>& ray) const {
    std::vector<Real> distances;
    for (const Truth::Entry& e : faces_) {
      const auto c = crossing(e.face, ray.origin, ray.direction);
      if (c && c->distance >= 0 && c->distance <= ray.max_distance)
        distances.push_back(c->distance);
    }
    std::sort(distances.begin(), distances.end());
    const auto hits = kind_.all_hits(ray, mask_);
    REQUIRE((hits.size() == distances.size() && kind_.any_hit(ray, mask_) == !hits.empty()));
    REQUIRE(same_place(kind_.first_hit(ray, mask_),
                       hits.empty() ? std::nullopt : std::optional(hits[0])));
    for (std::size_t i = 0; i < hits.size(); ++i) {
      const Truth::Entry& e = named_by(hits[i]);
      REQUIRE((close(hits[i].distance, distances[i], 10 * blur) && has_weights(hits[i])));
      REQUIRE(gap(front_of(e), hits[i].normal) < blur);
    }
    return !hits.empty();
  }

  [[nodiscard]] bool cast(const BasicCapsule<T>& capsule, const Vec3<T>& way) const {
    const auto hit = kind_.cast(capsule, way, 1, {.mask = mask_});
    const Point move = Point(way) * (hit ? hit->distance : 1);
    const reference::Segment end{move + capsule.a, move + capsule.b};
    const Real swept =
        std::min(least_gap(reference::Face(capsule.a, capsule.b, end.to), capsule.radius + blur),
                 least_gap(reference::Face(capsule.a, end.to, end.from), capsule.radius + blur));
    if (!hit) {
      REQUIRE(swept > capsule.radius - blur);
      return false;
    }
    const T apart = capsule.radius - hit->depth;
    REQUIRE((close(swept, apart, blur) && close(gap(Point(hit->point), end), apart, blur)));
    REQUIRE((has_weights(*hit) && (hit->distance == 0 || hit->depth == 0)));
    REQUIRE((apart == 0 || gap(Point(hit->point) + Point(hit->normal) * apart, end) < blur));
    return true;
  }

  [[nodiscard]] bool closest(const Vec3<T>& point, T most) const {
    const auto found = kind_.closest(point, most, mask_);
    const Real least = least_gap(Point(point));
    REQUIRE(found.has_value() == (least <= most));
    if (!found) return false;
    REQUIRE((close(found->distance, least, blur) && has_weights(*found)));
    REQUIRE(close(gap(Point(found->point), Point(point)), least, blur));
    REQUIRE(gap(front_of(named_by(*found)), found->normal) < blur);
    return true;
  }

  [[nodiscard]] bool contacts(const BasicCapsule<T>& capsule) const {
    const reference::Segment axis{capsule.a, capsule.b};
    const auto found = kind_.touching(capsule, mask_);
    REQUIRE(std::cmp_equal(found.size(), std::count_if(faces_.begin(), faces_.end(), [&](auto& e) {
                             return gap(axis, e.face) <= capsule.radius;
                           })));
    T deepest = infinite<T>;
    for (const BasicWorldContact<T>& contact : found) {
      const reference::Face& face = named_by(contact).face;
      const Point out = Point(contact.normal) * contact.depth;
      const Real apart = gap(axis, face);
      REQUIRE(contact.depth <= std::exchange(deepest, contact.depth));
      REQUIRE(close(gap(Point(contact.point), axis), apart, blur));
      REQUIRE(gap(reference::Segment{axis.from + out, axis.to + out}, face) >
              capsule.radius - blur);
      REQUIRE((apart < blur || close(contact.depth, capsule.radius - apart, blur)));
    }
    return !found.empty();
  }

  /// A triangle touches a box if it has a corner in it, or touches one of its faces.
  [[nodiscard]] bool box(const BasicAabb<T>& box) const {
    Real least = reference::far_away;
    for (int axis = 0; axis < 6; ++axis) {
      const auto corner = [&](bool first, bool second) {
        Vec3<T> p = axis < 3 ? box.min : box.max;
        p[(axis + 1) % 3] = (first ? box.max : box.min)[(axis + 1) % 3];
        p[(axis + 2) % 3] = (second ? box.max : box.min)[(axis + 2) % 3];
        return Point(p);
      };
      for (const bool half : {false, true}) {
        least = std::min(least, least_gap(reference::Face(corner(false, false), corner(true, true),
                                                          corner(half, !half)),
                                          0));
      }
    }
    const bool inside = std::any_of(faces_.begin(), faces_.end(), [&](const Truth::Entry& e) {
      const Vec3<T> a(e.face.a.x, e.face.a.y, e.face.a.z);
      return glm::clamp(a, box.min, box.max) == a;
    });
    REQUIRE(kind_.meets_box(box, mask_) == (inside || least < 1e-12L));
    return inside || least < 1e-12L;
  }

  [[nodiscard]] bool ground(const Vec3<T>& point) const {
    std::optional<Real> height;
    for (const Truth::Entry& e : faces_) {
      const auto c = crossing(e.face, point + Vec3<T>(0, 1, 0), {0, -1, 0});
      if (c && c->distance >= 0 && front_of(e).y > 0)
        height = std::max(height.value_or(-reference::far_away), point.y + 1 - c->distance);
    }
    const auto hit = kind_.ground(point, {.step_up = 1, .mask = mask_});
    REQUIRE(hit.has_value() == height.has_value());
    REQUIRE((!hit || (close(hit->height, height.value_or(0), 10 * blur) && has_weights(*hit))));
    return hit.has_value();
  }

 private:
  [[nodiscard]] Real least_gap(const Point& point) const {
    Real least = reference::far_away;
    for (const Truth::Entry& e : faces_) least = std::min(least, gap(point, e.face));
    return least;
  }

  /// It is only right up to `most`, since triangles that are surely further away are left out.
  [[nodiscard]] Real least_gap(const reference::Face& face, Real most) const {
    const auto reach = [](const reference::Face& f) {
      return std::max(gap(f.a, f.b), gap(f.a, f.c));
    };
    Real least = reference::far_away;
    for (const Truth::Entry& e : faces_) {
      if (gap(face.a, e.face.a) > reach(face) + reach(e.face) + most) continue;
      if (gap(e.face.a, face) <= reach(e.face) + most) least = std::min(least, gap(face, e.face));
    }
    return least;
  }

  static Point front_of(const Truth::Entry& e) {
    return unit(e.face.normal()) * (e.mirrored ? -1 : 1);
  }

  /// The triangle that a hit names, which its point must be on.
  template <class Hit>
  [[nodiscard]] const Truth::Entry& named_by(const Hit& hit) const {
    const auto found = std::find_if(faces_.begin(), faces_.end(), [&](const Truth::Entry& e) {
      return e.id == hit.triangle && e.tag == hit.tag &&
             (!kind_.names_slots || e.slot == hit.placement.slot) &&
             gap(Point(hit.point), e.face) < blur;
    });
    REQUIRE(found != faces_.end());
    return *found;
  }

  template <class Hit>
  [[nodiscard]] bool has_weights(const Hit& hit) const {
    return gap(named_by(hit).face.at(hit.barycentric), hit.point) < blur;
  }

  const Kind<T>& kind_;
  std::uint32_t mask_;
  std::vector<Truth::Entry> faces_;
};

}  // namespace

TEMPLATE_TEST_CASE("every kind of level takes every query", "", float, double) {
  FOOTING_TEST_TYPES;
  constexpr int rounds = 16;
  for (const Kind<T>& kind : every_kind<T>()) {
    INFO(kind.name);
    Random random(42);
    std::array<int, 6> found{};
    std::vector<BasicRay<T>> rays;
    for (int i = 0; i < rounds; ++i) {
      INFO(i);
      const Examiner<T> on(kind, i % 3 == 0 ? 2 : all_tags);
      const Point on_level = kind.truth.entries[random.below(kind.truth.entries.size())].face.a;
      const V target = V(on_level.x, on_level.y, on_level.z) + random.point<T>(0.3);
      const V p = target + random.direction<T>() * random.between<T>(0, 1.5);
      const V way = i % 4 == 0 ? p - target : (target - p) * T{1.5};
      const BasicCapsule<T> capsule{p, i % 2 == 0 ? p : p + random.point<T>(0.5),
                                    random.between<T>(0.1, 0.5)};
      const std::array answers{
          on.rays({p, way, i % 2 == 0 ? 1 : infinite<T>}),   on.cast(capsule, way),
          on.closest(p, i % 2 == 0 ? T{0.3F} : infinite<T>), on.contacts(capsule),
          on.box({p - capsule.radius, p + T{0.2F}}),         on.ground(p)};
      for (std::size_t k = 0; k < found.size(); ++k) found[k] += answers[k] ? 1 : 0;
      rays.push_back({p, way});
    }
    for (const int count : found) CHECK((count > 0 && count < rounds));
    CHECK(kind.forms_agree(rays, T{0.3F}));
  }
}

TEMPLATE_TEST_CASE("bad input is a miss on every kind of level", "", float, double) {
  FOOTING_TEST_TYPES;
  for (const Kind<T>& kind : every_kind<T>()) {
    INFO(kind.name);
    const Point middle = kind.truth.entries[30].face.at({0.3L, 0.3L, 0.4L});
    const V p(middle.x, middle.y + 0.5L, middle.z);
    const auto hits = [&](const V& at, const V& way, T size, std::uint32_t mask) {
      const BasicCapsule<T> capsule{at, p, size};
      const BasicRay<T> ray{at, way, size};
      return std::array{kind.first_hit(ray, mask).has_value(),
                        kind.any_hit(ray, mask),
                        !kind.all_hits(ray, mask).empty(),
                        kind.cast(capsule, way, 1, {.mask = mask}).has_value(),
                        kind.closest(at, size, mask).has_value(),
                        !kind.touching(capsule, mask).empty(),
                        kind.meets_box({at - size, at + size}, mask)};
    };
    const V down(0, -1, 0);
    using Hits = std::array<bool, 7>;
    CHECK(hits(p, down, 1, all_tags) == Hits{true, true, true, true, true, true, true});
    CHECK(hits(p, down, 1, 0) == Hits{});
    CHECK(hits(p, down, -1, all_tags) == Hits{});
    CHECK(hits(p, down, not_a_number<T>, all_tags) == Hits{});
    for (const T bad : {not_a_number<T>, infinite<T>}) {
      CHECK(hits({p.x, bad, p.z}, down, 1, all_tags) == Hits{});
      CHECK(hits(p, {0, -bad, 0}, 1, all_tags) ==
            Hits{false, false, false, false, true, true, true});
    }
    CHECK(hits(p, V(0), 1, all_tags) == Hits{false, false, false, false, true, true, true});
    CHECK(kind.meets_box({V(-infinite<T>), V(infinite<T>)}, all_tags));
  }
}

TEMPLATE_TEST_CASE("a Surface and a placed level are ground as a buffer is", "", float, double) {
  FOOTING_TEST_TYPES;
  Random random(43);
  const Triangles<T> level = jumble<T>(random, 200, 3, V(0));
  const BasicSurface<T> surface = build_surface(level).value();
  const auto in_place = place(surface, M(1)).value();
  int stood = 0;
  for (int i = 0; i < 60; ++i) {
    const GroundOptions options{i % 2 == 0 ? Up::y : Up::z, i % 3 == 0};
    const V p = random.inside(level[random.below(level.size())]);
    const V to = p + random.point<T>(0.3);
    const BasicProbe<T> probe{1, 1, all_tags, i % 4 == 0 ? 0 : T{0.2F}};
    const auto answers = [&](const auto& ground) {
      std::array<BasicGroundHit<T>, 8> floors;
      const std::array<Vec2<T>, 3> feet{{{-0.1F, 0}, {0.1F, 0}, {0, 0.1F}}};
      const auto step = step_along(ground, p, to, probe, 2);
      const auto rest = footprint(ground, p, to - p, feet, probe);
      return std::tuple(ground_height(ground, p, probe), ceiling_height(ground, p),
                        ground_floors(ground, p, floors).count, step ? step->position : V(0),
                        rest ? rest->normal : V(0));
    };
    const auto plain = answers(as_ground(level, options));
    REQUIRE((answers(as_ground(surface, options)) == plain &&
             answers(as_ground(in_place, options)) == plain));
    stood += std::get<0>(plain) ? 1 : 0;
  }
  CHECK(stood > 30);
  CHECK(height_gap(level, surface).value().mean == height_gap(level, level).value().mean);

  const std::array<std::uint32_t, 1> tags{1};
  CHECK((!ground_height(as_ground(surface, {.tags = tags}), level[0].a) && take_misuses() == 1));

  Triangles<T> floor;
  add_floor(floor, 1, 0, 0, 4, 4);
  const BasicGround<T> ground = build_ground(floor).value();
  CHECK(ground_height(*place(ground, moved<T>(10, 2)), {11, 0, 1}) == 3);
}

TEST_CASE("too short an output or too few directions for a batch is misuse") {
  const Surface surface =
      build_surface(std::array{Triangle{{0, 0, 0}, {0, 0, 9}, {9, 0, 0}}}).value();
  const std::array rays{Ray{{1, 1, 1}, {0, -1, 0}}, Ray{{2, 1, 1}, {0, -1, 0}}};
  const std::array spheres{Sphere{{1, 2, 1}, 1}, Sphere{{2, 2, 1}, 1}};
  const auto ways = view(rays, &Ray::direction);
  std::array<std::optional<RayHit>, 1> hits;
  std::array<std::uint8_t, 1> flags{};
  std::array<std::optional<CastHit>, 3> casts;
  CHECK(raycasts(surface, rays, hits) + raycasts_any(surface, rays, flags) == 0);
  CHECK(sphere_casts(surface, spheres, ways, std::span(casts).first(1)) == 0);
  CHECK(sphere_casts(surface, spheres, std::array{rays[0].direction}, casts) == 0);
  CHECK(take_misuses() == 4);
  casts[2] = CastHit{7};
  CHECK((sphere_casts(surface, spheres, ways, casts) == 2 && must(casts[2]).distance == 7));
}
