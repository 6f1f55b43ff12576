flamewalk_library(base
    SOURCES arena.c array.c clock.c error.c file.c pose.c utf8.c
    LINKS deps::cglm)
