find_package(glfw3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FOOTING_VIEWER REQUIRED IMPORTED_TARGET epoxy imgui)

add_executable(viewer main.cpp controls.cpp gl.cpp panel.cpp renderer.cpp)
target_link_libraries(viewer PRIVATE footing_scene CLI11::CLI11 PkgConfig::FOOTING_VIEWER glfw ${CMAKE_DL_LIBS})
target_compile_definitions(viewer PRIVATE GLFW_INCLUDE_NONE)
