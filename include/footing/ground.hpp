// The ground under a unit: on triangles, a Ground or a Heightfield.
#pragma once

#include "core.hpp"

FOOTING_DETAIL_BEGIN_TOPIC
#include "detail/ground/build.hpp"
#include "detail/ground/built_kind.hpp"
#include "detail/ground/footprint.hpp"
#include "detail/ground/gap.hpp"
#include "detail/ground/plain.hpp"
#include "detail/ground/step.hpp"
#include "detail/heightfield/make.hpp"
#include "detail/heightfield/rays.hpp"
#include "detail/heightfield/triangles.hpp"
#include "ground/floors.hpp"
#include "ground/heights.hpp"
#include "ground/stance.hpp"
#include "ground/types.hpp"
FOOTING_DETAIL_END_TOPIC
