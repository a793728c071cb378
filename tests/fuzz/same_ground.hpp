// Asks two kinds of ground that have the same triangles, and requires the same answers.
#pragma once

#include "input.hpp"

namespace fuzz {

template <class T, class Fast, class Plain>
void require_same_ground(Input<T>& input, const Fast& fast, const Plain& plain,
                         std::size_t triangles) {
  const Vec3<T> point = input.point();
  const BasicProbe<T> probe = input.probe();
  const auto hit = ground_hit(plain, point, probe);
  std::array<std::optional<T>, 2> batch;
  REQUIRE(same_place(ground_hit(fast, point, probe), hit));
  REQUIRE(!hit || ground_hit(fast, point, probe).value().triangle == hit->triangle);
  REQUIRE(ground_height(fast, point, probe) == (hit ? std::optional(hit->height) : std::nullopt));
  REQUIRE(ground_heights(fast, std::array{point, point}, batch, probe) == (hit ? 2 : 0));
  REQUIRE(!hit || batch[1] == hit->height);
  std::array<std::optional<GroundHitOf<Fast>>, 2> hits;
  REQUIRE(ground_hits(fast, std::array{point, point}, hits, probe) == (hit ? 2 : 0));
  REQUIRE(same_place(hits[1], hit));
  switch (input.below(6)) {
    case 1: {
      const BasicCeilingProbe<T> above{input.number(), input.limit(), probe.mask};
      REQUIRE(same_place(ceiling_hit(fast, point, above), ceiling_hit(plain, point, above)));
      break;
    }
    case 2: {
      std::array<GroundHitOf<Fast>, 4> ours;
      std::array<GroundHitOf<Plain>, 4> theirs;
      REQUIRE(ground_floors(fast, point, ours, probe).count ==
              ground_floors(plain, point, theirs, probe).count);
      for (std::size_t i = 0; i < ours.size(); ++i) REQUIRE(ours[i].height == theirs[i].height);
      break;
    }
    case 3: {
      // A step over a pile takes time as the square of its size.
      if (triangles > 80) break;
      const Vec3<T> to = input.point();
      const T body = input.number();
      const auto ours = step_along(fast, point, to, probe, body);
      const auto theirs = step_along(plain, point, to, probe, body);
      REQUIRE(ours && theirs ? ours->position == theirs->position && ours->end == theirs->end
                             : !ours && !theirs);
      REQUIRE(!ours || is_finite(ours->position));
      break;
    }
    case 4: {
      const std::array<Vec2<T>, 4> feet{Vec2<T>(input.point()), Vec2<T>(input.point()),
                                        Vec2<T>(input.point()), Vec2<T>(input.point())};
      const Vec3<T> heading = input.point();
      const auto ours = footprint(fast, point, heading, feet, probe);
      const auto theirs = footprint(plain, point, heading, feet, probe);
      REQUIRE(ours && theirs ? ours->height == theirs->height && ours->normal == theirs->normal
                             : !ours && !theirs);
      REQUIRE(!ours ||
              (std::isfinite(ours->height) && std::isfinite(stand_on(ours->normal, heading).w)));
      break;
    }
    default:
      break;
  }
}

template <class T, class Fast>
void require_same_rays(Input<T>& input, const Fast& fast,
                       const std::vector<BasicTriangle<T>>& triangles,
                       std::span<const std::uint32_t> tags) {
  const BasicRay<T> ray = input.ray();
  const BasicRayOptions<T> options{.min_distance = input.rarely() ? input.number() : 0,
                                   .front_only = input.flag(),
                                   .mask = input.mask()};
  const auto hit = raycast(triangles, ray, options, {tags});
  const auto found = raycast(fast, ray, options);
  std::array<typename decltype(found)::value_type, 3> all;
  REQUIRE(same_place(found, hit) && raycast_any(fast, ray, options) == hit.has_value());
  REQUIRE(raycast_all(fast, ray, all, options).count > 0 ? hit && all[0].distance == hit->distance
                                                         : !hit);
}

}  // namespace fuzz
