// One level of every kind behind one type, so that a test is written once for all of them.
#pragma once

#include "support/test.hpp"

#include <functional>
#include <map>
#include <memory>

#include "support/reference.hpp"

/// The triangles of a level where they lie, worked out by the oracle, under the names that hits
/// give.
struct Truth {
  struct Entry {
    reference::Face face;  ///< With its corners in the order that they were given in.
    std::uint32_t slot, id, tag;
    bool mirrored;
  };
  std::vector<Entry> entries;

  template <class T>
  static Truth of(const Triangles<T>& triangles, std::span<const std::uint32_t> tags = {}) {
    Truth truth;
    for (std::uint32_t id = 0; id < triangles.size(); ++id)
      truth.entries.push_back({triangles[id], 0, id, tags.empty() ? all_tags : tags[id], false});
    return truth;
  }

  template <class T>
  [[nodiscard]] Truth moved_by(const Mat4<T>& m, std::uint32_t slot = 0) const {
    Truth moved = *this;
    for (Entry& e : moved.entries) {
      e.face = {reference::transformed(m, e.face.a), reference::transformed(m, e.face.b),
                reference::transformed(m, e.face.c)};
      e.slot += slot;
      e.mirrored = e.mirrored != (glm::determinant(m) < 0);
    }
    return moved;
  }

  [[nodiscard]] Truth with(const Truth& other) const {
    Truth both = *this;
    both.entries.insert(both.entries.end(), other.entries.begin(), other.entries.end());
    return both;
  }
};

/// Every query, with the hits that a world gives. Other levels leave the slot at zero.
template <class T>
struct Kind {
  using V = Vec3<T>;
  using RayHit = BasicWorldRayHit<T>;
  using CastHit = BasicWorldCastHit<T>;

  std::string name;
  Truth truth;
  bool names_slots = false;

  std::function<std::optional<RayHit>(const BasicRay<T>&, std::uint32_t)> first_hit{};
  std::function<bool(const BasicRay<T>&, std::uint32_t)> any_hit{};
  std::function<std::vector<RayHit>(const BasicRay<T>&, std::uint32_t)> all_hits{};
  std::function<std::optional<CastHit>(const BasicCapsule<T>&, const V&, T, const CastOptions&)>
      cast{};
  std::function<std::optional<BasicWorldSurfacePoint<T>>(const V&, T, std::uint32_t)> closest{};
  std::function<std::vector<BasicWorldContact<T>>(const BasicCapsule<T>&, std::uint32_t)>
      touching{};
  std::function<bool(const BasicAabb<T>&, std::uint32_t)> meets_box{};
  std::function<std::optional<BasicWorldGroundHit<T>>(const V&, const BasicProbe<T>&)> ground{};
  /// Whether the batches, the sphere forms and the other ground queries agree with these.
  std::function<bool(const std::vector<BasicRay<T>>&, T)> forms_agree{};
};

template <class Hit>
WorldHit<Hit> with_slot(const Hit& hit) {
  return {hit};
}
template <class Hit>
WorldHit<Hit> with_slot(const WorldHit<Hit>& hit) {
  return hit;
}
template <class Hit>
auto with_slot(const std::optional<Hit>& hit) {
  return hit ? std::optional(with_slot(*hit)) : std::nullopt;
}
template <class Hit>
auto with_slots(const std::vector<Hit>& hits, Filled filled) {
  REQUIRE_FALSE(filled.truncated);
  std::vector<decltype(with_slot(hits[0]))> all;
  for (const Hit& hit : std::span(hits).first(filled.count)) all.push_back(with_slot(hit));
  return all;
}

template <class A, class B>
bool same_place(const std::optional<A>& a, const std::optional<B>& b) {
  return a && b ? a->point == b->point && a->normal == b->normal && a->triangle == b->triangle
                : !a && !b;
}

template <class L, class T>
bool forms_agree(const L& level, const std::vector<BasicRay<T>>& rays, T radius) {
  std::vector<std::optional<RayHitOf<L>>> hits(rays.size());
  std::vector<std::uint8_t> blocked(rays.size());
  std::vector<std::optional<CastHitOf<L>>> by_sphere(rays.size());
  std::vector<std::optional<CastHitOf<L>>> by_capsule(rays.size());
  std::vector<std::optional<GroundHitOf<L>>> ground(rays.size());
  const auto origins = view(rays, &BasicRay<T>::origin);
  const auto ways = view(rays, &BasicRay<T>::direction);
  const auto spheres = view(rays, [=](const BasicRay<T>& r) {
    return BasicSphere<T>{r.origin, radius};
  });
  const auto capsules = view(rays, [=](const BasicRay<T>& r) {
    return BasicCapsule<T>{r.origin, r.origin, radius};
  });
  bool agree = raycasts(level, rays, hits) == raycasts_any(level, rays, blocked) &&
               sphere_casts(level, spheres, ways, by_sphere, 1) ==
                   capsule_casts(level, capsules, ways, by_capsule, 1);
  ground_hits(level, origins, ground);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const BasicSphere<T> sphere{rays[i].origin, radius};
    const auto cast = sphere_cast(level, sphere, rays[i].direction, 1);
    std::array<BasicContact<T>, 1> deepest;
    const bool touches = contacts(level, sphere, deepest).count == 1;
    const auto height = ground_height(level, sphere.center);
    agree = agree && same_place(hits[i], raycast(level, rays[i])) &&
            (blocked[i] == 1) == hits[i].has_value() && same_place(by_sphere[i], cast) &&
            same_place(by_capsule[i], cast) && overlaps(level, sphere) == touches &&
            touches == (cast && cast->distance == 0) &&
            (!cast || opposing_face(level, *cast, rays[i].direction)) &&
            (!touches || deepest[0].depth == cast->depth) &&
            same_place(ground[i], ground_hit(level, sphere.center)) &&
            (ground[i] ? height == ground[i]->height : !height);
  }
  return agree;
}

/// It borrows what `level` borrows, which `keep` should own.
template <class L, class T = decltype(RayHitOf<L>::distance)>
Kind<T> kind_of(const std::string& name, L level, const Truth& truth,
                const std::shared_ptr<const void>& keep = {}) {
  const auto own =
      std::make_shared<std::pair<L, std::shared_ptr<const void>>>(std::move(level), keep);
  using V = Vec3<T>;
  using Mask = std::uint32_t;
  return {name,
          truth,
          std::same_as<RayHitOf<L>, BasicWorldRayHit<T>>,
          [=](const BasicRay<T>& ray, Mask mask) {
            return with_slot(raycast(own->first, ray, {.mask = mask}));
          },
          [=](const BasicRay<T>& ray, Mask mask) {
            return raycast_any(own->first, ray, {.mask = mask});
          },
          [=](const BasicRay<T>& ray, Mask mask) {
            std::vector<RayHitOf<L>> hits(64);
            return with_slots(hits, raycast_all(own->first, ray, hits, {.mask = mask}));
          },
          [=](const BasicCapsule<T>& capsule, const V& way, T most, const CastOptions& options) {
            return with_slot(capsule_cast(own->first, capsule, way, most, options));
          },
          [=](const V& point, T most, Mask mask) {
            return with_slot(closest_point(own->first, point, most, mask));
          },
          [=](const BasicCapsule<T>& capsule, Mask mask) {
            std::vector<ContactOf<L>> found(256);
            const Filled filled = contacts(own->first, capsule, found, mask);
            REQUIRE(overlaps(own->first, capsule, mask) == (filled.count > 0));
            return with_slots(found, filled);
          },
          [=](const BasicAabb<T>& box, Mask mask) { return overlaps(own->first, box, mask); },
          [=](const V& point, const BasicProbe<T>& probe) {
            return with_slot(ground_hit(own->first, point, probe));
          },
          [=](const std::vector<BasicRay<T>>& rays, T radius) {
            return forms_agree(own->first, rays, radius);
          }};
}
