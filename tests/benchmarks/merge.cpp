// Merging beside copying the same buffers.
#include "harness.hpp"

namespace bench {
namespace {

template <class E>
void append(std::vector<E>& to, const std::vector<E>& from) {
  to.insert(to.end(), from.begin(), from.end());
}

/// Each kind of buffer of all parts, end to end, in memory that is reserved once.
footing::SkinnedMesh copy_buffers(const std::vector<footing::SkinnedMesh>& parts) {
  footing::SkinnedMesh out;
  const auto gather = [&](auto member) {
    std::size_t size = 0;
    for (const footing::SkinnedMesh& part : parts) size += (part.*member).size();
    (out.*member).reserve(size);
    for (const footing::SkinnedMesh& part : parts) append(out.*member, part.*member);
  };
  gather(&footing::SkinnedMesh::positions);
  gather(&footing::SkinnedMesh::indices);
  gather(&footing::SkinnedMesh::influences);
  gather(&footing::SkinnedMesh::joints);
  gather(&footing::SkinnedMesh::morphs);
  return out;
}

std::vector<footing::SkinnedMesh> random_parts(std::size_t count, std::size_t vertices) {
  support::Random random(10);
  std::vector<footing::SkinnedMesh> parts(count);
  for (footing::SkinnedMesh& part : parts) {
    for (std::uint32_t j = 0; j < 24; ++j) part.joints.push_back({random.below(100)});
    for (std::size_t v = 0; v < vertices; ++v) {
      part.positions.push_back(random.point(1));
      for (int k = 0; k < 4; ++k) part.influences.push_back({random.below(24), 0.25F});
      for (int k = 0; k < 6; ++k) part.indices.push_back(random.below(vertices));
    }
  }
  return parts;
}

void measure(Table& table, const std::string& name,
             const std::vector<footing::SkinnedMesh>& parts) {
  footing::MergedMesh merged;
  footing::SkinnedMesh copied;
  const auto times =
      race({[&] { merged = footing::merge_meshes(parts, {.sparse_morphs = true}).value(); },
            [&] { copied = copy_buffers(parts); }},
           21);
  require(merged.mesh.positions == copied.positions, "the merged positions of " + name);
  const auto vertices = static_cast<double>(copied.positions.size());
  table.row(name, {static_cast<double>(parts.size()), vertices, times[0] * 1e6,
                   times[0] * 1e9 / vertices, times[1] * 1e6, times[0] / times[1]});
}

}  // namespace

void merge() {
  Table table("Merging", "Parts of",
              {{"Parts", 0},
               {"Vertices", 0},
               {"Merge, µs", 0},
               {"ns a vertex"},
               {"Copy, µs", 0},
               {"Merge over copy", 1, true}});
  for (const NamedCharacter& named : characters()) {
    std::vector<footing::SkinnedMesh> parts;
    for (const demo::CharacterPart& part : named.character.parts) parts.push_back(part.mesh);
    measure(table, named.name, parts);
  }
  for (const std::size_t count : {10U, 100U, 1000U})
    measure(table, "generated", random_parts(count, 1000));
}

}  // namespace bench
