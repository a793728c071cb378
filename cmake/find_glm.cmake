# Makes sure that the target glm::glm exists. A parent project's own comes first.
if(NOT TARGET glm::glm AND NOT TARGET glm)
  find_package(glm CONFIG QUIET)
endif()
if(NOT TARGET glm::glm AND TARGET glm)
  add_library(glm::glm INTERFACE IMPORTED)
  target_link_libraries(glm::glm INTERFACE glm)
endif()
if(NOT TARGET glm::glm)
  message(FATAL_ERROR
    "footing needs glm 0.9.9.8 or later, and none was found. Install it (Debian: apt install "
    "libglm-dev; conda-forge, Conan, vcpkg and Homebrew: glm), add its prefix to "
    "CMAKE_PREFIX_PATH, or define the target glm::glm before adding footing.")
endif()
