flamewalk_test(simulator USES window)

find_package(X11 REQUIRED)
add_library(test_desktop STATIC desktop.c)
target_link_libraries(test_desktop PUBLIC test_image PRIVATE X11::X11)

flamewalk_gpu_test(window_host USES window LINKS test_desktop)
