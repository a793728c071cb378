import os
import re

from conan import ConanFile
from conan.tools.files import copy, load


class Footing(ConanFile):
    name = "footing"
    description = "Exact ground heights, skinned bounds, picks and shadow meshes for games"
    license = "MIT"
    package_type = "header-library"
    exports_sources = "include/*", "cmake/add_compiled.cmake", "cmake/compiled/*", "LICENSE"
    no_copy_source = True
    # With "conan", glm is a requirement like any other.
    options = {"glm": ["system", "conan"]}
    default_options = {"glm": "system"}

    def set_version(self):
        header = load(self, os.path.join(self.recipe_folder, "include/footing/core/version.hpp"))
        self.version = ".".join(re.findall(r"#define FOOTING_VERSION_\w+ (\d+)", header))

    def requirements(self):
        if self.options.glm == "conan":
            self.requires("glm/[>=0.9.9.8 <2]", transitive_headers=True)

    def package_id(self):
        self.info.clear()

    def package(self):
        copy(self, "include/*", self.source_folder, self.package_folder)
        copy(self, "cmake/*", self.source_folder, self.package_folder)
        copy(self, "LICENSE", self.source_folder, os.path.join(self.package_folder, "licenses"))

    def package_info(self):
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        self.cpp_info.set_property("cmake_target_name", "footing::footing")
        self.cpp_info.set_property("cmake_build_modules", ["cmake/add_compiled.cmake"])
