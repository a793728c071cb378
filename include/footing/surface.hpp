// Rays, casts and nearest points on a level, and rays from the screen.
#pragma once

#include "core.hpp"

FOOTING_DETAIL_BEGIN_TOPIC
#include "detail/surface/build.hpp"
#include "detail/surface/screen.hpp"
#include "detail/surface/traverse.hpp"
#include "surface/casts.hpp"
#include "surface/closest.hpp"
#include "surface/rays.hpp"
FOOTING_DETAIL_END_TOPIC
