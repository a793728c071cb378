#include "stage.hpp"

#include <numeric>

namespace scenario {
namespace {

#if defined(FOOTING_COMPILED) || defined(__OPTIMIZE__)
constexpr bool is_optimised = true;
#else
constexpr bool is_optimised = false;
#endif

constexpr std::array holder_names{"a buffer",        "a Surface",     "a placed Surface",
                                  "a posed Skin",    "a Heightfield", "a World of one piece",
                                  "a World of many", "a LargeWorld"};

Variations mixes_where(const std::function<bool(const Variation&, int changes)>& wanted) {
  const bool all = std::getenv("FOOTING_TEST_EVERY_MIX") != nullptr;
  Variations found;
  for (std::size_t holder = 0; holder < holder_names.size(); ++holder) {
    for (int bits = 0; bits < 16; ++bits) {
      const Variation v{static_cast<Holder>(holder), (bits & 8) != 0, (bits & 4) != 0,
                        (bits & 2) != 0, (bits & 1) != 0};
      if (v.holder == Holder::large_world && !v.in_double) continue;
      if (all || wanted(v, bits & 7)) found.push_back(v);
    }
  }
  return found;
}

/// The turn from the course's frame to the level's.
glm::dmat3 rotation_of(const Variation& v) {
  const glm::dmat3 turn(turned<double>(v.turned ? 37 : 0));
  return v.z_up ? glm::dmat3(1, 0, 0, 0, 0, 1, 0, -1, 0) * turn : turn;
}

/// Some of a course's triangles, as a level is given them.
template <class T>
struct Input {
  Triangles<T> triangles;
  std::vector<std::uint32_t> tags, ids;
};

template <class T>
Input<T> input_of(const Course& course, std::size_t first, std::size_t last, const glm::dmat4& m,
                  bool shuffled) {
  Input<T> input;
  Random random(75);
  std::uint32_t id = 0;
  for (std::size_t piece = 0; piece < first; ++piece)
    id += static_cast<std::uint32_t>(course.pieces[piece].size());
  for (std::size_t piece = first; piece < last; ++piece) {
    for (const auto& [a, b, c] : transformed(m, course.pieces[piece])) {
      const std::array<Vec3<T>, 5> corners{a, b, c, a, b};
      const std::size_t lead = shuffled ? random.below(3) : 0;
      input.triangles.push_back({corners[lead], corners[lead + 1], corners[lead + 2]});
      input.ids.push_back(id++);
      if (!course.tags.empty()) input.tags.push_back(course.tags[piece]);
      if (!shuffled) continue;
      const std::size_t other = random.below(input.ids.size());
      std::swap(input.triangles.back(), input.triangles[other]);
      std::swap(input.ids.back(), input.ids[other]);
      if (!course.tags.empty()) std::swap(input.tags.back(), input.tags[other]);
    }
  }
  return input;
}

template <class T>
class StageOf final : public Stage {
 public:
  StageOf(const Course& course, const Variation& variation)
      : variation_(variation),
        to_level_(rotation_of(variation)),
        to_course_(glm::transpose(to_level_)),
        frame_(to_level_) {
    frame_[3] = {variation.offset, 1};
    switch (variation.holder) {
      case Holder::buffer:
        take_whole(course, frame_);
        if (course.tags.empty()) {
          use(input_.triangles);
        } else {
          use(as_ground(input_.triangles, {.up = up(), .tags = input_.tags}));
        }
        break;
      case Holder::surface:
        take_whole(course, frame_);
        use(build_surface(input_.triangles, {input_.tags}).value());
        break;
      case Holder::placed:
        take_whole(course, glm::dmat4(1));
        surface_ = build_surface(input_.triangles, {input_.tags}).value();
        use(place(surface_, Mat4<T>(frame_)).value());
        break;
      case Holder::posed:
        use_pose(course);
        break;
      case Holder::heightfield:
        use_heightfield(course);
        break;
      case Holder::world:
        use_one_placement(course);
        break;
      case Holder::pieces:
        use_placements<T>(course);
        break;
      case Holder::large_world:
        if constexpr (std::same_as<T, double>) use_placements<float>(course);
        break;
    }
  }

  State put(const Point& feet) override {
    mover_ = {.feet = point_in(feet)};
    return {.feet = feet};
  }

  State move(const Build& body, const Point& motion, const Obstacles& obstacles) override {
    capsules_.clear();
    for (const auto& [a, b, radius] : obstacles)
      capsules_.push_back({point_in(a), point_in(b), static_cast<T>(radius)});
    mover_ = move_(
        {static_cast<T>(body.radius), static_cast<T>(body.height), static_cast<T>(body.step_up),
         static_cast<T>(body.snap_down), static_cast<T>(body.max_slope), static_cast<T>(body.skin),
         body.mask, up(), body.stop_at_ledges},
        Vec3<T>(times(to_level_, motion.x, motion.y, motion.z)));
    const BasicMover<T>& m = mover_;
    const Point& offset = variation_.offset;
    return {
        .feet = times(to_course_, m.feet.x - offset.x, m.feet.y - offset.y, m.feet.z - offset.z),
        .on_ground = m.on_ground,
        .ground_normal = vector_out(m.ground_normal),
        .hit_wall = m.hit_wall,
        .hit_ceiling = m.hit_ceiling,
        .stuck = m.stuck,
        .at_ledge = m.at_ledge,
        .wall_normal = vector_out(m.wall_normal),
        .triangle = m.on_ground ? id_out(m.triangle, m.placement) : 0,
        .tag = m.tag,
        .placement = m.placement,
        .wall = m.hit_wall ? blocker_out(m.wall) : m.wall,
        .ceiling = m.hit_ceiling ? blocker_out(m.ceiling) : m.ceiling,
        .ceiling_normal = vector_out(m.ceiling_normal),
        .carried = vector_out(m.carried),
        .turned = m.turned};
  }

  void move_piece(std::size_t piece, const glm::dmat4& transform) override {
    move_placement_(placements_.at(piece), Mat4<T>(frame_ * transform));
  }

  void remove_piece(std::size_t piece) override { remove_placement_(placements_.at(piece)); }

  [[nodiscard]] PlacementId placement_of(std::size_t piece) const override {
    return placements_.empty() ? PlacementId{} : placements_.at(piece);
  }

 private:
  [[nodiscard]] Up up() const { return variation_.z_up ? Up::z : Up::y; }

  // Spelt out, since glm's product takes longer in an unoptimised test than the move does.
  static Point times(const glm::dmat3& m, double x, double y, double z) {
    const Point& a = m[0];
    const Point& b = m[1];
    const Point& c = m[2];
    return {a.x * x + b.x * y + c.x * z, a.y * x + b.y * y + c.y * z, a.z * x + b.z * y + c.z * z};
  }

  [[nodiscard]] Vec3<T> point_in(const Point& p) const { return to_level_ * p + variation_.offset; }
  [[nodiscard]] Point vector_out(const Vec3<T>& v) const {
    return times(to_course_, v.x, v.y, v.z);
  }

  [[nodiscard]] std::uint32_t id_out(std::uint32_t triangle, PlacementId placement) const {
    return ids_.at(placement.slot).at(triangle);
  }

  [[nodiscard]] Blocker blocker_out(Blocker blocker) const {
    if (blocker.unit == no_unit) blocker.triangle = id_out(blocker.triangle, blocker.placement);
    return blocker;
  }

  template <class L>
  [[nodiscard]] BasicMover<T> move_in(const L& level, const BasicBody<T>& body,
                                      const Vec3<T>& motion) const {
    return capsules_.empty() ? move_and_slide(level, body, mover_, motion)
                             : move_and_slide(level, body, mover_, motion, capsules_);
  }

  template <class L>
  void use(const L& level) {
    move_ = [this, level](const BasicBody<T>& body, const Vec3<T>& motion) {
      return move_in(level, body, motion);
    };
  }

  void take_whole(const Course& course, const glm::dmat4& m) {
    input_ = input_of<T>(course, 0, course.pieces.size(), m, variation_.shuffled);
    ids_ = {input_.ids};
  }

  void use_pose(const Course& course) {
    take_whole(course, glm::dmat4(1));
    std::vector<Vec3<T>> corners;
    for (const auto& [a, b, c] : input_.triangles) corners.insert(corners.end(), {a, b, c});
    std::vector<std::size_t> indices(corners.size());
    std::iota(indices.begin(), indices.end(), std::size_t{0});
    skin_ = build_skin(make_rigid_mesh(corners, indices, BasicJoint<T>{}).value()).value();
    palette_[0] = Mat4<T>(frame_);
    use(posed(skin_, BasicPose<T>{.palette = palette_}));
  }

  /// A heightfield has its own up axis and origin, but only `place` can turn it.
  void use_heightfield(const Course& course) {
    ids_ = {input_of<T>(course, 0, 1, frame_, false).ids};
    for (const double sample : course.samples) samples_.push_back(static_cast<T>(sample));
    const glm::dmat3 axes = variation_.turned ? glm::dmat3(1) : to_level_;
    const Point origin = axes * course.layout.origin;
    field_ = make_heightfield(samples_,
                              BasicHeightfieldLayout<T>{
                                  .columns = course.layout.columns,
                                  .rows = course.layout.rows,
                                  .origin = variation_.turned ? origin : origin + variation_.offset,
                                  .scale = axes * course.layout.scale,
                                  .up = variation_.turned ? Up::y : up()})
                 .value();
    if (variation_.turned) {
      use(place(field_, Mat4<T>(frame_)).value());
    } else {
      use(field_);
    }
  }

  void use_one_placement(const Course& course) {
    take_whole(course, frame_);
    BasicWorld<T> world({.up = up()});
    const PlacementId placement =
        world
            .add(build_surface(input_.triangles, {input_.tags}).value(),
                 build_ground(input_.triangles, {.up = up(), .tags = input_.tags}).value())
            .value();
    placements_.assign(course.pieces.size(), placement);
    use(world);
  }

  template <class Local>
  void use_placements(const Course& course) {
    const auto world = std::make_shared<BasicWorld<T, Local>>(WorldOptions{.up = up()});
    const std::size_t count = course.pieces.size();
    placements_.resize(count);
    ids_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t piece = variation_.shuffled ? count - 1 - i : i;
      const auto in = input_of<Local>(course, piece, piece + 1, glm::dmat4(1), variation_.shuffled);
      placements_[piece] =
          world->add(build_surface(in.triangles, {in.tags}).value(), Mat4<T>(frame_)).value();
      ids_.at(placements_[piece].slot) = in.ids;
    }
    move_ = [this, world](const BasicBody<T>& body, const Vec3<T>& motion) {
      return move_in(*world, body, motion);
    };
    move_placement_ = [world](PlacementId id, const Mat4<T>& m) { world->move(id, m).value(); };
    remove_placement_ = [world](PlacementId id) { REQUIRE(world->remove(id)); };
  }

  Variation variation_;
  glm::dmat3 to_level_, to_course_;
  glm::dmat4 frame_;

  // What the levels borrow.
  Input<T> input_;
  BasicSurface<T> surface_;
  BasicSkin<T> skin_;
  std::array<Mat4<T>, 1> palette_{};
  std::vector<T> samples_;
  BasicHeightfield<T> field_;

  std::vector<PlacementId> placements_;
  std::vector<std::vector<std::uint32_t>> ids_;  ///< The course's id for each slot and triangle.
  std::function<BasicMover<T>(const BasicBody<T>&, const Vec3<T>&)> move_;
  std::function<void(PlacementId, const Mat4<T>&)> move_placement_;
  std::function<void(PlacementId)> remove_placement_;

  BasicMover<T> mover_;
  std::vector<BasicCapsule<T>> capsules_;
};

}  // namespace

Variations every_variation() {
  return mixes_where([](const Variation& v, int changes) {
    if (v.holder == Holder::surface)
      return changes == 0 || changes == 7 || (!v.in_double && (changes & (changes - 1)) == 0);
    if (v.holder == Holder::heightfield && changes == 1) return !v.in_double;
    return changes == 7 || (changes == 0 && v.in_double == (v.holder == Holder::large_world));
  });
}

Variations each_holder() {
  if (std::getenv("FOOTING_TEST_EVERY_MIX") != nullptr) return every_variation();
  return {{.holder = Holder::surface},
          {.holder = Holder::surface, .shuffled = true, .turned = true, .z_up = true},
          {.holder = Holder::buffer, .in_double = true, .shuffled = true},
          {.holder = Holder::placed, .in_double = true, .turned = true, .z_up = true},
          {.holder = Holder::posed, .z_up = true},
          {.holder = Holder::heightfield, .z_up = true},
          {.holder = Holder::world, .shuffled = true},
          {.holder = Holder::pieces, .shuffled = true, .turned = true},
          {.holder = Holder::large_world, .in_double = true, .turned = true}};
}

Variations moving_worlds() {
  Variations found = every_variation();
  std::erase_if(found, [](const Variation& v) {
    return v.holder != Holder::pieces && v.holder != Holder::large_world;
  });
  return found;
}

Variations suited_to(const Course& course, Variations variations) {
  std::erase_if(variations, [&](const Variation& v) {
    return (v.holder == Holder::heightfield && course.samples.empty()) ||
           (v.holder == Holder::posed && !course.tags.empty());
  });
  REQUIRE_FALSE(variations.empty());
  const std::size_t stride = is_optimised ? 1 : std::min<std::size_t>(8, variations.size());
  Variations chosen;
  for (std::size_t i = Random(joined(course.pieces).size()).below(stride); i < variations.size();
       i += stride)
    chosen.push_back(variations[i]);
  return chosen;
}

std::unique_ptr<Stage> make_stage(const Course& course, const Variation& variation) {
  if (variation.in_double) return std::make_unique<StageOf<double>>(course, variation);
  return std::make_unique<StageOf<float>>(course, variation);
}

std::string name_of(const Variation& v) {
  return std::string(holder_names.at(static_cast<std::size_t>(v.holder))) +
         (v.in_double ? ", double" : ", float") + (v.shuffled ? ", shuffled" : "") +
         (v.turned ? ", turned" : "") + (v.z_up ? ", z up" : "") +
         (v.offset == Point(0) ? "" : ", far away");
}

}  // namespace scenario
