// Animated characters: their bounds, picks on them, and merging their meshes.
#pragma once

#include "core.hpp"

FOOTING_DETAIL_BEGIN_TOPIC
#include "detail/merge/merge.hpp"
#include "detail/merge/split.hpp"
#include "detail/skin/build.hpp"
#include "detail/skin/clip_bounds.hpp"
#include "detail/skin/plain.hpp"
#include "skin/bounds.hpp"
#include "skin/crowd.hpp"
#include "skin/make_mesh.hpp"
#include "skin/match_joints.hpp"
#include "skin/merge_attributes.hpp"
#include "skin/pack.hpp"
#include "skin/palette.hpp"
#include "skin/pick.hpp"
#include "skin/receiver.hpp"
#include "skin/types.hpp"
#include "skin/vertices.hpp"
FOOTING_DETAIL_END_TOPIC
