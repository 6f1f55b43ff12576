flamewalk_library(scene
    SOURCES history.c scene.c
        workspace.c workspace_adapt.c workspace_codec.c workspace_frames.c workspace_scene.c
        workspace_plot.c workspace_split.c workspace_window.c
    USES base profile analysis room layout
    LINKS deps::cjson)
