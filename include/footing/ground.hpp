// The height of the ground under a point.
#pragma once

#include "core.hpp"
#include "ground/batch.hpp"
#include "ground/build.hpp"
#include "ground/layout.hpp"
#include "ground/plain.hpp"
#include "ground/query.hpp"
#include "ground/receiver.hpp"
#include "ground/stance.hpp"
#include "ground/types.hpp"
