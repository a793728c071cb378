// The clips of a merged file.
#pragma once

#include "glb_writer.hpp"
#include "inputs.hpp"

namespace demo {

/// The merged morphs' weights when no clip sets them.
std::vector<float> rest_weights(const InputFiles& inputs, const footing::MergedMesh& merged);

/// Copies every file's clips. Morph weights now belong to `mesh_node`.
void add_clips(GlbWriter& writer, const InputFiles& inputs, const footing::MergedMesh& merged,
               int mesh_node);

}  // namespace demo
