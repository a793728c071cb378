// The builders and other load-time calls, for every processor.
#include <footing/detail/compiled/setup.hpp>
