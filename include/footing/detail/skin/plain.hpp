// Skin queries on vertex buffers or a SkinnedMesh, with no set-up. Each skins every vertex.
#pragma once

#include "../../core/boxes.hpp"
#include "../geometry/ray_triangle.hpp"
#include "blend.hpp"
#include "mesh_checks.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class PlainSkin {
 public:
  /// The buffers must have no `buffers_fault`. They count as one part, with no morphs.
  PlainSkin(const VertexSource<T>& buffers, std::size_t index_count, const BasicPose<T>& pose,
            const SkinOptions& options) noexcept
      : buffers_(&buffers),
        whole_{0, buffers.position_count, 0, index_count},
        pose_(pose),
        options_(options) {}

  /// The mesh must have no `mesh_fault`.
  PlainSkin(const BasicSkinnedMesh<T>& mesh, const BasicPose<T>& pose,
            const SkinOptions& options) noexcept
      : mesh_(MeshVertices<T>{mesh}),
        whole_(part_of(mesh, 0)),
        morphs_(mesh.morphs),
        pose_(pose),
        options_(options) {
    if (!mesh.parts.empty()) parts_ = mesh.parts;
  }

  Result<BasicAabb<T>> bounds() noexcept {
    if (const Fault fault = options_fault(options_)) return *fault;
    if (!has_room(pose_, morphs_.size(), parts_.size())) return BasicAabb<T>{};
    usable_ = in_range(pose_.to_world);
    for (std::size_t m = 0; m < min_of(morphs_.size(), pose_.morph_weights.size()); ++m) {
      usable_ = usable_ && in_range(pose_.morph_weights[m]);
    }
    BasicAabb<T> box;
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      for (std::size_t i = 0; is_shown(pose_, p) && i < parts_[p].vertex_count; ++i) {
        const Result<Vec3<T>> point = posed(parts_[p].first_vertex + i);
        if (!point) return point.error();
        box = enclose(box, *point);
      }
    }
    return usable_ ? box : BasicAabb<T>{};
  }

  /// `indices` must have been checked against the vertices.
  Result<std::optional<BasicRayHit<T>>> raycast(const Source<Index>& indices,
                                                const BasicRay<T>& ray,
                                                const BasicRayOptions<T>& options) noexcept {
    const Result<BasicAabb<T>> box = bounds();
    if (!box) return box.error();
    if (box->empty() || !can_cast(ray, options) || options.mask == 0) return std::nullopt;
    RaySearch<T> search(ray, options);
    const auto corner = [&](std::size_t i) {
      return *posed(static_cast<std::size_t>(indices[i].value));
    };
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      const std::size_t end =
          parts_[p].first_index + (is_shown(pose_, p) ? parts_[p].index_count : 0);
      for (std::size_t i = parts_[p].first_index; i < end; i += 3) {
        search.offer({corner(i), corner(i + 1), corner(i + 2)}, static_cast<std::uint32_t>(i / 3));
      }
    }
    return search.hit();
  }

 private:
  struct Influences {
    const SkinVertex<T>& vertex;

    [[nodiscard]] std::size_t size() const noexcept { return vertex.count; }
    [[nodiscard]] std::uint32_t joint(std::size_t k) const noexcept {
      return vertex.slots[k].joint;
    }
    [[nodiscard]] T weight(std::size_t k) const noexcept { return vertex.slots[k].weight; }
    [[nodiscard]] bool has_pivot(std::size_t k) const noexcept { return joint(k) == vertex.pivot; }
    [[nodiscard]] T is_pivot(std::size_t k) const noexcept { return has_pivot(k) ? 1 : 0; }
  };

  /// Once the pose is found unusable, vertices are still checked but no longer moved.
  Result<Vec3<T>> posed(std::size_t i) noexcept {
    SkinVertex<T> vertex;
    const std::size_t joints = pose_.palette.size();
    if (const Fault fault =
            mesh_ ? mesh_->read(i, joints, vertex) : read_vertex(*buffers_, i, joints, vertex))
      return *fault;
    if (const Fault fault = standardize(vertex, options_.weights, i)) return *fault;
    const bool dual = options_.blending == Blending::dual_quaternion;
    for (const BasicInfluence<T>& influence : vertex.influences()) {
      const Mat4<T>& matrix = pose_.palette[influence.joint];
      usable_ = usable_ && in_range(matrix) && (!dual || is_similarity(Affine<T>::of(matrix)));
    }
    if (!usable_) return Vec3<T>(0);
    Triple<T> point = splat<T>(vertex.position);
    for (std::size_t m = 0; m < min_of(morphs_.size(), pose_.morph_weights.size()); ++m) {
      const T weight = pose_.morph_weights[m];
      if (weight == 0) continue;
      const Triple<T> offset = splat<T>(offset_of(morphs_[m], i));
      point = each_axis([&](std::size_t a) { return mul_add(weight, offset[a], point[a]); });
    }
    const Affine<T> blend = dual ? blend_dual<T>(pose_.palette.data(), Influences{vertex})
                                 : blend_linear<T>(pose_.palette.data(), Influences{vertex});
    const Vec3<T> world = to_vec3(Affine<T>::of(pose_.to_world).apply(blend.apply(point)));
    usable_ = is_within(world, static_cast<T>(max_posed));
    return usable_ ? world : Vec3<T>(0);
  }

  // The vertices come from one of these two.
  const VertexSource<T>* buffers_ = nullptr;
  std::optional<MeshVertices<T>> mesh_;
  SkinPart whole_;
  std::span<const SkinPart> parts_{&whole_, 1};
  std::span<const BasicMorph<T>> morphs_;
  const BasicPose<T>& pose_;
  SkinOptions options_;
  bool usable_ = true;
};

}  // namespace footing::detail::inline FOOTING_ISA
