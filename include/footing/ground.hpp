// The ground under a unit: on triangles, a Ground or a Heightfield.
#pragma once

#include "core.hpp"

FOOTING_DETAIL_BEGIN_TOPIC
#include "ground/any_ground.hpp"
#include "ground/floors.hpp"
#include "ground/footprint.hpp"
#include "ground/gap.hpp"
#include "ground/ground.hpp"
#include "ground/heightfield.hpp"
#include "ground/heightfield_rays.hpp"
#include "ground/heightfield_triangles.hpp"
#include "ground/heightfield_types.hpp"
#include "ground/heights.hpp"
#include "ground/plain.hpp"
#include "ground/stance.hpp"
#include "ground/step.hpp"
#include "ground/types.hpp"
#if !defined(FOOTING_COMPILED)
#include "detail/ground/engine.hpp"
#include "detail/heightfield/engine.hpp"
#endif
FOOTING_DETAIL_END_TOPIC
