#include <algorithm>
#include <cctype>

#include <glm/gtc/quaternion.hpp>

#include "character.hpp"

namespace demo {
namespace {

glm::quat to_quat(const float* xyzw) { return {xyzw[3], glm::vec3(xyzw[0], xyzw[1], xyzw[2])}; }

void value_at(const Channel& channel, float time, std::vector<float>& out) {
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(channel.times, time) -
                                             channel.times.begin());
  const std::size_t from = next > 0 ? next - 1 : 0;
  const std::size_t to =
      channel.curve == Channel::Curve::step ? from : std::min(next, channel.times.size() - 1);
  const float span = channel.times[to] - channel.times[from];
  const float t = span > 0 ? (time - channel.times[from]) / span : 0;
  const std::size_t width = channel.width();
  const auto row = [&](std::size_t i) { return &channel.values[i * width]; };
  out.resize(width);
  if (channel.curve == Channel::Curve::cubic) {
    const float ease = t * t * (3 - 2 * t);
    for (std::size_t c = 0; c < width; ++c) {
      out[c] = glm::mix(row(3 * from + 1)[c], row(3 * to + 1)[c], ease) +
               span * t * (1 - t) * ((1 - t) * row(3 * from + 2)[c] - t * row(3 * to)[c]);
    }
  } else if (channel.target == Channel::Target::rotation) {
    const glm::quat q =
        glm::slerp(glm::normalize(to_quat(row(from))), glm::normalize(to_quat(row(to))), t);
    out = {q.x, q.y, q.z, q.w};
  } else {
    for (std::size_t c = 0; c < width; ++c) out[c] = glm::mix(row(from)[c], row(to)[c], t);
  }
}

void set_weights(const Character& character, std::size_t part, const std::vector<float>& weights,
                 Frame& frame) {
  const std::vector<std::uint32_t>& morphs = character.merged.parts[part].morphs;
  for (std::size_t m = 0; m < std::min(morphs.size(), weights.size()); ++m)
    frame.morph_weights[morphs[m]] = weights[m];
}

void apply(const Character& character, const Channel& channel, const std::vector<float>& value,
           Frame& frame) {
  footing::NodePose& node = frame.nodes[channel.node];
  switch (channel.target) {
    case Channel::Target::translation:
      node.translation = {value[0], value[1], value[2]};
      break;
    case Channel::Target::rotation:
      node.rotation = glm::normalize(to_quat(value.data()));
      break;
    case Channel::Target::scale:
      node.scale = {value[0], value[1], value[2]};
      break;
    case Channel::Target::weights:
      for (std::size_t p = 0; p < character.parts.size(); ++p) {
        if (character.parts[p].node == channel.node) set_weights(character, p, value, frame);
      }
  }
}

}  // namespace

glm::mat4 to_matrix(const footing::NodePose& pose) {
  const glm::mat4 turn = glm::mat4_cast(pose.rotation);
  return {turn[0] * pose.scale.x, turn[1] * pose.scale.y, turn[2] * pose.scale.z,
          glm::vec4(pose.translation, 1)};
}

Frame sample(const Character& character, const Animation* animation, float time) {
  const footing::SkinnedMesh& mesh = character.merged.mesh;
  Frame frame{character.rest,
              {},
              std::vector<glm::mat4>(mesh.joints.size()),
              std::vector<float>(mesh.morphs.size())};
  for (std::size_t p = 0; p < character.parts.size(); ++p)
    set_weights(character, p, character.parts[p].morph_weights, frame);
  std::vector<float> value;
  for (std::size_t c = 0; animation != nullptr && c < animation->channels.size(); ++c) {
    value_at(animation->channels[c], time, value);
    apply(character, animation->channels[c], value, frame);
  }
  for (const footing::NodePose& node : frame.nodes) frame.worlds.push_back(to_matrix(node));
  footing::world_transforms(character.hierarchy, frame.worlds, frame.worlds);
  footing::compute_palette(mesh.joints, frame.worlds, frame.palette);
  return frame;
}

const Animation* walk_of(const Character& character) {
  const auto merit = [](const Animation& animation) {
    std::string name = animation.name;
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    const auto has = [&name](const char* word) { return name.find(word) != std::string::npos; };
    const bool moves = has("walk") || has("run");
    return std::tuple(animation.duration > 0, has("walk"), moves,
                      moves ? -static_cast<float>(name.size()) : animation.duration);
  };
  return character.animations.empty() ? nullptr
                                      : &*std::ranges::max_element(character.animations, {}, merit);
}

}  // namespace demo
