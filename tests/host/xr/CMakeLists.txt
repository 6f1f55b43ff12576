if(WIN32)
    return()
endif()

# It stays loaded, so that a sanitizer can still name its functions at exit.
add_library(stand_in_runtime MODULE
    stand_in/graphics.c stand_in/handles.c stand_in/input.c stand_in/instance.c stand_in/session.c)
target_sources(stand_in_runtime PRIVATE stand_in/remoting.c)
set_target_properties(flamewalk_base flamewalk_render PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_target_properties(stand_in_runtime PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_options(stand_in_runtime PRIVATE "LINKER:-z,nodelete")
target_include_directories(stand_in_runtime SYSTEM PRIVATE
    $<TARGET_PROPERTY:deps::openxr,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(stand_in_runtime PRIVATE flamewalk_render)
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/stand_in.json" CONTENT [[{
    "file_format_version": "1.0.0",
    "runtime": {"library_path": "$<TARGET_FILE:stand_in_runtime>"}
}]])

add_library(test_xr_support STATIC bench.c monado.c rig_file.c)
target_link_libraries(test_xr_support PUBLIC test_image flamewalk_host_xr)
target_compile_definitions(test_xr_support PRIVATE
    "STAND_IN_MANIFEST=\"${CMAKE_CURRENT_BINARY_DIR}/stand_in.json\"")
add_dependencies(test_xr_support stand_in_runtime)

set(with_xr_validation "${CMAKE_CURRENT_SOURCE_DIR}/with-xr-validation")
set(with_known_leaks
    env "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt':print_suppressions=0")

function(stand_in_test name)
    flamewalk_gpu_test(${name} LINKS test_xr_support ${ARGN}
        LAUNCHER "${with_xr_validation}" ${with_known_leaks})
endfunction()

# Leaks are checked on the stand-in: Monado's client library and its driver leave memory behind themselves.
function(monado_test name)
    flamewalk_test(${name} LINKS test_xr_support ${ARGN}
        LAUNCHER "${CMAKE_CURRENT_SOURCE_DIR}/if-monado" ${WITH_VALIDATION} "${with_xr_validation}"
            "${PROJECT_SOURCE_DIR}/scripts/with-monado" --driver env ASAN_OPTIONS=detect_leaks=0)
    # The compositor and the program each need a core to see a short pull of the trigger.
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
endfunction()

stand_in_test(xr_display)
stand_in_test(xr_input)
stand_in_test(xr_lifecycle)
stand_in_test(xr_remoting)
flamewalk_test(xr_rigs LINKS test_xr_support LAUNCHER ${with_known_leaks})
monado_test(monado_host)

# These run the program itself.
stand_in_test(doctor)
stand_in_test(xr_view SOURCES viewing.c)
monado_test(monado_view SOURCES viewing.c)
monado_test(monado_mirror SOURCES viewing.c)
target_link_libraries(test_monado_mirror PRIVATE test_desktop)
foreach(name doctor xr_view monado_view monado_mirror)
    target_link_libraries(test_${name} PRIVATE deps::cjson)
    target_compile_definitions(test_${name} PRIVATE "FLAMEWALK_PROGRAM=\"$<TARGET_FILE:flamewalk>\"")
    add_dependencies(test_${name} flamewalk)
endforeach()
