// Shadows and decals that lie on any receiver.
#pragma once

#include "core.hpp"
#include "decal/attached.hpp"
#include "decal/buffer.hpp"
#include "decal/planar.hpp"
#include "decal/project.hpp"
#include "decal/shadows.hpp"
#include "decal/textures.hpp"
#include "decal/types.hpp"
