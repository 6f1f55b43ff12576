if(WIN32)
    if(CMAKE_CROSSCOMPILING)
        add_test(NAME zip COMMAND ${WITH_VALIDATION}
            "${CMAKE_CURRENT_SOURCE_DIR}/check-zip" "${PROJECT_BINARY_DIR}" "${CMAKE_OBJDUMP}")
        set_tests_properties(zip PROPERTIES TIMEOUT 300)
    endif()
    return()
endif()

get_property(libraries GLOBAL PROPERTY FLAMEWALK_LIBRARIES)
set(description "set(libraries ${libraries})\n")
foreach(library IN LISTS libraries)
    get_property(folder TARGET flamewalk_${library} PROPERTY SOURCE_DIR)
    get_property(uses TARGET flamewalk_${library} PROPERTY FLAMEWALK_USES)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/src")
    string(APPEND description "set(${library}_folder ${folder})\nset(${library}_uses ${uses})\n")
endforeach()
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/libraries.cmake" "${description}")

flamewalk_test(layers)
target_compile_definitions(test_layers PRIVATE
    "CMAKE_PROGRAM=\"${CMAKE_COMMAND}\"" "LIBRARIES_FILE=\"${CMAKE_CURRENT_BINARY_DIR}/libraries.cmake\"")

# Debug information and sanitizers put the checkout's paths in the program, and are never shipped.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT FLAMEWALK_SANITIZE)
    flamewalk_gpu_test(packages)
    add_dependencies(test_packages flamewalk)
    target_compile_definitions(test_packages PRIVATE "BUILD_DIR=\"${PROJECT_BINARY_DIR}\""
        "CMAKE_PROGRAM=\"${CMAKE_COMMAND}\"" "CPACK_PROGRAM=\"${CMAKE_CPACK_COMMAND}\"")
endif()
