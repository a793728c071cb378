// Defines the entry points of `skin`, but for merging.
#pragma once

#include "../geometry/affine.hpp"
#include "bounds.hpp"
#include "clip_bounds.hpp"
#include "entry.hpp"
#include "picks.hpp"
#include "plain.hpp"
#include "setup.hpp"
#include "vertices.hpp"

namespace footing::detail {

inline namespace FOOTING_ISA {

/// The box that an instance was given, or else a conservative one. It is empty for an instance that
/// cannot be picked.
template <class Isa, Scalar T>
FOOTING_INLINE BasicAabb<T> box_of(const Crowd<T>& crowd,
                                   const BasicInstance<T>& instance) noexcept {
  if (instance.skin == nullptr) return {};
  const auto limit = static_cast<T>(max_posed);
  const bool given = is_within(instance.bounds.min, limit) &&
                     is_within(instance.bounds.max, limit) && !instance.bounds.empty();
  return given ? instance.bounds
               : SkinQueries<T, Isa>::conservative_bounds(crowd.handle_of(*instance.skin),
                                                          instance.pose);
}

}  // namespace FOOTING_ISA

template <Scalar T, class Isa>
void SkinQueries<T, Isa>::compute_palette(std::span<const BasicJoint<T>> joints,
                                          std::span<const Mat4<T>> node_worlds,
                                          std::span<Mat4<T>> out) noexcept {
  if (!expect(out.size() >= joints.size(), "compute_palette: out is shorter than joints")) return;
  for (const BasicJoint<T>& joint : joints) {
    if (!expect(joint.node < node_worlds.size(),
                "compute_palette: a joint's node is beyond node_worlds"))
      return;
  }
  for (std::size_t i = 0; i < joints.size(); ++i) {
    out[i] = lockstep_product(node_worlds[joints[i].node], joints[i].inverse_bind);
  }
}

template <Scalar T, class Isa>
BasicAabb<T> SkinQueries<T, Isa>::bounds(const SkinHandle<T>& skin,
                                         const BasicPose<T>& pose) noexcept {
  return with_pose<BasicAabb<T>>(skin, pose,
                                 []<class Bounds>(const auto& posed, std::type_identity<Bounds>) {
                                   return posed.moved(tight_bounds<Bounds>(posed));
                                 });
}

template <Scalar T, class Isa>
BasicAabb<T> SkinQueries<T, Isa>::conservative_bounds(const SkinHandle<T>& skin,
                                                      const BasicPose<T>& pose) noexcept {
  return with_pose<BasicAabb<T>>(skin, pose,
                                 []<class Bounds>(const auto& posed, std::type_identity<Bounds>) {
                                   return posed.moved(root_bounds<Bounds>(posed));
                                 });
}

template <Scalar T, class Isa>
BasicSphere<T> SkinQueries<T, Isa>::bounding_sphere(const SkinHandle<T>& skin,
                                                    const BasicPose<T>& pose) noexcept {
  return with_pose<BasicSphere<T>>(
      skin, pose, []<class Bounds>(const Skinner<T>& posed, std::type_identity<Bounds>) {
        return sphere_of<Bounds>(posed);
      });
}

template <Scalar T, class Isa>
Result<BasicAabb<T>> SkinQueries<T, Isa>::clip_bounds(const SkinHandle<T>& skin,
                                                      const Source<std::int64_t>& parents,
                                                      const BasicClip<T>& clip) {
  const auto order = parents_first(parents);
  if (!order) return order.error();
  const SkinData<T>* data = Access::data(skin);
  if (data == nullptr) return BasicAabb<T>{};
  if (const Fault fault = clip_fault(*data, order->size(), clip)) return *fault;
  return ClipBounder<T>(*data, *order, clip).run();
}

template <Scalar T, class Isa>
bool SkinQueries<T, Isa>::positions(const SkinHandle<T>& skin, const BasicPose<T>& pose,
                                    std::span<Vec3<T>> out) noexcept {
  return expect(out.size() >= SkinSetup<T, Isa>::vertex_count(skin),
                "posed_vertices: positions is shorter than the mesh") &&
         with_pose<bool>(skin, pose, [&](const auto& posed, auto /*bounds*/) {
           for_each_posed_vertex(posed, [&](std::size_t v, const Vec3<T>& point,
                                            const auto& /*transform*/) { out[v] = point; });
           return true;
         });
}

template <Scalar T, class Isa>
bool SkinQueries<T, Isa>::positions_and_normals(const SkinHandle<T>& skin, const BasicPose<T>& pose,
                                                std::span<Vec3<T>> out,
                                                const Source<Vec3<T>>& rest_normals,
                                                std::span<Vec3<T>> normals) noexcept {
  return expect(min_of(min_of(out.size(), normals.size()), rest_normals.size()) >=
                    SkinSetup<T, Isa>::vertex_count(skin),
                "posed_vertices: positions, rest_normals or normals is shorter than the mesh") &&
         with_pose<bool>(skin, pose, [&](const Skinner<T>& posed, auto /*bounds*/) {
           for_each_posed_vertex(posed,
                                 [&](std::size_t v, const Vec3<T>& point, const auto& transform) {
                                   out[v] = point;
                                   normals[v] = transform_normal<T>(transform(), rest_normals[v]);
                                 });
           return true;
         });
}

template <Scalar T, class Isa>
std::optional<BasicRayHit<T>> SkinQueries<T, Isa>::raycast(
    const SkinHandle<T>& skin, const BasicPose<T>& pose, const BasicRay<T>& ray,
    const BasicRayOptions<T>& options) noexcept {
  return with_pose<Hit>(skin, pose,
                        [&]<class Bounds>(const Skinner<T>& posed, std::type_identity<Bounds>) {
                          return pick<Bounds>(posed, ray, options);
                        });
}

template <Scalar T, class Isa>
std::optional<std::uint32_t> SkinQueries<T, Isa>::dominant_joint(
    const SkinHandle<T>& skin, const BasicRayHit<T>& hit) noexcept {
  const SkinData<T>* data = Access::data(skin);
  const auto slots = slots_of(data, hit.triangle);
  if (!slots || !in_range(hit.barycentric)) return std::nullopt;
  const auto influences = each_axis([&](std::size_t c) {
    return data->blocks[(*slots)[c] / row_size].influences.of(data->influences);
  });
  BasicInfluence<T> best;
  for (const auto& candidates : influences) {
    for (const InfluenceRow<T>& candidate : candidates) {
      const auto weights = each_axis([&](std::size_t c) {
        const auto found = std::find_if(
            influences[c].begin(), influences[c].end(),
            [&](const InfluenceRow<T>& influence) { return influence.joint == candidate.joint; });
        return found != influences[c].end() ? found->weights[(*slots)[c] % row_size] : T{0};
      });
      const T weight = dot_of(weights, splat<T>(hit.barycentric));
      if (weight > best.weight || (weight == best.weight && candidate.joint < best.joint))
        best = {candidate.joint, weight};
    }
  }
  return best.weight > 0 ? std::optional(best.joint) : std::nullopt;
}

template <Scalar T, class Isa>
bool SkinQueries<T, Isa>::overlaps(const SkinHandle<T>& skin, const BasicPose<T>& pose,
                                   const BasicFrustum<T>& frustum) noexcept {
  return in_range(frustum) &&
         with_pose<bool>(skin, pose,
                         [&]<class Bounds>(const auto& posed, std::type_identity<Bounds>) {
                           FrustumVisitor<T> visitor{frustum};
                           walk_triangles<Bounds>(posed, visitor);
                           return visitor.found;
                         });
}

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY std::optional<BasicInstanceHit<T>> SkinQueries<T, Isa>::crowd_raycast(
    const Crowd<T>& crowd, BasicRay<T> ray, const BasicRayOptions<T>& options) noexcept {
  if (!can_cast(ray, options)) return std::nullopt;
  RayFilter<T> filter(ray.origin, ray.direction, static_cast<T>(max_posed));
  filter.shorten(finite_limit(ray.max_distance));
  std::optional<BasicInstanceHit<T>> best;
  BasicInstance<T> room;
  for (std::size_t i = 0; i < crowd.instances.size(); ++i) {
    const BasicInstance<T>& instance = *crowd.instances.read(i, 1, &room);
    const BasicAabb<T> box = box_of<Isa>(crowd, instance);
    Lanes<T> depth;
    if (box.empty() || filter.enters(LaneBox<Lanes<T>>::of(box), depth).bits() == 0) continue;
    const auto hit = raycast(crowd.handle_of(*instance.skin), instance.pose, ray, options);
    if (!hit || (best && hit->distance == best->distance)) continue;
    best = {*hit, i};
    ray.max_distance = hit->distance;
    filter.shorten(hit->distance);
  }
  return best;
}

template <Scalar T, class Isa>
FOOTING_HOT_ENTRY Filled SkinQueries<T, Isa>::select_instances(
    const Crowd<T>& crowd, const BasicFrustum<T>& frustum, std::span<std::size_t> out) noexcept {
  Filled filled;
  if (!in_range(frustum)) return filled;
  BasicInstance<T> room;
  for (std::size_t i = 0; i < crowd.instances.size() && !filled.truncated; ++i) {
    const BasicInstance<T>& instance = *crowd.instances.read(i, 1, &room);
    const BasicAabb<T> box = box_of<Isa>(crowd, instance);
    T depth = 0;
    if (box.empty() || !FrustumVisitor<T>{frustum}.reaches(LaneBox<T>::of(box), depth) ||
        !overlaps(crowd.handle_of(*instance.skin), instance.pose, frustum))
      continue;
    filled.truncated = filled.count == out.size();
    if (!filled.truncated) out[filled.count++] = i;
  }
  return filled;
}

template <Scalar T, class Isa>
PosedSkin<T> SkinQueries<T, Isa>::posed(const SkinHandle<T>& skin,
                                        const BasicPose<T>& pose) noexcept {
  const SkinData<T>* data = Access::data(skin);
  if (data == nullptr) return {};
  const PoseLimits<T> limits = limits_of(*data, pose);
  return {limits.usable ? data : nullptr, pose, limits};
}

template <Scalar T, class Isa>
void SkinQueries<T, Isa>::for_each_near(const PosedSkin<T>& skin, const BasicAabb<T>& box,
                                        TriangleCallback<T> visit) {
  if (skin.data == nullptr || has_nan(box)) return;
  const Skinner<T> posed(*skin.data, skin.pose, skin.limits);
  BoxVisitor<T> visitor{box, visit};
  if (skin.data->options.blending == Blending::linear)
    return walk_triangles<LinearJointBounds<T>>(posed, visitor);
  walk_triangles<DualJointBounds<T>>(posed, visitor);
}

template <Scalar T, class Isa>
std::optional<BasicTriangle<T>> SkinQueries<T, Isa>::triangle_at(const PosedSkin<T>& skin,
                                                                 std::uint32_t id) noexcept {
  const auto slots = slots_of(skin.data, id);
  if (!slots) return std::nullopt;
  const auto& parts = skin.data->parts;
  const auto part = std::partition_point(parts.begin(), parts.end(), [&](const PartData& p) {
    return p.blocks.first + p.blocks.count <= (*slots)[0] / row_size;
  });
  if (!is_shown(skin.pose, static_cast<std::size_t>(part - parts.begin()))) return std::nullopt;
  const Skinner<T> posed(*skin.data, skin.pose, skin.limits);
  const auto corner = [&](std::uint32_t slot) {
    const std::size_t lane = slot % Lanes<T>::width;
    return to_vec3(lane_of(
        posed.moved(posed.turned(skin.data->blocks[slot / row_size], slot % row_size - lane)),
        lane));
  };
  return BasicTriangle<T>{corner((*slots)[0]), corner((*slots)[1]), corner((*slots)[2])};
}

template <Scalar T, class Isa>
Result<BasicAabb<T>> SkinQueries<T, Isa>::buffer_bounds(const VertexSource<T>& vertices,
                                                        const BasicPose<T>& pose,
                                                        const SkinOptions& options) noexcept {
  if (const Fault fault = buffers_fault(vertices)) return *fault;
  return PlainSkin<T>(vertices, 0, pose, options).bounds();
}

template <Scalar T, class Isa>
Result<BasicAabb<T>> SkinQueries<T, Isa>::mesh_bounds(const BasicSkinnedMesh<T>& mesh,
                                                      const BasicPose<T>& pose,
                                                      const SkinOptions& options) noexcept {
  if (const Fault fault = mesh_fault(mesh)) return *fault;
  return PlainSkin<T>(mesh, pose, options).bounds();
}

template <Scalar T, class Isa>
Result<std::optional<BasicRayHit<T>>> SkinQueries<T, Isa>::buffer_raycast(
    const VertexSource<T>& vertices, const Source<Index>& indices, const BasicPose<T>& pose,
    const BasicRay<T>& ray, const SkinOptions& options,
    const BasicRayOptions<T>& ray_options) noexcept {
  if (const Fault fault = buffers_fault(vertices)) return *fault;
  if (const Fault fault = index_count_fault(indices.size())) return *fault;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (const Fault fault = index_fault(indices[i].value, i, vertices.position_count))
      return *fault;
  }
  return PlainSkin<T>(vertices, indices.size(), pose, options).raycast(indices, ray, ray_options);
}

template <Scalar T, class Isa>
Result<std::optional<BasicRayHit<T>>> SkinQueries<T, Isa>::mesh_raycast(
    const BasicSkinnedMesh<T>& mesh, const BasicPose<T>& pose, const BasicRay<T>& ray,
    const SkinOptions& options, const BasicRayOptions<T>& ray_options) noexcept {
  if (const Fault fault = mesh_fault(mesh)) return *fault;
  return PlainSkin<T>(mesh, pose, options).raycast(index_source(mesh.indices), ray, ray_options);
}

}  // namespace footing::detail
