flamewalk_library(window
    SOURCES gpu_window.c keyboard.c simulator.c stroke.c swapchain.c walker.c window_events.c window_host.c
    USES base render
    LINKS deps::glfw)
