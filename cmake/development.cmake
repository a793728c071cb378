# Settings for this project's own programs. None of them reaches a user's targets.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

add_library(footing_warnings INTERFACE)
if(MSVC)
  target_compile_options(footing_warnings INTERFACE /W4 $<$<BOOL:${FOOTING_WARNINGS_AS_ERRORS}>:/WX>)
else()
  target_compile_options(footing_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
    $<$<BOOL:${FOOTING_WARNINGS_AS_ERRORS}>:-Werror>)
endif()
target_link_libraries(footing_compiled PRIVATE footing_warnings)

# The form of the library that the programs use.
add_library(footing_library INTERFACE)
target_link_libraries(footing_library INTERFACE footing_warnings
  $<IF:$<BOOL:${FOOTING_HEADER_ONLY_PROGRAMS}>,footing::footing,footing::compiled>)

# For code whose speed does not matter, such as tests, which builds several times faster so. With
# footing::compiled, the library is optimised all the same.
add_library(footing_unoptimised INTERFACE)
if(NOT MSVC)
  target_compile_options(footing_unoptimised INTERFACE
    $<$<CONFIG:Release,Quick>:$<IF:$<BOOL:${FOOTING_HEADER_ONLY_PROGRAMS}>,-O1,-O0>>)
endif()

if(CMAKE_BUILD_TYPE STREQUAL Quick)
  include(cmake/quick.cmake)
endif()
