flamewalk_library(scene
    SOURCES history.c scene.c
    USES base profile analysis room layout)
