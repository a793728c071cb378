# Makes sure that the target glm::glm exists, or else says why not in `footing_glm_missing`.
# A parent project's own target comes first.
if(NOT TARGET glm::glm AND NOT TARGET glm)
  find_package(glm CONFIG QUIET)
endif()
if(NOT TARGET glm::glm AND TARGET glm)
  add_library(glm::glm INTERFACE IMPORTED)
  target_link_libraries(glm::glm INTERFACE glm)
endif()
if(NOT TARGET glm::glm)
  find_path(FOOTING_GLM_INCLUDE glm/glm.hpp DOC "The folder that holds glm/glm.hpp")
  if(FOOTING_GLM_INCLUDE)
    add_library(glm::glm INTERFACE IMPORTED)
    target_include_directories(glm::glm INTERFACE "${FOOTING_GLM_INCLUDE}")
  endif()
endif()
set(footing_glm_missing "")
if(NOT TARGET glm::glm)
  string(CONCAT footing_glm_missing
    "footing needs glm 0.9.9.8 or later, and none was found. Install it (Debian: apt install "
    "libglm-dev, and elsewhere the package glm), add its prefix to CMAKE_PREFIX_PATH, or define "
    "the target glm::glm before adding footing.")
endif()
