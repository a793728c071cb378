find_package(embree REQUIRED)
find_package(Bullet MODULE REQUIRED)
set(FOOTING_EMBREE4 "" CACHE PATH "A prefix with Embree 4, for a second benchmark program")
set(FOOTING_JOLT "" CACHE PATH "A prefix with conda-forge's Jolt Physics, for casts, contacts, movers and the whole frame")

add_library(benchmark_parts OBJECT harness.cpp heightfield.cpp decals.cpp merge.cpp scale.cpp slowest.cpp
            slowest_shapes.cpp)
target_include_directories(benchmark_parts PUBLIC ..)
target_include_directories(benchmark_parts SYSTEM PUBLIC ${BULLET_INCLUDE_DIRS})
target_compile_definitions(benchmark_parts PUBLIC FOOTING_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(benchmark_parts PUBLIC footing_load ${BULLET_LIBRARIES})

# Two versions of Embree cannot be in one program.
set(with_embree main.cpp embree.cpp ground.cpp units.cpp world.cpp skin.cpp rays.cpp)
add_executable(benchmark ${with_embree})
target_link_libraries(benchmark PRIVATE benchmark_parts embree)
if(FOOTING_JOLT)
  target_sources(benchmark PRIVATE shapes.cpp movers.cpp frame.cpp jolt.cpp)
  target_compile_definitions(benchmark PRIVATE FOOTING_BENCHMARK_JOLT)
  target_include_directories(benchmark SYSTEM PRIVATE "${FOOTING_JOLT}/include")
  # Jolt's headers must see the macros and the instruction set of its Distribution build.
  set_source_files_properties(jolt.cpp PROPERTIES
    COMPILE_DEFINITIONS "NDEBUG;JPH_SHARED_LIBRARY;JPH_CROSS_PLATFORM_DETERMINISTIC;JPH_OBJECT_STREAM"
    COMPILE_OPTIONS "-march=x86-64;-mavx2;-mbmi;-mpopcnt;-mlzcnt;-mf16c")
  # It needs the newer C++ library that came with it.
  target_link_directories(benchmark PRIVATE "${FOOTING_JOLT}/lib")
  target_link_libraries(benchmark PRIVATE Jolt)
endif()
if(FOOTING_EMBREE4)
  find_library(FOOTING_EMBREE4_LIBRARY embree4 PATHS "${FOOTING_EMBREE4}/lib" NO_DEFAULT_PATH REQUIRED)
  add_executable(benchmark_embree4 ${with_embree})
  target_include_directories(benchmark_embree4 SYSTEM PRIVATE "${FOOTING_EMBREE4}/include")
  # It needs the newer C++ library that came with it.
  target_link_directories(benchmark_embree4 PRIVATE "${FOOTING_EMBREE4}/lib")
  target_link_libraries(benchmark_embree4 PRIVATE benchmark_parts "${FOOTING_EMBREE4_LIBRARY}")
endif()

add_subdirectory(debug_game EXCLUDE_FROM_ALL)
