// Every topic of the library.
#pragma once

#include "core.hpp"
#include "decal.hpp"
#include "ground.hpp"
#include "mesh.hpp"
#include "mover.hpp"
#include "skin.hpp"
#include "surface.hpp"
#include "world.hpp"

/// All of the library. Only what is in `detail` is not for users.
namespace footing {}

/// \mainpage
/// Every public name is in the namespace \ref footing. The guides are in the `docs` folder.
