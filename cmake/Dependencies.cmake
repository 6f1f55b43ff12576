# Every library is reached through a deps:: target. It comes from the system, or else from a pinned release.
# FETCHCONTENT_SOURCE_DIR_<NAME> hands in an unpacked release, which then takes the place of both.
include(FetchContent)
if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
endif()

find_package(Threads REQUIRED)
if(NOT CMAKE_CROSSCOMPILING)
    find_package(PkgConfig QUIET)
endif()

set(cglm_URL https://github.com/recp/cglm/archive/refs/tags/v0.9.6.tar.gz)
set(cjson_URL https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz)
set(cmocka_URL https://cmocka.org/files/1.1/cmocka-1.1.7.tar.xz)
set(glfw_URL https://github.com/glfw/glfw/archive/refs/tags/3.4.tar.gz)
set(inter_URL https://github.com/rsms/inter/releases/download/v4.1/Inter-4.1.zip)
set(openxr_URL https://github.com/KhronosGroup/OpenXR-SDK/archive/refs/tags/release-1.1.47.tar.gz)
set(stb_URL https://github.com/nothings/stb/archive/5c205738c191bcb0abc65c4febfa9bd25ff35234.tar.gz)
set(vulkan_URL https://github.com/KhronosGroup/Vulkan-Headers/archive/refs/tags/v1.4.309.tar.gz)
set(zlib_URL https://github.com/madler/zlib/archive/refs/tags/v1.3.1.tar.gz)

# Sets `source` to the unpacked release, or to nothing if the system's copy is to be used.
function(_fetch_unless found name)
    string(TOUPPER "${name}" upper_name)
    set(source "" PARENT_SCOPE)
    if(found AND NOT FETCHCONTENT_SOURCE_DIR_${upper_name})
        return()
    endif()
    message(STATUS "Taking ${name} from its release, not from the system")
    # With a subfolder that does not exist it is only unpacked, so its install rules stay out of ours.
    FetchContent_Declare(${name} URL "${${name}_URL}" TLS_VERIFY ON SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    set(source "${${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# Notes the licence of something that ends up inside our program, for Packaging.cmake.
function(_embeds name licence_file)
    set_property(GLOBAL APPEND PROPERTY FLAMEWALK_EMBEDDED ${name})
    set_property(GLOBAL PROPERTY FLAMEWALK_LICENCE_${name} "${licence_file}")
endfunction()

# The further arguments are the names that distributions give to its package.
function(_embeds_from_system name)
    list(TRANSFORM ARGN PREPEND /usr/share/doc/ OUTPUT_VARIABLE debian_folders)
    list(TRANSFORM ARGN PREPEND /usr/share/licenses/ OUTPUT_VARIABLE other_folders)
    find_file(FLAMEWALK_LICENCE_${name} NAMES copyright LICENSE LICENSE.txt
        PATHS ${debian_folders} ${other_folders} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
    _embeds(${name} "${FLAMEWALK_LICENCE_${name}}")
endfunction()

function(_headers name header)
    cmake_parse_arguments(ARG "" "RELEASE_FOLDER;LICENCE" "PACKAGES" ${ARGN})
    find_path(FLAMEWALK_HEADERS_${name} ${header} PATH_SUFFIXES ${name})
    set(folder "${FLAMEWALK_HEADERS_${name}}")
    _fetch_unless("${folder}" ${name})
    if(source)
        set(folder "${source}/${ARG_RELEASE_FOLDER}")
    endif()
    if(ARG_LICENCE AND source)
        _embeds(${name} "${source}/${ARG_LICENCE}")
    elseif(ARG_LICENCE)
        _embeds_from_system(${name} ${ARG_PACKAGES})
    endif()
    add_library(deps::${name} INTERFACE IMPORTED GLOBAL)
    target_include_directories(deps::${name} INTERFACE "${folder}")
endfunction()

# Without the system's MODULE, _build_NAME makes the static library TARGET from `source`, in `binary`.
function(_library name module target)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(system_${name} QUIET IMPORTED_TARGET GLOBAL ${module})
    endif()
    add_library(deps::${name} INTERFACE IMPORTED GLOBAL)
    _fetch_unless("${system_${name}_FOUND}" ${name})
    if(NOT source)
        target_link_libraries(deps::${name} INTERFACE PkgConfig::system_${name})
        return()
    endif()
    set(BUILD_SHARED_LIBS OFF)
    set(CMAKE_C_EXTENSIONS ON)
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # Lets plain variables set its options.
    set(binary "${FETCHCONTENT_BASE_DIR}/${name}-build")
    cmake_language(CALL _build_${name})
    target_link_libraries(deps::${name} INTERFACE ${target})
    # An imported target's headers count as the system's, and escape our warnings.
    target_include_directories(deps::${name} INTERFACE $<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()

function(_build_cjson)
    add_library(cjson STATIC "${source}/cJSON.c")
    target_include_directories(cjson PUBLIC "${source}")
    target_compile_definitions(cjson PUBLIC CJSON_HIDE_SYMBOLS)
    _embeds(cjson "${source}/LICENSE")
endfunction()

function(_build_cmocka)
    set(WITH_EXAMPLES OFF)
    add_subdirectory("${source}" "${binary}" EXCLUDE_FROM_ALL)
endfunction()

function(_build_glfw)
    set(GLFW_BUILD_DOCS OFF)
    set(GLFW_BUILD_WAYLAND OFF)
    add_subdirectory("${source}" "${binary}" EXCLUDE_FROM_ALL)
    _embeds(glfw "${source}/LICENSE.md")
endfunction()

function(_build_openxr)
    foreach(option DYNAMIC_LOADER BUILD_TESTS BUILD_API_LAYERS BUILD_CONFORMANCE_TESTS BUILD_WITH_SYSTEM_JSONCPP)
        set(${option} OFF)
    endforeach()
    set(CMAKE_DISABLE_FIND_PACKAGE_OpenGL ON)
    add_subdirectory("${source}" "${binary}" EXCLUDE_FROM_ALL)
    _embeds(openxr "${source}/LICENSE")
    _embeds(jsoncpp "${source}/src/external/jsoncpp/LICENSE")
endfunction()

# zlib's own CMake build would rename a header in its source folder.
function(_build_zlib)
    file(GLOB files "${source}/*.c")
    add_library(zlibstatic STATIC ${files})
    target_include_directories(zlibstatic PUBLIC "${source}")
    target_compile_definitions(zlibstatic PRIVATE $<$<NOT:$<PLATFORM_ID:Windows>>:HAVE_UNISTD_H>)
    _embeds(zlib "${source}/LICENSE")
endfunction()

function(_font)
    find_file(FLAMEWALK_FONT NAMES Inter-SemiBold.otf Inter-SemiBold.ttf
        PATHS /usr/share/fonts /usr/local/share/fonts
        PATH_SUFFIXES opentype/inter truetype/inter inter rsms-inter-fonts NO_CMAKE_FIND_ROOT_PATH)
    _fetch_unless("${FLAMEWALK_FONT}" inter)
    if(source)
        set(FLAMEWALK_FONT "${source}/extras/ttf/Inter-SemiBold.ttf" PARENT_SCOPE)
        _embeds(inter "${source}/LICENSE.txt")
    else()
        _embeds_from_system(inter fonts-inter rsms-inter-fonts)
    endif()
endfunction()

_library(cjson libcjson cjson)
_library(glfw glfw3>=3.3 glfw)
_library(openxr openxr openxr_loader)
_library(zlib zlib zlibstatic)
if(FLAMEWALK_TESTS)
    _library(cmocka cmocka cmocka)
endif()
if(TARGET openxr_loader)
    enable_language(CXX) # To link the loader's standard library.
endif()

# cglm is inline, stb is compiled into the file that needs it, and the Vulkan library is loaded on first use.
_headers(cglm cglm/struct.h RELEASE_FOLDER include LICENCE LICENSE PACKAGES libcglm-dev cglm)
_headers(stb stb_truetype.h RELEASE_FOLDER . LICENCE LICENSE PACKAGES libstb-dev stb stb-devel)
_headers(vulkan vulkan/vulkan.h RELEASE_FOLDER include)
target_compile_definitions(deps::vulkan INTERFACE VK_NO_PROTOTYPES)

_font()
find_program(FLAMEWALK_GLSLANG NAMES glslangValidator glslang REQUIRED)
