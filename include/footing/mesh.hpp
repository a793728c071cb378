// Triangles from vertex and index buffers, and world matrices from a hierarchy.
#pragma once

#include "core.hpp"
#include "mesh/extract.hpp"
#include "mesh/hierarchy.hpp"
#include "mesh/part.hpp"
