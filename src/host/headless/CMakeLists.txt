flamewalk_library(headless
    SOURCES image.c
    USES base render
    LINKS deps::stb)
