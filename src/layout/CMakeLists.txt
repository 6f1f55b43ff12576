flamewalk_library(layout
    SOURCES board.c boxes.c detail.c placement.c placing.c spans.c weight_range.c
    USES base profile room)
