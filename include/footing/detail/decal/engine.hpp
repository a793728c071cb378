// Defines the entry points of `decal`, each of which is in the file for its job.
#pragma once

#include "attached.hpp"
#include "planar.hpp"
#include "project.hpp"
#include "scratch.hpp"
#include "shadows.hpp"
#include "textures.hpp"
