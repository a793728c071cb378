# The target footing::compiled. It is built inside the project that uses it, so that it has that
# project's compiler, standard library and glm, and only if something links it.
cmake_policy(VERSION 3.21)
add_library(footing_compiled STATIC setup.cpp baseline.cpp)
add_library(footing::compiled ALIAS footing_compiled)
target_link_libraries(footing_compiled PUBLIC footing::footing)
target_compile_definitions(footing_compiled PUBLIC FOOTING_COMPILED PRIVATE NDEBUG)
# A unity build would mix the code for two instruction sets.
set_target_properties(footing_compiled PROPERTIES
  POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

# Optimised in every build type. Debug information would make every link of the game slow.
if(MSVC)
  string(REPLACE /RTC1 "" CMAKE_CXX_FLAGS_DEBUG "${CMAKE_CXX_FLAGS_DEBUG}") # It forbids /O2.
  target_compile_options(footing_compiled PRIVATE /O2 /Ob2 /bigobj)
else()
  target_compile_options(footing_compiled PRIVATE -O2 -g0 -fno-lto)
  # Batches and merges need their loops vectorised, which is all that they gain from GCC's -O3.
  target_compile_options(footing_compiled PRIVATE
    "$<$<CXX_COMPILER_ID:GNU>:-ftree-vectorize;-fvect-cost-model=dynamic>")
endif()

if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  # Of each inline function of glm and the standard library, the linker keeps one copy for the whole
  # program. It might give the library the game's Debug copy, or give the game an AVX2 one. So each
  # object file keeps its copies to itself, and exports only the entry points, which all carry one
  # tag in their names, and the namespace footing::detail::compiled.
  target_compile_options(footing_compiled PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  add_custom_command(TARGET footing_compiled POST_BUILD VERBATIM
    COMMAND "${CMAKE_OBJCOPY}" --remove-section=.group --wildcard
            --keep-global-symbol=*CompiledWithTheSameMacros* --keep-global-symbol=_ZN7footing6detail8compiled*
            "$<TARGET_FILE:footing_compiled>")

  # Only with that is it safe to add code that some processors cannot run.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    target_sources(footing_compiled PRIVATE avx2.cpp)
    set_source_files_properties(avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-mbmi;-mbmi2")
    target_compile_definitions(footing_compiled PUBLIC FOOTING_DETAIL_TWO_ENGINES)
  endif()
endif()
