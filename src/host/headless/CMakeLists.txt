flamewalk_library(headless
    SOURCES headless_host.c image.c
    USES base render
    LINKS deps::stb)
