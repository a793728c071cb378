cmake_minimum_required(VERSION 3.21)
project(footing VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exact ground heights, skinned bounds, picks and shadow meshes for games")

option(FOOTING_BUILD_EXAMPLES "Build the examples and the demo" ${PROJECT_IS_TOP_LEVEL})
option(FOOTING_BUILD_TESTS "Build the tests, and the examples that they run" ${PROJECT_IS_TOP_LEVEL})
option(FOOTING_BUILD_BENCHMARKS "Build the benchmark, which needs its peers" OFF)
option(FOOTING_WARNINGS_AS_ERRORS "Treat warnings in tests and examples as errors" OFF)

include(cmake/find_glm.cmake)

add_library(footing INTERFACE)
add_library(footing::footing ALIAS footing)
target_include_directories(footing INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(footing INTERFACE cxx_std_20)
target_link_libraries(footing INTERFACE glm::glm)

if(FOOTING_BUILD_EXAMPLES OR FOOTING_BUILD_TESTS OR FOOTING_BUILD_BENCHMARKS)
  include(cmake/development.cmake)
  add_subdirectory(examples)
endif()
if(FOOTING_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(FOOTING_BUILD_BENCHMARKS)
  add_subdirectory(tests/benchmarks)
endif()
