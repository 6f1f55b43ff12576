find_package(Threads REQUIRED)
flamewalk_library(base
    SOURCES arena.c array.c clock.c descriptor.c error.c file.c location.c pose.c process.c thread.c utf8.c
    LINKS deps::cglm Threads::Threads)
