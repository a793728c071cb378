// Triangles from vertex and index buffers.
#pragma once

#include "../detail/mesh/assemble.hpp"
#include "types.hpp"

namespace footing::detail::inline FOOTING_ISA {

template <class Positions>
using PartFor = BasicMeshPart<PointsScalar<Positions>>;
template <class Positions>
using TrianglesFor = std::vector<BasicTriangle<PointsScalar<Positions>>>;

template <Scalar T>
Result<TriangleRange> append_part(std::vector<BasicTriangle<T>>& out,
                                  const Source<Vec3<T>>& positions, const Source<Index>* indices,
                                  const BasicMeshPart<T>& part) {
  const Assembler<T> assembler(indices, positions.size(), part);
  if (const Fault fault = assembler.fault()) return *fault;
  const std::size_t first = out.size();
  const std::size_t most = first + assembler.most_triangles();
  if (const Fault fault = count_fault(most)) return *fault;
  if (most > out.capacity()) out.reserve(max_of(most, 2 * first));

  const bool moves = part.transform != Mat4<T>(1);
  const Fault fault = assembler.for_each([&](const Corners& corners) -> Fault {
    std::array<Vec3<T>, 3> points;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t vertex = corners[static_cast<int>(i)];
      points[i] = positions[vertex];
      if (moves && is_finite(points[i])) points[i] = transform_point(part.transform, points[i]);
      if (!in_range(points[i])) return vertex_fault(points[i], vertex);
    }
    out.push_back({points[0], points[1], points[2]});
    return std::nullopt;
  });
  if (!fault) return TriangleRange{first, out.size() - first};
  out.resize(first);
  return *fault;
}

template <Scalar T>
Result<std::vector<Corners>> corners_of(const Assembler<T>& assembler) {
  if (const Fault fault = assembler.fault()) return *fault;
  std::vector<Corners> out;
  out.reserve(assembler.most_triangles());
  const Fault fault = assembler.for_each([&out](const Corners& corners) {
    out.push_back(corners);
    return Fault{};
  });
  if (fault) return *fault;
  return out;
}

}  // namespace footing::detail::inline FOOTING_ISA

namespace footing::inline FOOTING_ISA {

/// Adds one part's triangles to `triangles`, so that a whole model goes into one array.
///
/// Returns the ids they got; `find_part` leads from an id back to its range. The errors are those
/// of `extract_triangles`, and leave `triangles` as it was.
template <PointBuffer Positions, IndexBuffer Indices>
Result<TriangleRange> append_triangles(detail::TrianglesFor<Positions>& triangles,
                                       const Positions& positions, const Indices& indices,
                                       const detail::PartFor<Positions>& part = {}) {
  using T = detail::PointsScalar<Positions>;
  const auto source = detail::index_source(indices);
  return detail::append_part(triangles, detail::Source<Vec3<T>>(positions), &source, part);
}

/// The same for a part that is not indexed.
template <PointBuffer Positions>
Result<TriangleRange> append_triangles(detail::TrianglesFor<Positions>& triangles,
                                       const Positions& positions,
                                       const detail::PartFor<Positions>& part = {}) {
  using T = detail::PointsScalar<Positions>;
  return detail::append_part(triangles, detail::Source<Vec3<T>>(positions), nullptr, part);
}

/// The triangles of an indexed mesh, transformed, in the order in which they are drawn.
///
/// Triangles with no area are kept, so ids match the GPU's. Gives an `Error` for an index out of
/// range, a list that ends inside a triangle, or a used vertex that is not finite or over the
/// limit.
template <PointBuffer Positions, IndexBuffer Indices>
Result<detail::TrianglesFor<Positions>> extract_triangles(
    const Positions& positions, const Indices& indices,
    const detail::PartFor<Positions>& part = {}) {
  detail::TrianglesFor<Positions> triangles;
  const auto range = append_triangles(triangles, positions, indices, part);
  if (!range) return range.error();
  return triangles;
}

/// The same for a mesh that is not indexed.
template <PointBuffer Positions>
Result<detail::TrianglesFor<Positions>> extract_triangles(
    const Positions& positions, const detail::PartFor<Positions>& part = {}) {
  detail::TrianglesFor<Positions> triangles;
  const auto range = append_triangles(triangles, positions, part);
  if (!range) return range.error();
  return triangles;
}

/// For each triangle that `extract_triangles` gives, the vertices that became its a, b and c.
/// `interpolate` takes them.
template <PointBuffer Positions, IndexBuffer Indices>
Result<std::vector<Corners>> extract_corners(const Positions& positions, const Indices& indices,
                                             const detail::PartFor<Positions>& part = {}) {
  const auto source = detail::index_source(indices);
  return detail::corners_of(detail::Assembler(&source, detail::size_of(positions), part));
}

/// The same for a mesh that is not indexed.
template <PointBuffer Positions>
Result<std::vector<Corners>> extract_corners(const Positions& positions,
                                             const detail::PartFor<Positions>& part = {}) {
  return detail::corners_of(detail::Assembler(nullptr, detail::size_of(positions), part));
}

}  // namespace footing::inline FOOTING_ISA
