// The peer for skinned bounds and picks: an SSE loop over every vertex.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include <footing/skin.hpp>

namespace bench {

/// Weights are normalised and sorted at load time, and vertices are grouped by how many they have,
/// so no loop branches or spends time on a zero weight. `to_world` is folded into the palette.
class SseSkin {
 public:
  explicit SseSkin(const footing::SkinnedMesh& mesh) : palette_(mesh.joints.size()) {
    const std::size_t stride = mesh.influences_per_vertex();
    for (std::uint32_t v = 0; v < mesh.positions.size(); ++v) {
      Vertex vertex{mesh.positions[v], v, {}, {}};
      std::size_t count = 0;
      float sum = 0;
      for (const auto& [joint, weight] : std::span(mesh.influences).subspan(v * stride, stride)) {
        if (weight == 0) continue;
        vertex.joints.at(count) = static_cast<std::uint16_t>(joint);
        vertex.weights[count++] = weight;
        sum += weight;
      }
      for (float& weight : vertex.weights) weight /= sum;
      groups_[count - 1].push_back(vertex);
    }
  }

  /// Calls `take(vertex, position)` for each.
  template <class Take>
  void skin(const footing::Pose& pose, Take take) {
    for (std::size_t j = 0; j < palette_.size(); ++j)
      palette_[j].matrix = pose.to_world * pose.palette[j];
    skin_group<1>(take);
    skin_group<2>(take);
    skin_group<3>(take);
    skin_group<4>(take);
  }

  footing::Aabb bounds(const footing::Pose& pose) {
    __m128 low = _mm_set1_ps(footing::unlimited);
    __m128 high = _mm_set1_ps(-footing::unlimited);
    skin(pose, [&](std::uint32_t /*vertex*/, __m128 position) {
      low = _mm_min_ps(low, position);
      high = _mm_max_ps(high, position);
    });
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
  }

 private:
  struct Vertex {
    glm::vec3 position;
    std::uint32_t index;
    std::array<float, 4> weights;
    std::array<std::uint16_t, 4> joints;
  };
  struct alignas(64) Matrix {
    glm::mat4 matrix;
  };

  template <std::size_t Count, class Take>
  [[gnu::always_inline]] void skin_group(Take& take) const {
    for (const Vertex& vertex : groups_[Count - 1]) {
      const auto column = [&](int c) {
        const auto of = [&](std::size_t k) {
          return _mm_load_ps(&palette_[vertex.joints[k]].matrix[c].x);
        };
        __m128 sum = Count == 1 ? of(0) : of(0) * vertex.weights[0];
        for (std::size_t k = 1; k < Count; ++k) sum += of(k) * vertex.weights[k];
        return sum;
      };
      take(vertex.index, column(3) + column(0) * vertex.position.x + column(1) * vertex.position.y +
                             column(2) * vertex.position.z);
    }
  }

  std::array<std::vector<Vertex>, 4> groups_;
  std::vector<Matrix> palette_;
};

}  // namespace bench
