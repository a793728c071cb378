#include "glb_writer.hpp"

#include <cstdio>
#include <fstream>
#include <functional>

namespace demo {
namespace {

/// A copy of a material's extension with its textures renumbered, and without those that are gone.
tinygltf::Value renumbered(const tinygltf::Value& value, const std::function<int(int)>& texture) {
  if (!value.IsObject()) return value;
  tinygltf::Value::Object copy;
  for (const std::string& key : value.Keys()) {
    tinygltf::Value item = renumbered(value.Get(key), texture);
    if (key.ends_with("Texture") && item.Has("index")) {
      const int index = texture(item.Get("index").GetNumberAsInt());
      if (index < 0) continue;
      item.Get<tinygltf::Value::Object>()["index"] = tinygltf::Value(index);
    }
    copy[key] = item;
  }
  return tinygltf::Value(copy);
}

}  // namespace

GlbWriter::GlbWriter() {
  model.asset.version = "2.0";
  model.asset.generator = "footing merge";
  model.buffers.resize(1);
}

int GlbWriter::add_view(std::span<const std::byte> bytes) {
  std::vector<unsigned char>& data = model.buffers[0].data;
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = bytes.size();
  data.resize((data.size() + bytes.size() + 3) / 4 * 4);
  std::ranges::copy(bytes,
                    std::as_writable_bytes(std::span(data)).subspan(view.byteOffset).begin());
  model.bufferViews.push_back(view);
  return static_cast<int>(model.bufferViews.size()) - 1;
}

int GlbWriter::add_points(const std::vector<glm::vec3>& points) {
  const int accessor = add_accessor(points, TINYGLTF_TYPE_VEC3);
  footing::Aabb box;
  for (const glm::vec3& point : points) box = footing::enclose(box, point);
  model.accessors.back().minValues = {box.min.x, box.min.y, box.min.z};
  model.accessors.back().maxValues = {box.max.x, box.max.y, box.max.z};
  return accessor;
}

int GlbWriter::add_image(const GltfFile& file, const tinygltf::Image& image) {
  const std::span<const std::byte> bytes = image.bufferView >= 0
                                               ? file.view_bytes(image.bufferView)
                                               : std::as_bytes(std::span(image.image));
  const bool png = bytes.size() > 4 && bytes[1] == std::byte{'P'};
  if (!png && (bytes.size() <= 4 || bytes[0] != std::byte{0xFF})) {
    std::fprintf(stderr, "%s: image \"%s\" is missing, or is not PNG or JPEG, and is left out\n",
                 file.path().string().c_str(),
                 (image.uri.empty() ? image.name : image.uri).c_str());
    return -1;
  }
  tinygltf::Image copy;
  copy.name = image.name;
  copy.mimeType = png ? "image/png" : "image/jpeg";
  copy.bufferView = add_view(bytes);
  model.images.push_back(copy);
  return static_cast<int>(model.images.size()) - 1;
}

int GlbWriter::add_materials(const GltfFile& file) {
  const tinygltf::Model& from = file.model();
  std::vector<int> images;
  for (const tinygltf::Image& image : from.images) images.push_back(add_image(file, image));
  std::vector<int> textures;
  for (const tinygltf::Texture& texture : from.textures) {
    tinygltf::Texture copy;
    copy.source = texture.source >= 0 ? file.at(images, texture.source, "image") : -1;
    textures.push_back(copy.source >= 0 ? static_cast<int>(model.textures.size()) : -1);
    if (copy.source < 0) continue;
    copy.sampler = texture.sampler >= 0 ? static_cast<int>(model.samplers.size()) : -1;
    if (texture.sampler >= 0)
      model.samplers.push_back(file.at(from.samplers, texture.sampler, "sampler"));
    model.textures.push_back(copy);
  }
  const auto texture = [&](int index) {
    return index >= 0 ? file.at(textures, index, "texture") : -1;
  };
  const auto first = static_cast<int>(model.materials.size());
  for (tinygltf::Material material : from.materials) {
    for (int* index : {&material.pbrMetallicRoughness.baseColorTexture.index,
                       &material.pbrMetallicRoughness.metallicRoughnessTexture.index,
                       &material.normalTexture.index, &material.occlusionTexture.index,
                       &material.emissiveTexture.index}) {
      *index = texture(*index);
    }
    for (auto& [name, extension] : material.extensions) extension = renumbered(extension, texture);
    model.materials.push_back(material);
  }
  for (const std::string& name : from.extensionsUsed) {
    const bool kept = name.starts_with("KHR_materials_") || name == "KHR_texture_transform";
    if (kept && std::ranges::count(model.extensionsUsed, name) == 0)
      model.extensionsUsed.push_back(name);
  }
  if (!from.asset.copyright.empty())
    model.asset.copyright += (model.asset.copyright.empty() ? "" : "; ") + from.asset.copyright;
  if (!model.asset.extras.IsObject())
    model.asset.extras = from.asset.extras;  // Where some tools put the credits.
  return first;
}

void GlbWriter::save(const std::filesystem::path& path) {
  tinygltf::TinyGLTF writer;
  writer.SetImageWriter(nullptr, nullptr);
  std::ofstream out(path, std::ios::binary);
  if (!out || !writer.WriteGltfSceneToStream(&model, out, false, true) || !out.flush())
    throw FileError(path, "it cannot be written (does the folder exist?)");
}

}  // namespace demo
