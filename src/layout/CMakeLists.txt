flamewalk_library(layout
    SOURCES boxes.c detail.c placement.c placing.c spans.c weight_range.c
    USES base profile room)
