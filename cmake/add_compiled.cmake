# Adds footing::compiled beside footing::footing, however that was made: by this project, by
# find_package or by Conan.
if(CMAKE_CXX_COMPILER_LOADED AND NOT TARGET footing::compiled)
  add_subdirectory("${CMAKE_CURRENT_LIST_DIR}/compiled" footing_compiled EXCLUDE_FROM_ALL)
endif()
