// Every topic of the library.
#pragma once

#include "core.hpp"
#include "decal.hpp"
#include "ground.hpp"
#include "mesh.hpp"
#include "skin.hpp"
#include "surface.hpp"
#include "world.hpp"
