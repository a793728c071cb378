// Many placed pieces, queried as one.
#pragma once

#include "ground.hpp"
#include "surface.hpp"

FOOTING_DETAIL_BEGIN_TOPIC
#include "detail/world/ground_kind.hpp"
#include "world/rays.hpp"
#include "world/rider.hpp"
#include "world/types.hpp"
#include "world/world.hpp"
FOOTING_DETAIL_END_TOPIC
