# Tests that use Vulkan run on lavapipe, under support/with-validation.
find_library(FLAMEWALK_LAVAPIPE vulkan_lvp REQUIRED)

# Once the loader unloads the driver, whatever its globals pointed to looks leaked. Suppressing the driver's
# leaks would hide the Vulkan objects that we leak, so it is reached through a library that keeps it loaded.
add_library(pinned_driver MODULE support/pinned_driver.c)
set_target_properties(pinned_driver PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "LINKER:-z,nodelete,--no-as-needed")
target_link_libraries(pinned_driver PRIVATE "${FLAMEWALK_LAVAPIPE}")
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/lavapipe.json" CONTENT [[{
    "file_format_version": "1.0.0",
    "ICD": {"library_path": "$<TARGET_FILE:pinned_driver>", "api_version": "1.3.0"}
}]])

# Put this before any test command that uses Vulkan, and make its target depend on pinned_driver.
set(WITH_VALIDATION
    "${CMAKE_CURRENT_SOURCE_DIR}/support/with-validation" "${CMAKE_CURRENT_BINARY_DIR}/lavapipe.json")

add_library(test_image STATIC support/image.c)
target_link_libraries(test_image PUBLIC test_support flamewalk_headless)

# flamewalk_gpu_test(NAME [LAUNCHER command...] ...)
#
# A flamewalk_test that has support/image.h, and fails on any validation message from itself or its children.
function(flamewalk_gpu_test name)
    cmake_parse_arguments(ARG "" "" "SOURCES;USES;LINKS;LAUNCHER" ${ARGN})
    flamewalk_test(${name} SOURCES ${ARG_SOURCES} USES ${ARG_USES} LINKS test_image ${ARG_LINKS}
        LAUNCHER ${WITH_VALIDATION} ${ARG_LAUNCHER})
    add_dependencies(test_${name} pinned_driver)
endfunction()
