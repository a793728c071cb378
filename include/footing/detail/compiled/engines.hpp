// The definitions of every entry point.
#pragma once

#include "../base/config.hpp"

FOOTING_DETAIL_BEGIN_TOPIC
#include "../geometry/engine.hpp"
#include "../mesh/engine.hpp"
FOOTING_DETAIL_END_TOPIC
