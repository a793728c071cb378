// A level and a character made in code, so that the demo needs no files.
#pragma once

#include "load/character.hpp"
#include "load/level.hpp"

namespace demo {

/// 40 metres of hills, with a road through them, a bridge over the road and stairs up to a terrace.
Level made_level();

/// A figure 1.8 metres tall, with a walk.
Character made_character();

}  // namespace demo
