// The per-frame calls again, for processors with AVX2.
#define FOOTING_DETAIL_AVX2_ENGINE
#include <footing/detail/compiled/per_frame.hpp>
