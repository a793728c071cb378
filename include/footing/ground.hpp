// The ground under a unit: on triangles, a Ground or a Heightfield.
#pragma once

#include "core.hpp"

FOOTING_DETAIL_BEGIN_TOPIC
#include "ground/build.hpp"
#include "ground/built.hpp"
#include "ground/floors.hpp"
#include "ground/footprint.hpp"
#include "ground/gap.hpp"
#include "ground/heightfield/make.hpp"
#include "ground/heightfield/rays.hpp"
#include "ground/heightfield/triangles.hpp"
#include "ground/heights.hpp"
#include "ground/plain.hpp"
#include "ground/stance.hpp"
#include "ground/step.hpp"
#include "ground/types.hpp"
FOOTING_DETAIL_END_TOPIC
