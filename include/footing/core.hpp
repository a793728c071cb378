// Results, views, shapes and the tests on them.
#pragma once

#include "core/boxes.hpp"
#include "core/error.hpp"
#include "core/instruction_set.hpp"
#include "core/interpolate.hpp"
#include "core/placed.hpp"
#include "core/point_tests.hpp"
#include "core/ranges.hpp"
#include "core/ray_tests.hpp"
#include "core/receiver.hpp"
#include "core/result.hpp"
#include "core/scalar.hpp"
#include "core/shapes.hpp"
#include "core/view.hpp"
