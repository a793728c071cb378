# What find_package(footing) reads. It makes the target footing::footing.
include("${CMAKE_CURRENT_LIST_DIR}/find_glm.cmake")
if(footing_glm_missing)
  set(footing_FOUND FALSE)
  set(footing_NOT_FOUND_MESSAGE "${footing_glm_missing}")
elseif(NOT TARGET footing::footing)
  include("${CMAKE_CURRENT_LIST_DIR}/footing-targets.cmake")
  target_link_libraries(footing::footing INTERFACE glm::glm)
endif()
