flamewalk_library(mirror
    SOURCES mirror_host.c mirror_window.c picture.c
    USES base render window)
