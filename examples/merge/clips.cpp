#include "clips.hpp"

#include <set>

namespace demo {
namespace {

void add_channel(GlbWriter& writer, tinygltf::Animation& animation, const Channel& channel,
                 int node) {
  constexpr std::array paths{"translation", "rotation", "scale", "weights"};
  constexpr std::array types{TINYGLTF_TYPE_VEC3, TINYGLTF_TYPE_VEC4, TINYGLTF_TYPE_VEC3,
                             TINYGLTF_TYPE_SCALAR};
  constexpr std::array curves{"STEP", "LINEAR", "CUBICSPLINE"};
  const auto target = static_cast<std::size_t>(channel.target);
  tinygltf::AnimationSampler sampler;
  sampler.interpolation = curves[static_cast<std::size_t>(channel.curve)];
  sampler.input = writer.add_accessor(channel.times, TINYGLTF_TYPE_SCALAR);
  writer.model.accessors.back().minValues = {channel.times.front()};
  writer.model.accessors.back().maxValues = {channel.times.back()};
  sampler.output = writer.add_accessor(channel.values, types[target]);
  if (channel.target != Channel::Target::weights)
    writer.model.accessors.back().count /= channel.width();

  tinygltf::AnimationChannel link;
  link.sampler = static_cast<int>(animation.samplers.size());
  link.target_node = node;
  link.target_path = paths[target];
  animation.samplers.push_back(sampler);
  animation.channels.push_back(link);
}

/// Sets, in `all`, the merged weights of a file's parts that `frame` has, or only those on `nodes`.
void copy_weights(const InputFile& input, const footing::MergedMesh& merged, const Frame& frame,
                  const std::set<std::uint32_t>* nodes, std::vector<float>& all) {
  for (std::size_t p = 0; p < input.character.parts.size(); ++p) {
    if (nodes != nullptr && !nodes->contains(input.character.parts[p].node)) continue;
    const std::vector<std::uint32_t>& own = input.character.merged.parts[p].morphs;
    for (std::size_t m = 0; m < own.size(); ++m)
      all[merged.parts[input.first_part + p].morphs[m]] = frame.morph_weights[own[m]];
  }
}

/// One node now has all weights, so they need one set of keys: those of every channel, a key just
/// before each step, and 120 a second along a cubic curve.
Channel weights_channel(const InputFile& input, const Animation& animation,
                        const footing::MergedMesh& merged, const std::vector<float>& rest) {
  std::set<float> times;
  std::set<std::uint32_t> nodes;
  for (const Channel& channel : animation.channels) {
    if (channel.target != Channel::Target::weights) continue;
    nodes.insert(channel.node);
    times.insert(channel.times.begin(), channel.times.end());
    for (std::size_t key = 1; key < channel.times.size(); ++key) {
      const float from = channel.times[key - 1];
      const float to = channel.times[key];
      if (channel.curve == Channel::Curve::step) times.insert(std::nextafter(to, from));
      const int steps = channel.curve == Channel::Curve::cubic
                            ? static_cast<int>(std::clamp((to - from) * 120, 8.0F, 1000.0F))
                            : 0;
      for (int step = 1; step < steps; ++step)
        times.insert(glm::mix(from, to, static_cast<float>(step) / static_cast<float>(steps)));
    }
  }
  Channel all{
      0, Channel::Target::weights, Channel::Curve::linear, {times.begin(), times.end()}, {}};
  for (const float time : times) {
    std::vector<float> weights = rest;
    copy_weights(input, merged, sample(input.character, &animation, time), &nodes, weights);
    all.values.insert(all.values.end(), weights.begin(), weights.end());
  }
  return all;
}

}  // namespace

std::vector<float> rest_weights(const InputFiles& inputs, const footing::MergedMesh& merged) {
  std::vector<float> weights(merged.mesh.morphs.size());
  for (const InputFile& input : inputs)
    copy_weights(input, merged, sample(input.character, nullptr, 0), nullptr, weights);
  return weights;
}

void add_clips(GlbWriter& writer, const InputFiles& inputs, const footing::MergedMesh& merged,
               int mesh_node) {
  const std::vector<float> rest = rest_weights(inputs, merged);
  std::map<std::string, const InputFile*> owners;
  for (const InputFile& input : inputs) {
    for (const Animation& animation : input.character.animations) {
      // Files of one character often repeat its clips.
      if (!animation.name.empty() &&
          owners.try_emplace(animation.name, &input).first->second != &input)
        continue;
      tinygltf::Animation copy;
      copy.name = animation.name;
      for (const Channel& channel : animation.channels) {
        if (channel.target != Channel::Target::weights && input.nodes[channel.node] >= 0)
          add_channel(writer, copy, channel, input.nodes[channel.node]);
      }
      if (const Channel weights = weights_channel(input, animation, merged, rest);
          !weights.values.empty())
        add_channel(writer, copy, weights, mesh_node);
      if (!copy.channels.empty()) writer.model.animations.push_back(copy);
    }
  }
}

}  // namespace demo
