flamewalk_library(viewer
    SOURCES
        actions.c canvas.c card.c card_text.c commands.c draw_bar.c draw_card.c draw_graph.c draw_help.c
        draw_loading.c draw_pointers.c draw_room.c floating.c gaze.c gestures.c graph.c labels.c navigation.c palette.c
        targets.c viewer.c widgets.c
    USES base profile room layout text)
