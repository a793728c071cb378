// Sizes units to a level, and finds each a place where it has room.
#pragma once

#include <random>
#include <vector>

#include "options.hpp"
#include "stage.hpp"
#include "unit.hpp"

namespace demo {

struct Scattered {
  footing::Body body;
  std::vector<Unit> units;
};

/// `options.units` units, clear of the level and of each other as far as it has room for that.
/// Throws `FileError` if there is nothing to stand on.
Scattered scatter_units(const Stage& stage, const SceneOptions& options, std::mt19937& random);

}  // namespace demo
