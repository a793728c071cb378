// Bullet's triangle mesh and a textbook clipper, as the peer for decals. It does no occlusion.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include <btBulletCollisionCommon.h>
#include <footing/decal.hpp>

namespace bench {

inline btVector3 to_bullet(const glm::vec3& p) { return {p.x, p.y, p.z}; }
inline glm::vec3 from_bullet(const btVector3& p) { return {p.x(), p.y(), p.z()}; }

class BulletDecals : btTriangleCallback {
 public:
  BulletDecals(const std::vector<footing::Triangle>& triangles, bool quantized)
      : mesh_(true, false) {
    for (const auto& [a, b, c] : triangles)
      mesh_.addTriangle(to_bullet(a), to_bullet(b), to_bullet(c));
    shape_ = std::make_unique<btBvhTriangleMeshShape>(&mesh_, quantized);
    vertices.reserve(1 << 20);
    indices.reserve(3 << 20);
  }

  std::vector<footing::DecalVertex> vertices;
  std::vector<std::uint32_t> indices;

  void clear() {
    vertices.clear();
    indices.clear();
  }

  void project(const footing::Decal& decal) {
    decal_ = decal;
    const glm::vec3 way = glm::normalize(decal.direction);
    const glm::vec3 v = glm::normalize(glm::cross(way, decal.tangent));
    to_world_ = {glm::cross(v, way) * decal.half_size.x, v * decal.half_size.y,
                 way * (decal.depth / 2)};
    to_box_ = glm::inverse(to_world_);
    center_ = decal.origin + to_world_[2];
    const glm::vec3 extent =
        glm::abs(to_world_[0]) + glm::abs(to_world_[1]) + glm::abs(to_world_[2]);
    shape_->processAllTriangles(this, to_bullet(center_ - extent), to_bullet(center_ + extent));
  }

 private:
  using Polygon = std::array<glm::vec3, 12>;

  /// Sutherland and Hodgman's, against one face of the box from -1 to 1.
  static std::size_t clip(const Polygon& in, std::size_t size, int axis, float side, Polygon& out) {
    std::size_t count = 0;
    for (std::size_t i = 0, before = size - 1; i < size; before = i++) {
      const float from = 1 - side * in[before][axis];
      const float to = 1 - side * in[i][axis];
      if ((from < 0) != (to < 0)) out[count++] = glm::mix(in[before], in[i], from / (from - to));
      if (to >= 0) out[count++] = in[i];
    }
    return count;
  }

  void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
    const glm::vec3 cross = from_bullet((corners[1] - corners[0]).cross(corners[2] - corners[0]));
    if (glm::dot(cross, decal_.direction) >= 0) return;
    Polygon polygon;
    Polygon other;
    std::size_t size = 3;
    for (std::size_t i = 0; i < 3; ++i) polygon[i] = to_box_ * (from_bullet(corners[i]) - center_);
    for (int axis = 0; axis < 3; ++axis)
      size = clip(other, clip(polygon, size, axis, -1, other), axis, 1, polygon);
    if (size < 3) return;
    const glm::vec3 normal = glm::normalize(cross);
    const float steep = 1 + glm::dot(normal, decal_.direction);
    const auto first = static_cast<std::uint32_t>(vertices.size());
    for (std::uint32_t i = 0; i < size; ++i) {
      vertices.push_back({center_ + to_world_ * polygon[i], normal,
                          glm::vec2(polygon[i]) * 0.5F + 0.5F, 1 - steep * steep * steep});
      for (const std::uint32_t corner : {0U, i - 1, i}) {
        if (i >= 2) indices.push_back(first + corner);
      }
    }
  }

  btTriangleMesh mesh_;
  std::unique_ptr<btBvhTriangleMeshShape> shape_;
  footing::Decal decal_;
  glm::mat3 to_world_{1}, to_box_{1};
  glm::vec3 center_{0};
};

}  // namespace bench
