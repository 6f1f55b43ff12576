flamewalk_library(mirror
    SOURCES banner.c mirror_host.c mirror_window.c picture.c
    USES base render text window)
