flamewalk_library(analysis
    SOURCES function_table.c
    USES base profile)
