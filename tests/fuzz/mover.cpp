// Movers of any body, on any triangles: the same bits on each kind of level, and never through one.
#include "input.hpp"
#include "support/reference.hpp"

namespace fuzz {

template <class T>
BasicBody<T> any_body(Input<T>& input) {
  BasicBody<T> body{.mask = input.mask(), .up = input.up(), .stop_at_ledges = input.flag()};
  if (input.flag()) return body;
  const auto share = [&input] { return static_cast<T>(input.below(8)) / 8; };
  const T radius = std::abs(input.number());
  if (radius >= T{1e-12F} * 2 && radius <= T{1e11F}) body.radius = radius;
  body.height = body.radius * static_cast<T>(2 + input.below(6));
  body.step_up = body.height * share();
  body.snap_down = input.rarely() ? unlimited_v<T> : body.height * share();
  body.max_slope = input.rarely() ? unlimited_v<T> : 4 * share();
  body.skin = body.radius * share() / 4;
  return body;
}

/// A move that is short enough to be straight must not take the head through a triangle.
template <class T>
void require_no_crossing(std::span<const BasicTriangle<T>> level, const BasicBody<T>& body,
                         const BasicMover<T>& before, const BasicMover<T>& after) {
  const reference::Point from(capsule_of(body, before).b);
  const reference::Point to(capsule_of(body, after).b);
  const reference::Real radius = body.radius;
  if (gap(from, to) > radius || length(from) * std::numeric_limits<T>::epsilon() > radius / 64)
    return;
  for (const reference::Face face : level) {
    const auto crossing = reference::crossing(face, from, to - from);
    const bool crosses = crossing && crossing->distance > 0 && crossing->distance < 1 &&
                         gap(from + (to - from) * crossing->distance, face) < radius / 64;
    REQUIRE(!crosses || gap(from, face) < radius / 2);
  }
}

template <class T>
void run_mover(Input<T> input) {
  std::vector<BasicTriangle<T>> level = input.triangles(8, 100);
  const std::vector<std::uint32_t> tags = input.tags(level.size());
  const auto surface = build_surface(level, {tags});
  if (!worked(surface) || level.empty()) return;
  const BasicBody<T> body = any_body(input);
  BasicWorld<T> world;
  const PlacementId piece = world.add(*surface).value();
  input.remember(level[input.below(level.size())]);

  std::array<BasicMover<T>, 3> crowd{{{input.point()}, {input.point()}, {input.point()}}};
  BasicMover<T> mover = crowd[0];
  for (int frame = 0; frame < 12 && input.more(); ++frame) {
    const Vec3<T> motion =
        input.rarely()
            ? input.point()
            : Vec3<T>{input.number(), input.number(), input.number()} * (body.radius / 8);
    const BasicMover<T> next = move_and_slide(*surface, body, mover, motion);
    REQUIRE(!is_finite(mover.feet) ||
            (is_finite(next.feet) && is_finite(next.ground_normal) && is_finite(next.wall_normal)));
    if (!is_finite(mover.feet) || !is_finite(motion)) continue;
    BasicMover<T> again = mover;
    again.hit_wall = !again.hit_wall;
    const BasicMover<T> plain =
        move_and_slide(as_ground(level, {.tags = tags}), body, again, motion);
    REQUIRE(plain.feet == next.feet && plain.on_ground == next.on_ground &&
            plain.triangle == next.triangle);
    if (body.mask == all_tags) require_no_crossing<T>(level, body, mover, next);
    mover = next;

    // These are here for the sanitizers: obstacles, a piece that moves, and a crowd on that.
    const std::array obstacles{BasicCapsule<T>{input.point(), input.point(), input.number()},
                               capsule_of(body, crowd[1])};
    REQUIRE(is_finite(move_and_slide(*surface, body, mover, motion, obstacles).feet));
    if (input.below(4) == 3) worked(world.move(piece, input.transform()));
    std::array<BasicCrowdSlot<T>, 3> scratch;
    move_and_slide(world, body, crowd, std::array{motion, -motion, motion},
                   make_crowd_grid(body, crowd, scratch));
    REQUIRE(is_finite(crowd[0].feet) && std::isfinite(crowd[0].turned));
  }
}

}  // namespace fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return fuzz::in_either_scalar(data, size, [](auto input) { fuzz::run_mover(input); });
}
