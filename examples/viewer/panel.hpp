// The viewer's settings and plots, in Dear ImGui.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "controls.hpp"
#include "renderer.hpp"

namespace demo {

class Panel {
 public:
  static constexpr std::array query_names{"moves", "bounds", "culling", "shadows", "pick"};

  /// Notes a frame's seconds for each query.
  void record(const std::array<double, query_names.size()>& seconds);
  void draw(Play& play, Controls& controls, const std::optional<Hover>& hover,
            const ShadowAtlas& shadows);

  ShownBoxes boxes{.tight = true};

 private:
  static constexpr std::size_t history = 120;

  void draw_settings(Play& play, Controls& controls);
  void draw_plots() const;

  std::array<std::array<float, history>, query_names.size()> milliseconds_{};
  std::size_t frames_ = 0;
};

}  // namespace demo
