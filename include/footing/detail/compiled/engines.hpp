// The definitions of every entry point.
#pragma once

#include "../base/config.hpp"

FOOTING_DETAIL_BEGIN_TOPIC
#include "../decal/engine.hpp"
#include "../geometry/engine.hpp"
#include "../ground/engine.hpp"
#include "../heightfield/engine.hpp"
#include "../merge/engine.hpp"
#include "../mesh/engine.hpp"
#include "../mover/engine.hpp"
#include "../skin/engine.hpp"
#include "../surface/engine.hpp"
#include "../world/engine.hpp"
FOOTING_DETAIL_END_TOPIC
