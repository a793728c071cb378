// Many placed pieces, queried as one.
#pragma once

#include "ground.hpp"
#include "surface.hpp"
#include "world/ground.hpp"
#include "world/rays.hpp"
#include "world/rider.hpp"
#include "world/types.hpp"
#include "world/world.hpp"
