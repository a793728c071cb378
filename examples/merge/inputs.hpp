// The parts of several glTF files, on the nodes of the first.
#pragma once

#include <deque>
#include <vector>

#include "load/character.hpp"
#include "load/gltf_file.hpp"

namespace demo {

struct InputFile {
  explicit InputFile(const std::filesystem::path& path) : file(path) {}

  GltfFile file;
  Character character = read_character(file);
  std::vector<GltfPart> primitives = file.parts();  ///< One for each of the character's parts.
  std::vector<int> nodes;                           ///< For each node, the first file's; or -1.
  std::size_t first_part = 0;                       ///< Among those of all files.
};

/// A deque, because a file's primitives point into it.
using InputFiles = std::deque<InputFile>;

}  // namespace demo
