# The build type Quick, which takes the least time to build and run the tests.

# GCC's optimiser is slowest on large functions, so only small ones are inlined.
set(footing_quick_flags -O1 -DFOOTING_DETAIL_NO_FORCED_INLINE
    "$<$<CXX_COMPILER_ID:GNU>:-fno-inline-functions-called-once>"
    "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-optimize>")
add_compile_options(${footing_quick_flags})
target_compile_options(footing_compiled PRIVATE ${footing_quick_flags})

# All programs share one precompiled header. It leaves footing out, since tests set its macros.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(footing_precompiled OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
target_link_libraries(footing_precompiled PRIVATE footing_library footing_unoptimised)
target_precompile_headers(footing_precompiled PRIVATE
  <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory> <memory_resource> <optional> <random>
  <ranges> <set> <span> <sstream> <string> <vector> <glm/glm.hpp> <glm/gtc/quaternion.hpp>)

function(footing_reuse_precompiled_header folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
      target_precompile_headers(${target} REUSE_FROM footing_precompiled)
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL footing_reuse_precompiled_header examples)
if(FOOTING_BUILD_TESTS)
  cmake_language(DEFER CALL footing_reuse_precompiled_header tests)
endif()
