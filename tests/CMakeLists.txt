add_library(test_support STATIC support/process.c support/process_${SYSTEM}.c support/random.c
    support/scratch.c support/scratch_${SYSTEM}.c)
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC flamewalk_base deps::cmocka)

# flamewalk_test(NAME [LINUX_ONLY] [SOURCES file...] [USES library...] [LINKS target...] [LAUNCHER command...])
#
# A cmocka program built from test_NAME.c. Exit status 77 reports it as skipped. In a cross build it runs
# under Wine, inside its launcher. With LINUX_ONLY, other systems do not have its target.
function(flamewalk_test name)
    cmake_parse_arguments(ARG LINUX_ONLY "" "SOURCES;USES;LINKS;LAUNCHER" ${ARGN})
    if(ARG_LINUX_ONLY AND NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
        return()
    endif()
    list(TRANSFORM ARG_USES PREPEND flamewalk_)
    flamewalk_executable(test_${name} test_${name}.c ${ARG_SOURCES})
    target_link_libraries(test_${name} PRIVATE test_support ${ARG_USES} ${ARG_LINKS})
    target_compile_definitions(test_${name} PRIVATE "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
    add_test(NAME ${name} COMMAND ${ARG_LAUNCHER} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:test_${name}>)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# Marks tests that also run under ThreadSanitizer.
add_custom_target(threaded_tests)
function(flamewalk_threaded_tests)
    foreach(name IN LISTS ARGN)
        if(NOT WIN32)
            add_dependencies(threaded_tests test_${name})
            set_tests_properties(${name} PROPERTIES LABELS threads)
        endif()
    endforeach()
endfunction()

# flamewalk_reads_traces(NAME): the test runs after traces/make-traces, and finds its files in TRACES_DIR.
function(flamewalk_reads_traces name)
    if(TARGET test_${name})
        target_compile_definitions(test_${name} PRIVATE "TRACES_DIR=\"${PROJECT_BINARY_DIR}/traces\"")
        set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED traces)
    endif()
endfunction()

include(GpuTests.cmake)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt host/*/CMakeLists.txt)
foreach(list_file IN LISTS folders)
    cmake_path(GET list_file PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
