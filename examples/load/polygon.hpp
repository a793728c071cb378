// Triangles for a face of any shape.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec3.hpp>

namespace demo {

/// Appends the indices of `face.size() - 2` triangles that fill a face, convex or not.
void triangulate(std::span<const glm::vec3> positions, std::vector<std::uint32_t> face,
                 std::vector<std::uint32_t>& out);

}  // namespace demo
