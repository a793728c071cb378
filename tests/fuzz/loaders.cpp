// The loaders either refuse a file with a FileError, or give what the library takes.
#include "input.hpp"
#include "load/character.hpp"
#include "load/gltf_file.hpp"
#include "load/height_map.hpp"
#include "load/level.hpp"

namespace {

void check_level(const demo::Level& level) {
  REQUIRE(!level.triangles.empty());
  REQUIRE(footing::build_ground(level.triangles));
}

void check_character(const demo::Character& character) {
  const auto skin = footing::build_skin(character.merged.mesh);
  for (const float time : {0.0F, 0.4F, 9.0F}) {
    const demo::Frame frame = demo::sample(character, demo::walk_of(character), time);
    if (fuzz::worked(skin))
      REQUIRE(footing::skinned_bounds(*skin, frame.pose()) ==
              footing::skinned_bounds(character.merged.mesh, frame.pose()).value());
  }
}

template <class Load>
void attempt(Load load) {
  try {
    load();
  } catch (const demo::FileError& error) {
    REQUIRE(std::string(error.what()).starts_with("file"));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  if (bytes.starts_with('{') || bytes.starts_with("glTF")) {
    attempt([&] {
      const demo::GltfFile file("file", bytes);
      attempt([&] { check_level(demo::read_gltf_level(file)); });
      check_character(demo::read_character(file));
    });
  } else {
    attempt([&] { check_level(demo::read_obj_level("file", bytes)); });
    attempt([&] {
      const demo::HeightMap map =
          demo::read_height_map(bytes.starts_with("\x89") ? "file.png" : "file.r16", bytes,
                                bytes.substr(0, bytes.find('\n') % 16));
      REQUIRE(map.samples.size() == map.columns * map.rows);
    });
  }
  return 0;
}
