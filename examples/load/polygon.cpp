#include "polygon.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

namespace demo {

// Clips ears. A convex face comes out as the fan round its first corner.
void triangulate(std::span<const glm::vec3> positions, std::vector<std::uint32_t> face,
                 std::vector<std::uint32_t>& out) {
  const glm::dvec3 origin = positions[face[0]];
  const auto place = [&](std::uint32_t vertex) { return glm::dvec3(positions[vertex]) - origin; };
  glm::dvec3 normal(0);
  for (std::size_t i = 2; i < face.size(); ++i)
    normal += glm::cross(place(face[i - 1]), place(face[i]));
  const auto turn = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return glm::dot(normal, glm::cross(place(b) - place(a), place(c) - place(a)));
  };
  // Only a corner that turns the wrong way can lie in an ear.
  std::vector<std::uint32_t> dents;
  for (std::size_t i = 0; i < face.size(); ++i) {
    if (turn(face[(i + face.size() - 1) % face.size()], face[i], face[(i + 1) % face.size()]) < 0)
      dents.push_back(face[i]);
  }
  std::size_t before = 0;
  for (std::size_t misses = 0; face.size() >= 3;) {
    const std::size_t tip = (before + 1) % face.size();
    const std::uint32_t a = face[before];
    const std::uint32_t b = face[tip];
    const std::uint32_t c = face[(tip + 1) % face.size()];
    const auto inside = [&](std::uint32_t v) {
      const glm::vec3 p = positions[v];
      return p != positions[a] && p != positions[b] && p != positions[c] && turn(a, b, v) >= 0 &&
             turn(b, c, v) >= 0 && turn(c, a, v) >= 0;
    };
    // A face that crosses itself runs out of ears, and the rest becomes a fan.
    if (misses < face.size() &&
        (turn(a, b, c) < 0 || (turn(a, b, c) > 0 && std::ranges::any_of(dents, inside)))) {
      before = tip;
      ++misses;
      continue;
    }
    out.insert(out.end(), {a, b, c});
    if (misses < face.size()) misses = 0;
    std::erase(dents, b);
    face.erase(face.begin() + static_cast<std::ptrdiff_t>(tip));
    if (tip < before) --before;
  }
}

}  // namespace demo
