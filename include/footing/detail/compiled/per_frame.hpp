// Instantiates the entry points that `FOOTING_DISPATCH` calls. Each engine has its own copy.
#pragma once

#include "engines.hpp"

#if !defined(FOOTING_DETAIL_ENGINE)
#define FOOTING_DETAIL_ENGINE Baseline
#endif

namespace footing::detail {

template struct HierarchyQueries<float, FOOTING_DETAIL_ENGINE>;
template struct HierarchyQueries<double, FOOTING_DETAIL_ENGINE>;

}  // namespace footing::detail
