// Animated characters: their bounds, picks on them, and merging their meshes.
#pragma once

#include "core.hpp"

FOOTING_DETAIL_BEGIN_TOPIC
#include "skin/bounds.hpp"
#include "skin/build.hpp"
#include "skin/clip_bounds.hpp"
#include "skin/crowd.hpp"
#include "skin/make_mesh.hpp"
#include "skin/merge/attributes.hpp"
#include "skin/merge/merge.hpp"
#include "skin/merge/names.hpp"
#include "skin/merge/pack.hpp"
#include "skin/merge/split.hpp"
#include "skin/palette.hpp"
#include "skin/pick.hpp"
#include "skin/plain.hpp"
#include "skin/receiver.hpp"
#include "skin/types.hpp"
#include "skin/vertices.hpp"
FOOTING_DETAIL_END_TOPIC
