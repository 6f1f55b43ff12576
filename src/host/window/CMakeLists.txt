flamewalk_library(window
    SOURCES simulator.c swapchain.c walker.c window_events.c window_host.c
    USES base render
    LINKS deps::glfw)
