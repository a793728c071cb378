// Skin queries on vertex buffers or a SkinnedMesh, with no set-up. Each skins every vertex.
#pragma once

#include "../geometry/ray_triangle.hpp"
#include "blend.hpp"
#include "mesh_checks.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <Scalar T>
class PlainSkin {
 public:
  /// `parts` and `morphs` have been checked against the vertices.
  PlainSkin(const VertexSource<T>& vertices, std::span<const SkinPart> parts,
            std::span<const BasicMorph<T>> morphs, const BasicPose<T>& pose,
            const SkinOptions& options) noexcept
      : vertices_(vertices), parts_(parts), morphs_(morphs), pose_(pose), options_(options) {}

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

  Result<std::optional<BasicRayHit<T>>> raycast(const Source<Index>& indices,
                                                const BasicRay<T>& ray,
                                                const BasicRayOptions<T>& options) noexcept {
    if (const Fault fault = index_count_fault(indices.size())) return *fault;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (const Fault fault = index_fault(indices[i].value, i, vertices_.size())) return *fault;
    }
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
  struct Pulls {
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
    if (const Fault fault = vertices_.read(i, pose_.palette.size(), vertex)) return *fault;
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
    const Affine<T> blend = dual ? blend_dual<T>(pose_.palette.data(), Pulls{vertex})
                                 : blend_linear<T>(pose_.palette.data(), Pulls{vertex});
    const Vec3<T> world = to_vec3(Affine<T>::of(pose_.to_world).apply(blend.apply(point)));
    usable_ = is_within(world, static_cast<T>(max_posed));
    return usable_ ? world : Vec3<T>(0);
  }

  const VertexSource<T>& vertices_;
  std::span<const SkinPart> parts_;
  std::span<const BasicMorph<T>> morphs_;
  const BasicPose<T>& pose_;
  SkinOptions options_;
  bool usable_ = true;
};

/// Checks the buffers and runs `query` on them as one part.
template <class Buffers, Scalar T, class Query>
auto with_buffers(const Buffers& buffers, std::size_t index_count, const BasicPose<T>& pose,
                  const SkinOptions& options, Query query) noexcept
    -> std::invoke_result_t<Query, PlainSkin<T>> {
  if (const Fault fault = buffers.fault()) return *fault;
  const SkinPart whole{0, buffers.size(), 0, index_count};
  return query(PlainSkin<T>(VertexSource<T>(&buffers), {&whole, 1}, {}, pose, options));
}

/// Checks the mesh and runs `query` on it.
template <Scalar T, class Query>
auto with_mesh(const BasicSkinnedMesh<T>& mesh, const BasicPose<T>& pose,
               const SkinOptions& options, Query query) noexcept
    -> std::invoke_result_t<Query, PlainSkin<T>> {
  if (const Fault fault = mesh_fault(mesh)) return *fault;
  const MeshVertices<T> vertices{mesh};
  const SkinPart first = part_of(mesh, 0);
  const std::span<const SkinPart> parts =
      mesh.parts.empty() ? std::span(&first, 1) : std::span(mesh.parts);
  return query(PlainSkin<T>(VertexSource<T>(&vertices), parts, mesh.morphs, pose, options));
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// The box of the posed vertices, tight on all six faces, straight from vertex buffers.
///
/// The buffers and their errors are those of `make_skinned_mesh` and `build_skin`; weight on a
/// joint beyond the palette is an `Error` too.
template <PointBuffer Positions, JointBuffer Joints, WeightBuffer WeightRange>
Result<BasicAabb<detail::PointsScalar<Positions>>> skinned_bounds(
    const Positions& positions, const Joints& joint_indices, const WeightRange& weights,
    const BasicPose<detail::PointsScalar<Positions>>& pose,
    const SkinOptions& options = {}) noexcept {
  const detail::VertexBuffers<Positions, Joints, WeightRange> buffers{positions, joint_indices,
                                                                      weights};
  return detail::with_buffers(buffers, 0, pose, options, [](auto skin) { return skin.bounds(); });
}

/// The same for a mesh, with its morphs and parts.
template <Scalar T>
Result<BasicAabb<T>> skinned_bounds(const BasicSkinnedMesh<T>& mesh, const BasicPose<T>& pose,
                                    const SkinOptions& options = {}) noexcept {
  return detail::with_mesh(mesh, pose, options, [](auto skin) { return skin.bounds(); });
}

/// The nearest posed triangle that `ray` hits, straight from vertex buffers and a triangle list.
///
/// Gives the errors of `skinned_bounds`, and those of the indices.
template <PointBuffer Positions, JointBuffer Joints, WeightBuffer WeightRange, IndexBuffer Indices,
          Scalar T = detail::PointsScalar<Positions>>
Result<std::optional<BasicRayHit<T>>> raycast(const Positions& positions,
                                              const Joints& joint_indices,
                                              const WeightRange& weights, const Indices& indices,
                                              const BasicPose<T>& pose, const BasicRay<T>& ray,
                                              const SkinOptions& options = {},
                                              const BasicRayOptions<T>& ray_options = {}) noexcept {
  const detail::VertexBuffers<Positions, Joints, WeightRange> buffers{positions, joint_indices,
                                                                      weights};
  return detail::with_buffers(buffers, detail::size_of(indices), pose, options, [&](auto skin) {
    return skin.raycast(detail::index_source(indices), ray, ray_options);
  });
}

/// The same for a mesh, with its morphs and parts.
template <Scalar T>
Result<std::optional<BasicRayHit<T>>> raycast(const BasicSkinnedMesh<T>& mesh,
                                              const BasicPose<T>& pose, const BasicRay<T>& ray,
                                              const SkinOptions& options = {},
                                              const BasicRayOptions<T>& ray_options = {}) noexcept {
  return detail::with_mesh(mesh, pose, options, [&](auto skin) {
    return skin.raycast(detail::index_source(mesh.indices), ray, ray_options);
  });
}

}  // namespace footing::inline FOOTING_ISA
