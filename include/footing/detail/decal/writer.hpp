// Writes the lit parts of faces into a buffer, with their fades.
#pragma once

#include "scratch.hpp"
#include "space.hpp"

namespace footing::detail::inline FOOTING_ISA {

/// Appends convex polygons to a buffer as one range.
template <Scalar T>
struct RangeWriter {
  DecalStorage<T>& storage;
  std::size_t first_vertex = storage.vertices.size(), first_index = storage.indices.size();
  bool truncated = false;

  /// Adds a polygon's triangles as a fan, and returns its vertices to be set; or null if it does
  /// not fit.
  FOOTING_INLINE BasicDecalVertex<T>* add_polygon(std::size_t size) noexcept {
    if (size > storage.vertices.room()) [[unlikely]] {
      truncated = true;
      return nullptr;
    }
    const auto first = static_cast<std::uint32_t>(storage.vertices.size());
    std::uint32_t* indices = storage.indices.grow(3 * (size - 2));
    for (std::uint32_t i = 2; i < size; ++i, indices += 3) {
      indices[0] = first;
      indices[1] = first + i - 1;
      indices[2] = first + i;
    }
    return storage.vertices.grow(size);
  }

  [[nodiscard]] DecalRange range() const noexcept {
    return {first_index, storage.indices.size() - first_index, truncated};
  }

  /// Takes off the buffer all that was added since this writer was made.
  void rewind() const noexcept {
    storage.vertices.resize(first_vertex);
    storage.indices.resize(first_index);
  }
};

/// The barycentric weights of a point on a face, in the receiver's order of corners. Each area is
/// kept above zero, so the weights are finite and add up to 1 even on a sliver.
inline Point3 weights_on(const DecalFace& face, const Point3& p) noexcept {
  const auto area = [&](std::size_t i, std::size_t j) {
    const Point3 a = face.corners[i].point() - p;
    const Point3 b = face.corners[j].point() - p;
    return max_of(a.y * b.x - a.x * b.y, 0.0) + 1e-290;
  };
  const Point3 areas = face.back_lit ? Point3(area(1, 2), area(0, 1), area(2, 0))
                                     : Point3(area(1, 2), area(2, 0), area(0, 1));
  return areas / (areas.x + areas.y + areas.z);
}

/// It is called for each vertex that is written, with its index in the buffer, the id of its
/// triangle and its barycentric weights there. Returns the vertex's normal, or zero to keep the
/// face's.
using VertexHook = FunctionRef<Point3(std::size_t, std::uint32_t, const Point3&)>;

/// Turns polygons in a decal's space into vertices in the world.
template <Scalar T>
class DecalWriter : public RangeWriter<T> {
 public:
  DecalWriter(DecalStorage<T>& into, const BasicDecal<T>& decal, const DecalSpace& space,
              const VertexHook* hook) noexcept
      : RangeWriter<T>{into},
        space_(space),
        base_(to_corner(space.origin - space.direction * double{decal.lift})),
        slope_fade_(decal.slope_fade),
        fade_start_(finite_limit(decal.fade_start)),
        hook_(hook) {}

  /// Writes a part of `face` whose front is lit.
  FOOTING_INLINE void write(const DecalFace& face, const DecalPolygon& polygon) noexcept {
    if (fade_start_ < space_.depth || hook_ != nullptr) [[unlikely]]
      return write_general(face, polygon);
    write_plain(face, polygon);
  }

 private:
  [[nodiscard]] FOOTING_INLINE T slope_opacity(const Point3& normal) const noexcept {
    // One minus the cosine between the normal and the direction to the light.
    const double slant = clamp_to(1 + dot_of(normal, space_.direction), 0.0, 1.0);
    if (slope_fade_ == 3) [[likely]]
      return static_cast<T>(1 - slant * slant * slant);
    return static_cast<T>(slope_fade_ > 0 ? 1 - std::pow(slant, slope_fade_) : 1);
  }

  FOOTING_INLINE BasicDecalVertex<T>* write_plain(const DecalFace& face,
                                                  const DecalPolygon& polygon) noexcept {
    BasicDecalVertex<T>* out = this->add_polygon(polygon.size);
    if (out == nullptr) return out;
    const Vec3<T> normal(face.normal);
    const T opacity = slope_opacity(face.normal);
    for (std::size_t i = 0; i < polygon.size; ++i) {
      const DecalCorner& p = polygon.corners[i];
      const DecalCorner world = base_ + multiply(space_.out_of, p.x(), p.y(), p.z());
      const DecalCorner uv = map_corners([](auto value) { return value * 0.5 + 0.5; }, p);
      out[i] = {Vec3<T>(world.point()), normal, Vec2<T>(uv.x(), uv.y()), opacity};
    }
    return out;
  }

  /// Also applies the hook and the fade with depth. The polygon is cut where that fade starts, so
  /// that blending between vertices gives it exactly.
  FOOTING_NOINLINE void write_general(const DecalFace& face, const DecalPolygon& whole) noexcept {
    for (const double side : {-1.0, 1.0}) {
      const auto distance = [&](const DecalCorner& p) {
        return side * (p.z() - min_of(fade_start_, 2 * space_.depth));
      };
      if (side > 0 && whole.highest(distance) <= 0) return;
      DecalPolygon part;
      whole.clip(distance, part);
      BasicDecalVertex<T>* out = part.size >= 3 ? write_plain(face, part) : nullptr;
      for (std::size_t i = 0; out != nullptr && i < part.size; ++i) {
        const Point3 p = part.corners[i].point();
        const std::size_t vertex = this->storage.vertices.size() - part.size + i;
        const Point3 smooth =
            hook_ != nullptr ? (*hook_)(vertex, face.id, weights_on(face, p)) : Point3(0);
        if (smooth != Point3(0)) {
          const Point3 normal = unit_or_zero(face.back_lit ? -smooth : smooth);
          out[i].normal = Vec3<T>(normal);
          out[i].opacity = min_of(out[i].opacity, slope_opacity(normal));
        }
        if (side > 0 && fade_start_ < space_.depth)
          out[i].opacity *= static_cast<T>(
              clamp_to((space_.depth - p.z) / (space_.depth - fade_start_), 0.0, 1.0));
      }
    }
  }

  const DecalSpace& space_;
  DecalCorner base_;  ///< The decal's origin, lifted.
  double slope_fade_, fade_start_;
  const VertexHook* hook_;
};

}  // namespace footing::detail::inline FOOTING_ISA
