flamewalk_test(simulator USES window)

# The others look at the X display.
if(WIN32)
    return()
endif()

find_package(X11 REQUIRED)
add_library(test_desktop STATIC desktop.c)
target_include_directories(test_desktop PUBLIC .)
target_link_libraries(test_desktop PUBLIC test_image PRIVATE X11::X11)

flamewalk_gpu_test(window_host USES window LINKS test_desktop)

flamewalk_gpu_test(window USES formats viewer LINKS test_desktop deps::cjson)
target_compile_definitions(test_window PRIVATE "FLAMEWALK_PROGRAM=\"$<TARGET_FILE:flamewalk>\"")
add_dependencies(test_window flamewalk)
