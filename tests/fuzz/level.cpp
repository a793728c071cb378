// Extraction, hierarchies, a Ground and a Surface, against their plain forms and long double.
#include "../support/reference.hpp"
#include "same_ground.hpp"

namespace fuzz {

/// How far rounding may move a result that is worked out from numbers of this size.
template <class T>
reference::Real rounding(reference::Real size) {
  return 1e-5L * size + std::numeric_limits<T>::min();
}

template <class T>
void extraction(Input<T>& input) {
  const std::vector<Vec3<T>> positions = input.points(8);
  std::vector<std::uint8_t> indices(input.below(20));
  for (std::uint8_t& index : indices)
    index = static_cast<std::uint8_t>(input.rarely() ? 255 : input.below(9));
  const BasicMeshPart<T> part{input.transform(), static_cast<Topology>(input.below(3)),
                              input.rarely()
                                  ? std::numeric_limits<std::int64_t>::max() - input.byte()
                                  : input.byte() % 3 - 1,
                              input.flag(), input.flag()};
  const auto triangles = extract_triangles(positions, indices, part);
  const auto corners = extract_corners(positions, indices, part);
  if (worked(triangles) && worked(corners)) {
    REQUIRE(triangles->size() == corners->size());
    for (std::size_t i = 0; i < corners->size(); ++i) {
      const Vec3<T> first = positions[(*corners)[i][0]];
      REQUIRE(extract_triangles(std::array{first, first, first}, {part.transform})->front().a ==
              (*triangles)[i].a);
      reference::Real size = 0;
      for (int c = 0; c < 4; ++c)
        size += reference::length(Vec3<T>(part.transform[c])) * (c < 3 ? std::abs(first[c]) : 1);
      REQUIRE(gap(reference::transformed(part.transform, first), (*triangles)[i].a) <=
              rounding<T>(size));
    }
  }
  const auto viewed = view<Vec3<T>>(std::as_bytes(std::span(positions)), input.byte(), input.byte(),
                                    input.below(9));
  if (worked(viewed)) worked(extract_triangles(*viewed, part));

  std::vector<int> parents(input.below(9));
  std::vector<Mat4<T>> locals(parents.size());
  for (int& parent : parents) parent = input.byte() % 10 - 1;
  for (Mat4<T>& local : locals) local = input.transform();
  const auto worlds = world_transforms(parents, locals);
  const auto hierarchy = build_hierarchy(parents);
  if (!worked(hierarchy) || !worked(worlds)) return;
  std::vector<Mat4<T>> again(locals.size());
  world_transforms(*hierarchy, locals, again);
  for (std::size_t i = 0; i < again.size(); ++i)
    REQUIRE(again[i][3].x == (*worlds)[i][3].x || std::isnan(again[i][3].x));
}

/// On one triangle, the nearest point is as far away as in long double, and a cast stops touching.
template <class T>
void require_true_distances(const reference::Face& face, const BasicCapsule<T>& capsule,
                            const Vec3<T>& way, T cast, T nearest) {
  using reference::length;
  const reference::Real size = length(face.a) + length(face.b) + length(face.c);
  if (nearest >= 0) {
    REQUIRE(std::abs(gap(reference::Point(way), face) - nearest) <=
            rounding<T>(size + length(way)));
  }
  // A distance outside the normal range of `float` says too little about where the capsule is.
  if (cast < std::numeric_limits<float>::min() || cast >= unlimited) return;
  const reference::Point move = reference::Point(way) * cast;
  const reference::Segment end{move + capsule.a, move + capsule.b};
  REQUIRE(std::abs(gap(end, face) - capsule.radius) <=
          rounding<T>(size + length(capsule.a) + length(capsule.b) + length(move)));
}

/// A cast or a nearest point on the whole is the best of those on each triangle alone.
template <class T>
void casts(Input<T>& input, const BasicSurface<T>& surface,
           const std::vector<BasicTriangle<T>>& triangles) {
  const BasicCapsule<T> capsule{input.point(), input.point(), input.number()};
  const Vec3<T> way = input.point();
  const T most = input.limit();
  std::array<T, 2> best{-1, -1};
  const auto distances = [&](const BasicSurface<T>& on) {
    return std::array{
        capsule_cast(on, capsule, way, most).value_or(BasicCastHit<T>{.distance = -1}).distance,
        closest_point(on, way, most).value_or(BasicSurfacePoint<T>{.distance = -1}).distance};
  };
  for (const BasicTriangle<T>& t : triangles) {
    const std::array own = distances(*build_surface(std::array{t}));
    require_true_distances(t, capsule, way, own[0], own[1]);
    for (std::size_t k = 0; k < 2; ++k)
      best[k] = own[k] >= 0 && (best[k] < 0 || own[k] < best[k]) ? own[k] : best[k];
  }
  REQUIRE(distances(surface)[0] == best[0]);
  REQUIRE(distances(surface)[1] == best[1]);
  // Nothing depends on the order in which a level lists its triangles.
  const auto slide = [&](const auto& on) {
    const auto hit =
        capsule_cast(on, capsule, way, most, {.skip_leaving = true}).value_or(BasicCastHit<T>{-1});
    const auto face = opposing_face(on, hit, way).value_or(BasicSurfacePoint<T>{});
    std::array<BasicContact<T>, 2> found{};
    const Filled filled = contacts(on, capsule, found);
    REQUIRE(is_finite(hit.normal) && is_finite(found[0].normal) && found[0].depth >= 0);
    return std::tuple(hit.distance, hit.normal, hit.triangle, face.normal, filled.count,
                      filled.truncated, found[0].depth, found[0].normal, found[1].triangle);
  };
  REQUIRE(slide(surface) == slide(triangles));
  const Mat4<T> transform = input.transform();
  if (const auto placed = place(surface, transform); worked(placed)) {
    // Placing may round a triangle with no area into one, which only a buffer would then hit.
    std::vector<BasicTriangle<T>> with_area = triangles;
    for (BasicTriangle<T>& t : with_area) t = front_normal(t) ? t : BasicTriangle<T>{};
    REQUIRE(slide(*placed) == slide(*place(with_area, transform)));
  }
  const BasicAabb<T> box{capsule.a, capsule.b};
  int balance = 0;
  for_each_touching(surface, box, [&balance](const auto&...) { ++balance; });
  for_each_touching(triangles, box, [&balance](const auto&...) { --balance; });
  REQUIRE(balance == 0);
}

template <class T>
void run_level(Input<T> input) {
  if (input.below(8) == 7) return extraction(input);
  const std::vector<BasicTriangle<T>> triangles = input.triangles(14, 500);
  const std::vector<std::uint32_t> tags = input.tags(triangles.size());
  const GroundOptions options{input.up(), input.flag(), tags};
  const auto ground = build_ground(triangles, options);
  const auto surface = build_surface(triangles, {tags});
  REQUIRE(worked(ground) == worked(surface));
  if (!ground) return;
  for (int i = 0; i < 6 && input.more(); ++i) {
    require_same_ground(input, *ground, as_ground(triangles, options), triangles.size());
    require_same_rays(input, *surface, triangles, tags);
  }
  if (const Vec3<T> point = input.point(); is_finite(point)) {
    const BasicProbe<T> probe{.mask = input.mask()};
    REQUIRE(reference::is_ground_height(ground_height(*ground, point, probe), triangles, options,
                                        point, probe));
  }
  if (triangles.size() > 30) return;
  casts(input, *surface, triangles);
  const auto gap = height_gap(input.triangles(2, 0), *ground, {input.limit()});
  REQUIRE(!worked(gap) ||
          (gap->hole_area <= gap->area && std::isfinite(gap->mean) && gap->largest >= 0));
}

}  // namespace fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return fuzz::in_either_scalar(data, size, [](auto input) { fuzz::run_level(input); });
}
