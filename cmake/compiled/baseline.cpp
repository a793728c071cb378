// The per-frame calls, for every processor.
#include <footing/detail/compiled/per_frame.hpp>
