find_package(embree REQUIRED)
find_package(Bullet MODULE REQUIRED)

add_executable(benchmark main.cpp harness.cpp embree.cpp ground.cpp heightfield.cpp world.cpp
               skin.cpp rays.cpp decals.cpp merge.cpp)
target_include_directories(benchmark PRIVATE ..)
target_compile_definitions(benchmark PRIVATE FOOTING_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(benchmark PRIVATE footing_load embree ${BULLET_LIBRARIES})
target_include_directories(benchmark SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
