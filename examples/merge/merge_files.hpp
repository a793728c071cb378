// Merges the meshes of glTF files into one.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace demo {

struct MergeReport {
  std::size_t parts = 0;       ///< Before, each a draw call.
  std::size_t draw_calls = 0;  ///< After: one for each material.
  std::size_t vertices = 0, joints = 0, morphs = 0, clips = 0;
};

/// Writes a GLB with one mesh and one skin, on the first file's nodes. Later files are matched to
/// those by name. Throws `FileError`.
MergeReport merge_files(const std::vector<std::filesystem::path>& inputs,
                        const std::filesystem::path& output, bool rebake);

}  // namespace demo
