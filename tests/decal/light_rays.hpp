// The oracle for decals: a light ray meets the decal once if its first hit faces the light, else
// never.
#pragma once

#include "support/test.hpp"

#include "support/reference.hpp"

template <class T>
Triangles<T> triangles_of(const BasicDecalBuffer<T>& buffer) {
  const auto vertices = buffer.vertices();
  const auto indices = buffer.indices();
  REQUIRE(indices.size() % 3 == 0);
  REQUIRE(std::all_of(indices.begin(), indices.end(),
                      [&](std::uint32_t index) { return index < vertices.size(); }));
  Triangles<T> triangles;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    triangles.push_back({vertices[indices[i]].position, vertices[indices[i + 1]].position,
                         vertices[indices[i + 2]].position});
  }
  return triangles;
}

/// The area, seen along y, of the decal's triangles whose first corner is within these heights.
template <class T>
double area_between(const BasicDecalBuffer<T>& buffer, double low = -1e9, double high = 1e9) {
  double area = 0;
  for (const auto& [a, b, c] : triangles_of(buffer))
    area += a.y >= low && a.y <= high ? glm::cross(b - a, c - a).y / 2 : 0;
  return area;
}

/// Triangles as a decal's light sees them: x and y run across its box, and z along the light.
class LightView {
 public:
  using Real = reference::Real;

  template <class T>
  LightView(const Triangles<T>& triangles, const BasicDecal<T>& decal) {
    const reference::Point way = reference::unit(decal.direction);
    const reference::Point v = unit(cross(way, decal.tangent));
    const reference::Point u = cross(v, way);
    const auto seen = [&](const reference::Point& p) {
      const reference::Point offset = p - decal.origin;
      return reference::Point(dot(offset, u), dot(offset, v), dot(offset, way));
    };
    // Most of a large level is well clear of the box, and is quick to leave out.
    const T reach = 2 * (decal.half_size.x + decal.half_size.y + decal.depth);
    const auto clear = [reach](T a, T b, T c, T middle) {
      return (a > middle + reach && b > middle + reach && c > middle + reach) ||
             (a < middle - reach && b < middle - reach && c < middle - reach);
    };
    for (const auto& [a, b, c] : triangles) {
      if (clear(a.x, b.x, c.x, decal.origin.x) || clear(a.z, b.z, c.z, decal.origin.z)) continue;
      const reference::Face face(seen(a), seen(b), seen(c));
      const auto [left, right] = std::minmax({face.a.x, face.b.x, face.c.x});
      const auto [top, bottom] = std::minmax({face.a.y, face.b.y, face.c.y});
      if (std::max(left, -right) <= decal.half_size.x &&
          std::max(top, -bottom) <= decal.half_size.y)
        faces_.push_back({face, left, right, top, bottom});
    }
  }

  /// The part of this view that rays within `reach` of (x, y) can hit.
  [[nodiscard]] LightView around(Real x, Real y, Real reach) const {
    LightView part;
    for (const Boxed& f : faces_) {
      if (f.left <= x + reach && x - reach <= f.right && f.top <= y + reach &&
          y - reach <= f.bottom)
        part.faces_.push_back(f);
    }
    return part;
  }

  /// Every hit of the light ray at (x, y) between two depths, the nearest first.
  [[nodiscard]] std::vector<reference::Crossing> hits(Real x, Real y, Real from, Real to) const {
    std::vector<reference::Crossing> all;
    for (const Boxed& f : faces_) {
      const auto hit = crossing(f.face, {x, y, 0}, {0, 0, 1});
      if (hit && hit->distance >= from && hit->distance <= to) all.push_back(*hit);
    }
    std::sort(all.begin(), all.end(),
              [](const auto& p, const auto& q) { return p.distance < q.distance; });
    return all;
  }

 private:
  struct Boxed {
    reference::Face face;
    Real left, right, top, bottom;
  };

  LightView() = default;

  std::vector<Boxed> faces_;
};

/// The light rays that were compared.
struct LightRayCount {
  int lit = 0;      ///< Those whose first hit faces the light.
  int dark = 0;     ///< Those that hit nothing, or a back first.
  int stopped = 0;  ///< Those of either kind whose first hit hides a face that would be lit.
};

/// Checks random light rays, and adds them to `count`. `level` has the receiver's triangles.
///
/// A ray within `blur` of an edge of the answer, or with two hits that close, decides nothing.
template <class T, class R>
void check_light_rays(const R& receiver, const Triangles<T>& level, const BasicDecal<T>& decal,
                      Random& random, int rays, T blur, LightRayCount& count) {
  using reference::Real;
  static BasicDecalBuffer<T> buffer(1 << 17);
  buffer.clear();
  REQUIRE_FALSE(project_decal(receiver, decal, buffer).truncated);
  const LightView whole_level(level, decal);
  const LightView whole_mesh(triangles_of(buffer), decal);
  for (int i = 0; i < rays; ++i) {
    const Real x = (decal.half_size.x - 2 * blur) * random.between<T>(-1, 1);
    const Real y = (decal.half_size.y - 2 * blur) * random.between<T>(-1, 1);
    const LightView faces = whole_level.around(x, y, blur);
    // The depth of the first hit if it is lit, else -1; or nothing if that is too close to call.
    const auto expected = [&](Real dx, Real dy) -> std::optional<Real> {
      const auto hits = faces.hits(x + dx, y + dy, -blur, decal.depth + blur);
      if (hits.empty()) return -1;
      const reference::Crossing& first = hits[0];
      for (const reference::Crossing& hit : hits) {
        if (hit.distance < first.distance + 20 * blur && hit.front != first.front)
          return std::nullopt;
      }
      if (first.distance < blur || first.distance > decal.depth - blur) return std::nullopt;
      return first.front ? first.distance : -1;
    };
    const std::optional<Real> depth = expected(0, 0);
    if (!depth) continue;
    const auto agrees = [&, own = *depth](Real dx, Real dy) {
      return close(expected(dx, dy), own, 20 * blur);
    };
    if (!agrees(blur, 0) || !agrees(-blur, 0) || !agrees(0, blur) || !agrees(0, -blur)) continue;

    const LightView mesh = whole_mesh.around(x, y, blur);
    const auto is_right = [&, own = *depth](Real dx, Real dy) {
      const auto found = mesh.hits(x + dx, y + dy, 0, reference::far_away);
      return own < 0
                 ? found.empty()
                 : found.size() == 1 && found[0].front && close(found[0].distance, own, 25 * blur);
    };
    // Rounding the mesh to `T` can move one of its inner edges across the ray.
    REQUIRE((is_right(0, 0) || (is_right(blur, 0) && is_right(0, -blur))));
    ++(*depth < 0 ? count.dark : count.lit);
    const auto hits = faces.hits(x, y, 0, decal.depth);
    count.stopped += std::any_of(hits.begin(), hits.end(), [&](const auto& hit) {
      return hit.front && hit.distance > hits[0].distance + 25 * blur;
    });
  }
}
