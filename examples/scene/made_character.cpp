#include <cmath>
#include <numbers>

#include <glm/gtc/matrix_transform.hpp>

#include "made.hpp"

namespace demo {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;

/// One ring of a limb.
struct Ring {
  float y;
  glm::vec2 radius;
  float lower_share;  ///< The weight of the limb's second joint.
};

class Figure {
 public:
  Character character;

  std::uint32_t add_node(const std::string& name, int parent, const glm::vec3& place) {
    character.parents.push_back(parent);
    character.node_names.push_back(name);
    character.rest.push_back(
        {place - (parent < 0 ? glm::vec3(0) : places_[static_cast<std::size_t>(parent)])});
    places_.push_back(place);
    return static_cast<std::uint32_t>(places_.size() - 1);
  }

  /// A tube from top to bottom that follows two nodes.
  void add_limb(std::uint32_t upper, std::uint32_t lower, const glm::vec3& color,
                const std::vector<Ring>& rings) {
    constexpr std::uint32_t sides = 12;
    std::vector<glm::vec3> positions;
    std::vector<glm::vec2> weights;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t i = 0; i < sides * rings.size(); ++i) {
      const Ring& ring = rings[i / sides];
      const float angle = full_turn * static_cast<float>(i % sides) / sides;
      positions.emplace_back(places_[upper].x + ring.radius.x * std::cos(angle), ring.y,
                             ring.radius.y * std::sin(angle));
      weights.emplace_back(1 - ring.lower_share, ring.lower_share);
      const std::uint32_t next = i / sides * sides + (i + 1) % sides;
      if (i >= sides)
        indices.insert(indices.end(), {i - sides, next - sides, i, i, next - sides, next});
    }
    const auto joint = [this](std::uint32_t node) {
      return footing::Joint{node, glm::translate(glm::mat4(1), -places_[node])};
    };
    const std::vector both(positions.size(), glm::ivec2(0, 1));
    character.parts.push_back({*footing::make_skinned_mesh(positions, both, weights, indices,
                                                           std::array{joint(upper), joint(lower)}),
                               upper,
                               color,
                               {}});
  }

  /// Turns a node about x by `middle + swing * sin(2π (t + phase))`.
  void add_swing(std::uint32_t node, float middle, float swing, float phase) {
    Channel channel{node, Channel::Target::rotation, Channel::Curve::linear, {}, {}};
    for (int key = 0; key <= 16; ++key) {
      const float time = static_cast<float>(key) / 16;
      const float angle = middle + swing * std::sin(full_turn * (time + phase));
      channel.times.push_back(time);
      channel.values.insert(channel.values.end(), {std::sin(angle / 2), 0, 0, std::cos(angle / 2)});
    }
    character.animations[0].channels.push_back(channel);
  }

 private:
  std::vector<glm::vec3> places_;
};

}  // namespace

Character made_character() {
  const glm::vec3 shirt(0.85F, 0.25F, 0.2F);
  const glm::vec3 trousers(0.15F, 0.25F, 0.5F);
  const auto round = [](float y, float radius, float share) {
    return Ring{y, glm::vec2(radius), share};
  };
  Figure figure;
  figure.character.animations = {{"walk", 1, {}}};
  const std::uint32_t hips = figure.add_node("hips", -1, {0, 0.95F, 0});
  const std::uint32_t head = figure.add_node("head", 0, {0, 1.5F, 0});
  figure.add_limb(hips, hips, shirt,
                  {round(1.52F, 0, 0),
                   {1.46F, {0.23F, 0.12F}, 0},
                   {1.1F, {0.17F, 0.12F}, 0},
                   {0.88F, {0.2F, 0.13F}, 0},
                   round(0.86F, 0, 0)});
  figure.add_limb(head, head, {0.95F, 0.75F, 0.6F},
                  {round(1.8F, 0, 0), round(1.76F, 0.09F, 0), round(1.66F, 0.125F, 0),
                   round(1.55F, 0.09F, 0), round(1.48F, 0.04F, 0)});
  for (const float side : {-1.0F, 1.0F}) {
    const std::string name = side > 0 ? "left " : "right ";
    const std::uint32_t thigh = figure.add_node(name + "thigh", 0, {0.1F * side, 0.92F, 0});
    const std::uint32_t shin =
        figure.add_node(name + "shin", static_cast<int>(thigh), {0.1F * side, 0.5F, 0});
    const std::uint32_t arm = figure.add_node(name + "arm", 0, {0.27F * side, 1.43F, 0});
    const std::uint32_t forearm =
        figure.add_node(name + "forearm", static_cast<int>(arm), {0.27F * side, 1.15F, 0});
    figure.add_limb(thigh, shin, trousers,
                    {round(0.92F, 0.095F, 0), round(0.6F, 0.08F, 0), round(0.5F, 0.075F, 0.5F),
                     round(0.4F, 0.07F, 1), round(0.02F, 0.06F, 1), round(0, 0, 1)});
    figure.add_limb(arm, forearm, shirt,
                    {round(1.48F, 0, 0), round(1.43F, 0.06F, 0), round(1.22F, 0.055F, 0),
                     round(1.15F, 0.05F, 0.5F), round(1.08F, 0.05F, 1), round(0.85F, 0.04F, 1),
                     round(0.82F, 0, 1)});
    const float phase = side > 0 ? 0 : 0.5F;
    figure.add_swing(thigh, -0.1F, 0.42F, phase);
    figure.add_swing(shin, 0.4F, 0.4F, phase - 0.22F);
    figure.add_swing(arm, 0, -0.55F, phase);
    figure.add_swing(forearm, -0.5F, -0.3F, phase);
  }
  assemble(figure.character, "the built-in character");
  return std::move(figure.character);
}

}  // namespace demo
