// The user's own vertex attributes, through a merge.
#pragma once

#include "../detail/merge/joints.hpp"
#include "../detail/skin/blend.hpp"

namespace footing {

/// A buffer that has, for each part of a merge, a buffer with an element for each vertex, or none.
template <class R>
concept PartBuffers = Buffer<R> && Buffer<detail::ElementOf<R>>;

/// The place of one texture in an atlas, in the atlas's uv.
template <Scalar T>
struct BasicAtlasRect {
  Vec2<T> origin{0};  ///< Where uv (0, 0) goes.
  Vec2<T> size{1};    ///< How far from there uv (1, 1) goes.
};
using AtlasRect = BasicAtlasRect<float>;  ///< In `float`.

namespace detail {

template <class R>
using AttributeOf = ElementOf<ElementOf<R>>;

}  // namespace detail

inline namespace FOOTING_ISA {

/// One attribute, such as a colour, for the vertices of a merged mesh.
///
/// A part whose buffer is empty gets `fallback`. `change(value, part)`, if given, is applied to the
/// others. Gives an `Error` if a buffer's length is not its part's.
template <Scalar T, PartBuffers Buffers, class Change = std::nullptr_t>
Result<std::vector<detail::AttributeOf<Buffers>>> merge_attribute(
    const BasicMergedMesh<T>& merged, const Buffers& buffers,
    const detail::AttributeOf<Buffers>& fallback = {}, Change change = {}) {
  using namespace detail;
  if (size_of(buffers) != merged.parts.size()) {
    return Error{ErrorCode::size_mismatch, 0, static_cast<double>(size_of(buffers)),
                 merged.parts.size(),
                 "there are {value} attribute buffers for {limit} parts (give an empty one for a "
                 "part that has none)"};
  }
  std::vector<AttributeOf<Buffers>> out;
  out.reserve(merged.mesh.positions.size());
  for (std::size_t p = 0; p < merged.parts.size(); ++p) {
    const auto& buffer = element(buffers, p);
    const std::size_t count = merged.parts[p].vertex_count;
    if (size_of(buffer) == 0) {
      out.insert(out.end(), count, fallback);
    } else if (size_of(buffer) != count) {
      return in_part(
          {ErrorCode::size_mismatch, 0, static_cast<double>(size_of(buffer)), count,
           "there are {value} attribute values for {limit} vertices (give one for each, or none)"},
          p);
    } else if constexpr (std::is_null_pointer_v<Change>) {
      out.insert(out.end(), std::ranges::begin(buffer),
                 std::ranges::begin(buffer) + std::ranges::ssize(buffer));
    } else {
      for (std::size_t v = 0; v < count; ++v) out.push_back(change(element(buffer, v), p));
    }
  }
  return out;
}

/// `merge_attribute` for normals, which follow a rebake and stay upright on their surface.
template <Scalar T, PartBuffers Buffers>
requires std::same_as<detail::AttributeOf<Buffers>, Vec3<T>> Result<std::vector<Vec3<T>>>
merge_normals(const BasicMergedMesh<T>& merged, const Buffers& buffers,
              const Vec3<T>& fallback = {0, 1, 0}) {
  return merge_attribute(
      merged, buffers, fallback, [&merged](const Vec3<T>& normal, std::size_t p) {
        const Mat4<T>& transform = merged.parts[p].transform;
        return transform == Mat4<T>(1)
                   ? normal
                   : detail::carry_normal(detail::Affine<T>::of(transform).rows, normal);
      });
}

/// `merge_attribute` for tangents, which follow a rebake. A fourth component, the handedness, is
/// kept.
template <Scalar T, PartBuffers Buffers>
requires std::same_as<detail::AttributeOf<Buffers>, Vec3<T>> ||
    std::same_as<detail::AttributeOf<Buffers>, glm::vec<4, T>>
        Result<std::vector<detail::AttributeOf<Buffers>>> merge_tangents(
            const BasicMergedMesh<T>& merged, const Buffers& buffers) {
  using Tangent = detail::AttributeOf<Buffers>;
  return merge_attribute(merged, buffers, Tangent(glm::vec<4, T>(1, 0, 0, 1)),
                         [&merged](Tangent tangent, std::size_t p) {
                           const Mat4<T>& transform = merged.parts[p].transform;
                           if (transform == Mat4<T>(1) || !detail::in_range(Vec3<T>(tangent)))
                             return tangent;
                           const Vec3<T> turned = detail::unit_or_zero(
                               detail::transform_direction(transform, Vec3<T>(tangent)));
                           for (int axis = 0; axis < 3; ++axis) tangent[axis] = turned[axis];
                           return tangent;
                         });
}

/// `merge_attribute` for uv, with each part's moved into its rectangle of a texture atlas.
///
/// A texture cannot repeat inside an atlas, so a uv more than 1/256 outside 0..1 is an `Error`,
/// unless the part's rectangle is the whole atlas.
template <Scalar T, PartBuffers Buffers>
requires std::same_as<detail::AttributeOf<Buffers>, Vec2<T>> Result<std::vector<Vec2<T>>> merge_uvs(
    const BasicMergedMesh<T>& merged, const Buffers& buffers,
    std::span<const BasicAtlasRect<std::type_identity_t<T>>> rects) {
  using namespace detail;
  if (rects.size() != merged.parts.size()) {
    return Error{ErrorCode::size_mismatch, 0, static_cast<double>(rects.size()),
                 merged.parts.size(),
                 "there are {value} atlas rectangles for {limit} parts (give one for each)"};
  }
  auto uvs = merge_attribute(merged, buffers, Vec2<T>(0));
  for (std::size_t p = 0; uvs && p < rects.size(); ++p) {
    const auto [origin, size] = rects[p];
    if (!in_range(Vec3<T>(origin, 0)) || !in_range(Vec3<T>(size, 0))) {
      return in_part({ErrorCode::not_finite, p, 0, 0,
                      "its atlas rectangle holds a NaN or an infinity (has the atlas no size?)"},
                     p);
    }
    if (origin == Vec2<T>(0) && size == Vec2<T>(1)) continue;
    for (std::size_t v = 0; v < merged.parts[p].vertex_count; ++v) {
      Vec2<T>& uv = (*uvs)[merged.parts[p].first_vertex + v];
      if (!is_within(Vec3<T>(uv - T{0.5}, 0), T{0.5} + T{1} / 256)) {
        return in_part({ErrorCode::does_not_fit, v, 0, 0,
                        "the uv of vertex {index} is outside 0..1, and would read a neighbour in "
                        "the atlas (keep a repeating texture apart)"},
                       p);
      }
      uv = origin + uv * size;
    }
  }
  return uvs;
}

}  // namespace FOOTING_ISA
}  // namespace footing
