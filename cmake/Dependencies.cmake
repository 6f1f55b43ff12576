# Every library is reached through a deps:: target.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

function(_system_library name package)
    pkg_check_modules(${name} REQUIRED IMPORTED_TARGET GLOBAL ${package})
    add_library(deps::${name} ALIAS PkgConfig::${name})
endfunction()

_system_library(cglm cglm)
_system_library(cjson libcjson)
_system_library(glfw glfw3)
_system_library(openxr openxr)
_system_library(zlib zlib)
if(FLAMEWALK_TESTS)
    _system_library(cmocka cmocka)
endif()

# Headers only: the Vulkan library is loaded on first use, and stb is compiled into the file that needs it.
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan.h REQUIRED)
add_library(deps::vulkan INTERFACE IMPORTED GLOBAL)
target_include_directories(deps::vulkan INTERFACE "${VULKAN_INCLUDE_DIR}")
target_compile_definitions(deps::vulkan INTERFACE VK_NO_PROTOTYPES)

find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
add_library(deps::stb INTERFACE IMPORTED GLOBAL)
target_include_directories(deps::stb INTERFACE "${STB_INCLUDE_DIR}")

find_program(FLAMEWALK_GLSLANG glslangValidator REQUIRED)
find_file(FLAMEWALK_FONT Inter-SemiBold.otf PATHS /usr/share/fonts/opentype/inter REQUIRED)
