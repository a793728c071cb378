#include "merge_files.hpp"

#include <set>

#include <glm/gtc/matrix_inverse.hpp>

#include "clips.hpp"

namespace demo {
namespace {

/// Moves each rigid part on a node that the first file lacks to the nearest ancestor that it has.
void hang_rigid_parts(InputFile& input) {
  for (CharacterPart& part : input.character.parts) {
    for (footing::Joint& joint : part.mesh.joints) {
      if (input.file.model().nodes[part.node].skin >= 0) break;
      for (footing::Joint moved = joint;;
           moved.node = static_cast<std::uint32_t>(input.character.parents[moved.node])) {
        if (input.nodes[moved.node] >= 0) joint = moved;
        if (input.nodes[moved.node] >= 0 || input.character.parents[moved.node] < 0) break;
        moved.inverse_bind = to_matrix(input.character.rest[moved.node]) * moved.inverse_bind;
      }
    }
  }
}

InputFiles read_inputs(const std::vector<std::filesystem::path>& paths) {
  InputFiles inputs;
  std::size_t parts = 0;
  for (const std::filesystem::path& path : paths) {
    InputFile& input = inputs.emplace_back(path);
    input.first_part = std::exchange(parts, parts + input.character.parts.size());
    const std::vector<std::string>& targets = inputs[0].character.node_names;
    for (const std::string& name : input.character.node_names) {
      const bool unique = !name.empty() && std::ranges::count(targets, name) == 1;
      const auto match = unique ? std::ranges::find(targets, name) - targets.begin() : -1;
      input.nodes.push_back(static_cast<int>(inputs.size() == 1 ? std::ssize(input.nodes) : match));
    }
    if (inputs.size() > 1) hang_rigid_parts(input);
  }
  return inputs;
}

/// Every part, with the first file's node numbers.
std::vector<footing::SkinnedMesh> gather_meshes(const InputFiles& inputs) {
  std::vector<footing::SkinnedMesh> meshes;
  for (const InputFile& input : inputs) {
    for (const CharacterPart& part : input.character.parts) {
      // A joint that the part does not use need not be in the first file.
      meshes.push_back(value_or_throw(footing::merge_meshes(std::array{&part.mesh},
                                                            {.drop_unused_joints = true}),
                                      input.file.path())
                           .mesh);
      if (&input != &inputs[0]) {
        meshes.back().joints =
            value_or_throw(footing::match_joints(meshes.back(), input.character.node_names,
                                                 inputs[0].character.node_names),
                           input.file.path());
      }
      // In glTF a morph belongs to a node, whatever it is called, so that is what may join two.
      for (std::size_t m = 0; m < part.mesh.morphs.size(); ++m) {
        meshes.back().morphs[m].name = std::to_string(input.first_part) + ' ' +
                                       std::to_string(part.node) + ' ' + std::to_string(m) + ':' +
                                       part.mesh.morphs[m].name;
      }
    }
  }
  return meshes;
}

/// Reads one attribute of every part; a part that lacks it gets an empty buffer.
class Attributes {
 public:
  Attributes(const InputFiles& inputs, const footing::MergedMesh& merged, GlbWriter& writer)
      : inputs_(inputs), merged_(merged), writer_(writer) {}

  std::map<std::string, int> write() {
    std::map<std::string, int> out;
    if (auto normals = read<3>("NORMAL"); any(normals)) {
      for (std::size_t p = 0; p < normals.size(); ++p) {
        if (normals[p].empty()) normals[p] = made_normals(p);
      }
      out["NORMAL"] = writer_.add_accessor(checked(footing::merge_normals(merged_, normals)),
                                           TINYGLTF_TYPE_VEC3);
    }
    // Tangents of some parts only would stop a viewer from making those of the rest.
    if (const auto tangents = read<4>("TANGENT");
        std::ranges::none_of(tangents, &std::vector<glm::vec4>::empty)) {
      out["TANGENT"] = writer_.add_accessor(checked(footing::merge_tangents(merged_, tangents)),
                                            TINYGLTF_TYPE_VEC4);
    }
    for (int set = 0; any(read<2>("TEXCOORD_" + std::to_string(set))); ++set) {
      const std::string name = "TEXCOORD_" + std::to_string(set);
      out[name] = writer_.add_accessor(
          checked(footing::merge_attribute(merged_, read<2>(name), glm::vec2(0))),
          TINYGLTF_TYPE_VEC2);
    }
    if (const auto colors = read<4>("COLOR_0"); any(colors)) {
      out["COLOR_0"] = writer_.add_accessor(
          checked(footing::merge_attribute(merged_, colors, glm::vec4(1))), TINYGLTF_TYPE_VEC4);
    }
    return out;
  }

  /// What each merged morph does to the normals; empty for one that leaves them alone.
  [[nodiscard]] std::vector<std::vector<glm::vec3>> normal_offsets() const {
    std::vector<std::vector<glm::vec3>> all(merged_.mesh.morphs.size());
    for (const InputFile& input : inputs_) {
      for (std::size_t p = 0; p < input.primitives.size(); ++p) {
        const footing::MergedPart& part = merged_.parts[input.first_part + p];
        const glm::mat3 turn = glm::inverseTranspose(glm::mat3(part.transform));
        for (std::size_t m = 0; m < part.morphs.size(); ++m) {
          const int accessor = attribute_of(input.primitives[p].primitive->targets[m], "NORMAL");
          if (accessor < 0) continue;
          const std::vector<glm::vec3> offsets = input.file.vectors<3>(accessor);
          if (offsets.size() != part.vertex_count)
            input.file.fail(input.primitives[p].name + " has attributes of different lengths");
          all[part.morphs[m]].resize(merged_.mesh.positions.size(), glm::vec3(0));
          for (std::size_t v = 0; v < offsets.size(); ++v)
            all[part.morphs[m]][part.first_vertex + v] = turn * offsets[v] / glm::length(turn[0]);
        }
      }
    }
    return all;
  }

 private:
  static bool any(const auto& buffers) {
    return std::ranges::any_of(buffers, [](const auto& buffer) { return !buffer.empty(); });
  }

  template <class V>
  V checked(footing::Result<V> result) const {
    return value_or_throw(std::move(result), inputs_[0].file.path());
  }

  template <int Width>
  [[nodiscard]] std::vector<std::vector<glm::vec<Width, float>>> read(
      const std::string& name) const {
    std::vector<std::vector<glm::vec<Width, float>>> buffers;
    for (const InputFile& input : inputs_) {
      for (const GltfPart& part : input.primitives) {
        auto& buffer = buffers.emplace_back();
        const int accessor = attribute_of(part.primitive->attributes, name);
        if (accessor < 0) continue;
        if (Width == 4 && input.file.at(input.file.model().accessors, accessor, "accessor").type ==
                              TINYGLTF_TYPE_VEC3) {
          for (const glm::vec3& rgb : input.file.vectors<3>(accessor))
            buffer.emplace_back(glm::vec4(rgb, 1));
        } else {
          buffer = input.file.vectors<Width>(accessor);
        }
      }
    }
    return buffers;
  }

  /// The normals of a part that came without, in its own space.
  [[nodiscard]] std::vector<glm::vec3> made_normals(std::size_t p) const {
    const auto input = std::ranges::find_if(
        inputs_, [p](const InputFile& i) { return p < i.first_part + i.primitives.size(); });
    const footing::SkinnedMesh& mesh = input->character.parts[p - input->first_part].mesh;
    std::vector<glm::vec3> normals(mesh.positions.size(), glm::vec3(0));
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
      const std::uint32_t* corners = &mesh.indices[i - i % 3];
      normals[mesh.indices[i]] +=
          footing::front_normal<float>(
              {mesh.positions[corners[0]], mesh.positions[corners[1]], mesh.positions[corners[2]]})
              .value_or(glm::vec3(0));
    }
    for (glm::vec3& normal : normals)
      normal = glm::length(normal) > 1e-6F ? glm::normalize(normal) : glm::vec3(0, 1, 0);
    return normals;
  }

  const InputFiles& inputs_;
  const footing::MergedMesh& merged_;
  GlbWriter& writer_;
};

void add_influences(GlbWriter& writer, const footing::SkinnedMesh& mesh,
                    std::map<std::string, int>& attributes, const std::filesystem::path& source) {
  const auto packed = value_or_throw(
      footing::pack_influences<std::uint16_t, float, footing::max_influences>(mesh), source);
  for (std::size_t set = 0; 4 * set < mesh.influences_per_vertex(); ++set) {
    std::vector<std::array<std::uint16_t, 4>> joints(mesh.positions.size());
    std::vector<std::array<float, 4>> weights(mesh.positions.size());
    for (std::size_t v = 0; v < joints.size(); ++v) {
      std::copy_n(&packed.joints[v][4 * set], 4, joints[v].begin());
      std::copy_n(&packed.weights[v][4 * set], 4, weights[v].begin());
    }
    attributes["JOINTS_" + std::to_string(set)] =
        writer.add_accessor(joints, TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
    attributes["WEIGHTS_" + std::to_string(set)] = writer.add_accessor(weights, TINYGLTF_TYPE_VEC4);
  }
}

void add_mesh(GlbWriter& writer, const InputFiles& inputs, const footing::MergedMesh& merged) {
  Attributes attributes(inputs, merged, writer);
  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.attributes = attributes.write();
  primitive.attributes["POSITION"] = writer.add_points(merged.mesh.positions);
  add_influences(writer, merged.mesh, primitive.attributes, inputs[0].file.path());

  tinygltf::Value::Array names;
  const auto normal_offsets = attributes.normal_offsets();
  for (std::size_t m = 0; m < merged.mesh.morphs.size(); ++m) {
    const footing::Morph& morph = merged.mesh.morphs[m];
    names.emplace_back(morph.name.substr(morph.name.find(':') + 1));
    primitive.targets.push_back({{"POSITION", writer.add_points(morph.offsets)}});
    if (!normal_offsets[m].empty() && primitive.attributes.contains("NORMAL"))
      primitive.targets.back()["NORMAL"] =
          writer.add_accessor(normal_offsets[m], TINYGLTF_TYPE_VEC3);
  }
  tinygltf::Mesh& mesh = writer.model.meshes.emplace_back();
  mesh.name = "merged";
  if (!names.empty())
    mesh.extras = tinygltf::Value(tinygltf::Value::Object{{"targetNames", tinygltf::Value(names)}});
  for (const float weight : rest_weights(inputs, merged)) mesh.weights.push_back(weight);
  for (const footing::MaterialRange& range : merged.materials) {
    if (range.index_count == 0) continue;
    const auto indices =
        std::span(merged.mesh.indices).subspan(range.first_index, range.index_count);
    primitive.indices =
        writer.add_accessor(std::vector(indices.begin(), indices.end()), TINYGLTF_TYPE_SCALAR,
                            TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
    primitive.material = static_cast<int>(range.material) - 1;
    mesh.primitives.push_back(primitive);
  }
}

/// Adds the first file's nodes under one root, the skin, and a node for the mesh, which it returns.
int add_nodes(GlbWriter& writer, const InputFile& first,
              const std::vector<footing::Joint>& joints) {
  std::vector<tinygltf::Node>& nodes = writer.model.nodes;
  const auto add = [&nodes](const std::string& name) {
    nodes.emplace_back().name = name;
    return static_cast<int>(nodes.size()) - 1;
  };
  std::vector<int> roots;
  for (const tinygltf::Node& node : first.file.model().nodes) {
    // tinygltf cannot write a node that has nothing in it.
    const int index = add(node.name.empty() ? "node " + std::to_string(nodes.size()) : node.name);
    tinygltf::Node& copy = nodes.back();
    std::tie(copy.children, copy.matrix, copy.translation, copy.rotation, copy.scale) =
        std::tie(node.children, node.matrix, node.translation, node.rotation, node.scale);
    if (first.character.parents[static_cast<std::size_t>(index)] < 0) roots.push_back(index);
  }
  // A skin may list a node once, so each further bind of it gets a child that sits still on it.
  tinygltf::Skin& skin = writer.model.skins.emplace_back();
  std::set<std::uint32_t> listed;
  std::vector<glm::mat4> binds;
  for (const footing::Joint& joint : joints) {
    const bool again = !listed.insert(joint.node).second;
    skin.joints.push_back(
        again ? add(nodes[joint.node].name + " bind " + std::to_string(binds.size()))
              : static_cast<int>(joint.node));
    if (again) nodes[joint.node].children.push_back(skin.joints.back());
    binds.push_back(joint.inverse_bind);
  }
  skin.inverseBindMatrices = writer.add_accessor(binds, TINYGLTF_TYPE_MAT4);
  const int root = add("skeleton");
  nodes.back().children = roots;
  const int mesh_node = add("merged");
  nodes.back().mesh = nodes.back().skin = 0;
  writer.model.scenes.emplace_back().nodes = {root, mesh_node};
  writer.model.defaultScene = 0;
  return mesh_node;
}

}  // namespace

MergeReport merge_files(const std::vector<std::filesystem::path>& paths,
                        const std::filesystem::path& output, bool rebake) {
  const InputFiles inputs = read_inputs(paths);
  GlbWriter writer;
  std::vector<std::uint32_t> materials;  // Counted from 1, with 0 for none.
  for (const InputFile& input : inputs) {
    const int first = writer.add_materials(input.file);
    for (const GltfPart& part : input.primitives) {
      materials.push_back(part.primitive->material < 0
                              ? 0
                              : static_cast<std::uint32_t>(first + part.primitive->material + 1));
    }
  }
  const footing::MergedMesh merged = value_or_throw(
      footing::merge_meshes(gather_meshes(inputs), {.rebake = rebake, .materials = materials}),
      paths[0]);
  add_mesh(writer, inputs, merged);
  add_clips(writer, inputs, merged, add_nodes(writer, inputs[0], merged.mesh.joints));
  writer.save(output);
  return {materials.size(),
          writer.model.meshes[0].primitives.size(),
          merged.mesh.positions.size(),
          merged.mesh.joints.size(),
          merged.mesh.morphs.size(),
          writer.model.animations.size()};
}

}  // namespace demo
