add_executable(benchmark_debug_game main.cpp ../harness.cpp)
target_include_directories(benchmark_debug_game PRIVATE ../..)
target_compile_definitions(benchmark_debug_game PRIVATE FOOTING_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(benchmark_debug_game PRIVATE footing_load)

# Each build of the game is a shared library that binds to its own inline functions. So each is
# linked as it would be alone, and one program can time them in turn.
function(footing_add_game name level)
  add_library(${name} SHARED game.cpp)
  target_compile_definitions(${name} PRIVATE MAKE_GAME=${name})
  target_compile_options(${name} PRIVATE ${level} -fvisibility=hidden)
  target_link_options(${name} PRIVATE LINKER:-Bsymbolic)
  target_link_libraries(${name} PRIVATE footing_warnings ${ARGN})
  target_link_libraries(benchmark_debug_game PRIVATE ${name})
endfunction()

file(CONFIGURE OUTPUT implementation.cpp CONTENT "#include <footing/implementation.hpp>\n")
add_library(implementation STATIC "${CMAKE_CURRENT_BINARY_DIR}/implementation.cpp")
target_compile_options(implementation PRIVATE -O2 -fPIC -fvisibility=hidden)
target_compile_definitions(implementation PUBLIC FOOTING_COMPILED)
target_link_libraries(implementation PUBLIC footing::footing footing_warnings)

footing_add_game(optimised_header_only -O2 footing::footing)
footing_add_game(debug_header_only "-O0;-UNDEBUG" footing::footing)
footing_add_game(debug_compiled "-O0;-UNDEBUG" footing::compiled)
footing_add_game(debug_implementation "-O0;-UNDEBUG" implementation)
