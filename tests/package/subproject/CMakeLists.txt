# A game that adds footing as a subproject, which must build nothing of its own and change no flags.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

set(flags_before "${CMAKE_CXX_FLAGS}|${CMAKE_BUILD_TYPE}")
add_subdirectory("${FOOTING_SOURCE}" footing)

get_property(folders DIRECTORY "${FOOTING_SOURCE}" PROPERTY SUBDIRECTORIES)
get_target_property(options footing::footing INTERFACE_COMPILE_OPTIONS)
if(folders OR options OR NOT flags_before STREQUAL "${CMAKE_CXX_FLAGS}|${CMAKE_BUILD_TYPE}")
  message(FATAL_ERROR "footing added the folders '${folders}' or changed flags '${options}'")
endif()

add_executable(game ../stand.cpp)
target_link_libraries(game PRIVATE footing::footing)
