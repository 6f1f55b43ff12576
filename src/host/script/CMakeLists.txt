flamewalk_library(script
    SOURCES parse.c script.c words.c
    USES base)
